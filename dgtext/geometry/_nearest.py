"""Exact nearest rows. A query's result does not depend on the queries beside it."""

import numpy as np
import scipy.sparse as sp

from dgtext._core._jit import kernel
from dgtext._core._lanes import load, spread, store
from dgtext._core._types import Matrix

Found = tuple[np.ndarray, np.ndarray]  # Each query's rows, nearest first, and their distances.
_LANES, _AT_ONCE = 16, 4  # Queries, and rows, whose distances are summed side by side.


def nearest(queries: Matrix, rows: Matrix, count: int) -> Found:
    """Search float32 ``rows``, of which there are ``count`` or more. Ties go to the earlier."""
    if sp.issparse(rows):
        return _nearest_sparse(sp.csr_array(queries, dtype=float), sp.csr_array(rows), count)
    found, squared = _nearest(queries, rows, count)
    return found, np.sqrt(squared, out=squared)


def is_own(distances: np.ndarray) -> np.ndarray:
    """Tell which queries are their nearest row, but for rounding."""
    return distances[:, 0] <= 1e-5 * distances[:, -1].clip(max=1)


def _nearest_sparse(queries: sp.csr_array, rows: sp.csr_array, count: int) -> Found:
    squared = -2 * (rows @ queries.T).T.toarray(order="C")
    squared += rows.astype(float).power(2).sum(axis=1)
    found = np.sort(np.argpartition(squared, count - 1, axis=1)[:, :count])
    squared = np.take_along_axis(squared, found, 1) + queries.power(2).sum(axis=1)[:, None]
    order = np.argsort(squared, axis=1, kind="stable")
    distances = np.sqrt(np.take_along_axis(squared, order, 1).clip(0))
    return np.take_along_axis(found, order, 1).astype(np.int32), distances.astype(np.float32)


@kernel
def _nearest(queries: np.ndarray, rows: np.ndarray, count: int) -> Found:
    """Sum squared differences. Inner products are quicker, but lose a small distance far out."""
    n, width = rows.shape
    found = np.zeros((len(queries), count), np.int32)
    squared = np.full((len(queries), count), np.inf, np.float32)
    tile, sums = np.zeros((width, _LANES), np.float32), np.empty(_AT_ONCE * _LANES, np.float32)
    worst = np.empty(_AT_ONCE * _LANES, np.float32)
    for first in range(0, len(queries), _LANES):
        worst[:] = -1
        for q in range(min(_LANES, len(queries) - first)):
            for k in range(width):
                tile[k, q] = queries[first + q, k]
            worst[q::_LANES] = np.inf
        for i in range(0, n, _AT_ONCE):
            i0, i1 = np.uint64(i), np.uint64(min(i + 1, n - 1))
            i2, i3 = np.uint64(min(i + 2, n - 1)), np.uint64(min(i + 3, n - 1))
            s0 = s1 = s2 = s3 = spread(np.float32(0))
            for k in range(width):
                own, at = load(tile, k * _LANES), np.uint64(k)
                d0, d1 = own - spread(rows[i0, at]), own - spread(rows[i1, at])
                d2, d3 = own - spread(rows[i2, at]), own - spread(rows[i3, at])
                s0, s1, s2, s3 = s0 + d0 * d0, s1 + d1 * d1, s2 + d2 * d2, s3 + d3 * d3
            store(sums, 0, s0), store(sums, _LANES, s1)
            store(sums, 2 * _LANES, s2), store(sums, 3 * _LANES, s3)
            nearer = np.int32(0)
            for j in range(_AT_ONCE * _LANES):
                nearer |= np.int32(sums[j] < worst[j])
            for j in range(min(_AT_ONCE, n - i) * _LANES * nearer):
                if sums[j] < worst[j]:
                    q, place = first + j % _LANES, count - 1
                    while place and squared[q, place - 1] > sums[j]:
                        found[q, place], squared[q, place] = (
                            found[q, place - 1],
                            squared[q, place - 1],
                        )
                        place -= 1
                    found[q, place], squared[q, place] = i + j // _LANES, sums[j]
                    for twin in range(_AT_ONCE):
                        worst[twin * _LANES + j % _LANES] = squared[q, count - 1]
    return found, squared
