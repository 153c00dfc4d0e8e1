"""NgramIncidence: the paper's baseline."""

import warnings
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from dgtext._core._base import VectorStep
from dgtext._core._types import Labels, OutputType, Table, TokenLists
from dgtext._core._validation import check_dtype, check_integer, iter_tokens
from dgtext.text._corpus import Corpus, span_numbers

_ENOUGH_ROWS = 10  # The share of empty rows in a smaller batch says little.


class NgramIncidence(VectorStep):
    """Mark which n-grams each token list holds (Liberti 2020, section 4.4.1).

    As in :class:`GraphOfWords`, a text shorter than ``n`` is one n-gram. Few trigrams recur, so
    most new texts get a row of zeros; ``transform`` warns if over half of a batch does.

    Parameters
    ----------
    n : int, default=3
        Words per n-gram.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each n-gram seen in ``fit``. An n-gram is a tuple of words.
    words_ : dict
        The number of each word seen in ``fit``, from 1, in sorted order.

    Examples
    --------
    >>> incidence = NgramIncidence(n=2)
    >>> incidence.fit_transform([["deep", "green", "pond"], ["green", "pond"]]).toarray()
    array([[1., 1.],
           [0., 1.]])
    >>> list(incidence.get_feature_names_out())
    ['deep green', 'green pond']
    """

    def __init__(self, n: int = 3, *, dtype: OutputType = None) -> None:
        self.n = n
        self.dtype = dtype

    def fit(self, X: TokenLists, y: Labels = None) -> Self:
        """Collect the n-grams of the token lists ``X``. ``y`` is ignored."""
        self._learn(X)
        return self

    def fit_transform(self, X: TokenLists, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The token lists are read once."""
        return self._wrap(self._table(*self._learn(X)), X)

    def transform(self, X: TokenLists) -> Table:
        """Return a sparse binary matrix of shape (n_samples, n_ngrams)."""
        check_is_fitted(self)
        corpus = Corpus.of(iter_tokens(X, self._name))
        keys, ends = _ngram_keys(corpus, self.words_, self._keys.itemsize // 4)
        columns = self._keys.searchsorted(keys)
        is_known = columns < len(self._keys)
        is_known[is_known] = self._keys[columns[is_known]] == keys[is_known]
        return self._wrap(self._table(columns[is_known], np.r_[0, is_known.cumsum()][ends]), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return each column's n-gram, with spaces between its words."""
        check_is_fitted(self)
        return np.array([" ".join(ngram) for ngram in self.vocabulary_], dtype=object)

    @cached_property
    def vocabulary_(self) -> dict[tuple[str, ...], int]:
        """The column of each n-gram. It is made when first read, as it takes longer than a fit."""
        check_is_fitted(self)
        words = list(self.words_)
        rows = self._keys.view(">u4").reshape(-1, self._keys.itemsize // 4).tolist()
        return {tuple(words[i - 1] for i in row if i): column for column, row in enumerate(rows)}

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        state.pop("vocabulary_", None)
        return state

    def _learn(self, X: TokenLists) -> tuple[np.ndarray, np.ndarray]:
        """Return the column of each n-gram of ``X``, and where each text's n-grams end."""
        check_dtype(self.dtype)
        check_integer(self.n, "n", 1, 100)
        corpus = Corpus.of(iter_tokens(X, self._name))
        self._check_not_empty(corpus.n_texts)
        self.__dict__.pop("vocabulary_", None)
        self.words_ = {word: i for i, word in enumerate(sorted(corpus.words), 1)}
        keys, ends = _ngram_keys(corpus, self.words_, int(self.n))
        self._keys, columns = np.unique(keys, return_inverse=True)
        return columns, ends

    def _table(self, columns: np.ndarray, ends: np.ndarray) -> sp.csr_matrix:
        self._warn_of_empty_rows(np.diff(ends))
        shape = len(ends) - 1, len(self._keys)
        table = sp.csr_matrix((np.ones(len(columns)), columns, ends), shape)
        table.sum_duplicates()
        table.data[:] = 1
        return table

    def _warn_of_empty_rows(self, counts: np.ndarray) -> None:
        share = np.mean(counts == 0) if len(counts) >= _ENOUGH_ROWS else 0
        if share > 0.5:
            warnings.warn(
                f"{share:.0%} of these texts hold no {self.n}-gram that {self._name} was fitted "
                "on, so their rows are all zero. Lower n, or fit on all the texts, as the paper "
                "does.",
                stacklevel=4,
            )


def _ngram_keys(corpus: Corpus, numbers: dict[str, int], n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a key for each n-gram of each text, and where each text's keys end.

    A key is the bytes of its words' ``numbers``, the highest byte first, so keys sort as n-grams
    do. A text shorter than ``n`` is filled up with zeros.
    """
    unknown = len(numbers) + 1
    tokens = np.array([numbers.get(word, unknown) for word in corpus.words], ">u4")[corpus.tokens]
    ends = np.r_[0, np.where(corpus.lengths, (corpus.lengths - n + 1).clip(1), 0).cumsum()]
    text = span_numbers(ends)
    starts, stops = np.arange(ends[-1]) + (corpus.ends - ends)[text], corpus.ends[text + 1]
    keys = np.empty((len(starts), n), ">u4")
    for i in range(n):
        keys[:, i] = np.where(starts + i < stops, tokens.take(starts + i, mode="clip"), 0)
    return keys.view(f"S{4 * n}").ravel(), ends
