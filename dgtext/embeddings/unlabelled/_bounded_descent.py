"""Distance geometry with lower bounds, for one large graph in which no exact fit exists.

    f(x) = sum over exact edges of w (|x_u - x_v|^2 - d^2)^2
         + sum over lower bounds of w min(|x_u - x_v|^2 - d^2, 0)^2

This is the quartic of Liberti 2020, Eq. 4, with weights. It is lowered by a fixed number of
heavy-ball steps, each of which costs one pass over the edges.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dgtext._core._jit import kernel
from dgtext._core._lanes import aligned_zeros, broadcast, fetch, store, total
from dgtext._core.working._interrupts import stop_flag

_RATE = 0.2
_MOMENTUM = 0.8
_LONGEST_STEP = 0.1  # The quartic is steep far from a solution. Distances are near 1.
_LANES = 16  # Points are padded with zeros to a multiple of this.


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
    if not n_steps:
        return start.astype(np.float32)
    width = -(-start.shape[1] // _LANES) * _LANES
    points, gradient = aligned_zeros(len(start), width), aligned_zeros(len(start), width)
    points[:, : start.shape[1]] = start
    neighbours = np.ascontiguousarray(graph.neighbours, np.uint32)
    squared, weights = graph.squared_distances.astype("f", "C"), graph.weights.astype("f")
    arriving = np.bincount(neighbours.ravel(), np.repeat(weights, squared.shape[1]), len(points))
    rates = (_RATE / (arriving + weights * squared.shape[1]).clip(1e-30)).astype("f")
    ceilings = np.where(np.arange(squared.shape[1]) < graph.n_exact, 1e30, 0).astype("f")
    _descend(
        points, gradient, neighbours, squared, weights, ceilings, rates, int(n_steps), stop_flag()
    )
    return points[:, : start.shape[1]]


@partial(kernel, fastmath=True)  # Only fit runs it, so rounding changes no saved output.
def _descend(
    x: np.ndarray,
    gradient: np.ndarray,
    neighbours: np.ndarray,
    squared: np.ndarray,
    weights: np.ndarray,
    ceilings: np.ndarray,
    rates: np.ndarray,
    n_steps: int,
    stop: np.ndarray,
) -> None:
    n, width = x.shape
    velocity, pulls = np.zeros_like(x), np.empty_like(ceilings)
    for _ in range(n_steps):
        if stop[0]:
            return
        for u in range(n):
            for e in range(len(pulls)):
                pulls[e] = -squared[u, e]
            for k in range(0, width, _LANES):
                point = fetch(x, u * width + k)
                for e in range(len(pulls)):
                    gap = point - fetch(x, neighbours[u, e] * width + k)
                    pulls[e] += total(gap * gap)
            for e in range(len(pulls)):  # No branch, as a broken bound cannot be foreseen.
                pulls[e] = weights[u] * (pulls[e] if pulls[e] < ceilings[e] else ceilings[e])
            for k in range(0, width, _LANES):
                point, forces = fetch(x, u * width + k), broadcast(np.float32(0))
                for e in range(len(pulls)):
                    there = neighbours[u, e] * width + k
                    force = broadcast(pulls[e]) * (point - fetch(x, there))
                    forces = forces + force
                    store(gradient, there, fetch(gradient, there) - force)
                store(gradient, u * width + k, fetch(gradient, u * width + k) + forces)
        for u in range(n):
            squares = broadcast(np.float32(1e-30))
            for k in range(u * width, (u + 1) * width, _LANES):
                squares = squares + fetch(gradient, k) * fetch(gradient, k)
            rate = broadcast(min(rates[u], np.float32(_LONGEST_STEP) / np.sqrt(total(squares))))
            for k in range(u * width, (u + 1) * width, _LANES):
                step = broadcast(np.float32(_MOMENTUM)) * fetch(velocity, k) - rate * fetch(
                    gradient, k
                )
                store(velocity, k, step)
                store(x, k, fetch(x, k) + step)
                store(gradient, k, broadcast(np.float32(0)))
