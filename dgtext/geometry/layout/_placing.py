"""New rows on a finished map.

The mean of a row's neighbours' points falls between groups, and its nearest may be a stray. So
each neighbour's point is judged by its surroundings: the row goes where the rows around the point
are, on average, most like it.
"""

import numpy as np
import scipy.sparse as sp
from scipy.spatial import KDTree
from sklearn.utils.extmath import row_norms

from dgtext._core._types import Matrix
from dgtext._core.working._interrupts import interruptibly
from dgtext.geometry.neighbours._exact import Found, is_fitted_row
from dgtext.geometry.neighbours._search import Neighbours

CANDIDATES = 20
_AROUND = 10
_TREE_WIDTH = 4  # In more dimensions, a k-d tree is slower than the general search.


def surroundings(points: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """List each point's nearest points, itself among them."""
    count = min(_AROUND, len(points))
    if points.shape[1] <= _TREE_WIDTH:
        found = interruptibly(KDTree(points).query, points, [*range(1, count + 1)])[1]
        return found.astype(np.int32)
    neighbours = Neighbours(points, "euclidean", 0)
    return neighbours.first[neighbours.around(points, count, n_jobs)[0]]


def place_new_rows(
    queries: Matrix, near: Found, rows: Matrix, points: np.ndarray, around: np.ndarray
) -> np.ndarray:
    """Return the queries' points, given their ``near`` rows. One of ``rows`` gets its own."""
    found, distances = near
    (n, count), each = found.shape, np.arange(len(found))
    members, size = around[found.ravel()], around.shape[1]
    shares = np.full(members.size, 1 / size, np.float32)
    ends = np.arange(0, members.size + 1, size, dtype=np.int32)
    means = sp.csr_array((shares, members.ravel(), ends), (len(members), len(points))) @ rows
    best = row_norms(means - queries[each.repeat(count)], True).reshape(n, count).argmin(axis=1)
    # Among those surroundings, lean to the row's own neighbours.
    inside = (found[:, :, None] == around[found[each, best]][:, None]).any(axis=2)
    inside[each, best] = True
    weights = inside / distances.clip(1e-30, 1e30).astype(float)
    weights[is_fitted_row(distances)] = np.arange(count) == 0
    weights /= weights.sum(axis=1, keepdims=True)
    return (weights[:, :, None] * points[found]).sum(axis=1)
