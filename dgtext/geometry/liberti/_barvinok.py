"""What section 3.4 of Liberti 2020 reasons about: the relaxation, and its unpolished projection."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dgtext.geometry.liberti._graph import Graph, PackedGraphs
from dgtext.geometry.liberti._sdp import relax
from dgtext.geometry.liberti._solve import GraphJob, Method
from dgtext.geometry.liberti._starts import project, random_streams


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
