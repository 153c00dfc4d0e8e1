"""The numbers of a map: from vectors to points, topics and how unusual each text is."""

from functools import partial
from typing import NamedTuple

import numpy as np

from dgtext._core._types import Matrix
from dgtext.geometry.layout._layout import Layout
from dgtext.geometry.layout._placing import CANDIDATES
from dgtext.geometry.neighbours._exact import Found, is_fitted_row
from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.geometry.neighbours._search import Neighbours
from dgtext.topics.finding._details import find_details
from dgtext.topics.finding._membership import centres_of, confidence_of
from dgtext.topics.growing._held_out import HeldOut
from dgtext.topics.growing._voting import Vote
from dgtext.topology._density import log_density

N_NEIGHBOURS = 15  # In the graph, and in the vote on a new text's topic.
_DENSITY_NEIGHBOURS = 10


def neighbour_graph(rows: np.ndarray, n_jobs: int | None) -> NeighbourGraph:
    """Return the graph of a map's rows. No user's seed takes part, so none changes the topics."""
    return NeighbourGraph.of(rows, "cosine", N_NEIGHBOURS, 0, n_jobs)


class Reading(NamedTuple):
    """Where some vectors lie on a map. The fields are those of a ``Sheet``."""

    points: np.ndarray
    topics: np.ndarray
    details: np.ndarray
    typical: np.ndarray
    unusual: np.ndarray
    confidence: np.ndarray


class TopicModel:
    """Holds the points and topics of vectors of length 1, and reads other vectors off the map.

    ``topics``, ``details``, ``typical``, ``confidence`` and ``density`` have an entry for each
    distinct vector of the fit. ``centres`` has one for each topic. The points come last, by
    ``take_layout``, so that the topics can be named while they are laid out.
    """

    neighbours: Neighbours
    topics: np.ndarray
    centres: np.ndarray
    details: np.ndarray
    typical: np.ndarray
    confidence: np.ndarray
    density: np.ndarray
    densities: np.ndarray  # Of all the fit's vectors, copies included, in order.
    points: np.ndarray
    surroundings: np.ndarray
    nowhere: np.ndarray  # The point of a text that has no vector.
    held_out: HeldOut | None = None  # It is found when a map first needs it.

    def __init__(self, graph: NeighbourGraph, topics: np.ndarray) -> None:
        self.neighbours, rows = graph.neighbours, graph.neighbours.rows
        self.topics, self.centres = topics, centres_of(rows, topics)
        self.typical = np.einsum("ij,ij->i", rows, self.centres[topics])
        self.confidence = confidence_of(rows, topics, topics[graph.found], self.centres)

        found, distances = (
            near[:, :_DENSITY_NEIGHBOURS] for near in (graph.found, graph.distances)
        )
        self.details = find_details(found, distances, topics)
        self.density = log_density(found, distances, graph.copies, found.shape[1])
        self.densities = np.sort(self.density[self.neighbours.owner])

    def take_layout(self, layout: Layout) -> None:
        """Keep the points of the distinct vectors."""
        _, self.points, self.surroundings = layout
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        self.nowhere = low - 0.04 * max((high - low).max(), 1)

    @property
    def layout(self) -> Layout:
        """The points of the distinct vectors."""
        return Layout(self.neighbours, self.points, self.surroundings)

    def read_fitted(self, rows: np.ndarray) -> Reading:
        """Read off some distinct vectors of the fit, by their rows. -1 lies off the map."""
        unusual = self._unusual(self.density)
        distinct = self.points, self.topics, self.details, self.typical, unusual, self.confidence
        known = np.flatnonzero(rows >= 0)
        return self.with_blanks(Reading(*(of[rows[known]] for of in distinct)), known, len(rows))

    def read(
        self, vectors: np.ndarray, vote: Vote, n_jobs: int | None
    ) -> tuple[Reading, np.ndarray]:
        """Read off any vectors but zero ones, and list the rows that have voted on each."""
        blocks = self.neighbours.visit(vectors, CANDIDATES, partial(self._read_block, vote), n_jobs)
        readings, voting_rows = zip(*blocks, strict=True)
        fields = map(np.concatenate, zip(*readings, strict=True))
        return Reading(*fields), np.concatenate(voting_rows)

    def with_blanks(self, reading: Reading | None, known: np.ndarray, n_texts: int) -> Reading:
        """Put a reading in the rows ``known``. The other texts lie off the map, in no topic."""
        blanks = self.nowhere, -1, -1, np.float32(0), np.nan, np.nan
        whole = Reading(*(np.full((n_texts, *np.shape(blank)), blank) for blank in blanks))
        for target, values in zip(whole, reading or (), strict=False):
            target[known] = values
        return whole

    def _read_block(self, vote: Vote, queries: Matrix, near: Found) -> tuple[Reading, np.ndarray]:
        """Read off ``queries``, given their nearest rows. A fitted one reads as before."""
        found, distances = near
        is_fitted, closest = is_fitted_row(distances), found[:, 0]
        voters = self.topics[found[:, :N_NEIGHBOURS]]
        voting_rows = np.where(is_fitted[:, None], found[:, :1], found[:, :N_NEIGHBOURS])
        topics = vote(voting_rows)
        topics[is_fitted] = self.topics[closest[is_fitted]]
        details = np.where(self.topics[closest] == topics, self.details[closest], -1)
        typical = np.einsum("ij,ij->i", queries, self.centres[topics])
        confidence = confidence_of(queries, topics, voters, self.centres)
        confidence[is_fitted] = self.confidence[closest[is_fitted]]

        squares = distances[:, :_DENSITY_NEIGHBOURS].astype(float) ** 2
        density = -0.5 * np.log(squares.mean(axis=1).clip(1e-60))
        density[is_fitted] = self.density[closest[is_fitted]]
        points = self.layout.points_among(queries, near)
        unusual = self._unusual(density)
        return Reading(points, topics, details, typical, unusual, confidence), voting_rows

    def _unusual(self, density: np.ndarray) -> np.ndarray:
        """Return the share of the fitted texts that lie in denser places."""
        return 1 - np.searchsorted(self.densities, density, "right") / len(self.densities)
