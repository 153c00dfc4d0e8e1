"""Exact nearest rows. A query's result does not depend on the queries beside it."""

import numpy as np
import scipy.sparse as sp

from dgtext._core._jit import helper, late_kernel
from dgtext._core._lanes import broadcast, fetch, store
from dgtext._core._types import Matrix

Found = tuple[np.ndarray, np.ndarray]  # Each query's rows, nearest first, and their distances.
Groups = tuple[np.ndarray, np.ndarray]  # Group g is members[ends[g] : ends[g + 1]].
_LANES, _AT_ONCE = 16, 4  # Queries, and rows, whose distances are summed side by side.
_SUMS = _LANES * _AT_ONCE
_SORTING = 30  # Sorting a distance takes NumPy as long as so many coordinates do.
_TAME = 30  # Times the usual extent.


def nearest_rows(queries: Matrix, rows: Matrix, count: int) -> Found:
    """Search float32 ``rows``, of which there are ``count`` or more. Ties go to the earlier."""
    if sp.issparse(rows):
        return _nearest_sparse(sp.csr_array(queries, dtype=float), sp.csr_array(rows), count)
    return nearest_in_groups(queries, rows, count, _one_group(queries), _one_group(rows))


def nearest_in_groups(
    queries: np.ndarray, rows: np.ndarray, count: int, query_groups: Groups, row_groups: Groups
) -> Found:
    """Search, for each query, only the rows of the groups that it is in.

    Where those are fewer than ``count``, the last distances are infinite.
    """
    found, squared = _nearest(queries, rows, count, query_groups, row_groups)
    return found, np.sqrt(squared, out=squared)


def groups_of(labels: np.ndarray, n_groups: int) -> Groups:
    """Group the positions in ``labels`` by their label."""
    ends = np.r_[0, np.bincount(labels, minlength=n_groups).cumsum()]
    return np.argsort(labels, kind="stable"), ends


def _one_group(rows: np.ndarray) -> Groups:
    return np.arange(len(rows)), np.array([0, len(rows)])


def is_fitted_row(distances: np.ndarray) -> np.ndarray:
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


def _differences(
    queries: np.ndarray, rows: np.ndarray, _: int, query_groups: Groups, __: Groups
) -> float:
    """Count the work of ``_nearest_by_numpy``, which can search only one group."""
    is_one_group = len(query_groups[1]) == 2 and len(query_groups[0]) == len(queries)
    return len(queries) * len(rows) * (rows.shape[1] + _SORTING) if is_one_group else np.inf


def _nearest_by_numpy(
    queries: np.ndarray, rows: np.ndarray, count: int, _: Groups, row_groups: Groups
) -> Found:
    """Add the squares in the order in which ``_nearest`` does, and so round as it does."""
    candidates = row_groups[0]
    squared, part = np.zeros((2, len(queries), len(candidates)), np.float32)
    for of_queries, of_rows in zip(queries.T, rows[candidates].T.copy(), strict=True):
        squared += np.square(np.subtract(of_queries[:, None], of_rows, out=part), out=part)
    # Positive floats sort as their bits do. The position, in the lower bits, breaks a tie.
    keys = (squared.view(np.int32).astype(np.int64) << 32) | np.arange(len(candidates))
    nearest = np.sort(np.partition(keys, count - 1, axis=1)[:, :count], axis=1) & 0xFFFFFFFF
    return candidates[nearest].astype(np.int32), np.take_along_axis(squared, nearest, 1)


@late_kernel(1e9, work=_differences, stand_in=_nearest_by_numpy)
def _nearest(
    queries: np.ndarray,
    rows: np.ndarray,
    count: int,
    query_groups: Groups,
    row_groups: Groups,
) -> Found:
    """Compare the queries of each group with the rows of the same group, in order."""
    found = np.zeros((len(queries), count), np.int32)
    squared = np.full((len(queries), count), np.inf, np.float32)
    tile, sums = np.zeros((rows.shape[1], _LANES), np.float32), np.empty(_SUMS, np.float32)
    worst = np.empty(_SUMS, np.float32)
    (asking, query_ends), (members, row_ends) = query_groups, row_groups
    for group in range(len(query_ends) - 1):
        candidates = members[row_ends[group] : row_ends[group + 1]]
        for first in range(query_ends[group], query_ends[group + 1], _LANES):
            lanes = asking[first : min(first + _LANES, query_ends[group + 1])]
            worst[:] = -1
            for lane, q in enumerate(lanes):
                for k in range(rows.shape[1]):
                    tile[k, lane] = queries[q, k]
                for twin in range(_AT_ONCE):
                    worst[twin * _LANES + lane] = squared[q, count - 1]
            _scan(tile, lanes, rows, candidates, found, squared, sums, worst)
    return found, squared


@helper
def _scan(
    tile: np.ndarray,
    lanes: np.ndarray,
    rows: np.ndarray,
    candidates: np.ndarray,
    found: np.ndarray,
    squared: np.ndarray,
    sums: np.ndarray,
    worst: np.ndarray,
) -> None:
    """Offer each candidate row to the queries ``lanes``, whose coordinates are in ``tile``.

    Squared differences are summed. Inner products are quicker, but lose a small distance far out.
    """
    n, count = len(candidates), found.shape[1]
    for i in range(0, n, _AT_ONCE):
        i0, i1 = np.uint64(candidates[i]), np.uint64(candidates[min(i + 1, n - 1)])
        i2, i3 = np.uint64(candidates[min(i + 2, n - 1)]), np.uint64(candidates[min(i + 3, n - 1)])
        s0 = s1 = s2 = s3 = broadcast(np.float32(0))
        for k in range(rows.shape[1]):
            values, at = fetch(tile, k * _LANES), np.uint64(k)
            d0, d1 = values - broadcast(rows[i0, at]), values - broadcast(rows[i1, at])
            d2, d3 = values - broadcast(rows[i2, at]), values - broadcast(rows[i3, at])
            s0, s1, s2, s3 = s0 + d0 * d0, s1 + d1 * d1, s2 + d2 * d2, s3 + d3 * d3
        store(sums, 0, s0), store(sums, _LANES, s1)
        store(sums, 2 * _LANES, s2), store(sums, 3 * _LANES, s3)
        nearer = np.int32(0)
        for j in range(_SUMS):
            nearer |= np.int32(sums[j] < worst[j])
        for j in range(min(_AT_ONCE, n - i) * _LANES * nearer):
            if sums[j] < worst[j]:
                q, rank = lanes[j % _LANES], count - 1
                while rank and squared[q, rank - 1] > sums[j]:
                    found[q, rank], squared[q, rank] = found[q, rank - 1], squared[q, rank - 1]
                    rank -= 1
                found[q, rank], squared[q, rank] = candidates[i + j // _LANES], sums[j]
                for twin in range(_AT_ONCE):
                    worst[twin * _LANES + j % _LANES] = squared[q, count - 1]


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
