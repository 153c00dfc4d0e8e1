"""TwIdf: term weights from the graph-of-words (Rousseau and Vazirgiannis 2013)."""

from itertools import repeat
from numbers import Real
from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from dgtext._core._base import VectorStep
from dgtext._core._jit import kernel
from dgtext._core._types import Labels, OutputType, Table, TokenLists
from dgtext._core._validation import check_dtype, check_integer, iter_tokens
from dgtext.text._corpus import Corpus


class TwIdf(VectorStep):
    """Weigh each word by how many different words lead to it (Rousseau and Vazirgiannis 2013).

    A word's ``tw`` is the number of other words that come before it within the window, anywhere
    in the text: its in-degree in the directed graph-of-words. Its weight is
    ``tw / (1 - b + b * length / mean_length) * log((n_texts + 1) / df)``. So a word that only
    opens a text weighs nothing. As in the paper, rows are not normalised; for a linear model, add
    a ``Normalizer``.

    Parameters
    ----------
    window : int, default=4
        Words per window, up to 100.
    b : float, default=0.003
        From 0 to 1: how far weights are divided by the text's length.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each word seen in ``fit``, in sorted order.
    idf_ : ndarray of shape (n_words,)
    mean_length_ : float

    Examples
    --------
    >>> step = TwIdf(window=2, b=0)
    >>> step.fit_transform([["cold", "pond", "deep", "pond"]]).toarray() / step.idf_
    array([[0., 1., 2.]])
    >>> list(step.get_feature_names_out())
    ['cold', 'deep', 'pond']
    """

    def __init__(self, window: int = 4, *, b: float = 0.003, dtype: OutputType = None) -> None:
        self.window = window
        self.b = b
        self.dtype = dtype

    def fit(self, X: TokenLists, y: Labels = None) -> Self:
        """Count the words of the token lists ``X``. ``y`` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: TokenLists, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The token lists are read once."""
        return self._wrap(self._weights(*self._fit(X)), X)

    def transform(self, X: TokenLists) -> Table:
        """Return a sparse matrix of shape (n_samples, n_words)."""
        check_is_fitted(self)
        return self._wrap(self._weights(*self._graphs(X)), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return each column's word."""
        check_is_fitted(self)
        return np.array([*self.vocabulary_], dtype=object)

    def _graphs(self, X: TokenLists) -> tuple[Corpus, sp.csr_matrix]:
        check_integer(self.window, "window", 2, 100)
        if not (isinstance(self.b, Real) and 0 <= float(self.b) <= 1):
            raise ValueError(f"b must be a number from 0 to 1; got {self.b!r}.")
        words, tokens, ends = corpus = Corpus.of(iter_tokens(X, self._name))
        degrees = _in_degrees(tokens, ends, len(words), int(self.window))
        return corpus, sp.csr_matrix(degrees, (corpus.n_texts, len(words)))

    def _fit(self, X: TokenLists) -> tuple[Corpus, sp.csr_matrix]:
        check_dtype(self.dtype)
        corpus, degrees = self._graphs(X)
        self._check_not_empty(corpus.n_texts)
        order = sorted(range(len(corpus.words)), key=corpus.words.__getitem__)
        self.vocabulary_ = {corpus.words[word]: column for column, word in enumerate(order)}
        # This is the idf of the paper that defines TW-IDF, and not the smoothed one.
        self.idf_ = np.log((corpus.n_texts + 1) / np.bincount(degrees.indices)[order])
        self.mean_length_ = float(corpus.lengths.mean()) or 1.0
        return corpus, degrees

    def _weights(self, corpus: Corpus, degrees: sp.csr_matrix) -> sp.csr_matrix:
        columns = np.fromiter(map(self.vocabulary_.get, corpus.words, repeat(-1)), np.int32)
        columns, pivot = columns[degrees.indices], self.b * corpus.lengths / self.mean_length_
        kept = (columns >= 0) & (degrees.data > 0)
        columns, ends = columns[kept], np.r_[0, kept.cumsum()][degrees.indptr]
        values = (
            degrees.data[kept] * self.idf_[columns] / (1 - self.b + pivot).repeat(np.diff(ends))
        )
        table = sp.csr_matrix((values, columns, ends), (corpus.n_texts, len(self.idf_)))
        table.sort_indices()
        return table


@kernel
def _in_degrees(
    tokens: np.ndarray, ends: np.ndarray, n_words: int, window: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the rows of a sparse table, with an entry for each word of a text, zero or not."""
    degrees, words = np.zeros(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    last, counted_for = np.full(n_words, -1), np.full(n_words, -1)
    previous, row_ends, at = np.empty(len(tokens), np.int64), np.zeros_like(ends), 0
    for t in range(len(ends) - 1):
        start = ends[t]
        for i in range(start, ends[t + 1]):
            previous[i], last[tokens[i]] = last[tokens[i]], i
            if previous[i] < start:
                words[at], at = tokens[i], at + 1
        row_ends[t + 1] = at
        for entry in range(row_ends[t], at):
            i, counted_for[words[entry]] = last[words[entry]], entry
            while i >= start:
                for j in range(max(start, i - window + 1), i):
                    degrees[entry] += counted_for[tokens[j]] != entry
                    counted_for[tokens[j]] = entry
                i = previous[i]
    return degrees[:at], words[:at], row_ends
