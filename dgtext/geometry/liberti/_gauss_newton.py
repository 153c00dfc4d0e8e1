"""The quartic of Liberti 2020, Eq. 4, by damped Gauss-Newton steps, for sentence-sized graphs.

A sentence opens with a flat triangle (sides 1, 1, 2), which makes the minimum degenerate:
L-BFGS needs thousands of iterations there, and this method about twenty. The step is
``-J' (J J' + damping I)^-1 r``. That matrix has a row per edge, and is nearly banded because
edges are in the order of the text, so its Cholesky factor is stored by rows from their first
nonzero.

It gives up on a graph that it does not suit, or that has no exact realization.
"""

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext.geometry.liberti._graph import PackedGraphs

_MAX_EDGES = 400
_MAX_STEPS = 60


def take_steps(batch: PackedGraphs, points: np.ndarray, residual: float) -> None:
    """Improve ``points`` in place, until the root mean square residual is below ``residual``."""
    _descend_all(*batch[:4], points, float(residual))


@kernel
def _descend_all(
    vertex_ends: np.ndarray,
    edge_ends: np.ndarray,
    edges: np.ndarray,
    distances: np.ndarray,
    points: np.ndarray,
    residual: float,
) -> None:
    for g in range(len(vertex_ends) - 1):
        x = points[vertex_ends[g] : vertex_ends[g + 1]]
        start, stop = edge_ends[g], edge_ends[g + 1]
        if 0 < stop - start <= min(_MAX_EDGES, x.size):
            tolerance = residual  # A very short edge needs a finer one.
            for e in range(start, stop):
                if distances[e] > 0.0:
                    tolerance = min(tolerance, 1e-4 * distances[e] ** 2)
            _descend(x, edges[start:stop], distances[start:stop], (stop - start) * tolerance**2)


@helper
def _descend(x: np.ndarray, edges: np.ndarray, distances: np.ndarray, target: float) -> None:
    m = len(edges)
    first_edge = np.full(len(x), m)
    first = np.empty(m, np.uint64)  # The first edge that shares a vertex with each edge.
    for e in range(m):
        u, v = edges[e, 0], edges[e, 1]
        first_edge[u], first_edge[v] = min(first_edge[u], e), min(first_edge[v], e)
        first[e] = min(first_edge[u], first_edge[v])

    factor, y, trial = np.empty((m, m)), np.empty(m), np.empty_like(x)
    sides, new_sides = np.empty((m, x.shape[1])), np.empty((m, x.shape[1]))
    r, new_r = np.empty(m), np.empty(m)
    value = _residuals(x, edges, distances, sides, r)
    damping, stalls = 0.1, 0
    for _ in range(_MAX_STEPS):
        if value <= target or stalls == 5:
            return
        _solve(edges, first, sides, r, damping, factor, y)
        for i in range(len(x)):
            for k in range(x.shape[1]):
                trial[i, k] = x[i, k]
        for e in range(m):
            u, v = edges[e, 0], edges[e, 1]
            for k in range(x.shape[1]):
                trial[u, k] -= 0.5 * y[e] * sides[e, k]
                trial[v, k] += 0.5 * y[e] * sides[e, k]
        new_value = _residuals(trial, edges, distances, new_sides, new_r)
        stalls = 0 if new_value < 0.8 * value else stalls + 1
        if new_value < value:
            for i in range(len(x)):
                for k in range(x.shape[1]):
                    x[i, k] = trial[i, k]
            value, damping = new_value, max(0.25 * damping, 1e-12)
            sides, new_sides, r, new_r = new_sides, sides, new_r, r
        else:
            damping *= 8.0


@helper
def _residuals(
    x: np.ndarray, edges: np.ndarray, distances: np.ndarray, sides: np.ndarray, r: np.ndarray
) -> float:
    """Write each edge's vector and residual; return the quartic."""
    value = 0.0
    for e in range(len(edges)):
        u, v = edges[e, 0], edges[e, 1]
        squared = 0.0
        for k in range(x.shape[1]):
            sides[e, k] = x[u, k] - x[v, k]
            squared += sides[e, k] * sides[e, k]
        r[e] = squared - distances[e] * distances[e]
        value += r[e] * r[e]
    return value


@helper
def _solve(
    edges: np.ndarray,
    first: np.ndarray,
    sides: np.ndarray,
    r: np.ndarray,
    damping: float,
    factor: np.ndarray,
    y: np.ndarray,
) -> None:
    """Solve (J J' / 4 + damping I) y = r. ``factor`` holds the inverse of its diagonal."""
    m = np.uint64(len(edges))  # Unsigned indices spare numba's test for negative ones.
    for e in range(m):
        u, v = edges[e, 0], edges[e, 1]
        pivot, y[e] = damping, r[e]
        for k in range(sides.shape[1]):
            pivot += 2.0 * sides[e, k] * sides[e, k]
        for f in range(first[e], e):
            a, b = edges[f, 0], edges[f, 1]
            sign = int(u == a) + int(v == b) - int(u == b) - int(v == a)
            entry = 0.0
            if sign:
                for k in range(sides.shape[1]):
                    entry += sides[e, k] * sides[f, k]
                entry *= sign
            for h in range(max(first[e], first[f]), f):
                entry -= factor[e, h] * factor[f, h]
            factor[e, f] = entry * factor[f, f]
            pivot -= factor[e, f] * factor[e, f]
            y[e] -= factor[e, f] * y[f]
        factor[e, e] = 1.0 / np.sqrt(max(pivot, damping))
        y[e] *= factor[e, e]
    for back in range(m):
        row = m - np.uint64(1) - back
        y[row] *= factor[row, row]
        for f in range(first[row], row):
            y[f] -= factor[row, f] * y[row]
