"""MeanPool: a cloud's centre."""

from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dgtext._core._base import VectorStep
from dgtext._core._types import Clouds, Labels, OutputType, Table
from dgtext._core._validation import check_clouds, check_dtype, check_integer


class MeanPool(VectorStep):
    """Take the mean of each cloud's points. An empty cloud gives zeros.

    Parameters
    ----------
    remove_components : int, default=0
        How many of the training means' leading directions to project out. They are not centred
        first, so the first is what all texts have in common (Arora et al. 2017).
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

    Attributes
    ----------
    n_dimensions_ : int
        Coordinates per point.
    components_ : ndarray of shape (n_removed, n_dimensions)
        The directions. There are fewer if the means span fewer.

    Examples
    --------
    >>> MeanPool().fit_transform([[[1, 2], [3, 4]], []])
    array([[2., 3.],
           [0., 0.]])
    """

    components_ = np.empty((0, 0))

    def __init__(self, remove_components: int = 0, *, dtype: OutputType = None) -> None:
        self.remove_components = remove_components
        self.dtype = dtype

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Fix the width, and the directions, from the clouds ``X``. ``y`` is ignored."""
        check_dtype(self.dtype)
        clouds = check_clouds(X, self._name)
        self._check_not_empty(clouds)
        width, count = clouds[0].shape[1], self.remove_components
        check_integer(count, "remove_components", 0, width)
        self.n_dimensions_, self.components_ = width, np.empty((0, width))
        if count:
            _, spreads, axes = np.linalg.svd(self._means(clouds), full_matrices=False)
            self.components_ = axes[spreads > 1e-12 * spreads[0]][:count]
        return self

    def transform(self, X: Clouds) -> Table:
        """Return an array of shape ``(n_samples, n_dimensions_)``."""
        check_is_fitted(self)
        table = self._means(check_clouds(X, self._name, self.n_dimensions_))
        for axis in self.components_:  # A matrix product would round by the size of the batch.
            table -= (table * axis).sum(axis=1, keepdims=True) * axis
        return self._wrap(table, X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``meanpool0``, ``meanpool1``, and so on."""
        check_is_fitted(self)
        return self._numbered(self.n_dimensions_)

    def _means(self, clouds: list[np.ndarray]) -> np.ndarray:
        table = np.zeros((len(clouds), self.n_dimensions_))
        for row, cloud in zip(table, clouds, strict=True):
            row[:] = cloud.sum(axis=0, dtype=float) / max(len(cloud), 1)
        return table
