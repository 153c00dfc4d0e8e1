"""A start that knows a graph's global shape: classical scaling of its shortest paths.

Only the paths from a few far-apart pivots are found, as in de Silva and Tenenbaum's landmark MDS.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from dgtext._core.working._interrupts import check_stop
from dgtext.geometry._point_sets import farthest_first, main_axes
from dgtext.geometry.unfolding._stress import Springs

_PIVOTS = 24


def landmark_mds(springs: Springs, width: int, rng: np.random.Generator) -> np.ndarray:
    """Return points for a connected graph, with the widest axis first."""
    pivots, squares = _pivot_distances(springs, max(_PIVOTS, 2 * width), rng)
    among_pivots = squares[:, pivots]
    means = among_pivots.mean(axis=1)
    gram = -0.5 * (among_pivots - means - means[:, None] + means.mean())
    axes = main_axes(gram, min(width, len(gram)))
    variances = np.einsum("ik,ij,jk->k", axes, gram, axes)
    axes = axes * (variances > 1e-6 * variances[0]) / np.sqrt(variances.clip(1e-30))
    squares -= means[:, None]
    points = -0.5 * np.einsum("in,ik->nk", squares, axes)
    points = np.pad(points, [(0, 0), (0, width - len(variances))])
    return points - points.mean(axis=0)


def _pivot_distances(
    springs: Springs, most: int, rng: np.random.Generator
) -> tuple[list[int], np.ndarray]:
    """Choose far-apart vertices. Return them, and their squared distances to every vertex."""
    graph, n_vertices = _paths(springs), len(springs.free)
    squares = np.empty((min(n_vertices, most), n_vertices))
    empty_rows = iter(squares)

    def measure(pivot: int) -> np.ndarray:
        check_stop()
        return np.square(dijkstra(graph, indices=pivot), out=next(empty_rows))

    pivots = farthest_first(measure, int(rng.integers(n_vertices)), len(squares))
    measure(pivots[-1])
    return pivots, squares


def _paths(springs: Springs) -> sp.csr_array:
    """Return the graph whose shortest paths stand for the distances.

    A loose edge may span any distance, so it is used only where the graph would fall apart.
    """
    n, (edges, lower, upper, *_) = len(springs.free), springs
    known = springs.tight
    lengths = np.where(known, (lower + upper) / 2, lower + 1) + 1e-9
    order = np.argsort(~known, kind="stable")
    ends = np.sort(edges[order].astype(np.int32), axis=1)
    rows = np.unique(ends[:, 0].astype(np.int64) * n + ends[:, 1], return_index=True)[1]
    (u, v), rows = ends[rows].T, order[rows]
    used = known[rows]
    if not used.all():
        ranks = np.arange(1, len(rows) + 1) + len(rows) * ~used
        tree = minimum_spanning_tree(sp.csr_array((ranks, (u, v)), (n, n)))
        used[(tree.data.astype(int) - 1) % len(rows)] = True
    graph = sp.csr_array((lengths[rows[used]], (u[used], v[used])), (n, n))
    return graph + graph.T
