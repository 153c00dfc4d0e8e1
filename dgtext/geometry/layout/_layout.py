"""A finished layout, on which new rows can be placed."""

from typing import NamedTuple, Self

import numpy as np

from dgtext._core._types import Matrix
from dgtext.geometry.layout._forces import Effort, lay_out
from dgtext.geometry.layout._placing import CANDIDATES, place_new_rows, surroundings
from dgtext.geometry.layout._start import principal_components
from dgtext.geometry.neighbours._exact import Found
from dgtext.geometry.neighbours._extremes import tamed
from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.geometry.neighbours._search import Neighbours


class Layout(NamedTuple):
    """A point for each distinct row of a matrix.

    ``points[i]`` belongs to ``neighbours.rows[i]``. ``surroundings[i]`` lists the points that lie
    nearest to it.
    """

    neighbours: Neighbours
    points: np.ndarray
    surroundings: np.ndarray

    @classmethod
    def of(
        cls, graph: NeighbourGraph, n_components: int, seed: int, n_jobs: int | None, verbose: bool
    ) -> Self:
        """Realize a neighbour graph in ``n_components`` dimensions."""
        neighbours = graph.neighbours
        start = principal_components(tamed(neighbours.rows), n_components)
        points = lay_out(graph.found, start, neighbours.order(), seed, n_jobs, verbose, Effort())
        return cls(neighbours, points, surroundings(points, n_jobs))

    def fitted_points(self) -> np.ndarray:
        """Return a point for each row of the matrix, copies included."""
        return self.points[self.neighbours.owner]

    def new_points(self, X: Matrix, n_jobs: int | None) -> np.ndarray:
        """Return a point for each row of ``X``. A row of the fitted matrix gets its own."""
        return np.concatenate([*self.neighbours.visit(X, CANDIDATES, self.points_among, n_jobs)])

    def points_among(self, queries: Matrix, near: Found) -> np.ndarray:
        """Return the points of ``queries``, which are in the rows' frame, given their nearest."""
        return place_new_rows(queries, near, self.neighbours.rows, self.points, self.surroundings)
