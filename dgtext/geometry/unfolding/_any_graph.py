"""Solving a problem of any kind: which solver each of its parts gets, and from what start."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from joblib import effective_n_jobs
from scipy.sparse.csgraph import connected_components

from dgtext._core.working._interrupts import interruptibly
from dgtext.geometry._point_sets import moved
from dgtext.geometry.liberti._graph import Graph, PackedGraphs, Relaxation
from dgtext.geometry.liberti._sdp import relax
from dgtext.geometry.liberti._solve import (
    GraphJob,
    Method,
    Realization,
    check_sizes,
    liberti,
    solve,
    traces,
)
from dgtext.geometry.liberti._starts import project, random_streams
from dgtext.geometry.unfolding._landmark_mds import landmark_mds
from dgtext.geometry.unfolding._problem import Problem, usual
from dgtext.geometry.unfolding._solution import Solution
from dgtext.geometry.unfolding._stress import Descent, Springs, is_met
from dgtext.geometry.unfolding._unfold import EXTRA, posed, settle, unfold

_SMALL = 32  # Vertices. The paper's batch solves most such graphs, at a fraction of the cost.


def solve_problem(
    problem: Problem, settings: Method, seed: int, unfolds: bool, n_jobs: int | None = None
) -> Solution:
    """Solve each connected part, and report on the whole.

    A part that suits the paper's solver gets that first. Any other has its stress minimised, and
    so has, with ``unfolds``, a part that the paper's solver leaves inexact.
    """
    parts = components(problem)
    settings = settings if problem.is_plain else settings._replace(method="qrt")
    check_sizes([len(part.vertices) for part in parts], settings, "Component")
    graphs = [part.problem.graph() for part in parts]
    if unfolds:
        suits = [len(part.vertices) <= _SMALL and not part.problem.has_frame for part in parts]
    else:
        suits = [problem.is_plain] * len(parts)
    jobs = {i: GraphJob(graph, b"%d" % i) for i, graph in enumerate(graphs) if suits[i]}
    results = dict(zip(jobs, solve([*jobs.values()], settings, seed, liberti, n_jobs), strict=True))

    units = np.zeros(len(problem.edges))
    with ThreadPoolExecutor(workers := effective_n_jobs(n_jobs)) as pool:
        descent = Descent(pool.map if workers > 1 else map)
        for i, part in enumerate(parts):
            units[part.rows] = unit = usual(graphs[i].distances)
            if not suits[i] or (unfolds and not _is_exact(part.problem, results[i].points, unit)):
                rng = np.random.default_rng([seed, i])
                results[i] = _by_stress(part.problem, unit, settings, unfolds, rng, descent)

    points = arranged(problem, parts, [results[i].points for i in range(len(parts))])
    trace = _trace(results, graphs, settings.solver) if settings.method == "sdp" else None
    converged = all(result.converged for result in results.values())
    exact = _is_exact(problem, points, units)
    return Solution.of(points, problem.errors(points), exact, converged, trace)


def _trace(
    results: dict[int, Realization], graphs: list[Graph], solver: str
) -> float | Callable[[], float]:
    """Return the sum of the parts' traces or, if some are not relaxed yet, a function for it."""
    known = sum(result.trace or 0.0 for result in results.values())
    unrelaxed = [graphs[i] for i, result in results.items() if result.trace is None]
    return partial(_total_trace, known, unrelaxed, solver) if unrelaxed else known


def _total_trace(known: float, graphs: list[Graph], solver: str) -> float:
    """Add the traces of the graphs' relaxations to that of the parts already relaxed."""
    return known + sum(traces(PackedGraphs.pack(graphs), interruptibly(relax, graphs, solver)))


def unfolded(jobs: Sequence[GraphJob], settings: Method, seed: int) -> list[Realization]:
    """Do the work of :func:`liberti`, with unfolding."""
    graphs, names = zip(*jobs, strict=True)
    return [
        solve_problem(Problem.of(graph, settings.n_components), settings, stream, True, n_jobs=1)
        for graph, stream in zip(graphs, random_streams(seed, names).tolist(), strict=True)
    ]


def _by_stress(
    problem: Problem,
    unit: float,
    settings: Method,
    unfolds: bool,
    rng: np.random.Generator,
    descent: Descent,
) -> Realization:
    """Solve a connected problem in its own ``unit``.

    The result's errors are not filled in, and its trace only if a start needed the relaxation.
    """
    if problem.pinned.all() or not len(problem.edges) or not (unit or problem.has_frame):
        return Realization(problem.given, np.nan, np.nan, True, 0.0)
    frame = _Frame.of(problem, unit)
    springs, home = frame.springs(), frame.home
    relaxation = _Relaxed(problem.graph(), settings.solver) if settings.method == "sdp" else None

    def further_starts() -> Iterator[np.ndarray]:
        streams, width = rng.integers(2**63, size=1).astype(np.uint64), home.shape[1] + EXTRA
        if relaxation:
            for _ in range(settings.n_init):
                yield relaxation.projected(width, streams, frame.unit)
        elif not problem.warm:
            for _ in range(settings.n_init - 1):
                yield landmark_mds(springs, width, rng)

    if unfolds:
        fit = unfold(springs, home, further_starts(), rng, descent, problem.warm)
    else:
        draws = (rng.normal(size=home.shape) for _ in range(settings.n_init))
        starts = [home] if problem.warm else (posed(springs, home, draw, rng) for draw in draws)
        fit = min((settle(springs, start, descent) for start in starts), key=attrgetter("value"))
    converged, trace = fit.converged, None
    if relaxation and relaxation.solutions:
        converged &= relaxation.solutions[0].solved
        trace = traces(relaxation.packed, relaxation.solutions)[0]
    return Realization(frame.restored(fit.points), np.nan, np.nan, converged, trace)


