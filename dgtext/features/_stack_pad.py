"""StackPad: the paper's sentence vector."""

import warnings
from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._types import Clouds, Labels, OutputType, Table
from dgtext._core._validation import check_clouds, check_dtype, check_integer

_WAY_OUT = "Set a lower max_words, use MeanPool, or transform in batches."


class StackPad(VectorStep):
    """Lay each cloud's points end to end, and pad with zeros (Liberti 2020, section 4.4).

    Parameters
    ----------
    max_words : int or None, default=None
        Points per row. None takes the largest cloud seen in ``fit``. A longer cloud is cut,
        with one warning per call.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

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

    def __init__(self, max_words: int | None = None, *, dtype: OutputType = None) -> None:
        self.max_words = max_words
        self.dtype = dtype

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Fix the width from the clouds ``X``. ``y`` is ignored."""
        return self._fit(check_clouds(X, self._name))

    def fit_transform(self, X: Clouds, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The clouds are checked once."""
        clouds = check_clouds(X, self._name)
        self._fit(clouds)
        return self._wrap(self._table(clouds), X)

    def transform(self, X: Clouds) -> Table:
        """Return an array of shape ``(n_samples, max_words_ * n_dimensions_)``."""
        check_is_fitted(self)
        return self._wrap(self._table(check_clouds(X, self._name, self.n_dimensions_)), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``word0_x0``, ``word0_x1``, and so on."""
        check_is_fitted(self)
        cells = np.ndindex(self.max_words_, self.n_dimensions_)
        return np.array([f"word{i}_x{k}" for i, k in cells], dtype=object)

    def _fit(self, clouds: list[np.ndarray]) -> Self:
        check_dtype(self.dtype)
        if self.max_words is not None:
            check_integer(self.max_words, "max_words", 1)
        self._check_not_empty(clouds)
        sizes = np.array([len(cloud) for cloud in clouds])
        words, dimensions = int(self.max_words or max(sizes.max(), 1)), clouds[0].shape[1]
        _limits.check_dense(1, words * dimensions, _WAY_OUT)
        n_bytes = 8 * len(clouds) * words * dimensions
        if self.max_words is None and words > 30 * sizes.mean() and n_bytes > 2**27:
            warnings.warn(
                f"Sample {sizes.argmax()} has {words:,} points, and the mean is "
                f"{sizes.mean():.0f}. Padding every row to it takes {n_bytes / 1e9:.1f} GB. "
                "Set max_words.",
                stacklevel=3,
            )
        self.max_words_, self.n_dimensions_ = words, dimensions
        return self

    def _table(self, clouds: list[np.ndarray]) -> np.ndarray:
        width = self.max_words_ * self.n_dimensions_
        _limits.check_dense(len(clouds), width, _WAY_OUT)
        table = np.zeros((len(clouds), self.max_words_, self.n_dimensions_))
        for row, cloud in zip(table, clouds, strict=True):
            row[: len(cloud)] = cloud[: self.max_words_]
        if n_cut := sum(len(cloud) > self.max_words_ for cloud in clouds):
            warnings.warn(
                f"StackPad cut {n_cut:,} of {len(clouds):,} clouds to their first "
                f"{self.max_words_:,} points. Raise max_words to keep them whole.",
                stacklevel=3,
            )
        return table.reshape(len(clouds), width)
