"""Liberti's two methods (sections 3.2 and 3.3), on many graphs at once."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np

from dgtext._core import _limits
from dgtext._core._validation import check_integer, check_option
from dgtext._core.working._parallel import map_chunks
from dgtext.geometry.liberti import _gauss_newton, _quartic
from dgtext.geometry.liberti._graph import Graph, PackedGraphs, Relaxation
from dgtext.geometry.liberti._sdp import SOLVERS, relax
from dgtext.geometry.liberti._starts import project, random_streams

R = TypeVar("R")
_RESIDUAL = 1e-6  # An exact fit: root mean square of |x_u - x_v|^2 - d^2, at unit scale.
_CHUNK_EDGES = {"qrt": 8000, "auto": 2000, "lowrank": 2000, "clarabel": 100, "scs": 100}


class Realization(NamedTuple):
    """Points for a graph's vertices, and how well they fit its distances.

    Attributes
    ----------
    points : ndarray of shape (n_vertices, n_components)
    mde, lde : float
        The mean and the largest, over the edges, of the error in distance.
    converged : bool
        Whether the solvers met their stopping rules. A graph with no exact realization
        converges to its best fit, with an error above zero.
    trace : float or None
        The trace of the SDP's solution. None for ``method="qrt"``.
    """

    points: np.ndarray
    mde: float
    lde: float
    converged: bool
    trace: float | None


class Method(NamedTuple):
    """The parameters of the method, as in ``DGRealizer``."""

    n_components: int
    method: str
    solver: str
    n_init: int

    def checked(self) -> Self:
        """Refuse a wrong value."""
        check_integer(self.n_components, "n_components", 1, _limits.COMPONENTS)
        check_option(self.method, "method", ("sdp", "qrt"))
        check_option(self.solver, "solver", SOLVERS)
        check_integer(self.n_init, "n_init", 1)
        return self


class GraphJob(NamedTuple):
    """A graph, and the name that fixes its random draws."""

    graph: Graph
    name: bytes


def liberti(jobs: Sequence[GraphJob], settings: Method, seed: int) -> list[Realization]:
    """Realize each job's graph (sections 3.2 and 3.3)."""
    graphs, names = zip(*jobs, strict=True)
    batch, streams = PackedGraphs.pack(graphs), random_streams(seed, names)
    n_components, method, solver, n_init = settings

    relaxed = relax(graphs, solver) if method == "sdp" else []
    starts = (project(batch, relaxed, n_components, streams) for _ in range(n_init))
    best = polish(batch, starts)

    return _reports(batch, best, relaxed)


def check_sizes(sizes: Sequence[int], settings: Method, of: str) -> None:
    """Refuse graphs of ``sizes`` vertices that cannot be solved. ``of`` names them."""
    if not sizes:
        return
    n_components, method, solver, _ = settings
    what = f"{of} {np.argmax(sizes)} has {{}} vertices"
    _limits.check_limit(max(sizes), _limits.GRAPH_VERTICES, what, "Split it.")
    if method == "sdp" and solver in _limits.SDP_VERTICES:
        what += f", too many for solver={solver!r}"
        _limits.check_limit(max(sizes), _limits.SDP_VERTICES[solver], what, "Use solver='auto'.")
    # L-BFGS keeps about 16 copies of the points of the graph that it is solving.
    rows = max(sum(sizes), 16 * max(sizes))
    _limits.check_dense(rows, n_components, "Lower n_components, or work in batches.")


def solve(
    jobs: Sequence[GraphJob],
    settings: Method,
    seed: int,
    route: Callable[..., list[R]],
    n_jobs: int | None = None,
    verbose: bool = False,
) -> list[R]:
    """Run a ``route`` such as ``liberti`` in chunks. Return its result for each job, in order."""
    # Largest first: no thread is left with a long job at the end, and a chunk's graphs are alike.
    n_edges = np.array([len(job.graph.edges) for job in jobs], int)
    order = np.argsort(-n_edges, kind="stable")
    found = map_chunks(
        route,
        [jobs[i] for i in order.tolist()],
        *(settings, seed),
        costs=n_edges[order] + 1,
        chunk_cost=_CHUNK_EDGES["qrt" if settings.method == "qrt" else settings.solver],
        n_jobs=n_jobs,
        progress="Realizing" if verbose else None,
    )
    return [found[i] for i in np.argsort(order).tolist()]


def polish(batch: PackedGraphs, starts: Iterable[np.ndarray]) -> _quartic.Minimum:
    """Minimise the quartic of Eq. 4 from each start, and keep each graph's best minimum."""
    minima = (_local_minimum(batch, start) for start in starts)
    best = next(minima)
    for other in minima:
        better = other.objective < best.objective
        np.copyto(best.points, other.points, where=batch.per_vertex(better)[:, None])
        for kept, new in zip(best[1:], other[1:], strict=True):
            np.copyto(kept, new, where=better)
    return best


def traces(batch: PackedGraphs, relaxed: list[Relaxation]) -> list[float]:
    """Return the trace of each graph's relaxation, in the graph's own unit."""
    squares = np.array([np.vdot(relaxation.factor, relaxation.factor) for relaxation in relaxed])
    with np.errstate(over="ignore"):
        return (squares * batch.units**2).tolist()


def _local_minimum(batch: PackedGraphs, start: np.ndarray) -> _quartic.Minimum:
    """L-BFGS finishes what Gauss-Newton leaves."""
    _gauss_newton.take_steps(batch, start, _RESIDUAL)
    return _quartic.minimize(batch, start, residual=_RESIDUAL)


def _reports(
    batch: PackedGraphs, best: _quartic.Minimum, relaxed: list[Relaxation]
) -> list[Realization]:
    """Give each graph its points and errors, in its own unit."""
    units, converged = batch.units, best.converged
    if relaxed:
        converged &= [relaxation.solved for relaxation in relaxed]
    optima = traces(batch, relaxed) if relaxed else [None] * len(units)
    errors = (best.mde * units).tolist(), (best.lde * units).tolist()
    return [*map(Realization, batch.clouds(best.points), *errors, converged.tolist(), optima)]
