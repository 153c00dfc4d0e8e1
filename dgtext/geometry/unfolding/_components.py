"""Cutting a problem into its connected parts, and putting their points together."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from dgtext.geometry.unfolding._problem import Problem


class Component(NamedTuple):
    """A part's vertices and edges in the whole problem, and its own problem, numbered from 0."""

    vertices: np.ndarray
    rows: np.ndarray
    problem: Problem


def components(problem: Problem) -> list[Component]:
    """Return the parts. An edge of weight zero is in none."""
    if not (n := len(problem.pinned)):
        return []
    rows = np.flatnonzero(problem.weights)
    graph = sp.coo_matrix((np.ones(len(rows), bool), tuple(problem.edges[rows].T)), (n, n))
    count, labels = connected_components(graph, directed=False)
    if count == 1 and len(rows) == len(problem.edges):
        return [Component(np.arange(n), rows, problem)]

    def group(owners: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum(np.bincount(owners, minlength=count))
        return np.split(np.argsort(owners, kind="stable"), ends[:-1])

    (edges, lower, upper, weights, pinned, given, warm), local = problem, np.empty(n, np.int32)
    parts = []
    for vertices, part_rows in zip(group(labels), group(labels[edges[rows, 0]]), strict=True):
        local[vertices], part_rows = np.arange(len(vertices)), rows[part_rows]
        arrays = (
            lower[part_rows],
            upper[part_rows],
            weights[part_rows],
            pinned[vertices],
            given[vertices],
        )
        parts.append(
            Component(vertices, part_rows, Problem(local[edges[part_rows]], *arrays, warm))
        )
    return parts


def arranged(problem: Problem, parts: list[Component], clouds: list[np.ndarray]) -> np.ndarray:
    """Leave each part that has a frame where it is. Set the others along the first axis."""
    points, framed = np.zeros(problem.given.shape), [part.problem.has_frame for part in parts]
    gap = problem.graph().distances.max(initial=0.0) or 1.0
    ends = (
        cloud[:, 0].max() + gap
        for cloud, has_frame in zip(clouds, framed, strict=True)
        if has_frame
    )
    left = max(ends, default=0.0)
    for part, cloud, has_frame in zip(parts, clouds, framed, strict=True):
        points[part.vertices] = cloud
        if not has_frame:
            points[part.vertices, 0] += left - cloud[:, 0].min()
            left += np.ptp(cloud[:, 0]) + gap
    return points if any(framed) else points - points.sum(axis=0) / max(len(points), 1)