class _Frame(NamedTuple):
    """A problem, moved so that its known points are about the origin, in units of ``unit``."""

    problem: Problem
    centre: np.ndarray
    unit: float
    home: np.ndarray  # The known points in this frame, and zeros for the others.

    @classmethod
    def of(cls, problem: Problem, unit: float) -> Self:
        """Choose the frame. If ``unit`` is 0, the known points set the scale."""
        given, is_known = problem.given, problem.pinned | problem.warm
        n_vertices, width = given.shape
        centre = given[is_known].mean(axis=0) if is_known.any() else np.zeros(width)
        unit = unit or float(np.abs(given[is_known] - centre).max(initial=0)) or 1.0
        home = (given - centre) * is_known[:, None] / unit
        # n points span no more than n dimensions.
        return cls(problem, centre, unit, home if is_known.any() else home[:, :n_vertices])

    def springs(self) -> Springs:
        """Return the edges in this frame."""
        edges, lower, upper, weights, pinned, *_ = self.problem
        bounds = lower / self.unit, upper / self.unit
        return Springs(edges.astype(np.uint32), *bounds, weights / np.median(weights), ~pinned)

    def restored(self, points: np.ndarray) -> np.ndarray:
        """Return points of this frame in the user's. Pinned ones are exactly as given."""
        pinned, given = self.problem.pinned, self.problem.given
        points = np.pad(points, [(0, 0), (0, given.shape[1] - points.shape[1])])
        if self.problem.warm and not pinned.any():
            points = moved(points, points, self.home)
        return np.where(pinned[:, None], given, points * self.unit + self.centre)


class _Relaxed:
    """One graph's relaxation. It is solved when its first projection is wanted."""

    def __init__(self, graph: Graph, solver: str) -> None:
        self._graph, self._solver = graph, solver
        self.packed, self.solutions = PackedGraphs.pack([graph]), list[Relaxation]()

    def projected(self, width: int, streams: np.ndarray, unit: float) -> np.ndarray:
        """Return a random projection of the solution, in units of ``unit``."""
        self.solutions = self.solutions or interruptibly(relax, [self._graph], self._solver)
        return project(self.packed, self.solutions, width, streams) * (self.packed.units[0] / unit)


def _is_exact(problem: Problem, points: np.ndarray, unit: float | np.ndarray) -> bool:
    return is_met(problem.lengths(points), problem.lower, problem.upper, unit)


class Component(NamedTuple):
    """A part's vertices and edges in the whole problem, and its own problem, numbered from 0."""

    vertices: np.ndarray
    rows: np.ndarray
    problem: Problem


def components(problem: Problem) -> list[Component]:
    """Return the parts. An edge of weight zero is in none."""
    if not (n := len(problem.pinned)):
        return []
    rows = np.flatnonzero(problem.weights)
    graph = sp.coo_matrix((np.ones(len(rows), bool), tuple(problem.edges[rows].T)), (n, n))
    count, labels = connected_components(graph, directed=False)
    if count == 1 and len(rows) == len(problem.edges):
        return [Component(np.arange(n), rows, problem)]

    def group(owners: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum(np.bincount(owners, minlength=count))
        return np.split(np.argsort(owners, kind="stable"), ends[:-1])

    (edges, lower, upper, weights, pinned, given, warm), local = problem, np.empty(n, np.int32)
    parts = []
    for vertices, part_rows in zip(group(labels), group(labels[edges[rows, 0]]), strict=True):
        local[vertices], part_rows = np.arange(len(vertices)), rows[part_rows]
        arrays = (
            lower[part_rows],
            upper[part_rows],
            weights[part_rows],
            pinned[vertices],
            given[vertices],
        )
        parts.append(
            Component(vertices, part_rows, Problem(local[edges[part_rows]], *arrays, warm))
        )
    return parts


def arranged(problem: Problem, parts: list[Component], clouds: list[np.ndarray]) -> np.ndarray:
    """Leave each part that has a frame where it is. Set the others along the first axis."""
    points, framed = np.zeros(problem.given.shape), [part.problem.has_frame for part in parts]
    gap = problem.graph().distances.max(initial=0.0) or 1.0
    ends = (
        cloud[:, 0].max() + gap
        for cloud, has_frame in zip(clouds, framed, strict=True)
        if has_frame
    )
    left = max(ends, default=0.0)
    for part, cloud, has_frame in zip(parts, clouds, framed, strict=True):
        points[part.vertices] = cloud
        if not has_frame:
            points[part.vertices, 0] += left - cloud[:, 0].min()
            left += np.ptp(cloud[:, 0]) + gap
    return points if any(framed) else points - points.sum(axis=0) / max(len(points), 1)
