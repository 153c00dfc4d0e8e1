"""The elastic SDP by two conic solvers. Each returns X and whether it was solved."""

import warnings

import numpy as np
import scipy.sparse as sp

from dgtext._core._interrupts import stop_flag
from dgtext.geometry._graph import Graph


def solve_scs(graph: Graph, eps: float) -> tuple[np.ndarray, bool]:
    """Minimise tr X + |A(X) - d^2|^2 / (2 eps) as written. This is the reference."""
    import cvxpy as cp
    import scs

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
    """Maximise d^2.y - eps/2 y.y with I - Laplacian(y) PSD; X is that constraint's multiplier.

    This dual is as sparse as the graph, so Clarabel splits its cone along the cliques.
    """
    import clarabel

    n, edges, distances = graph
    m = len(edges)
    u, v = edges.astype(np.int64).T
    # Clarabel stacks the upper triangle by columns, with sqrt(2) off the diagonal.
    diagonal = np.arange(n) * (np.arange(n) + 3) // 2
    rows = np.r_[diagonal[u], diagonal[v], v * (v + 1) // 2 + u]
    values = np.r_[np.ones(2 * m), np.full(m, -np.sqrt(2))]
    identity = np.zeros(n * (n + 1) // 2)
    identity[diagonal] = 1.0
    laplacian = sp.csc_matrix((values, (rows, np.tile(np.arange(m), 3))), (len(identity), m))

    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads = 1
    # In 0.11.1 the default merging of cliques runs for minutes on some graphs of 80 words.
    settings.chordal_decomposition_merge_method = "none"
    quadratic = sp.csc_matrix(eps * sp.identity(m))
    cones = [clarabel.PSDTriangleConeT(n)]
    solver = clarabel.DefaultSolver(
        quadratic, -(distances**2), laplacian, identity, cones, settings
    )
    stop = stop_flag()
    solver.set_termination_callback(lambda _: bool(stop[0]))
    solution = solver.solve()

    X = np.zeros((n, n))
    X[np.tril_indices(n)] = np.nan_to_num(solution.z)
    X = np.diag(np.diag(X)) + (np.tril(X, -1) + np.tril(X, -1).T) / np.sqrt(2)
    return X, str(solution.status) in ("Solved", "AlmostSolved")
