"""What Liberti 2020 reasons about: the relaxation, its projection, and a realization's flexes.

The rigidity matrix has a row for each edge uv, with x_u - x_v in the columns of u, and x_v - x_u in
those of v. Its rank is the same at almost all points, so it is taken at random ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dgtext.geometry.liberti._graph import Graph, PackedGraphs
from dgtext.geometry.liberti._sdp import relax
from dgtext.geometry.liberti._solve import GraphJob, Method
from dgtext.geometry.liberti._starts import project, random_streams

_LARGEST = 4_000_000  # Numbers in a matrix whose rank takes a few seconds.


class BarvinokProjection(NamedTuple):
    """Steps 1 and 2 of the method ``"sdp"`` on one graph, with the two sides of Eq. 5.

    Attributes
    ----------
    gram : ndarray of shape (n_vertices, n_vertices)
        The solution X of the relaxation. Its points are centred.
    points : ndarray of shape (n_vertices, n_components)
        Barvinok's points x', before they are polished.
    gaps : ndarray of shape (n_edges,)
        The left side, dist(x', A_uv): how far all the points are, in the Frobenius norm, from the
        nearest ones that meet each edge. That is the edge's error over the square root of 2.
    bound : float
        The right side without its constant c: the square root of ln n times X's largest eigenvalue.
    """

    gram: np.ndarray
    points: np.ndarray
    gaps: np.ndarray
    bound: float


def barvinok(jobs: Sequence[GraphJob], settings: Method, seed: int) -> list[BarvinokProjection]:
    """Relax and project each job's graph, with the draws of its first start in ``liberti``."""
    graphs, names = zip(*jobs, strict=True)
    batch, relaxed = PackedGraphs.pack(graphs), relax(graphs, settings.solver)
    points = project(batch, relaxed, settings.n_components, random_streams(seed, names))
    factors = [unit * own.factor for unit, own in zip(batch.units, relaxed, strict=True)]
    return [*map(_projection, graphs, factors, batch.clouds(points))]


def _projection(graph: Graph, factor: np.ndarray, points: np.ndarray) -> BarvinokProjection:
    lengths = np.linalg.norm(points[graph.edges[:, 0]] - points[graph.edges[:, 1]], axis=1)
    bound = np.linalg.norm(factor, 2) * np.sqrt(np.log(len(factor))) if len(factor) else 0.0
    gaps = np.abs(lengths - graph.distances) / np.sqrt(2)
    return BarvinokProjection(factor @ factor.T, points, gaps, float(bound))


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
