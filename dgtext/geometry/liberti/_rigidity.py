"""In how many ways a realization can flex, without changing the length of any edge.

The rigidity matrix has a row for each edge uv, with x_u - x_v in the columns of u, and x_v - x_u in
those of v. Its rank is the same at almost all points, so it is taken at random ones.
"""

import numpy as np

from dgtext.geometry.liberti._graph import Graph

_LARGEST = 4_000_000  # Numbers in a matrix whose rank takes a few seconds.


def degrees_of_freedom(graph: Graph, n_components: int) -> int | None:
    """Count the motions that are not rigid ones of the whole. None is for too large a graph."""
    n, width = graph.n_vertices, min(n_components, max(graph.n_vertices - 1, 0))
    core = _core_edges(graph, width)
    if len(core) * len(np.unique(core)) * width > _LARGEST:
        return None
    rank = len(graph.edges) - len(core) + _rank(core, width)
    return n * width - width * (width + 1) // 2 - rank


def _core_edges(graph: Graph, width: int) -> np.ndarray:
    """Drop each vertex of at most ``width`` edges, in turn. Each of its rows adds to the rank."""
    degrees = np.bincount(graph.edges.ravel(), minlength=graph.n_vertices)
    if degrees.max(initial=0) <= width:
        return graph.edges[:0]
    neighbours: list[list[int]] = [[] for _ in degrees]
    for u, v in graph.edges.tolist():
        neighbours[u].append(v)
        neighbours[v].append(u)
    dropped = np.flatnonzero(degrees <= width).tolist()
    for u in dropped:  # The list grows as it is read.
        for v in neighbours[u]:
            degrees[v] -= 1
            if degrees[v] == width:
                dropped.append(v)
    return graph.edges[(degrees[graph.edges] > width).all(axis=1)]


def _rank(edges: np.ndarray, width: int) -> int:
    if not len(edges):
        return 0
    vertices, ends = np.unique(edges, return_inverse=True)
    u, v = ends.reshape(-1, 2).T
    points = np.random.default_rng(0).normal(size=(len(vertices), width))
    matrix, rows = np.zeros((len(edges), len(vertices), width)), np.arange(len(edges))
    matrix[rows, u], matrix[rows, v] = points[u] - points[v], points[v] - points[u]
    return int(np.linalg.matrix_rank(matrix.reshape(len(edges), -1)))
