"""Solving a problem of any kind: which solver each of its parts gets, and from what start."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from joblib import effective_n_jobs

from dgtext._core._interrupts import interruptibly
from dgtext.geometry._components import arranged, components
from dgtext.geometry._graph import Batch, Graph, Relaxation
from dgtext.geometry._problem import Problem, usual
from dgtext.geometry._procrustes import Anchors, moved, place
from dgtext.geometry._scaling import scaled
from dgtext.geometry._sdp import relax
from dgtext.geometry._solution import Solution
from dgtext.geometry._solve import Job, Realization, Settings, check_sizes, solve, traces
from dgtext.geometry._starts import project, random_streams
from dgtext.geometry._stress import Descent, Springs, is_met
from dgtext.geometry._unfold import EXTRA, polish, posed, unfold

_SMALL = 32  # Vertices. The paper's batch solves most such graphs, at a fraction of the cost.


def solve_problem(
    problem: Problem, settings: Settings, seed: int, unfolds: bool, n_jobs: int | None = None
) -> Solution:
    """Solve each connected part, and report on the whole."""
    parts, plain = components(problem), problem.is_plain
    settings = settings if plain else settings._replace(method="qrt")
    check_sizes([len(part.vertices) for part in parts], settings, "Component")
    graphs = [part.problem.graph() for part in parts]
    jobs = [
        Job(graph, b"%d" % i, [i])
        for i, (graph, part) in enumerate(zip(graphs, parts, strict=True))
        if (graph.n_vertices <= _SMALL and not part.problem.has_frame if unfolds else plain)
    ]
    found = solve(jobs, settings, seed, n_jobs=n_jobs)
    results = {job.samples[0]: result for job, result in zip(jobs, found, strict=True)}
    units = np.zeros(len(problem.edges))
    with ThreadPoolExecutor(workers := effective_n_jobs(n_jobs)) as pool:
        descend = Descent(pool.map if workers > 1 else map)
        for i, (_, rows, own) in enumerate(parts):
            units[rows] = unit = usual(graphs[i].distances)
            first = results.get(i)
            if first is None or (unfolds and not _is_exact(own, first.points, unit)):
                rng = np.random.default_rng([seed, i])
                results[i] = _by_stress(own, unit, settings, unfolds, rng, descend)

    points = arranged(problem, parts, [results[i].points for i in range(len(parts))])
    trace: float | Callable[[], float] | None = None
    if settings.method == "sdp":
        known = sum(result.trace or 0.0 for result in results.values())
        unrelaxed = [graphs[i] for i, result in results.items() if result.trace is None]
        trace = partial(_total_trace, known, unrelaxed, settings.solver) if unrelaxed else known
    converged = all(result.converged for result in results.values())
    exact = _is_exact(problem, points, units)
    return Solution.of(points, problem.errors(points), exact, converged, trace)


def _total_trace(known: float, graphs: list[Graph], solver: str) -> float:
    """Add the traces of the graphs' relaxations to that of the parts already relaxed."""
    return known + sum(traces(Batch.pack(graphs), interruptibly(relax, graphs, solver)))


def unfolded(
    jobs: Sequence[Job], settings: Settings, seed: int, anchors: Anchors | None
) -> list[list[Realization]]:
    """Do the work of :func:`liberti`, with unfolding."""
    graphs, names, samples = zip(*jobs, strict=True)
    found = [
        solve_problem(Problem.of(graph, settings.n_components), settings, own, True, n_jobs=1)
        for graph, own in zip(graphs, random_streams(seed, names).tolist(), strict=True)
    ]
    clouds = iter(place([result.points for result in found], samples, anchors))
    return [
        [Realization(next(clouds), *result[1:]) for _ in own]
        for own, result in zip(samples, found, strict=True)
    ]


def _by_stress(
    problem: Problem,
    unit: float,
    settings: Settings,
    unfolds: bool,
    rng: np.random.Generator,
    descend: Descent,
) -> Realization:
    """Solve a connected problem in its own ``unit``.

    The result's errors are not filled in, and its trace only if a start needed the relaxation.
    """
    edges, lower, upper, weights, pinned, given, warm = problem
    if pinned.all() or not len(edges) or not (unit or problem.has_frame):
        return Realization(given, np.nan, np.nan, True, 0.0)
    known, (n, k) = pinned | warm, given.shape
    centre = given[known].mean(axis=0) if known.any() else np.zeros(k)
    unit = unit or float(np.abs(given[known] - centre).max(initial=0)) or 1.0
    width = k if known.any() else min(k, n)  # n points span no more.
    home = ((given - centre) * known[:, None] / unit)[:, :width]
    bounds = lower / unit, upper / unit
    springs = Springs(edges.astype(np.uint32), *bounds, weights / np.median(weights), ~pinned)
    batch = Batch.pack([graph := problem.graph()]) if settings.method == "sdp" else None
    relaxed = list[Relaxation]()

    def further_starts() -> Iterator[np.ndarray]:
        streams = rng.integers(2**63, size=1).astype(np.uint64)
        for _ in range(0 if warm else settings.n_init - (batch is None)):
            if batch is None:
                yield scaled(springs, width + EXTRA, rng)
            else:
                relaxed[:] = relaxed or interruptibly(relax, [graph], settings.solver)
                yield project(batch, relaxed, width + EXTRA, streams) * (batch.units[0] / unit)

    if unfolds:
        fit = unfold(springs, home, further_starts(), rng, descend, warm)
    else:
        draws = (rng.normal(size=home.shape) for _ in range(settings.n_init))
        starts = [home] if warm else (posed(springs, home, draw, rng) for draw in draws)
        fit = min((polish(springs, start, descend) for start in starts), key=lambda own: own.value)
    points = np.pad(fit.points, [(0, 0), (0, k - width)])
    if warm and not pinned.any():
        points = moved(points, points, home)
    points = np.where(pinned[:, None], given, points * unit + centre)
    converged = fit.converged and all(own.solved for own in relaxed)
    trace = traces(batch, relaxed)[0] if batch is not None and relaxed else None
    return Realization(points, np.nan, np.nan, converged, trace)


def _is_exact(problem: Problem, points: np.ndarray, unit: float | np.ndarray) -> bool:
    return is_met(problem.lengths(points), problem.lower, problem.upper, unit)
