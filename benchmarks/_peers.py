"""Liberti's two methods as a user would assemble them from SciPy and cvxpy, tuned."""

import warnings

import cvxpy as cp
import numpy as np
from scipy.optimize import minimize

from dgtext.metrics import edge_errors

K = 10


def scipy_quartic(graph, rng, start=None):
    """L-BFGS-B with an analytic gradient. A dense incidence matrix is the fastest form here."""
    n, m = len(graph.words), len(graph.edges)
    incidence = np.zeros((m, n))
    incidence[np.arange(m), graph.edges[:, 0]], incidence[np.arange(m), graph.edges[:, 1]] = 1, -1
    squared = graph.weights**2

    def quartic(x):
        sides = incidence @ x.reshape(n, K)
        residuals = np.einsum("ij,ij->i", sides, sides) - squared
        return residuals @ residuals, 4 * (incidence.T @ (residuals[:, None] * sides)).ravel()

    start = rng.normal(size=(n, K)) / np.sqrt(K) if start is None else start
    return minimize(quartic, start.ravel(), jac=True, method="L-BFGS-B").x.reshape(n, K)


def scs_sdp(graph, rng):
    """Eq. 3 as written, which SCS solves fastest; Barvinok's projection; then the quartic."""
    n, (u, v) = len(graph.words), graph.edges.T
    X = cp.Variable((n, n), PSD=True)
    squared = X[u, u] + X[v, v] - 2 * X[u, v]
    objective = cp.Minimize(cp.sum(squared) + 0.1 * cp.trace(X))
    with warnings.catch_warnings(action="ignore"):
        cp.Problem(objective, [squared == graph.weights**2]).solve(solver=cp.SCS)
    if X.value is None:  # Infeasible: the peer may start at random.
        return scipy_quartic(graph, rng)
    values, vectors = np.linalg.eigh(X.value)
    start = vectors * np.sqrt(values.clip(0)) @ rng.normal(size=(n, K)) / np.sqrt(K)
    return scipy_quartic(graph, rng, start)


def sample_rows(graphs, count):
    """Take graphs at even steps through the order of size, since the cost has a heavy tail."""
    order = np.argsort([len(graph.edges) for graph in graphs], kind="stable")
    return order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]


def errors(graphs, clouds):
    """Return the means over graphs of the mean and the largest error in distance."""
    found = [edge_errors(x, g.edges, g.weights) for g, x in zip(graphs, clouds, strict=True)]
    found = [own if len(own) else np.zeros(1) for own in found]
    return f"{np.mean([*map(np.mean, found)]):.5f}", f"{np.mean([*map(np.max, found)]):.5f}"
