"""DGVectorizer: text to a small vector in one step."""

import copy
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import VectorStep, unprinted
from dgtext._core._targets import read_target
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
    check_texts,
    draw_seed,
)
from dgtext._core.working._parallel import map_stream
from dgtext.clouds._corpus_realizer import (
    CorpusRealizer,
    Vectors,
    check_realizer,
    fit_realizer,
    located,
    points_of,
    shared_vectors,
    vertices_of,
    with_points,
)
from dgtext.embeddings._points import Points
from dgtext.encoders._model_names import check_pretrained, chosen_model
from dgtext.features.whole_text._column import (
    BLOCK_TEXTS,
    ColumnPlan,
    LabelledTexts,
    WholeTextColumn,
    cross_fitted_rows,
    fit_column,
)
from dgtext.features.whole_text._space import ReadingOptions
from dgtext.geometry._point_sets import unit_rows
from dgtext.io._drafts import FilePath
from dgtext.text._cleaner import TextCleaner, cleaning_of
from dgtext.text._cleaning import Cleaning, NumberedChunk, numbered_chunks
from dgtext.text._corpus import Corpus
from dgtext.text._encoding import KnownWords
from dgtext.text.languages._languages import is_for_english

_CHUNK_NUMBERS = 2**17  # Of output at one time, so that little is held beside the whole.
_KNOWN_WORDS = 200_000  # More take longer to scan than a chunk of texts does.
# Each vectorizer's, kept outside it so that transform changes no estimator, and no file grows.
_latest_known: WeakKeyDictionary[object, KnownWords] = WeakKeyDictionary()


class _Fitted(NamedTuple):
    """What ``fit_transform`` needs of a fit, so that no text is read twice."""

    n_texts: int
    texts: list[str]  # Only for a whole-text column.
    corpus: Corpus  # It may go on with the unlabelled texts.
    held_out: tuple[np.ndarray, np.ndarray] | None  # Labelled texts, and their cross-fitted rows.


