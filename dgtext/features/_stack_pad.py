"""StackPad: the paper's sentence vector."""

import mmap
import warnings
from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._types import Clouds, Labels, Matrix, OutputType, Table
from dgtext._core._validation import check_clouds, check_dtype, check_integer, check_option

_WAY_OUT = "Set sparse_output=True or a lower max_words, use MeanPool, or transform in batches."
_LARGE = 2**27  # Bytes of a dense table.


class StackPad(VectorStep):
    """Lay each cloud's points end to end, and pad with zeros (Liberti 2020, section 4.4).

    Parameters
    ----------
    max_words : int or None, default=None
        Points per row. None takes the largest cloud seen in ``fit``. A longer cloud is cut,
        with one warning per call.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.
    sparse_output : bool, default=False
        Whether to return a CSR matrix, which stores no padding.

    Attributes
    ----------
    max_words_ : int
        Points per row.
    n_dimensions_ : int
        Coordinates per point.

    Examples
    --------
    >>> StackPad().fit_transform([[[1, 2], [3, 4]], [[5, 6]]])
    array([[1., 2., 3., 4.],
           [5., 6., 0., 0.]])
    """

    def __init__(
        self, max_words: int | None = None, *, dtype: OutputType = None, sparse_output: bool = False
    ) -> None:
        self.max_words = max_words
        self.dtype = dtype
        self.sparse_output = sparse_output

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Fix the width from the clouds ``X``. ``y`` is ignored."""
        return self._fit(check_clouds(X, self._name))

    def fit_transform(self, X: Clouds, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The clouds are checked once."""
        clouds = check_clouds(X, self._name)
        self._fit(clouds)
        return self._wrap(self._table(clouds), X)

    def transform(self, X: Clouds) -> Table:
        """Return a table of shape ``(n_samples, max_words_ * n_dimensions_)``."""
        check_is_fitted(self)
        return self._wrap(self._table(check_clouds(X, self._name, self.n_dimensions_)), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``word0_x0``, ``word0_x1``, and so on."""
        check_is_fitted(self)
        cells = np.ndindex(self.max_words_, self.n_dimensions_)
        return np.array([f"word{i}_x{k}" for i, k in cells], dtype=object)

    def _fit(self, clouds: list[np.ndarray]) -> Self:
        check_dtype(self.dtype)
        check_option(self.sparse_output, "sparse_output", (False, True))
        if self.max_words is not None:
            check_integer(self.max_words, "max_words", 1)
        self._check_not_empty(clouds)
        sizes = np.array([len(cloud) for cloud in clouds])
        words, dimensions = int(self.max_words or max(sizes.max(), 1)), clouds[0].shape[1]
        _limits.check_dense(1, words * dimensions, _WAY_OUT)
        itemsize = 0 if self.sparse_output else np.dtype(self.dtype).itemsize
        n_bytes = itemsize * len(clouds) * words * dimensions
        if self.max_words is None and words > 30 * sizes.mean() and n_bytes > _LARGE:
            warnings.warn(
                f"Sample {sizes.argmax()} has {words:,} points, and the mean is "
                f"{sizes.mean():.0f}. Padding every row to it takes {n_bytes / 1e9:.1f} GB. "
                "Set max_words, or sparse_output=True.",
                stacklevel=3,
            )
        self.max_words_, self.n_dimensions_ = words, dimensions
        return self

    def _table(self, clouds: list[np.ndarray]) -> Matrix:
        check_dtype(self.dtype)
        kept, dtype = self.max_words_, np.dtype(self.dtype)
        if n_cut := sum(len(cloud) > kept for cloud in clouds):
            warnings.warn(
                f"StackPad cut {n_cut:,} of {len(clouds):,} clouds to their first "
                f"{kept:,} points. Raise max_words to keep them whole.",
                stacklevel=3,
            )
        rows = [cloud[:kept].ravel() for cloud in clouds]
        stack = _sparse_table if self.sparse_output else _dense_table
        return stack(rows, kept * self.n_dimensions_, dtype)


def _dense_table(rows: list[np.ndarray], width: int, dtype: np.dtype) -> np.ndarray:
    _limits.check_dense(len(rows), width, _WAY_OUT, dtype.itemsize)
    table = _unwritten_zeros(len(rows), width, dtype)
    for i, row in enumerate(rows):
        table[i, : len(row)] = row
    return table


def _unwritten_zeros(n_rows: int, width: int, dtype: np.dtype) -> np.ndarray:
    """Return zeros that take memory only in the small pages that are written to.

    NumPy asks for huge pages, each of which the system must clear for the sake of a few rows.
    """
    n_bytes = n_rows * width * dtype.itemsize
    if n_bytes <= _LARGE:
        return np.zeros((n_rows, width), dtype)
    return np.ndarray((n_rows, width), dtype, mmap.mmap(-1, n_bytes, access=mmap.ACCESS_COPY))


def _sparse_table(rows: list[np.ndarray], width: int, dtype: np.dtype) -> sp.csr_matrix:
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.arange(ends[-1])
    columns -= ends[:-1].repeat(np.diff(ends))
    values = np.concatenate([np.empty(0), *rows], dtype=dtype)
    return sp.csr_matrix((values, columns, ends), (len(rows), width))
