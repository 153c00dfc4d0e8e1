"""Weighted graphs as arrays: one alone, and many packed together for the kernels."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext._core import _limits
from dgtext._core._validation import check_integer


class Graph(NamedTuple):
    """An instance of the distance geometry problem (Liberti 2020, Eq. 2)."""

    n_vertices: int
    edges: np.ndarray
    distances: np.ndarray


def graph_key(n_vertices: int, edges: np.ndarray, distances: np.ndarray) -> bytes:
    """Return bytes that are equal for equal graphs."""
    return b"%d:%b%b" % (n_vertices, edges.tobytes(), distances.tobytes())


class PackedGraphs(NamedTuple):
    """Graphs laid end to end, each in units of its own root-mean-square distance.

    Graph ``g`` has the rows ``vertex_ends[g]:vertex_ends[g + 1]`` of any array of points.
    The common unit gives every tolerance the same meaning at any scale.
    """

    vertex_ends: np.ndarray
    edge_ends: np.ndarray
    edges: np.ndarray
    distances: np.ndarray
    units: np.ndarray

    @classmethod
    def pack(cls, graphs: Sequence[Graph]) -> Self:
        """Pack one graph or more."""
        sizes, edges, lengths = zip(*graphs, strict=True)
        counts = np.array([len(d) for d in lengths])
        distances = np.concatenate(lengths)
        owner = np.repeat(np.arange(len(graphs)), counts)
        # Divide by the longest first, so that squares neither overflow nor vanish.
        units = np.zeros(len(graphs))
        np.maximum.at(units, owner, distances)
        ratios = distances / np.where(units > 0, units, 1.0)[owner]
        rms = np.sqrt(np.bincount(owner, ratios**2, len(graphs)) / np.maximum(counts, 1))
        return cls(
            np.concatenate([[0], np.cumsum(sizes)]),
            np.concatenate([[0], np.cumsum(counts)]),
            np.concatenate(edges).astype(np.uint32),
            ratios / np.where(rms > 0, rms, 1.0)[owner],
            units * rms,
        )

    def split(self, rows: np.ndarray) -> list[np.ndarray]:
        """Cut an array with one row per vertex into one array per graph."""
        return [rows[start:stop] for start, stop in pairwise(self.vertex_ends.tolist())]

    def clouds(self, points: np.ndarray) -> list[np.ndarray]:
        """Return each graph's points, in its own unit again."""
        return self.split(points * self.per_vertex(self.units)[:, None])

    def per_vertex(self, values: np.ndarray) -> np.ndarray:
        """Repeat one value per graph for each of its vertices."""
        return np.repeat(values, np.diff(self.vertex_ends), axis=0)


class Relaxation(NamedTuple):
    """A solution ``X = factor @ factor.T``, in the units of the graph's batch."""

    factor: np.ndarray
    solved: bool


class EdgeError(ValueError):
    """Bad input, with the position of its edge, for a caller who has other names for it."""

    edge: int
    cause: str


def refuse_edges(
    bad: np.ndarray | np.bool_, pairs: np.ndarray, cause: str, *values: np.ndarray
) -> None:
    """Name the first ``bad`` edge. Its ``values`` fill the gaps of ``cause``."""
    if bad.any():
        u, v = pairs[e := int(bad.argmax())]
        cause = cause.format(*(column[e] for column in values))
        error = EdgeError(f"Edge {e} ({u:.15g}, {v:.15g}) {cause}.")
        error.edge, error.cause = e, cause
        raise error


def as_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """Return a copy as floats."""
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None


def check_graph(edges: ArrayLike, distances: ArrayLike, n_vertices: int | None = None) -> Graph:
    """Return a checked copy of a user's graph, with ``i < j`` in every edge."""
    pairs, lengths = as_numbers(edges, "edges"), as_numbers(distances, "distances")
    if pairs.size == 0:
        pairs = pairs.reshape(0, 2)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(f"edges must have shape (n_edges, 2); got {pairs.shape}.")
    if lengths.shape != (len(pairs),):
        raise ValueError(f"Got {len(pairs)} edges, but distances of shape {lengths.shape}.")
    _limits.check_limit(len(pairs), _limits.GRAPH_EDGES, "The graph has {} edges", "Drop some.")

    def refuse(bad: np.ndarray | np.bool_, cause: str) -> None:
        refuse_edges(bad, pairs, cause, lengths)

    whole = np.isfinite(pairs) & (pairs >= 0) & (pairs == np.floor(pairs))
    refuse(~whole.all(axis=1), "has a vertex that is not an integer of at least 0")
    refuse(pairs[:, 0] == pairs[:, 1], "joins a vertex to itself")
    refuse(~np.isfinite(lengths), "is not finite ({:g}); leave out an edge that has no distance")
    refuse(lengths < 0, "is negative ({:g})")
    if n_vertices is None:
        n_vertices = int(pairs.max(initial=-1)) + 1
    check_integer(n_vertices, "n_vertices", 0)
    refuse((pairs >= n_vertices).any(axis=1), f"is outside the graph's {n_vertices} vertices")
    _limits.check_limit(
        n_vertices,
        _limits.GRAPH_VERTICES,
        "The graph has {} vertices",
        "Number the vertices from 0 without gaps, or split the graph.",
    )
    return Graph(n_vertices, np.sort(pairs, axis=1).astype(np.int32), lengths)
