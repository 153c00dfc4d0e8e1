"""The numbers of a map: from vectors to points, topics and how unusual each text is."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from dgtext._core._types import Matrix
from dgtext.geometry.layout._layout import CANDIDATES, Layout
from dgtext.geometry.neighbours._exact import Found, is_fitted_row
from dgtext.geometry.neighbours._search import NeighbourGraph, Neighbours
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus
from dgtext.topics.finding._membership import centres_of, confidence_of
from dgtext.topics.growing._voting import HeldOut, Vote
from dgtext.topology._tomato import log_density, merge_tree

N_NEIGHBOURS = 15  # In the graph, and in the vote on a new text's topic.
_DENSITY_NEIGHBOURS = 10
_DETAIL_NEIGHBOURS, _MOST_DETAILS, _LEAST_DETAIL = 8, 500, 8
_LARGEST_DETAIL = 0.8  # Of its topic. A larger part says nothing new.
_OPENING = 600  # Characters that are read.
_DOUBT = 1.0  # Words of usual rarity that are added to each unit. One rare word shows little.
_WORDS = 3.0  # How much the words' rarity counts, beside the remoteness of the vector.
_FULL_LENGTH = 3  # A unit of fewer content words says too little to be very unusual.
_MOST_SCORES = 20_000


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


def find_details(found: np.ndarray, distances: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Split the topics into finer ones, and return each row's. A row in none gets -1.

    ``found`` and ``distances`` give each row's neighbours. A finer topic is the part of a topic
    that lies on one small hill of the density. They are numbered by size.
    """
    hills = _small_hills(found, distances)
    pair_codes = topics * len(found) + hills
    _, first_rows, parts, sizes = np.unique(
        pair_codes, return_index=True, return_inverse=True, return_counts=True
    )
    topic_sizes = np.bincount(topics)[topics[first_rows]]
    is_detail = (sizes >= _LEAST_DETAIL) & (sizes < _LARGEST_DETAIL * topic_sizes)
    by_size = np.argsort(-sizes, kind="stable")
    details = by_size[is_detail[by_size]][:_MOST_DETAILS]
    numbers = np.full(len(sizes), -1)
    numbers[details] = np.arange(len(details))
    return numbers[parts]


def _small_hills(found: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Return each row's hill, in a density that is rough enough to have many."""
    density = log_density(found, distances, np.ones(len(found), int), found.shape[1])
    tree = merge_tree(found[:, :_DETAIL_NEIGHBOURS], density)
    most_persistent = np.argsort(-tree.persistence, kind="stable")[: 2 * _MOST_DETAILS]
    return tree.cut(most_persistent)[tree.hills]


@dataclass(eq=False, repr=False)
class Oddness:
    """Knows in how many units of the fit each word stood, and the scores of those units."""

    stop_words: frozenset[str]
    counts: dict[str, int]
    n_passages: int
    mean: float = 0.0  # Of the fitted units' rarity, with the next.
    spread: float = 1.0
    scores: np.ndarray | None = None

    @classmethod
    def fitted(
        cls, texts: list[str], remoteness: np.ndarray, stop_words: frozenset[str]
    ) -> tuple[Self, np.ndarray]:
        """Learn from distinct units, and return how unusual each of them is too."""
        corpus = _corpus(texts, stop_words)
        counts = np.bincount(corpus.distinct_words()[1], minlength=len(corpus.words))
        recurring = {
            word: n for word, n in zip(corpus.words, counts.tolist(), strict=True) if n > 1
        }
        self = cls(stop_words, recurring, len(texts))
        rarity = self._rarity(corpus, counts - 1)  # A unit is no witness for its own words.
        self.mean, self.spread = float(rarity.mean()), float(rarity.std()) or 1.0
        scores = self._scores(corpus, rarity, remoteness)
        self.scores = np.sort(scores)[:: 1 + len(scores) // _MOST_SCORES]
        return self, self._ranks(scores)

    def __call__(self, texts: list[str], remoteness: np.ndarray) -> np.ndarray:
        """Return, for each new unit, the share of the fitted ones that are less unusual.

        ``remoteness`` is the share of the fitted vectors that lie in denser places, or NaN.
        """
        corpus = _corpus(texts, self.stop_words)
        counts = np.array([self.counts.get(word, 0) for word in corpus.words], int)
        return self._ranks(self._scores(corpus, self._rarity(corpus, counts), remoteness))

    def _rarity(self, corpus: Corpus, counts: np.ndarray) -> np.ndarray:
        """Return the mean surprise of each unit's words, given the ``counts`` of the words."""
        surprise = np.log((self.n_passages + 1) / (counts.clip(0) + 1))[corpus.tokens]
        sums = np.bincount(corpus.text_numbers(), surprise, corpus.n_texts)
        return (sums + _DOUBT * 0.5 * np.log(self.n_passages + 1)) / (corpus.lengths + _DOUBT)

    def _scores(self, corpus: Corpus, rarity: np.ndarray, remoteness: np.ndarray) -> np.ndarray:
        """A unit with words but no vector is as remote as can be. One with neither is NaN."""
        remoteness = np.where(np.isnan(remoteness) & (corpus.lengths > 0), 1, remoteness)
        scores = -np.log(1.002 - remoteness) - 1 + _WORDS * (rarity - self.mean) / self.spread / 2
        brevity = np.sqrt(corpus.lengths.clip(0.2, _FULL_LENGTH) / _FULL_LENGTH)
        return np.where(scores > 0, scores * brevity, scores)

    def _ranks(self, scores: np.ndarray) -> np.ndarray:
        assert self.scores is not None
        known = self.scores[~np.isnan(self.scores)]
        return np.where(np.isnan(scores), np.nan, np.searchsorted(known, scores) / len(known))


def _corpus(texts: list[str], stop_words: frozenset[str]) -> Corpus:
    return Cleaning(stop_words).corpus([text[:_OPENING] for text in texts], "CorpusMap")
