"""The points from which a layout starts."""

import math

import numpy as np
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from dgtext._core._types import Matrix
from dgtext.geometry._axes import main_axes

_AXES_ROWS = 20_000  # Enough to find the main axes.
_NARROW = 256  # Up to this many columns, the covariance is quicker than a randomized SVD.


def principal_components(rows: Matrix, count: int) -> np.ndarray:
    """Return the rows along their ``count`` main axes, with zeros where they have too few."""
    is_narrow = isinstance(rows, np.ndarray) and rows.shape[1] <= _NARROW
    with threadpool_limits(1):
        points = _by_covariance(rows, count) if is_narrow else _by_svd(rows, count)
    return np.pad(points - points.mean(axis=0), [(0, 0), (0, count - points.shape[1])])


def _by_covariance(rows: np.ndarray, count: int) -> np.ndarray:
    sample = _sample(rows)
    centred = sample - sample.mean(axis=0, dtype=float)
    axes = main_axes(centred.T @ centred, min(count, rows.shape[1]))
    return rows @ axes.astype(np.float32)


def _by_svd(rows: Matrix, count: int) -> np.ndarray:
    """Project on a few more singular vectors than are needed, and centre only then."""
    if isinstance(rows, np.ndarray):
        sample = _sample(rows)
    else:  # A sparse matrix may have millions of empty columns.
        rows = sample = rows[:, np.unique(np.r_[0, rows.indices])]
    axes = randomized_svd(sample, min(count + 5, *sample.shape), random_state=0)[2]
    points = rows @ axes.T
    points -= points.mean(axis=0)
    return points @ main_axes(points.T @ points, min(count, len(axes)))


def _sample(rows: np.ndarray) -> np.ndarray:
    return rows[:: math.ceil(len(rows) / _AXES_ROWS)]
