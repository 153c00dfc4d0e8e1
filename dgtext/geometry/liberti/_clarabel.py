"""The elastic SDP by Clarabel. Run as a script, it solves one pickled problem from stdin."""

import pickle
import signal
import sys

import numpy as np
import scipy.sparse as sp


def solve_dual(
    n: int, edges: np.ndarray, distances: np.ndarray, eps: float
) -> tuple[np.ndarray, bool]:
    """Maximise d^2.y - eps/2 y.y with I - Laplacian(y) PSD; X is that constraint's multiplier.

    This dual is as sparse as the graph, so Clarabel splits its cone along the cliques.
    """
    import clarabel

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
    solution = solver.solve()

    X = np.zeros((n, n))
    X[np.tril_indices(n)] = np.nan_to_num(solution.z)
    X = np.diag(np.diag(X)) + (np.tril(X, -1) + np.tril(X, -1).T) / np.sqrt(2)
    return X, str(solution.status) in ("Solved", "AlmostSolved")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    pickle.dump(solve_dual(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
