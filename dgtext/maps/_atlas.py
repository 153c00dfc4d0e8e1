"""The numbers of a map: from vectors to points, topics and how unusual each text is."""

from typing import NamedTuple

import numpy as np

from dgtext._core._saved import SavedPart
from dgtext._core._types import Matrix
from dgtext.geometry.layout._layout import Layout
from dgtext.geometry.layout._placing import CANDIDATES
from dgtext.geometry.neighbours._exact import Found, is_fitted_row
from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.geometry.neighbours._search import EXACT_ROWS
from dgtext.maps._topics import assign, find_details, find_topics, smoothed
from dgtext.topology._density import log_density

N_NEIGHBOURS = 10


class Reading(NamedTuple):
    """Where some vectors lie on a map. The fields are those of a ``Sheet``."""

    points: np.ndarray
    topics: np.ndarray
    details: np.ndarray
    typical: np.ndarray
    unusual: np.ndarray


class Atlas(SavedPart):
    """Finds the topics of vectors of length 1, and then reads other vectors off the map.

    ``topics``, ``details``, ``typical`` and ``density`` have an entry for each distinct vector of
    the fit. ``centres`` and ``persistence`` have one for each topic, the largest first.
    """

    def __init__(
        self,
        graph: NeighbourGraph,
        layout: Layout,
        n_topics: int | None,
        seed: int,
        n_jobs: int | None,
    ) -> None:
        self.neighbours, self.points, self.surroundings = layout
        self.n_neighbours = N_NEIGHBOURS
        self._find_topics(graph, n_topics, seed, n_jobs)
        self.typical = np.einsum("ij,ij->i", self.neighbours.rows, self.centres[self.topics])
        self.details = find_details(graph.found, graph.distances, self.topics)
        self.density = log_density(graph.found, graph.distances, graph.copies, graph.found.shape[1])
        self.densities = np.sort(self.density[self.neighbours.owner])
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        self.nowhere = low - 0.04 * max((high - low).max(), 1)  # For texts that have no vector.

    @property
    def layout(self) -> Layout:
        """The points of the distinct vectors."""
        return Layout(self.neighbours, self.points, self.surroundings)

    def read_fitted(self) -> Reading:
        """Read off the vectors of the fit, copies included."""
        distinct = self.points, self.topics, self.details, self.typical, self._unusual(self.density)
        return Reading(*(values[self.neighbours.owner] for values in distinct))

    def read(self, vectors: np.ndarray, n_jobs: int | None) -> Reading:
        """Read off any vectors but zero ones."""
        blocks = self.neighbours.visit(vectors, CANDIDATES, self._read_block, n_jobs)
        return Reading(*map(np.concatenate, zip(*blocks, strict=True)))

    def with_blanks(self, reading: Reading | None, known: np.ndarray, n_texts: int) -> Reading:
        """Put a reading in the rows ``known``. The other texts lie off the map, in no topic."""
        blanks = self.nowhere, -1, -1, np.float32(0), np.nan
        whole = Reading(*(np.full((n_texts, *np.shape(blank)), blank) for blank in blanks))
        for target, values in zip(whole, reading or (), strict=False):
            target[known] = values
        return whole

    def _find_topics(
        self, graph: NeighbourGraph, n_topics: int | None, seed: int, n_jobs: int | None
    ) -> None:
        """Set the topics' centres and persistence, and each distinct vector's topic."""
        rows, owner, copies = self.neighbours.rows, self.neighbours.owner, graph.copies
        smooth = smoothed(rows * copies[:, None].astype(np.float32), graph.found, rows)
        # With more texts, the same topics should get fuller, and not more numerous.
        sampled_texts = np.sort(np.random.default_rng(seed).permutation(len(owner))[:EXACT_ROWS])
        sample = owner[sampled_texts]
        centres, persistence = find_topics(rows[sample], smooth[sample], n_topics, n_jobs)
        topics = assign(smooth, centres)

        sizes = np.bincount(topics, copies, len(centres))
        by_size = np.argsort(-sizes, kind="stable")
        kept = by_size[: np.count_nonzero(sizes)]
        self.centres, self.persistence = centres[kept], persistence[kept]
        self.topics = np.argsort(by_size)[topics]

    def _read_block(self, queries: Matrix, near: Found) -> Reading:
        """Read off ``queries``, given their nearest rows. A fitted one reads as before."""
        found, distances = near
        is_fitted, closest = is_fitted_row(distances), found[:, 0]
        topics = assign(smoothed(queries, found, self.neighbours.rows), self.centres)
        topics[is_fitted] = self.topics[closest[is_fitted]]
        details = np.where(self.topics[closest] == topics, self.details[closest], -1)
        typical = np.einsum("ij,ij->i", queries, self.centres[topics])

        squares = distances[:, : self.n_neighbours].astype(float) ** 2
        density = -0.5 * np.log(squares.mean(axis=1).clip(1e-60))
        density[is_fitted] = self.density[closest[is_fitted]]
        points = self.layout.points_among(queries, near)
        return Reading(points, topics, details, typical, self._unusual(density))

    def _unusual(self, density: np.ndarray) -> np.ndarray:
        """Return the share of the fitted texts that lie in denser places."""
        return 1 - np.searchsorted(self.densities, density, "right") / len(self.densities)
