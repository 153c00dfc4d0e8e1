"""CorpusRealizer: word vectors learned by distance geometry."""

import copy
import os
import warnings
from collections.abc import Mapping
from itertools import islice, pairwise
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import unprinted
from dgtext._core._targets import TARGET_TYPES, Target, read_target
from dgtext._core._types import Labels, Ragged, Seed, TokenLists
from dgtext._core._validation import check_integer, check_option, draw_seed
from dgtext._core.working._interrupts import interruptibly
from dgtext.clouds._table import (
    WordTable,
    changed_settings,
    fit_on_corpus,
    rows_of,
    warn_of_unknown_words,
)
from dgtext.clouds._word_vectors import WordVectors
from dgtext.embeddings._keys import Keyed
from dgtext.embeddings._learning import Learned, LearningPlan, learn
from dgtext.embeddings._points import Points
from dgtext.embeddings._transfer import Earlier, Pretrained
from dgtext.embeddings.labelled._vertices import Classes
from dgtext.geometry._point_sets import unit_rows
from dgtext.io._drafts import FilePath
from dgtext.text._corpus import Corpus, Located
from dgtext.text._words import normalize

Vectors: TypeAlias = "FilePath | Mapping[str, ArrayLike] | pd.DataFrame | WordVectors | None"
_WORDS, _NUMBERS = 100_000, 2**23  # At most, of the pretrained words that a fit keeps for later.
_CENTRED = 1000  # The mean of fewer vectors holds their subject, not only what all words share.