class DGVectorizer(VectorStep):
    """Turn each text into K numbers. This can stand where ``TfidfVectorizer`` does.

    It is :class:`TextCleaner`, :class:`CorpusRealizer` and :class:`MeanPool` in one step,
    without the clouds in between. A text of which nothing is known gives zeros.

    With few labels, use ``DGVectorizer(32, supervised=True, pretrained=True, unlabelled=texts)``.
    Either of the last two helps without the other. A text's row is then no longer the mean of its
    words, and takes some milliseconds where the mean takes microseconds.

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
    pretrained : bool, str or path, default=False
        Whether a pretrained model reads the texts, beside the corpus's own words. True is a small
        English model, or a multilingual one if ``stop_words`` names another language. It is
        downloaded once. A string is the name of a model on the Hugging Face hub, or its folder.
    unlabelled : list of str or None, default=None
        More texts of the same kind as ``X``. ``fit`` learns from them, but they get no row, so a
        classifier after this step never meets a missing label. They are saved with the estimator
        unless you set this to None after ``fit``.

    Attributes
    ----------
    cleaner_ : TextCleaner
    realizer_ : CorpusRealizer
        The points of the words. It offers ``nearest_words`` and ``save_word2vec``.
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
    _column: WholeTextColumn | None = None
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
        pretrained: bool | FilePath = False,
        unlabelled: Texts | None = None,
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
        self.pretrained = pretrained
        self.unlabelled = unlabelled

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
        fitted = self._fit(X, y, sample_weight, self.cv)
        _limits.check_dense(fitted.n_texts, self.n_components, "Fit, then transform in batches.")
        rows, held_out = fitted.held_out or (np.empty(0, int), np.empty((0, self.n_components)))
        if self._column:
            table = np.empty((fitted.n_texts, self.n_components))
            others = np.setdiff1d(np.arange(fitted.n_texts), rows)
            table[others] = self._table([fitted.texts[i] for i in others])
        else:
            table = self._points.means(located(self.realizer_, fitted.corpus), bool(self.norm))
        table[rows] = unit_rows(held_out) if self.norm else held_out
        return self._wrap(table[: fitted.n_texts], X)

    def transform(self, X: Texts) -> Table:
        """Return an array of shape (n_samples, n_components)."""
        self._check_fitted("realizer_")
        check_dtype(self.dtype)
        texts = X if isinstance(X, list | np.ndarray) else as_samples(X, self._name)
        _limits.check_dense(len(texts), self.embedding_.shape[1], "Transform in batches.")
        return self._wrap(self._table(texts), X)

    def contributions(self, text: str) -> pd.DataFrame:
        """Return each token's and each pair's share of one text's vector. The rows sum to it.

        The index holds the cleaned tokens, in order. A token's row is zero if nothing is known
        of it. With labels, a row follows for each word pair that the fit knows, such as
        "not good". It holds what the pair adds to its two words.
        """
        self._check_fitted("realizer_")
        if self._column:
            raise ValueError(
                "contributions needs a vector that is the mean of its words. With pretrained, or "
                "with labels and unlabelled, a text is read as a whole. Fit without those."
            )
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

    @property
    def _reading(self) -> ReadingOptions:
        return ReadingOptions(self.spelling, self.n_jobs)

    def _table(self, texts: "list[str] | np.ndarray") -> np.ndarray:
        if not self._column:
            return self._word_means(texts, bool(self.norm), self.dtype)
        checked = check_texts(texts, self._name)
        table = self._word_means(checked, True, None)
        for start in range(0, len(table), BLOCK_TEXTS):
            block = slice(start, start + BLOCK_TEXTS)
            table[block] = self._column.rows(checked[block], table[block], self._reading)
        return unit_rows(table) if self.norm else table

    def _word_means(
        self, texts: "list[str] | np.ndarray", unit: bool, dtype: OutputType
    ) -> np.ndarray:
        width = self.embedding_.shape[1]
        table, done = np.empty((len(texts), width), dtype), 0
        chunks = numbered_chunks(texts, self._name, _CHUNK_NUMBERS // width, self.n_jobs)
        head = list(islice(chunks, 2))
        known = self._known_words() if len(head) > 1 else None
        shared = cleaning_of(self.cleaner_), self.realizer_, self._points, known, unit
        for rows in map_stream(_embed, chain(head, chunks), *shared, n_jobs=self.n_jobs):
            table[done : done + len(rows)], done = rows, done + len(rows)
        return table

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
        return shared_vectors(self.vectors) | {"unlabelled": self.unlabelled}

    def _fit(self, X: Texts, y: Labels, sample_weight: ArrayLike | None, cv: int | None) -> _Fitted:
        """Learn the words, and then the whole-text column if there is to be one.

        Nothing is kept before the end, so a fit that fails leaves the earlier one whole.
        """
        self._check_settings()
        realizer, cleaner = self._new_realizer(), self._cleaner(self._stop_words)
        more = check_texts([] if self.unlabelled is None else self.unlabelled, "unlabelled")
        has_column = bool(self.pretrained or (self.supervised and more))
        texts = check_texts(X, self._name) if has_column else []
        corpus = self._corpus(texts if has_column else X, cleaner)
        self._check_not_empty(n_texts := corpus.n_texts)
        if more and not self.supervised:
            corpus = Corpus.join([corpus, self._corpus(more, cleaner)])
        learned = fit_realizer(realizer, corpus, y, sample_weight, cv)

        column, held_out = None, learned.held_out
        if has_column and learned.words:
            labelled = None
            if kind := realizer.target_type_:
                target = read_target(y, n_texts, kind, sample_weight, self._name)
                labelled = LabelledTexts(texts, target, vertices_of(realizer))
            rng = np.random.default_rng(draw_seed(self.random_state))
            column, problem = fit_column(texts + more, labelled, self._column_plan(), rng)
            if problem and held_out and cv:
                held_out = held_out[0], cross_fitted_rows(column, problem, held_out, cv)
        self.realizer_, self.cleaner_, self._column = realizer, cleaner, column
        return _Fitted(n_texts, texts, corpus, held_out)

    def _check_settings(self) -> None:
        check_dtype(self.dtype)
        check_option(self.norm, "norm", ("l2", None))
        check_n_jobs(self.n_jobs)
        if self.cv is not None:
            check_integer(self.cv, "cv", 2)
        check_pretrained(self.pretrained)
        if isinstance(self.unlabelled, Iterator):
            raise ValueError("unlabelled is read at every fit, so it cannot be a stream. List it.")

    def _new_realizer(self) -> CorpusRealizer:
        """Return a checked realizer. It is a copy of the last one, for a warm start."""
        realizer = copy.copy(self.realizer_) if hasattr(self, "realizer_") else CorpusRealizer()
        realizer.set_params(**{k: getattr(self, k) for k in CorpusRealizer().get_params()})
        check_realizer(realizer)
        return realizer

    @property
    def _has_auto_stop_words(self) -> bool:
        return isinstance(self.stop_words, str) and self.stop_words == "auto"

    @property
    def _stop_words(self) -> StopWords:
        if self._has_auto_stop_words:
            return None if self.supervised else "english"
        return self.stop_words

    def _cleaner(self, stop_words: StopWords) -> TextCleaner:
        cleaner = TextCleaner(stop_words, tokenizer=self.tokenizer, stemmer=self.stemmer)
        return cleaner.fit([""])  # It learns nothing from texts.

    def _corpus(self, X: Texts, cleaner: TextCleaner) -> Corpus:
        return cleaning_of(cleaner).corpus(X, self._name, self.n_jobs)

    def _column_plan(self) -> ColumnPlan:
        """The corpus's words are read with and without a language's function words.

        Those tell the kinds of question apart, and blur subjects. A list of the user's own words
        is always left out.
        """
        listed = "english" if self._has_auto_stop_words else self.stop_words
        model = chosen_model(self.pretrained, is_for_english(listed)) if self.pretrained else None
        cleaners = [*map(self._cleaner, (listed, None) if isinstance(listed, str) else (listed,))]
        earlier_rows = self._table if self.warm_start and hasattr(self, "realizer_") else None
        return ColumnPlan(self.n_components, model, cleaners, self._reading, earlier_rows)


def with_learned_points(vectorizer: DGVectorizer, words: list[str], points: Points) -> DGVectorizer:
    """Give a vectorizer what a fit without labels has learned."""
    vectorizer.realizer_ = with_points(vectorizer._new_realizer(), words, points)
    vectorizer.cleaner_ = vectorizer._cleaner(vectorizer._stop_words)
    return vectorizer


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
