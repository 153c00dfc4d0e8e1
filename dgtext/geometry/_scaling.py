"""A start that knows a graph's global shape: classical scaling of its shortest paths.

Only the paths from a few far-apart pivots are found, as in de Silva and Tenenbaum's landmark MDS.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from dgtext._core._interrupts import check_stop
from dgtext.geometry._axes import main_axes
from dgtext.geometry._stress import Springs

_PIVOTS = 24


def scaled(springs: Springs, width: int, rng: np.random.Generator) -> np.ndarray:
    """Return points for a connected graph, with the widest axis first."""
    graph, n = _paths(springs), len(springs.free)
    pivots, squares = [int(rng.integers(n))], np.empty((min(n, max(_PIVOTS, 2 * width)), n))
    nearest = np.full(n, np.inf)
    for row in squares:
        check_stop()
        row[:] = dijkstra(graph, indices=pivots[-1]) ** 2
        pivots.append(int(np.minimum(nearest, row, out=nearest).argmax()))
    among = squares[:, pivots[:-1]]
    means = among.mean(axis=1)
    gram = -0.5 * (among - means - means[:, None] + means.mean())
    axes = main_axes(gram, min(width, len(gram)))
    spreads = np.einsum("ik,ij,jk->k", axes, gram, axes)
    axes = axes * (spreads > 1e-6 * spreads[0]) / np.sqrt(spreads.clip(1e-30))
    squares -= means[:, None]
    points = np.pad(
        -0.5 * np.einsum("in,ik->nk", squares, axes), [(0, 0), (0, width - len(spreads))]
    )
    return points - points.mean(axis=0)


def _paths(springs: Springs) -> sp.csr_array:
    """A loose edge may span any distance, so it is a path of last resort."""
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