class CorpusRealizer(WordTable):
    """Learn a point for each token, so that a text's vector is the plain mean of its cloud.

    Without labels, co-occurrence gives each word exact distances to the words most like it, and
    lower bounds on its distances to others, and that graph is realized. With labels, the classes
    are vertices, and each text is pulled to its own and kept from the others.

    A word's point includes those of its character n-grams, so an unseen or misspelled word has
    one too. With labels, a token also gets that of the word pair that it ends. A token of which
    nothing is known has no point.

    Parameters
    ----------
    n_components : int, default=10
        The dimension K.
    supervised : bool, default=False
        Whether ``fit`` uses ``y`` and ``sample_weight``. If False, they are never read.
    random_state : int, RandomState or None, default=None
    min_df : int or None, default=None
        Keep a word that this many stretches hold. A stretch is a text, or a part of a text
        that has over 256 tokens. None means 2, or 1 in a corpus so small that no more than
        2,000 words recur (30,000 with labels).
    max_iter : int, default=30
        Steps of the realization; labels get twice as many. 0 gives its starting point.
    vectors : path, mapping, WordVectors or None, default=None
        Pretrained word vectors, as a prior. Up to 100,000 of their first words join the
        vocabulary. A fitted estimator needs no file.
    warm_start : bool, default=False
        Whether a later ``fit`` keeps the axes, so that a model built on them goes on working.
        It learns from the new texts alone: pass the old ones too, if they still count.
    target_type : {"auto", "multiclass", "binary", "multilabel", "continuous"}, default="auto"
        What ``y`` holds. ``"auto"`` takes lists of labels and a matrix of 0 and 1 as multilabel,
        numbers that are not all whole as continuous, and anything else as classes.
    spelling : bool, default=True
        Whether an unseen word that is a typing slip from a widespread one, such as "crad" or
        "tranfer", is read as that word. It can be changed after ``fit``.

    Attributes
    ----------
    vocabulary_ : dict
        Each word's row of ``embedding_``. The most widespread words come first.
    embedding_ : ndarray of shape (n_words, n_components)
    target_type_ : {"multiclass", "multilabel", "continuous"} or None
        How ``y`` was read.

    Examples
    --------
    >>> tokens = [["ice", "snow"], ["snow", "ice", "frost"], ["bean", "hoe"], ["hoe", "weed"]]
    >>> words = CorpusRealizer(n_components=2, random_state=0).fit(tokens)
    >>> sorted(word for word, cosine in words.nearest_words("ice", 2))
    ['frost', 'snow']
    >>> words.transform([["snow", "unseen", "bean"]])[0].shape
    (2, 2)
    """

    # A fit by 0.1.0 has none of these.
    _grams: Keyed | None = None
    _pairs: Keyed | None = None
    _slips: Keyed | None = None
    _vertices: Classes | None = None
    _loose_slips = False  # True in a fit by 0.2.0.

    def __init__(
        self,
        n_components: int = 10,
        supervised: bool = False,
        random_state: Seed = None,
        *,
        min_df: int | None = None,
        max_iter: int = 30,
        vectors: Vectors = None,
        warm_start: bool = False,
        target_type: str = "auto",
        spelling: bool = True,
    ) -> None:
        self.n_components = n_components
        self.supervised = supervised
        self.random_state = random_state
        self.min_df = min_df
        self.max_iter = max_iter
        self.vectors = vectors
        self.warm_start = warm_start
        self.target_type = target_type
        self.spelling = spelling

    def fit(self, X: TokenLists, y: Labels = None, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the token lists ``X``. A label of None or NaN marks an unlabelled text."""
        self._check_settings()
        self._learn(self._encoded(X), y, sample_weight)
        return self

    def fit_transform(
        self, X: TokenLists, y: Labels = None, sample_weight: ArrayLike | None = None
    ) -> Ragged:
        """Fit on ``X``, then transform it. Only :class:`DGVectorizer` cross-fits."""
        self._check_settings()
        self._learn(corpus := self._encoded(X), y, sample_weight)
        return self._wrap(self._clouds(corpus), X)

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters. A large dict comes as a view that prints only its size."""
        return super().get_params(deep) | {"vectors": unprinted(self.vectors)}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags

    def _shared_params(self) -> dict[str, object]:
        return shared_vectors(self.vectors)

    def _check_settings(self) -> None:
        check_integer(self.n_components, "n_components", 1, _limits.WORD_COMPONENTS)
        check_option(self.supervised, "supervised", (True, False))
        check_integer(self.max_iter, "max_iter", 0)
        if self.min_df is not None:
            check_integer(self.min_df, "min_df", 1)
        _check_vectors(self.vectors)
        check_option(self.warm_start, "warm_start", (True, False))
        check_option(self.target_type, "target_type", TARGET_TYPES)
        check_option(self.spelling, "spelling", (True, False))

    def _fit(self, corpus: Corpus, y: Labels) -> Self:
        self._learn(corpus, y)
        return self

    def _learn(
        self,
        corpus: Corpus,
        y: Labels,
        sample_weight: ArrayLike | None = None,
        cv: int | None = None,
    ) -> Learned:
        rng = np.random.default_rng(draw_seed(self.random_state))
        self._check_not_empty(corpus.n_texts)
        target = None
        if self.supervised:
            kind = self.target_type
            if kind == "auto" and self.warm_start and self._vertices and not self._vertices[0]:
                kind = "continuous"  # The later numbers may happen to be whole.
            target = read_target(y, corpus.n_texts, kind, sample_weight, "supervised=True")
        starts = self._earlier(target), _load_prior(self.vectors, corpus, self.n_components)
        settings = LearningPlan(self.n_components, self.min_df, self.max_iter, cv, *starts)
        learned = interruptibly(learn, corpus, target, settings, rng)
        if not learned.words:
            warnings.warn("The texts have no word to learn; every vector is zero.", stacklevel=3)
        self._keep(learned.words, learned.points)
        self._vertices, self.target_type_ = learned.classes, target.kind if target else None
        return learned

    def _keep(self, words: list[str], points: Points) -> None:
        self.vocabulary_ = dict(zip(words, range(len(words)), strict=True))
        self.embedding_, self._grams, self._pairs, self._slips, self._loose_slips = points
        self._note_fit()

    def _earlier(self, target: Target | None) -> Earlier | None:
        """Return the fit whose axes a warm start keeps, if there is one."""
        if not (self.warm_start and getattr(self, "vocabulary_", None)):
            return None
        if self._old_rules and (target or self._fitted_with["supervised"]):
            raise ValueError(
                "warm_start cannot keep axes that dgtext 0.1.0 fitted, if either fit has labels. "
                "Fit once with warm_start=False."
            )
        was = self.embedding_.shape[1], getattr(self, "target_type_", None)
        if was != (now := (self.n_components, target.kind if target else None)):
            raise ValueError(
                f"warm_start needs the n_components and target type of the last fit, {was}; "
                f"got {now}. Set warm_start=False to start anew."
            )
        return Earlier(self._rows, self.embedding_, self._vertices)

    def _known(self, corpus: Corpus) -> np.ndarray:
        return points_of(self, self.spelling).each(located(self, corpus))[1]

    def _clouds(self, corpus: Corpus) -> list[np.ndarray]:
        texts = located(self, corpus)
        _limits.check_dense(len(texts.tokens), self.embedding_.shape[1], "Transform in batches.")
        points, known = points_of(self, self.spelling).each(texts)
        ends = np.r_[0, known.cumsum()][texts.ends].tolist()
        points = points if known.all() else points[known]
        return [points[start:stop] for start, stop in pairwise(ends)]


def check_realizer(realizer: CorpusRealizer) -> None:
    """Refuse a wrong parameter, before any text is read."""
    realizer._check_settings()


def fit_realizer(
    realizer: CorpusRealizer,
    corpus: Corpus,
    y: Labels,
    sample_weight: ArrayLike | None,
    cv: int | None,
) -> Learned:
    """Fit a checked realizer. With ``cv``, the result also holds the texts' cross-fitted means."""
    return realizer._learn(corpus, y, sample_weight, cv)


def points_of(realizer: CorpusRealizer, spelling: bool) -> Points:
    """Return all that a realizer has learned. Without ``spelling``, no slip is corrected."""
    slips = realizer._slips if spelling else None
    return Points(
        realizer.embedding_, realizer._grams, realizer._pairs, slips, realizer._loose_slips
    )


def vertices_of(realizer: CorpusRealizer) -> np.ndarray:
    """Return the vertex of each class of a realizer that has learned words from labels."""
    assert realizer._vertices
    return realizer._vertices[1]


def located(realizer: CorpusRealizer, corpus: Corpus) -> Located:
    """Replace each token of a corpus by its word's row in a fitted realizer."""
    return corpus.located(rows_of(realizer, corpus.words), len(realizer.embedding_))


def with_points(realizer: CorpusRealizer, words: list[str], points: Points) -> CorpusRealizer:
    """Give a realizer what a fit without labels has learned."""
    realizer._keep(words, points)
    realizer.target_type_ = None
    return realizer


def _check_vectors(vectors: object) -> None:
    """Require a value that ``vectors`` takes."""
    is_mapping = hasattr(vectors, "keys") or hasattr(vectors, "index_to_key")
    if not (is_mapping or isinstance(vectors, str | os.PathLike | WordVectors | None)):
        raise ValueError(
            f"vectors must be a path, a mapping, WordVectors or None; got {type(vectors).__name__}."
        )


def shared_vectors(vectors: Vectors) -> dict[str, object]:
    """Return what a clone shares. ``WordVectors`` is copied, as a search may set parameters."""
    return {"vectors": copy.copy(vectors) if isinstance(vectors, WordVectors) else vectors}


def _load_prior(vectors: Vectors, corpus: Corpus, n_components: int) -> Pretrained | None:
    """Read ``vectors``, and warn if they know little of the corpus."""
    if vectors is None:
        return None
    table = vectors if isinstance(vectors, WordVectors) else WordVectors(vectors)
    if hasattr(table, "embedding_") and not changed_settings(table):
        warn_of_unknown_words(table, corpus)
    else:
        table = WordVectors(table.source, max_words=table.max_words, encoding=table.encoding)
        fit_on_corpus(table, corpus, None)
    most = min(_WORDS, _NUMBERS // n_components)
    centre = unit_rows(table.embedding_[:_WORDS]).mean(axis=0) * (len(table.embedding_) >= _CENTRED)

    def directions(words: list[str]) -> np.ndarray:
        _limits.check_dense(len(words), table.embedding_.shape[1], "Raise min_df.")
        rows = rows_of(table, words)
        return (
            unit_rows(unit_rows(table.embedding_[rows]) - centre) * (rows >= 0)[:, None]
        ).astype("f")

    words = dict.fromkeys(map(normalize, islice(table.vocabulary_, most)))
    return Pretrained([word for word in words if word.split() == [word]], directions)
