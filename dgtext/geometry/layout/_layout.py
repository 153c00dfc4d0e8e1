"""A layout: the points from which it starts, the finished points, and new rows among those.

The mean of a new row's neighbours' points falls between groups, and its nearest may be a stray. So
the row goes to the neighbour's point whose surroundings are, on average, most like it.
"""

import math
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from scipy.spatial import KDTree
from sklearn.utils.extmath import randomized_svd, row_norms
from threadpoolctl import threadpool_limits

from dgtext._core._types import Matrix
from dgtext._core.working._interrupts import interruptibly
from dgtext.geometry._point_sets import main_axes
from dgtext.geometry.layout._forces import Effort, lay_out
from dgtext.geometry.neighbours._exact import Found, is_fitted_row, tamed
from dgtext.geometry.neighbours._search import NeighbourGraph, Neighbours

_AXES_ROWS = 20_000  # Enough to find the main axes.
_NARROW = 256  # Up to this many columns, the covariance is quicker than a randomized SVD.
CANDIDATES = 20
_AROUND = 10
_TREE_WIDTH = 4  # In more dimensions, a k-d tree is slower than the general search.


class Layout(NamedTuple):
    """A point for each distinct row of a matrix.

    ``points[i]`` belongs to ``neighbours.rows[i]``. ``surroundings[i]`` lists the points that lie
    nearest to it.
    """

    neighbours: Neighbours
    points: np.ndarray
    surroundings: np.ndarray

    @classmethod
    def of(
        cls, graph: NeighbourGraph, n_components: int, seed: int, n_jobs: int | None, verbose: bool
    ) -> Self:
        """Realize a neighbour graph in ``n_components`` dimensions."""
        neighbours = graph.neighbours
        start = principal_components(tamed(neighbours.rows), n_components)
        points = lay_out(graph.found, start, neighbours.order(), seed, n_jobs, verbose, Effort())
        return cls(neighbours, points, surroundings(points, n_jobs))

    def fitted_points(self) -> np.ndarray:
        """Return a point for each row of the matrix, copies included."""
        return self.points[self.neighbours.owner]

    def new_points(self, X: Matrix, n_jobs: int | None) -> np.ndarray:
        """Return a point for each row of ``X``. A row of the fitted matrix gets its own."""
        return np.concatenate([*self.neighbours.visit(X, CANDIDATES, self.points_among, n_jobs)])

    def points_among(self, queries: Matrix, near: Found) -> np.ndarray:
        """Return the points of ``queries``, which are in the rows' frame, given their nearest."""
        return _place_new_rows(queries, near, self.neighbours.rows, self.points, self.surroundings)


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


def surroundings(points: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """List each point's nearest points, itself among them."""
    count = min(_AROUND, len(points))
    if points.shape[1] <= _TREE_WIDTH:
        found = interruptibly(KDTree(points).query, points, [*range(1, count + 1)])[1]
        return found.astype(np.int32)
    neighbours = Neighbours(points, "euclidean", 0)
    return neighbours.first[neighbours.around(points, count, n_jobs)[0]]


def _place_new_rows(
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
