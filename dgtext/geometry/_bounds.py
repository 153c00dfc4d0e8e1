"""Distance geometry with lower bounds, for one large graph in which no exact fit exists.

    f(x) = sum over exact edges of w (|x_u - x_v|^2 - d^2)^2
         + sum over lower bounds of w min(|x_u - x_v|^2 - d^2, 0)^2

This is the quartic of Liberti 2020, Eq. 4, with weights. It is lowered by a fixed number of
heavy-ball steps, each of which costs one pass over the edges.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dgtext._core._interrupts import stop_flag
from dgtext._core._jit import kernel

_RATE = 0.2
_MOMENTUM = 0.8
_LONGEST_STEP = 0.1  # The quartic is steep far from a solution. Distances are near 1.


class BoundedGraph(NamedTuple):
    """Row ``u`` lists the edges that leave vertex ``u``.

    The first ``n_exact`` of a row are exact distances; the others are lower bounds.
    """

    neighbours: np.ndarray
    squared_distances: np.ndarray
    weights: np.ndarray  # One per row.
    n_exact: int


def realize_bounded(graph: BoundedGraph, start: np.ndarray, n_steps: int) -> np.ndarray:
    """Return the points that ``n_steps`` of descent reach from ``start``."""
    points = np.array(start, np.float32, order="C")
    neighbours = graph.neighbours.astype(np.uint32)
    squared, weights = graph.squared_distances.astype("f"), graph.weights.astype("f")
    arriving = np.bincount(neighbours.ravel(), np.repeat(weights, squared.shape[1]), len(points))
    rates = (_RATE / (arriving + weights * squared.shape[1]).clip(1e-30)).astype("f")
    n_exact, stop = int(graph.n_exact), stop_flag()
    _descend(points, neighbours, squared, weights, n_exact, rates, int(n_steps), stop)
    return points


@partial(kernel, fastmath=True)  # It calls no other kernel, and only fit runs it.
def _descend(
    x: np.ndarray,
    neighbours: np.ndarray,
    squared: np.ndarray,
    weights: np.ndarray,
    n_exact: int,
    rates: np.ndarray,
    n_steps: int,
    stop: np.ndarray,
) -> None:
    n, width = x.shape
    gradient, velocity = np.zeros_like(x), np.zeros_like(x)
    for _ in range(n_steps):
        if stop[0]:
            return
        for u in range(n):
            for e in range(neighbours.shape[1]):
                v = neighbours[u, e]
                residual = -squared[u, e]
                for k in range(width):
                    residual += (x[u, k] - x[v, k]) * (x[u, k] - x[v, k])
                if e < n_exact or residual < 0:
                    for k in range(width):
                        force = weights[u] * residual * (x[u, k] - x[v, k])
                        gradient[u, k] += force
                        gradient[v, k] -= force
        for u in range(n):
            norm = 1e-30
            for k in range(width):
                norm += gradient[u, k] * gradient[u, k]
            rate = min(rates[u], _LONGEST_STEP / np.sqrt(norm))
            for k in range(width):
                velocity[u, k] = _MOMENTUM * velocity[u, k] - rate * gradient[u, k]
                x[u, k] += velocity[u, k]
                gradient[u, k] = 0.0
