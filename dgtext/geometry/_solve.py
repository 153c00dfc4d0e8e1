"""Liberti's two methods (sections 3.2 and 3.3), on many graphs at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dgtext._core import _limits
from dgtext._core._parallel import map_chunks
from dgtext._core._validation import check_integer, check_option
from dgtext.geometry import _gauss_newton, _lbfgs
from dgtext.geometry._graph import Batch, Graph
from dgtext.geometry._sdp import SOLVERS, Relaxation, relax
from dgtext.geometry._starts import project, random_start, random_streams

_RESIDUAL = 1e-6  # An exact fit: root mean square of |x_u - x_v|^2 - d^2, at unit scale.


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


def check_settings(n_components: Any, method: Any, solver: Any, n_init: Any) -> None:
    """Check the parameters of :func:`solve`."""
    check_integer(n_components, "n_components", 1, _limits.COMPONENTS)
    check_option(method, "method", ("sdp", "qrt"))
    check_option(solver, "solver", SOLVERS)
    check_integer(n_init, "n_init", 1)


def check_sizes(sizes: Sequence[int], n_components: int, method: str, solver: str, of: str) -> None:
    """Refuse graphs of ``sizes`` vertices that cannot be solved. ``of`` names them."""
    if not sizes:
        return
    what = f"{of} {np.argmax(sizes)} has {{}} vertices"
    _limits.check_limit(max(sizes), _limits.GRAPH_VERTICES, what, "Split it.")
    if method == "sdp" and solver in _limits.SDP_VERTICES:
        what += f", too many for solver={solver!r}"
        _limits.check_limit(max(sizes), _limits.SDP_VERTICES[solver], what, "Use solver='auto'.")
    # L-BFGS keeps about 16 copies of the points of the graph that it is solving.
    rows = max(sum(sizes), 16 * max(sizes))
    _limits.check_dense(rows, n_components, "Lower n_components, or work in batches.")


def solve(
    graphs: Sequence[Graph],
    seed: int,
    names: Sequence[bytes],
    n_components: int,
    method: str,
    solver: str,
    n_init: int,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> list[Realization]:
    """Realize each graph. Its random draws depend on ``seed`` and on its name alone."""
    relaxations = relax(graphs, solver, n_jobs, verbose) if method == "sdp" else [None] * len(names)
    return map_chunks(
        _solve_chunk,
        list(zip(graphs, names, relaxations, strict=True)),
        seed,
        n_components,
        n_init,
        costs=[len(graph.edges) + 1 for graph in graphs],
        chunk_cost=8000,
        n_jobs=n_jobs,
        progress="Realizing" if verbose else None,
    )


def _solve_chunk(
    jobs: Sequence[tuple[Graph, bytes, Relaxation | None]],
    seed: int,
    n_components: int,
    n_init: int,
) -> list[Realization]:
    graphs, names, relaxations = zip(*jobs, strict=True)
    batch, streams = Batch.pack(graphs), random_streams(seed, names)
    factors = [relaxation.factor for relaxation in relaxations if relaxation]

    def attempt() -> _lbfgs.Minimum:
        if factors:
            start = project(batch, factors, n_components, streams)
        else:
            start = random_start(batch, n_components, streams)
        return _polish(batch, start)

    best = attempt()
    for _ in range(n_init - 1):
        _keep_better(batch, best, attempt())

    units, converged = batch.units, best.converged
    traces: list[Any] = [None] * len(graphs)
    if factors:
        converged &= [relaxation.solved for relaxation in relaxations]
        with np.errstate(over="ignore"):
            traces = (np.array([np.vdot(Y, Y) for Y in factors]) * units**2).tolist()
    points = batch.split(best.points * batch.per_vertex(units)[:, None])
    errors = (best.mde * units).tolist(), (best.lde * units).tolist()
    return list(map(Realization, points, *errors, converged.tolist(), traces))


def _polish(batch: Batch, start: np.ndarray) -> _lbfgs.Minimum:
    """Minimise the quartic locally. L-BFGS finishes what Gauss-Newton leaves."""
    _gauss_newton.descend(batch, start, _RESIDUAL)
    return _lbfgs.minimize(batch, start, residual=_RESIDUAL)


def _keep_better(batch: Batch, best: _lbfgs.Minimum, other: _lbfgs.Minimum) -> None:
    better = other.objective < best.objective
    np.copyto(best.points, other.points, where=batch.per_vertex(better)[:, None])
    for kept, new in zip(best[1:], other[1:], strict=True):
        np.copyto(kept, new, where=better)
