"""DGVectorizer: text to a small vector in one step."""

import copy
from itertools import chain, islice
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import VectorStep, unprinted
from dgtext._core._parallel import map_stream
from dgtext._core._types import (
    Labels,
    OutputType,
    Seed,
    Stemmer,
    StopWords,
    Table,
    Texts,
    Tokenizer,
)
from dgtext._core._validation import (
    as_samples,
    check_dtype,
    check_integer,
    check_n_jobs,
    check_option,
)
from dgtext.clouds._corpus_realizer import (
    CorpusRealizer,
    check_realizer,
    fit_realizer,
    located,
    points_of,
)
from dgtext.clouds._prior import Vectors, shared_vectors
from dgtext.embeddings._learning import Learned
from dgtext.embeddings._points import Points
from dgtext.geometry._axes import unit_rows
from dgtext.text._cleaner import TextCleaner, cleaning_of
from dgtext.text._cleaning import Cleaning, NumberedChunk, numbered_chunks
from dgtext.text._corpus import Corpus
from dgtext.text._encoding import KnownWords

if TYPE_CHECKING:
    import pandas as pd

_CHUNK_NUMBERS = 2**17  # Of output at one time, so that little is held beside the whole.
_KNOWN_WORDS = 200_000  # More take longer to scan than a chunk of texts does.
# Each vectorizer's, kept outside it so that transform changes no estimator, and no file grows.
_latest_known: WeakKeyDictionary[object, KnownWords] = WeakKeyDictionary()


