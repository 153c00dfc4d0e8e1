"""The neighbour graph of a matrix, which is built once and then shared."""

from typing import NamedTuple, Self

import numpy as np

from dgtext._core._types import Matrix
from dgtext.geometry.neighbours._search import Neighbours


class NeighbourGraph(NamedTuple):
    """The distinct rows of a matrix, each joined to its nearest ones.

    Row ``i`` of ``found`` lists the neighbours of ``neighbours.rows[i]``, nearest first, and row
    ``i`` of ``distances`` says how far they are. ``neighbours`` also searches for new rows.
    """

    neighbours: Neighbours
    found: np.ndarray
    distances: np.ndarray

    @classmethod
    def of(cls, X: Matrix, metric: str, count: int, seed: int, n_jobs: int | None) -> Self:
        """Join each distinct row of ``X`` to its ``count`` nearest, or to all that there are."""
        neighbours = Neighbours(X, metric, seed)
        return cls(neighbours, *neighbours.within(count, n_jobs))

    @property
    def copies(self) -> np.ndarray:
        """How many rows of the matrix each distinct row stands for."""
        return np.bincount(self.neighbours.owner)
