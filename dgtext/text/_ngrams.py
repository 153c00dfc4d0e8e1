"""NgramIncidence: the paper's baseline."""

import warnings
from collections.abc import Iterator
from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from dgtext._core._base import VectorStep
from dgtext._core._types import Labels, OutputType, Table, TokenLists
from dgtext._core._validation import check_dtype, check_integer, check_tokens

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
        check_dtype(self.dtype)
        check_integer(self.n, "n", 1, 100)
        samples = check_tokens(X, self._name)
        self._check_not_empty(samples)
        ngrams = sorted({ngram for tokens in samples for ngram in self._ngrams(tokens)})
        self.vocabulary_ = {ngram: column for column, ngram in enumerate(ngrams)}
        return self

    def transform(self, X: TokenLists) -> Table:
        """Return a sparse binary matrix of shape (n_samples, n_ngrams)."""
        check_is_fitted(self)
        columns: list[int] = []
        ends = [0]
        for tokens in check_tokens(X, self._name):
            known = self.vocabulary_.keys() & set(self._ngrams(tokens))
            columns.extend(sorted(self.vocabulary_[ngram] for ngram in known))
            ends.append(len(columns))
        self._warn_of_empty_rows(np.diff(ends))
        shape = (len(ends) - 1, len(self.vocabulary_))
        return self._wrap(sp.csr_matrix((np.ones(len(columns)), columns, ends), shape=shape), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return each column's n-gram, with spaces between its words."""
        check_is_fitted(self)
        return np.array([" ".join(ngram) for ngram in self.vocabulary_], dtype=object)

    def _warn_of_empty_rows(self, counts: np.ndarray) -> None:
        share = np.mean(counts == 0) if len(counts) >= _ENOUGH_ROWS else 0
        if share > 0.5:
            warnings.warn(
                f"{share:.0%} of these texts hold no {self.n}-gram that {self._name} was fitted "
                "on, so their rows are all zero. Lower n, or fit on all the texts, as the paper "
                "does.",
                stacklevel=3,
            )

    def _ngrams(self, tokens: list[str]) -> Iterator[tuple[str, ...]]:
        return zip(*(tokens[i:] for i in range(min(self.n, len(tokens)))), strict=False)