class DGVectorizer(VectorStep):
    """Turn each text into K numbers. This can stand where ``TfidfVectorizer`` does.

    It is :class:`TextCleaner`, :class:`CorpusRealizer` and :class:`MeanPool` in one step,
    without the clouds in between. A text of which nothing is known gives zeros.

    Parameters
    ----------
    n_components, supervised, random_state, min_df, max_iter, vectors, warm_start, target_type
        As in :class:`CorpusRealizer`.
    spelling : bool, default=True
        Whether typing slips in new texts are corrected, as in :class:`CorpusRealizer`.
    stop_words : str, collection of str or None, default="auto"
        ``"auto"`` is ``"english"`` without labels, and None with them. Otherwise as in
        :class:`TextCleaner`.
    tokenizer, stemmer
        As in :class:`TextCleaner`.
    cv : int or None, default=5
        With labels, ``fit_transform`` makes each row by a model of the other folds, so that a
        later step does not learn from rows that have seen their own labels. None turns this
        off. ``fit`` and ``transform`` are the same either way.
    norm : "l2" or None, default="l2"
        ``"l2"`` scales each row to length 1, as ``TfidfVectorizer`` does. None keeps the mean,
        which is better for a picture at K = 2.
    n_jobs : int or None, default=None
        Threads that read the texts. The output does not depend on it.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

    Attributes
    ----------
    cleaner_ : TextCleaner
    realizer_ : CorpusRealizer
        It offers ``nearest_words`` and ``save_word2vec``.
    vocabulary_, embedding_
        Those of ``realizer_``.

    Examples
    --------
    >>> texts = ["Ice and snow.", "Snow, ice and frost.", "Beans to hoe.", "Hoe the weeds."]
    >>> vectors = DGVectorizer(n_components=2, random_state=0).fit_transform(texts)
    >>> vectors.shape, bool(vectors[0] @ vectors[1] > vectors[0] @ vectors[2])
    ((4, 2), True)
    """

    _takes_text = True
    realizer_: CorpusRealizer

    def __init__(
        self,
        n_components: int = 10,
        supervised: bool = False,
        random_state: Seed = None,
        *,
        stop_words: StopWords = "auto",
        tokenizer: Tokenizer = None,
        stemmer: Stemmer = None,
        min_df: int | None = None,
        max_iter: int = 30,
        norm: str | None = "l2",
        n_jobs: int | None = None,
        vectors: Vectors = None,
        cv: int | None = 5,
        warm_start: bool = False,
        target_type: str = "auto",
        spelling: bool = True,
        dtype: OutputType = None,
    ) -> None:
        self.n_components = n_components
        self.supervised = supervised
        self.random_state = random_state
        self.stop_words = stop_words
        self.tokenizer = tokenizer
        self.stemmer = stemmer
        self.min_df = min_df
        self.max_iter = max_iter
        self.norm = norm
        self.n_jobs = n_jobs
        self.vectors = vectors
        self.cv = cv
        self.warm_start = warm_start
        self.target_type = target_type
        self.spelling = spelling
        self.dtype = dtype

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each word's row of ``embedding_``."""
        return self.realizer_.vocabulary_

    @property
    def embedding_(self) -> np.ndarray:
        """The word vectors, of shape (n_words, n_components)."""
        return self.realizer_.embedding_

    def fit(self, X: Texts, y: Labels = None, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the texts ``X``, and if ``supervised`` from ``y`` and ``sample_weight``.

        ``X`` may be a stream. It is read once, and takes four bytes a token. ``y`` holds a class,
        a number or several labels for each text. None or NaN marks an unlabelled text.
        """
        self._fit(X, y, sample_weight, None)
        return self

    def fit_transform(
        self, X: Texts, y: Labels = None, sample_weight: ArrayLike | None = None
    ) -> Table:
        """Fit on ``X``, and return its rows. With labels they are cross-fitted: see ``cv``."""
        corpus, learned = self._fit(X, y, sample_weight, self.cv)
        _limits.check_dense(corpus.n_texts, self.n_components, "Fit, then transform in batches.")
        table = self._points.means(located(self.realizer_, corpus), bool(self.norm))
        if learned.held_out:
            rows, means = learned.held_out
            table[rows] = unit_rows(means) if self.norm else means
        return self._wrap(table, X)

    def transform(self, X: Texts) -> Table:
        """Return an array of shape (n_samples, n_components)."""
        self._check_fitted("realizer_")
        check_dtype(self.dtype)
        texts = X if isinstance(X, list | np.ndarray) else as_samples(X, self._name)
        width = self.embedding_.shape[1]
        _limits.check_dense(len(texts), width, "Transform in batches.")
        table, done = np.empty((len(texts), width), self.dtype), 0
        chunks = numbered_chunks(texts, self._name, _CHUNK_NUMBERS // width)
        head = list(islice(chunks, 2))
        known = self._known_words() if len(head) > 1 else None
        shared = cleaning_of(self.cleaner_), self.realizer_, self._points, known, bool(self.norm)
        for rows in map_stream(_embed, chain(head, chunks), *shared, n_jobs=self.n_jobs):
            table[done : done + len(rows)], done = rows, done + len(rows)
        return self._wrap(table, X)

    def contributions(self, text: str) -> "pd.DataFrame":
        """Return each token's and each pair's share of one text's vector. The rows sum to it.

        The index holds the cleaned tokens, in order. A token's row is zero if nothing is known
        of it. With labels, a row follows for each word pair that the fit knows, such as
        "not good". It holds what the pair adds to its two words.
        """
        import pandas as pd

        self._check_fitted("realizer_")
        if not isinstance(text, str):
            raise ValueError(f"contributions takes one text, a string; got {type(text).__name__}.")
        corpus = cleaning_of(self.cleaner_).corpus([text], self._name)
        _limits.check_dense(len(corpus.tokens), self.embedding_.shape[1], "Split the text.")
        rows, tokens = located(self.realizer_, corpus), corpus.lists()[0]
        word_points, known = self._points._replace(pairs=None).each(rows)
        positions, pair_points = self._points.each_pair(rows)
        pairs = [f"{tokens[first]} {tokens[second]}" for first, second in positions]
        points = np.vstack([word_points, pair_points]) / max(known.sum(), 1)
        if self.norm:
            points /= max(float(np.linalg.norm(points.sum(axis=0))), 1e-30)
        names = pd.Index([*tokens, *pairs], name="token")
        return pd.DataFrame(points, names, self.get_feature_names_out())

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters. A large dict comes as a view that prints only its size."""
        return super().get_params(deep) | {"vectors": unprinted(self.vectors)}

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``dgvectorizer0``, ``dgvectorizer1``, and so on."""
        self._check_fitted("realizer_")
        return self._numbered(self.embedding_.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags

    @property
    def _points(self) -> Points:
        return points_of(self.realizer_, self.spelling)

    def _known_words(self) -> KnownWords | None:
        """Return the quicker way from many texts to their words' rows, if it applies."""
        cleaning, vocabulary = cleaning_of(self.cleaner_), self.vocabulary_
        if not cleaning.is_plain or len(vocabulary) > _KNOWN_WORDS:
            return None
        known, n_rows = _latest_known.get(self), len(self.embedding_)
        wanted = vocabulary, n_rows, cleaning.stop_words
        if known is None or (known.vocabulary, known.n_rows, known.stop_words) != wanted:
            known = _latest_known[self] = KnownWords(dict(vocabulary), n_rows, cleaning.stop_words)
        return known

    def _shared_params(self) -> dict[str, object]:
        return shared_vectors(self.vectors)

    def _fit(
        self, X: Texts, y: Labels, sample_weight: ArrayLike | None, cv: int | None
    ) -> tuple[Corpus, Learned]:
        check_dtype(self.dtype)
        check_option(self.norm, "norm", ("l2", None))
        check_n_jobs(self.n_jobs)
        if self.cv is not None:
            check_integer(self.cv, "cv", 2)
        # A copy, so that a fit that fails leaves the earlier one whole.
        realizer = copy.copy(self.realizer_) if hasattr(self, "realizer_") else CorpusRealizer()
        realizer.set_params(**{k: getattr(self, k) for k in CorpusRealizer().get_params()})
        check_realizer(realizer)
        stop_words = self.stop_words
        if isinstance(stop_words, str) and stop_words == "auto":
            stop_words = None if self.supervised else "english"
        cleaner = TextCleaner(stop_words, tokenizer=self.tokenizer, stemmer=self.stemmer)
        cleaner.fit([""])  # It learns nothing from texts.
        chunks = numbered_chunks(X, self._name)
        corpus = Corpus.join(map_stream(_encode, chunks, cleaning_of(cleaner), n_jobs=self.n_jobs))
        self._check_not_empty(corpus.n_texts)
        learned = fit_realizer(realizer, corpus, y, sample_weight, cv)
        self.realizer_, self.cleaner_ = realizer, cleaner
        return corpus, learned


def _encode(chunk: NumberedChunk, cleaning: Cleaning) -> Corpus:
    return cleaning.encode(chunk)


def _embed(
    chunk: NumberedChunk,
    cleaning: Cleaning,
    realizer: CorpusRealizer,
    points: Points,
    known: KnownWords | None,
    norm: bool,
) -> np.ndarray:
    texts = known.encode(chunk[1]) if known else located(realizer, cleaning.encode(chunk))
    return points.means(texts, norm)
