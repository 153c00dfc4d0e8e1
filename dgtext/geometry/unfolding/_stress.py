r"""The local solver for measured distances, and for unfolding.

    f(x) = sum over edges uv of w_uv gap(|x_u - x_v|, [lower_uv, upper_uv])^2  +  |x * squeeze|^2

The errors are in distance, not in its square, so a short edge counts as much as a long one.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext.geometry._step_rules import turn

LOOSE = 20  # An interval of this many usual edges, as in [1, 9999], says nothing of the length.
_MEMORY = 5
_PATIENCE = 15  # Iterations over which progress is judged.
_RESIDUAL = 5e-7  # A root mean square error at which there is no more to do.
_ARMIJO, _HALVINGS = 1e-4, 25
_BLOCK = 256  # Edges whose square roots are taken side by side.
_PART_EDGES, _MOST_PARTS = 50_000, 8
_CALL = 3000  # An iteration's fixed cost, in edges.
_Objective = Callable[[np.ndarray, np.ndarray], float]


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
        evaluate, scale = self.objective(springs, squeeze), _preconditioner(springs, squeeze)
        x, other_x, gradient, other_gradient, direction = np.zeros((5, start.size))
        history, state = np.zeros((2, _MEMORY, start.size)), np.r_[0.0, 0.5, np.zeros(_MEMORY)]
        x[:] = other_x[:] = start.ravel()
        value = checkpoint = evaluate(x, gradient)
        target, converged = _RESIDUAL**2 * len(springs.edges), True
        for step in range(1, steps + 1):
            slope = turn(x, other_x, gradient, other_gradient, scale, history, state, direction)
            if value <= target or not slope < 0:
                break
            lower = _backtrack(evaluate, x, value, direction, slope, other_x, other_gradient)
            if lower is None:
                break
            x, other_x, gradient, other_gradient = other_x, x, other_gradient, gradient
            value = lower
            if step % _PATIENCE == 0:
                if checkpoint - value <= progress * value:
                    break
                checkpoint = value
        else:
            converged = False
        return Fit(x.reshape(start.shape).copy(), value, converged)

    def objective(self, springs: Springs, squeeze: np.ndarray) -> _Objective:
        """Return a function of flat points that gives f, and writes its gradient."""
        shares, no_squeeze = _shares(springs, len(squeeze)), np.zeros(len(squeeze))
        # With shares, the call for the whole graph has no edge, and adds only the squeeze.
        unshared = [array[:0] if shares else array for array in springs[:4]]

        def evaluate(x: np.ndarray, gradient: np.ndarray) -> float:
            def of_share(share: _Share) -> float:
                return _evaluate(x[share.span], share.gradient, no_squeeze, *share.springs)

            self.work += len(springs.edges) + _CALL
            value = _evaluate(x, gradient, squeeze, *unshared)
            for share, share_value in zip(shares, self._each(of_share, shares), strict=True):
                gradient[share.span] += share.gradient
                value += share_value
            return value

        return evaluate


class _Share(NamedTuple):
    """A run of edges for one thread, with its vertices numbered from the lowest of them."""

    span: slice  # Of the flat points.
    springs: tuple[np.ndarray, ...]  # The edges, their bounds and their weights.
    gradient: np.ndarray


def _shares(springs: Springs, width: int) -> list[_Share]:
    """Cut a large graph's edges into runs by their number alone, so that threads change no sum."""
    count = min(len(springs.edges) // _PART_EDGES, _MOST_PARTS)
    ends, shares = np.linspace(0, len(springs.edges), count + 1).astype(int), []
    for start, stop in pairwise(ends if count > 1 else ()):
        edges, *values = (array[start:stop] for array in springs[:4])
        low, high = int(edges.min()), int(edges.max()) + 1
        span, gradient = slice(low * width, high * width), np.empty((high - low) * width)
        shares.append(_Share(span, (edges - np.uint32(low), *values), gradient))
    return shares


def _preconditioner(springs: Springs, squeeze: np.ndarray) -> np.ndarray:
    """Return 1 over the stiffness of each flat coordinate, or 0 for a pinned one."""
    stiffness = np.bincount(springs.edges.ravel(), springs.weights.repeat(2), len(springs.free))
    curvature = 2 * (stiffness[:, None] / len(squeeze) + squeeze)
    return (springs.free[:, None] / (curvature + 1e-12)).ravel()


def _backtrack(
    evaluate: _Objective,
    x: np.ndarray,
    value: float,
    direction: np.ndarray,
    slope: float,
    new_x: np.ndarray,
    new_gradient: np.ndarray,
) -> float | None:
    """Halve the step until f falls enough. Write the new point and gradient, and return f there."""
    for halvings in range(_HALVINGS):
        length = 0.5**halvings
        np.add(x, length * direction if halvings else direction, out=new_x)
        if (found := evaluate(new_x, new_gradient)) <= value + _ARMIJO * length * slope:
            return found
    return None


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
        pairs, low, high, trust = edges[first:], lower[first:], upper[first:], weights[first:]
        size = np.uint64(min(_BLOCK, len(pairs)))
        for e in range(size):
            u, v, squared = pairs[e, 0] * width, pairs[e, 1] * width, 1e-300
            for k in range(width):
                gaps[e * width + k] = gap = x[u + k] - x[v + k]
                squared += gap * gap
            pulls[e] = squared
        for e in range(size):
            length = np.sqrt(pulls[e])
            error = length - min(max(length, low[e]), high[e])
            terms[e], pulls[e] = trust[e] * error * error, 2 * trust[e] * error / length
        for e in range(size):
            u, v, pull = pairs[e, 0] * width, pairs[e, 1] * width, pulls[e]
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
