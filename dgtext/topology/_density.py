"""Density from the distances to nearest rows, where a row may stand for many copies."""

import numpy as np

_COPY = 0.5  # A copy counts as lying at this part of the distance to the nearest other row.
_BLOCK = 2**15


def log_density(found: np.ndarray, distances: np.ndarray, copies: np.ndarray, k: int) -> np.ndarray:
    """Return minus the log of the root mean square distance to each row's ``k`` nearest."""
    if not found.shape[1]:
        return np.zeros(len(found))
    squares = np.empty(len(found))
    for i in range(0, len(found), _BLOCK):
        rows = slice(i, i + _BLOCK)
        counts = np.c_[copies[rows] - 1, copies[found[rows]]].cumsum(axis=1).clip(max=k)
        lengths = np.c_[_COPY * distances[rows, 0], distances[rows]].astype(float)
        squares[rows] = (np.diff(counts, prepend=0) * lengths**2).sum(axis=1) / counts[:, -1]
    return -0.5 * np.log(squares.clip(1e-60))


def nearest_counting_copies(found: np.ndarray, copies: np.ndarray, k: int) -> np.ndarray:
    """Cut each row's neighbours to its ``k`` nearest. The row itself fills the empty places."""
    found = found[:, :k]
    before = (copies - 1)[:, None] + copies[found].cumsum(axis=1) - copies[found]
    return np.where(before < k, found, np.arange(len(found), dtype=np.int32)[:, None])


def noise_level(distances: np.ndarray, k: int) -> float:
    """Return the standard error of the log density, 1 / (d sqrt k), for rows in d dimensions.

    d is the intrinsic dimension, as Levina and Bickel (2004) estimate it.
    """
    lengths = np.log(distances[:: 1 + len(distances) // _BLOCK, :k].clip(1e-30).astype(float))
    if lengths.shape[1] < 2:
        return 1.0
    return min(float(np.median(lengths[:, -1] - lengths[:, :-1].mean(axis=1))), 1.0) / np.sqrt(k)
