"""realize: distance geometry for any weighted graph."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from dgtext._core._types import Seed
from dgtext._core._validation import draw_seed
from dgtext.geometry._graph import Graph, check_graph
from dgtext.geometry._solve import Job, Realization, Settings, check_sizes, solve


def realize(
    edges: ArrayLike,
    distances: ArrayLike,
    n_components: int,
    method: str = "sdp",
    n_init: int = 1,
    random_state: Seed = None,
    *,
    solver: str = "auto",
    n_vertices: int | None = None,
) -> Realization:
    """Find points whose distances along the edges of a graph are the given ones.

    A pair with no edge is free: its distance is unknown, not zero. The parts of a
    disconnected graph are solved separately, and set side by side along the first axis.
    A graph with no exact realization gets its best fit, and an error above zero.

    Parameters
    ----------
    edges : array-like of shape (n_edges, 2)
        Pairs of vertices, numbered from 0.
    distances : array-like of shape (n_edges,)
        Finite and not negative.
    n_components : int
        The dimension K.
    method, n_init, random_state, solver
        As in :class:`DGRealizer`.
    n_vertices : int or None, default=None
        By default, one more than the largest vertex in ``edges``.

    Returns
    -------
    result : named tuple
        ``points``, of shape (n_vertices, n_components); ``mde`` and ``lde``, the mean and
        the largest error in distance; ``converged``, whether the solvers met their stopping
        rules; and ``trace``, that of the SDP's solution, or None for ``"qrt"``.

    Examples
    --------
    >>> result = realize([(0, 1), (1, 2), (0, 2)], [3, 4, 5], n_components=2, random_state=0)
    >>> result.points.shape, result.lde < 1e-4
    ((3, 2), True)
    """
    settings = Settings(n_components, method, solver, n_init).checked()
    graph = check_graph(edges, distances, n_vertices)
    seed = draw_seed(random_state)
    members, parts = _components(graph)
    check_sizes([part.n_vertices for part in parts], settings, "Component")
    results = solve([Job(part, b"%d" % i, [i]) for i, part in enumerate(parts)], settings, seed)

    points = np.zeros((graph.n_vertices, n_components))
    gap, left = graph.distances.max(initial=0.0) or 1.0, 0.0
    for vertices, result in zip(members, results, strict=True):
        points[vertices] = result.points
        points[vertices, 0] += left - result.points[:, 0].min()
        left += np.ptp(result.points[:, 0]) + gap
    points -= points.sum(axis=0) / max(len(points), 1)
    total = sum(r.mde * len(part.edges) for r, part in zip(results, parts, strict=True))
    return Realization(
        points,
        total / max(len(graph.edges), 1),
        max((result.lde for result in results), default=0.0),
        all(result.converged for result in results),
        sum(result.trace or 0.0 for result in results) if method == "sdp" else None,
    )


def _components(graph: Graph) -> tuple[list[np.ndarray], list[Graph]]:
    """Return each connected component's vertices, and its graph numbered from 0."""
    n, edges, distances = graph
    if n == 0:
        return [], []
    count, labels = connected_components(
        sp.coo_matrix((np.ones(len(edges)), tuple(edges.T)), (n, n)), directed=False
    )

    def group(owners: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum(np.bincount(owners, minlength=count))
        return np.split(np.argsort(owners, kind="stable"), ends[:-1])

    members, local = group(labels), np.empty(n, np.int32)
    for vertices in members:
        local[vertices] = np.arange(len(vertices))
    return members, [
        Graph(len(vertices), local[edges[own]], distances[own])
        for vertices, own in zip(members, group(labels[edges[:, 0]]), strict=True)
    ]
