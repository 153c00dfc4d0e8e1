r"""The local solver for measured distances, and for unfolding.

    f(x) = sum over edges uv of w_uv gap(|x_u - x_v|, [lower_uv, upper_uv])^2  +  |x * squeeze|^2

The errors are in distance, not in its square, so a short edge counts as much as a long one.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext.geometry._lbfgs import turn

LOOSE = 20  # An interval of this many usual edges, as in [1, 9999], says nothing of the length.
_MEMORY = 5
_PATIENCE = 15  # Iterations over which progress is judged.
_RESIDUAL = 5e-7  # A root mean square error at which there is no more to do.
_ARMIJO, _HALVINGS = 1e-4, 25
_BLOCK = 256  # Edges whose square roots are taken side by side.
_PART_EDGES, _MOST_PARTS = 50_000, 8
_CALL = 3000  # An iteration's fixed cost, in edges.


def is_met(
    lengths: np.ndarray, lower: np.ndarray, upper: np.ndarray, unit: float | np.ndarray
) -> bool:
    """Tell whether every edge is within 1e-4 of its own distance, or 1e-5 of the usual one."""
    wanted = lengths.clip(lower, upper)
    return bool((np.abs(lengths - wanted) <= np.maximum(1e-4 * wanted, 1e-5 * unit)).all())


class Springs(NamedTuple):
    """A problem in units of its usual edge. Only the ``free`` vertices move."""

    edges: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    weights: np.ndarray
    free: np.ndarray

    @property
    def tight(self) -> np.ndarray:
        """Which edges have a telling upper bound."""
        return self.upper - self.lower < LOOSE

    def errors(self, points: np.ndarray) -> np.ndarray:
        """Return each edge's distance from its interval."""
        lengths = _lengths(np.ascontiguousarray(points), self.edges)
        return np.abs(lengths - lengths.clip(self.lower, self.upper))

    def are_met(self, points: np.ndarray) -> bool:
        """Tell whether the fit is exact."""
        return is_met(_lengths(np.ascontiguousarray(points), self.edges), *self[1:3], 1.0)

    def part(self, rows: np.ndarray, numbers: np.ndarray, free: np.ndarray) -> "Springs":
        """Take some edges, and give their vertices new ``numbers``."""
        edges = numbers[self.edges[rows]].astype(np.uint32)
        return Springs(edges, self.lower[rows], self.upper[rows], self.weights[rows], free)


class Fit(NamedTuple):
    """Where a descent ended."""

    points: np.ndarray
    value: float
    converged: bool


