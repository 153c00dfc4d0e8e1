"""A distance geometry problem as measured: bounds, weights, pinned vertices and a start."""

import numbers
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext.geometry.liberti._graph import Graph, as_numbers, check_graph, refuse_edges
from dgtext.geometry.unfolding._stress import LOOSE

_SLACK = 1e-4  # Rounding may put a pinned pair this far outside its bounds.
_NOISE = 2.0  # No instrument is wrong by this factor.


class Problem(NamedTuple):
    """``given`` has a row for each vertex. All are a start if ``warm``; else only the pinned."""

    edges: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    weights: np.ndarray
    pinned: np.ndarray
    given: np.ndarray
    warm: bool = False

    @classmethod
    def of(cls, graph: Graph, n_components: int) -> Self:
        """Return the paper's problem."""
        n, edges, distances = graph
        given = np.broadcast_to(0.0, (n, n_components))
        return cls(edges, distances, distances, np.ones(len(edges)), np.zeros(n, bool), given)

    @property
    def has_frame(self) -> bool:
        """Whether the input says where the points lie, and not only how far apart."""
        return self.warm or bool(self.pinned.any())

    @property
    def is_plain(self) -> bool:
        """Whether the paper's methods apply."""
        unweighted = (self.weights == self.weights.max(initial=0)).all() and self.weights.all()
        return not self.has_frame and bool(unweighted and (self.lower == self.upper).all())

    def graph(self) -> Graph:
        """Return the graph of the intervals' middles. A loose interval gives its lower bound."""
        spans, finite = self.upper - self.lower, self.upper[np.isfinite(self.upper)]
        spans[spans / LOOSE > (usual(self.lower) or usual(finite))] = 0
        return Graph(len(self.pinned), self.edges, self.lower + spans / 2)

    def lengths(self, points: np.ndarray) -> np.ndarray:
        """Return the edges' lengths, with no overflow at any scale."""
        lengths = np.zeros(len(self.edges))
        for axis in points.T:
            np.hypot(lengths, axis[self.edges[:, 0]] - axis[self.edges[:, 1]], out=lengths)
        return lengths

    def errors(self, points: np.ndarray) -> np.ndarray:
        """Return each edge's distance from its interval."""
        lengths = self.lengths(points)
        return np.abs(lengths - lengths.clip(self.lower, self.upper))


def usual(distances: np.ndarray) -> float:
    """Return the median of the distances above zero, or zero. A few huge ones do not move it."""
    positive = distances[distances > 0]
    return float(np.quantile(positive, 0.5, method="lower")) if len(positive) else 0.0


def check_problem(
    edges: ArrayLike,
    distances: ArrayLike,
    n_components: int,
    n_vertices: int | None = None,
    weights: ArrayLike | None = None,
    fixed: Mapping[int, ArrayLike] | None = None,
    init: ArrayLike | None = None,
) -> Problem:
    """Return a checked copy of a user's problem."""
    bounds = as_numbers(distances, "distances")
    lower, upper = bounds.T.copy() if bounds.shape[1:] == (2,) else (bounds, bounds)
    fixed = _check_fixed({} if fixed is None else fixed, n_components)
    graph = check_graph(edges, lower, n_vertices)
    start = None if init is None else as_numbers(init, "init")
    if n_vertices is None:  # A pinned or started vertex need have no edge.
        least = len(start) if start is not None and start.ndim == 2 else max(fixed, default=-1) + 1
        if least > graph.n_vertices:
            graph = check_graph(edges, lower, least)
    (n, pairs, _), problem = graph, Problem.of(graph, n_components)._replace(upper=upper)
    refuse_edges(np.isnan(upper), pairs, "has NaN for its upper bound; use infinity for none")
    refuse_edges(lower > upper, pairs, "has the bounds {:g} and {:g}, out of order", lower, upper)
    if weights is not None:
        problem = problem._replace(weights=_check_weights(weights, pairs))
    if start is not None:
        problem = problem._replace(given=_check_start(start, (n, n_components)), warm=True)
    if fixed:
        problem = _with_pinned(problem, fixed)
    _check_repeats(problem)
    return problem


def _check_weights(weights: ArrayLike, pairs: np.ndarray) -> np.ndarray:
    values = as_numbers(weights, "weights")
    if values.shape != (len(pairs),):
        raise ValueError(f"Got {len(pairs)} edges, but weights of shape {values.shape}.")
    cause = "has the weight {:g}; a weight is finite, and not negative"
    refuse_edges(~np.isfinite(values) | (values < 0), pairs, cause, values)
    return values


def _check_start(start: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    if start.shape != shape:
        raise ValueError(f"init must have shape {shape}; got {start.shape}.")
    if (bad := ~np.isfinite(start).all(axis=1)).any():
        raise ValueError(f"init has NaN or infinity for vertex {bad.argmax()}.")
    return start


def _with_pinned(problem: Problem, fixed: dict[int, np.ndarray]) -> Problem:
    """Return the problem with the vertices of ``fixed`` pinned to their points."""
    given, pinned = problem.given.copy(), problem.pinned.copy()
    if max(fixed) >= len(pinned):
        raise ValueError(
            f"fixed has vertex {max(fixed)}, outside the graph's {len(pinned)} vertices."
        )
    given[[*fixed]], pinned[[*fixed]] = [*fixed.values()], True
    problem = problem._replace(given=given, pinned=pinned)
    _check_pinned_pairs(problem)
    return problem


def _check_fixed(fixed: Mapping[int, ArrayLike], width: int) -> dict[int, np.ndarray]:
    if not isinstance(fixed, Mapping):
        raise ValueError(f"fixed must map each vertex to its point; got {type(fixed).__name__}.")
    points: dict[int, np.ndarray] = {}
    for vertex, given in fixed.items():
        if not isinstance(vertex, numbers.Integral) or vertex < 0:
            raise ValueError(f"fixed has the vertex {vertex!r}, not an integer of at least 0.")
        points[int(vertex)] = point = np.atleast_1d(as_numbers(given, f"fixed[{vertex}]"))
        if point.shape != (width,) or not np.isfinite(point).all():
            raise ValueError(f"fixed[{vertex}] must be {width} finite numbers; got {given!r:.60}.")
    return points


def _check_pinned_pairs(problem: Problem) -> None:
    """Bounds are promises. A single distance is a measurement, which may be noisy."""
    edges, lower, upper, weights, pinned, given, _ = problem
    apart, slack = problem.lengths(given), np.where(lower == upper, _NOISE, 1 + _SLACK)
    outside = (apart * slack < lower) | (apart / slack > upper)
    cause = "joins fixed vertices that are {:g} apart, where it asks for {:g}"
    bad = outside & pinned[edges].all(axis=1) & (weights > 0)
    refuse_edges(bad, edges, cause, apart, apart.clip(lower, upper))


def _check_repeats(problem: Problem) -> None:
    """Repeated single distances get their best fit, but a pair's intervals must overlap."""
    edges, lower, upper, weights, pinned, *_ = problem
    if not len(rows := np.flatnonzero((lower < upper) & (weights > 0))):
        return
    codes = edges[rows, 0].astype(np.int64) * len(pinned) + edges[rows, 1]
    pair = np.unique(codes, return_inverse=True)[1]
    highest, needed = np.zeros(len(rows)), np.zeros(len(edges))
    np.maximum.at(highest, pair, lower[rows])
    needed[rows] = highest[pair]
    cause = "is at most {:g}, but another edge of that pair is at least {:g}"
    refuse_edges(needed > upper, edges, cause, upper, needed)
