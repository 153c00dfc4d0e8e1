"""Rows that lie so far out that they would decide a scale, a mean or an axis for all others."""

import numpy as np

from dgtext._core._types import Matrix

_TAME = 30  # Times the usual extent.


def extents(rows: Matrix) -> np.ndarray:
    """Return each row's largest absolute value."""
    if isinstance(rows, np.ndarray):
        return np.maximum(rows.max(axis=1), -rows.min(axis=1))
    return abs(rows).max(axis=1).toarray().ravel()


def usual_extent(row_extents: np.ndarray) -> float:
    """Return the median of the extents that are not zero, or 0."""
    filled = row_extents[row_extents > 0]
    return float(np.quantile(filled, 0.5, method="lower")) if len(filled) else 0.0


def tamed(rows: Matrix) -> Matrix:
    """Return centred rows with their far values cut short, for a mean or for main axes."""
    row_extents = extents(rows)
    limit = _TAME * usual_extent(row_extents)
    if row_extents.max() <= limit:
        return rows
    if isinstance(rows, np.ndarray):
        return rows.clip(-limit, limit)
    rows = rows.copy()
    rows.data = rows.data.clip(-limit, limit)
    return rows