class Descent:
    """L-BFGS, preconditioned by each vertex's stiffness. ``work`` counts the edges visited."""

    def __init__(self, each: Callable[..., Any] = map) -> None:
        self.work, self._each = 0, each  # `each` may be a thread pool's map.

    def __call__(
        self, springs: Springs, start: np.ndarray, squeeze: np.ndarray, steps: int, progress: float
    ) -> Fit:
        """Take up to ``steps`` steps, or until some gain less than the share ``progress`` of f.

        ``squeeze`` has the weight of each coordinate's square.
        """
        (n, width), evaluate = start.shape, self.objective(springs, squeeze)
        stiffness = np.bincount(springs.edges.ravel(), springs.weights.repeat(2), n)[:, None]
        scale = (springs.free[:, None] / (2 * (stiffness / width + squeeze) + 1e-12)).ravel()
        x, new, gradient, after, direction = np.zeros((5, n * width))
        history, state = np.zeros((2, _MEMORY, n * width)), np.r_[0.0, 0.5, np.zeros(_MEMORY)]
        x[:] = new[:] = start.ravel()
        value = checkpoint = evaluate(x, gradient)
        target = _RESIDUAL**2 * len(springs.edges)
        for step in range(steps):
            slope = turn(x, new, gradient, after, scale, history, state, direction)
            if value <= target or not slope < 0:
                break
            for t in (0.5**i for i in range(_HALVINGS)):
                np.add(x, direction if t == 1 else t * direction, out=new)
                if (found := evaluate(new, after)) <= value + _ARMIJO * t * slope:
                    break
            else:
                break
            x, new, gradient, after, value = new, x, after, gradient, found
            if step % _PATIENCE == _PATIENCE - 1:
                if checkpoint - value <= progress * value:
                    break
                checkpoint = value
        else:
            return Fit(x.reshape(n, width).copy(), value, False)
        return Fit(x.reshape(n, width).copy(), value, True)

    def objective(
        self, springs: Springs, squeeze: np.ndarray
    ) -> Callable[[np.ndarray, np.ndarray], float]:
        """Return a function of flat points that gives f, and writes its gradient.

        The edges are cut into parts by their number alone, so threads change no sum.
        """
        m, width, parts = len(springs.edges), len(squeeze), []
        ends = np.linspace(0, m, min(m // _PART_EDGES, _MOST_PARTS) + 1).astype(int)
        for own in (slice(*pair) for pair in pairwise(ends if len(ends) > 2 else ())):
            low, high = int(springs.edges[own].min()), int(springs.edges[own].max()) + 1
            arrays = springs.edges[own] - np.uint32(low), *(a[own] for a in springs[1:4])
            parts.append((slice(low * width, high * width), arrays, np.empty((high - low) * width)))
        whole = springs[:4] if not parts else tuple(own[:0] for own in springs[:4])
        none = np.zeros(width)

        def evaluate(x: np.ndarray, gradient: np.ndarray) -> float:
            self.work += m + _CALL
            value = _evaluate(x, gradient, squeeze, *whole)
            if parts:
                values = self._each(lambda p: _evaluate(x[p[0]], p[2], none, *p[1]), parts)
                for (span, _, forces), own in zip(parts, values, strict=True):
                    gradient[span] += forces
                    value += own
            return value

        return evaluate


@kernel
def _evaluate(
    x: np.ndarray,
    gradient: np.ndarray,
    squeeze: np.ndarray,
    edges: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    weights: np.ndarray,
) -> float:
    value, width = 0.0, len(squeeze)
    gradient[:] = 0
    for k in range(width):
        for i in range(k, len(x) if squeeze[k] else 0, width):
            gradient[i] = 2 * squeeze[k] * x[i]
            value += squeeze[k] * x[i] * x[i]
    # A tuple's length is part of its type, so these loops over coordinates are unrolled.
    if width == 2:
        return value + _pull(x, gradient, (0, 0), edges, lower, upper, weights)
    if width == 3:
        return value + _pull(x, gradient, (0, 0, 0), edges, lower, upper, weights)
    if width == 5:
        return value + _pull(x, gradient, (0, 0, 0, 0, 0), edges, lower, upper, weights)
    return value + _pull(x, gradient, squeeze, edges, lower, upper, weights)


@helper
def _pull(
    x: np.ndarray,
    gradient: np.ndarray,
    axes: Any,
    edges: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    weights: np.ndarray,
) -> float:
    width, value = np.uint64(len(axes)), 0.0
    pulls, terms, gaps = np.empty(_BLOCK), np.empty(_BLOCK), np.empty(_BLOCK * len(axes))
    for first in range(0, len(edges), _BLOCK):
        own, low, high, trust = edges[first:], lower[first:], upper[first:], weights[first:]
        size = np.uint64(min(_BLOCK, len(own)))
        for e in range(size):
            u, v, squared = own[e, 0] * width, own[e, 1] * width, 1e-300
            for k in range(width):
                gaps[e * width + k] = gap = x[u + k] - x[v + k]
                squared += gap * gap
            pulls[e] = squared
        for e in range(size):
            length = np.sqrt(pulls[e])
            error = length - min(max(length, low[e]), high[e])
            terms[e], pulls[e] = trust[e] * error * error, 2 * trust[e] * error / length
        for e in range(size):
            u, v, pull = own[e, 0] * width, own[e, 1] * width, pulls[e]
            value += terms[e]
            for k in range(width):
                force = pull * gaps[e * width + k]
                gradient[u + k] += force
                gradient[v + k] -= force
    return value


@kernel
def _lengths(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    squared = np.zeros(len(edges))
    for e in range(len(edges)):
        for k in range(points.shape[1]):
            squared[e] += (points[edges[e, 0], k] - points[edges[e, 1], k]) ** 2
    return np.sqrt(squared)
