"""DGVectorizer: text to a small vector in one step."""

from itertools import chain, islice
from typing import Self

import numpy as np
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._jit import kernel
from dgtext._core._parallel import map_stream
from dgtext._core._types import Labels, Seed, Stemmer, StopWords, Table, Texts, Tokenizer
from dgtext._core._validation import as_samples, check_n_jobs, check_option
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.text._cleaner import TextCleaner, numbered_chunks
from dgtext.text._corpus import Corpus
from dgtext.text._encoding import KnownWords

_CHUNK_NUMBERS = 2**17  # Of output at one time, so that little is held beside the whole.


class DGVectorizer(VectorStep):
    """Turn each text into K numbers. This can stand where ``TfidfVectorizer`` does.

    It is :class:`TextCleaner`, :class:`CorpusRealizer` and :class:`MeanPool` in one step,
    without the clouds in between. A text with no known word gives zeros.

    Parameters
    ----------
    n_components, supervised, random_state, min_df, max_iter
        As in :class:`CorpusRealizer`.
    stop_words, tokenizer, stemmer
        As in :class:`TextCleaner`.
    norm : "l2" or None, default="l2"
        ``"l2"`` scales each row to length 1, as ``TfidfVectorizer`` does. None keeps the mean,
        which is better for a picture at K = 2.
    n_jobs : int or None, default=None
        Threads that read the texts. The output does not depend on it.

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

    def __init__(
        self,
        n_components: int = 10,
        supervised: bool = False,
        random_state: Seed = None,
        *,
        stop_words: StopWords = "english",
        tokenizer: Tokenizer = None,
        stemmer: Stemmer = None,
        min_df: int | None = None,
        max_iter: int = 30,
        norm: str | None = "l2",
        n_jobs: int | None = None,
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

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each word's row of ``embedding_``."""
        return self.realizer_.vocabulary_

    @property
    def embedding_(self) -> np.ndarray:
        """The word vectors, of shape (n_words, n_components)."""
        return self.realizer_.embedding_

    def fit(self, X: Texts, y: Labels = None) -> Self:
        """Learn word vectors from the texts ``X``. ``y`` is read only if ``supervised``.

        ``X`` may be a stream. It is read once, and takes four bytes a token.
        """
        self._fit(X, y)
        return self

    def fit_transform(self, X: Texts, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The texts are read once."""
        corpus = self._fit(X, y)
        _limits.check_dense(corpus.n_texts, self.n_components, "Fit, then transform in batches.")
        return self._wrap(_pooled(corpus, self.realizer_, bool(self.norm)), X)

    def transform(self, X: Texts) -> Table:
        """Return an array of shape (n_samples, n_components)."""
        self._check_fitted("realizer_")
        texts = X if isinstance(X, list | np.ndarray) else as_samples(X, self._name)
        width = self.embedding_.shape[1]
        _limits.check_dense(len(texts), width, "Transform in batches.")
        table, done = np.empty((len(texts), width)), 0
        chunks = numbered_chunks(texts, self._name, _CHUNK_NUMBERS // width)
        head = list(islice(chunks, 2))
        known = self.cleaner_._known_words(self.vocabulary_) if len(head) > 1 else None
        shared = self.cleaner_, self.realizer_, known, bool(self.norm)
        for rows in map_stream(_embed, chain(head, chunks), *shared, n_jobs=self.n_jobs):
            table[done : done + len(rows)], done = rows, done + len(rows)
        return self._wrap(table, X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``dgvectorizer0``, ``dgvectorizer1``, and so on."""
        self._check_fitted("realizer_")
        return self._numbered(self.embedding_.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags

    def _fit(self, X: Texts, y: Labels) -> Corpus:
        check_option(self.norm, "norm", ("l2", None))
        check_n_jobs(self.n_jobs)
        cleaner = TextCleaner(self.stop_words, tokenizer=self.tokenizer, stemmer=self.stemmer)
        realizer = CorpusRealizer(**{k: getattr(self, k) for k in CorpusRealizer().get_params()})
        realizer._check_settings()
        chunks = numbered_chunks(X, self._name)
        corpus = Corpus.join(map_stream(_encode, chunks, cleaner._prepare(), n_jobs=self.n_jobs))
        self._check_not_empty(corpus.n_texts)
        self.realizer_, self.cleaner_ = realizer._fit(corpus, y), cleaner
        return corpus


def _encode(chunk: tuple[int, list[str]], cleaner: TextCleaner) -> Corpus:
    return cleaner._encode(*chunk)


def _embed(
    chunk: tuple[int, list[str]],
    cleaner: TextCleaner,
    realizer: CorpusRealizer,
    known: KnownWords | None,
    unit: bool,
) -> np.ndarray:
    if known is None:
        return _pooled(cleaner._encode(*chunk), realizer, unit)
    return _means(*known.encode(chunk[1]), np.ascontiguousarray(realizer.embedding_, float), unit)


def _pooled(corpus: Corpus, realizer: CorpusRealizer, unit: bool) -> np.ndarray:
    rows, ends = corpus.renumbered(realizer._rows(corpus.words))
    return _means(rows, ends, np.ascontiguousarray(realizer.embedding_, float), unit)


@kernel
def _means(rows: np.ndarray, ends: np.ndarray, vectors: np.ndarray, unit: bool) -> np.ndarray:
    """Return the mean of each text's ``rows`` of the vectors; with ``unit``, its direction."""
    table, width = np.zeros((len(ends) - 1, vectors.shape[1])), np.uint64(vectors.shape[1])
    for t in range(len(table)):
        count, squared, total = ends[t + 1] - ends[t], 0.0, table[t]
        for row in rows[ends[t] : ends[t + 1]]:
            if row >= len(vectors):
                raise ValueError("vocabulary_ names a row that embedding_ does not have.")
            for k in range(width):
                total[k] += vectors[np.uint32(row), k]
        for k in range(width):
            table[t, k] /= max(count, 1)
            squared += table[t, k] * table[t, k]
        for k in range(width):
            table[t, k] /= max(np.sqrt(squared), 1e-30) if unit else 1.0
    return table
