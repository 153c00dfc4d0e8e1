"""MeanPool: a cloud's centre."""

from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dgtext._core._base import VectorStep
from dgtext._core._types import Clouds, Labels, Table
from dgtext._core._validation import check_clouds


class MeanPool(VectorStep):
    """Take the mean of each cloud's points. An empty cloud gives zeros.

    Attributes
    ----------
    n_dimensions_ : int
        Coordinates per point.

    Examples
    --------
    >>> MeanPool().fit_transform([[[1, 2], [3, 4]], []])
    array([[2., 3.],
           [0., 0.]])
    """

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Fix the width from the clouds ``X``. ``y`` is ignored."""
        clouds = check_clouds(X, self._name)
        self._check_not_empty(clouds)
        self.n_dimensions_ = clouds[0].shape[1]
        return self

    def transform(self, X: Clouds) -> Table:
        """Return an array of shape ``(n_samples, n_dimensions_)``."""
        check_is_fitted(self)
        clouds = check_clouds(X, self._name, self.n_dimensions_)
        table = np.zeros((len(clouds), self.n_dimensions_))
        for row, cloud in zip(table, clouds, strict=True):
            row[:] = cloud.sum(axis=0, dtype=float) / max(len(cloud), 1)
        return self._wrap(table, X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``meanpool0``, ``meanpool1``, and so on."""
        check_is_fitted(self)
        return self._numbered(self.n_dimensions_)
