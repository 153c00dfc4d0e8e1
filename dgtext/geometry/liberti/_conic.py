"""The elastic SDP by two conic solvers. Each returns X and whether it was solved."""

import pickle
import signal
import sys
import warnings
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile

import numpy as np

from dgtext._core._optional import require
from dgtext._core.working._interrupts import check_stop
from dgtext.geometry.liberti import _clarabel
from dgtext.geometry.liberti._graph import Graph

_QUICK_VERTICES, _QUICK_EDGES = 60, 400  # Within either, Clarabel is set up in under a second.


def solve_scs(graph: Graph, eps: float) -> tuple[np.ndarray, bool]:
    """Minimise tr X + |A(X) - d^2|^2 / (2 eps) as written. This is the reference."""
    import scs

    cp = require("cvxpy", "solver='scs'")
    n, edges, distances = graph
    u, v = edges.T
    X = cp.Variable((n, n), PSD=True)
    slack = cp.Variable(len(edges))  # Scaled so that the objective is well conditioned.
    squared = X[u, u] + X[v, v] - 2 * X[u, v]
    problem = cp.Problem(
        cp.Minimize(cp.trace(X) + cp.sum_squares(slack) / 2),
        [squared == distances**2 + np.sqrt(eps) * slack],
    )
    data, chain, inverse = problem.get_problem_data(cp.SCS, solver_opts={})
    solution = chain.solve_via_data(problem, data, solver_opts={"eps": 1e-6})
    if solution["info"]["status_val"] == scs.SIGINT:  # SCS takes Ctrl-C away from Python.
        raise KeyboardInterrupt
    with warnings.catch_warnings():  # The status is reported in the result.
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        problem.unpack_results(solution, chain, inverse)
    gram = np.zeros((n, n)) if X.value is None else np.asarray(X.value)
    return gram, problem.status == cp.OPTIMAL


def solve_clarabel(graph: Graph, eps: float) -> tuple[np.ndarray, bool]:
    """Solve a large graph in a process of its own, which Ctrl-C can end.

    Clarabel holds Python's lock while it orders its matrix, and that can take minutes.
    """
    require("clarabel", "solver='clarabel'")
    if graph.n_vertices <= _QUICK_VERTICES or len(graph.edges) <= _QUICK_EDGES:
        return _clarabel.solve_dual(*graph, eps)
    command = [sys.executable, "-P", _clarabel.__file__]
    with TemporaryFile() as problem:
        pickle.dump((*graph, eps), problem)
        problem.seek(0)
        with Popen(command, stdin=problem, stdout=PIPE, stderr=PIPE) as child:
            try:
                answer, errors = _wait(child)
            finally:
                child.kill()
    if child.returncode == -signal.SIGINT:
        raise KeyboardInterrupt
    if child.returncode:
        raise RuntimeError(f"Clarabel ended with status {child.returncode}. {errors.decode()}")
    return pickle.loads(answer)


def _wait(child: Popen[bytes]) -> tuple[bytes, bytes]:
    while True:
        check_stop()
        with suppress(TimeoutExpired):
            return child.communicate(timeout=0.1)
