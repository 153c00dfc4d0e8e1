"""All that a fitted map knows, how it reads new units, and how one of its topics is split."""

import functools
import math
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext.geometry._projection import Projection
from dgtext.passages._settings import QUIET, LeftOut, Running
from dgtext.passages.preparing._copies import is_copy_of
from dgtext.passages.preparing._preparer import PreparedUnits, Preparer
from dgtext.passages.vectors._space import Space
from dgtext.topics._discs import Disc
from dgtext.topics._sheet import FoundTopic, Sheet, examples_of
from dgtext.topics._topic_model import N_NEIGHBOURS, Oddness, Reading, TopicModel, neighbour_graph
from dgtext.topics.finding._finding import find_topics
from dgtext.topics.finding._membership import (
    Region,
    assign,
    centres_of,
    holding_regions,
    without_gaps,
)
from dgtext.topics.growing._voting import FittedRows, HeldOut, Vote, hold_out
from dgtext.topics.naming._namer import Grouped, name_groups

# The weights of a vote mend most of its bias. The share of it that may be left is this number over
# the number of rows, within these limits. benchmarks/false_findings.py checks that.
_LEFT_ROWS, _LEFT_LIMITS = 90, (0.06, 0.3)
_LEAST_PART, _MOST_PARTS = 3, 6
_SAMPLE = 5000


class AddedTopics(NamedTuple):
    """The topics that one update added. They have a space of their own if the map's lacks words."""

    space: Space | None
    regions: list[Region]
    topics: list[int]


class Split(NamedTuple):
    """A topic that a codebook has split. A new unit goes to the part with the nearest centre."""

    topic: int
    parts: list[int]
    centres: np.ndarray


class Placed(NamedTuple):
    """Some new units on the map."""

    reading: Reading  # With the topics as they were found.
    vectors: np.ndarray


@dataclass(eq=False, repr=False)
class TopicMap:
    """A map's units and topics. A change makes a new one, so a failure leaves the old one whole.

    Topics are numbered as in ``found_topics``. ``vector_rows`` has each unit's row of ``vectors``,
    or -1.
    """

    preparer: Preparer
    left_out: LeftOut
    sheet: Sheet
    found_topics: list[FoundTopic]
    n_fitted_topics: int  # Splits and later files have added the rest.
    detail_names: list[str]
    space: Space
    topic_model: TopicModel
    model_topics: np.ndarray  # The number of each of the topic model's topics.
    vector_rows: np.ndarray
    oddness: Oddness | None = None
    asides: dict[str, int] = field(default_factory=dict)  # The topic of each group set aside.
    repeats: dict[str, int] = field(default_factory=dict)  # That of each text with many copies.
    discs: dict[int, Disc] = field(default_factory=dict)
    added_vectors: list[np.ndarray] = field(default_factory=list)
    additions: list[AddedTopics] = field(default_factory=list)
    splits: list[Split] = field(default_factory=list)

    @property
    def vectors(self) -> np.ndarray:
        """The distinct vectors of the fit, and then those of each update."""
        fitted = self.topic_model.neighbours.rows[:, :-1]
        return np.vstack([fitted, *self.added_vectors]) if self.added_vectors else fitted

    @functools.cached_property
    def positions(self) -> dict[str, int]:
        """The first position on the sheet of each distinct unit."""
        texts = self.sheet.texts
        return dict(zip(reversed(texts), range(len(texts) - 1, -1, -1), strict=True))

    @property
    def outside_topics(self) -> list[int]:
        """The topics that the fit kept outside the layout: groups set aside, and repeated texts."""
        return [*self.asides.values(), *self.repeats.values()]

    @property
    def is_later(self) -> np.ndarray:
        """Whether each unit of the sheet has a vector that an update added."""
        return self.vector_rows >= len(self.topic_model.neighbours)

    def remaining_bias(self) -> float:
        """Say how far later counts may still be off the fitted ones, as ``Vote.bias`` does."""
        left = float(np.clip(_LEFT_ROWS / len(self.topic_model.neighbours), *_LEFT_LIMITS))
        return self._edited_vote.bias * left

    def held_out(self, running: Running = QUIET) -> HeldOut:
        """Read the fit's units as later ones are read. That is done once, and saved."""
        if self.topic_model.held_out is None:
            first, rows = self._first_units(), self.vector_rows
            copies = np.bincount(rows[(rows >= 0) & ~self.is_later])
            vectors = self.topic_model.neighbours.rows[:, :-1]
            fitted = FittedRows(self.contents_of(first), vectors, self.sheet.rows[first], copies)
            self.topic_model.held_out = hold_out(fitted, self.space, N_NEIGHBOURS, running)
        return self.topic_model.held_out

    def positions_of(self, units: list[str]) -> np.ndarray:
        """Return the first position of each unit on the sheet, or -1."""
        return np.array([self.positions.get(unit, -1) for unit in units], int)

    def vectors_of(self, units: np.ndarray) -> np.ndarray:
        """Return the vectors of the units at some positions. -1, or no vector, gives zeros."""
        rows = np.where(units < 0, -1, self.vector_rows[units])
        return self.vectors[rows] * (rows >= 0)[:, None]

    def contents_of(self, units: np.ndarray) -> list[str]:
        """Return the units at some positions, without their boilerplate."""
        return self.preparer.contents([self.sheet.texts[i] for i in units])

    def place(self, units: PreparedUnits, vectors: ArrayLike | None, running: Running) -> Placed:
        """Put units on the map. One that is on it already gets what it has."""
        if vectors is None and self.space.encoder is not None:
            earlier = self.positions_of(units.shown)
        else:
            earlier = np.full(len(units.shown), -1)
        new, old = np.flatnonzero(earlier < 0), np.flatnonzero(earlier >= 0)
        placed = self._place_new(units.some(new), vectors, running)
        if not len(old):
            return placed
        order = np.argsort(np.r_[new, old])
        fields = zip(placed.reading, Reading._fields, strict=True)
        parts = [(values, getattr(self.sheet, name)[earlier[old]]) for values, name in fields]
        return Placed(
            Reading(*(np.concatenate(part)[order] for part in parts)),
            np.vstack([placed.vectors, self.vectors_of(earlier[old])])[order],
        )

    def as_before(self, n_texts: int, n_topics: int) -> Self:
        """Take back the latest files and splits, so that so many texts and topics are left."""
        n_units = int(np.searchsorted(self.sheet.rows, n_texts))
        sheet = Sheet._make(column if column is None else column[:n_units] for column in self.sheet)
        vector_rows, topics = self.vector_rows[:n_units], sheet.topics
        for split in reversed(self.splits):
            if split.parts[0] >= n_topics:
                topics = np.where(np.isin(topics, split.parts), split.topic, topics)
        ends = len(self.topic_model.neighbours) + np.cumsum([*map(len, self.added_vectors)])
        return replace(
            self,
            sheet=sheet._replace(topics=topics),
            found_topics=self.found_topics[:n_topics],
            vector_rows=vector_rows,
            discs={topic: disc for topic, disc in self.discs.items() if topic < n_topics},
            added_vectors=[*compress(self.added_vectors, ends <= vector_rows.max() + 1)],
            additions=[added for added in self.additions if added.topics[0] < n_topics],
            splits=[split for split in self.splits if split.parts[0] < n_topics],
        )

    @functools.cached_property
    def _topic_vote(self) -> Vote:
        """The vote among the topic model's own topics."""
        return Vote.balanced(self.topic_model.topics, self.held_out())

    @functools.cached_property
    def _edited_vote(self) -> Vote:
        """The vote among the found topics, as the user has split them."""
        of_model = self.model_topics[self.topic_model.topics]
        topics = self.sheet.topics[self._first_units()]
        topics = np.where(np.isin(topics, self.outside_topics), of_model, topics)
        return Vote.balanced(topics, self.held_out())

    def _first_units(self) -> np.ndarray:
        """Return the position on the sheet of the first unit of each row of the topic model."""
        rows, first = np.unique(self.vector_rows, return_index=True)
        return first[rows >= 0][: len(self.topic_model.neighbours)]

    def _place_new(
        self, units: PreparedUnits, vectors: ArrayLike | None, running: Running
    ) -> Placed:
        rows = self.space.rows(units.contents, vectors, running)
        outside_topics = np.array([*map(self._outside_topic, units.contents, units.asides)], int)
        rows[outside_topics >= 0] = 0
        reading = self._voted(rows, running)
        if self.oddness and len(rows):
            reading.unusual[:] = self.oddness(units.contents, reading.unusual)

        for addition in self.additions if len(rows) else ():
            in_its_space = (
                addition.space.rows(units.contents, None, running) if addition.space else rows
            )
            regions, cosines = holding_regions(addition.regions, in_its_space)
            topics = np.where(regions < 0, -1, np.array(addition.topics)[regions])
            move_to_discs(reading, topics, cosines, self.discs, units.contents)
        move_to_discs(reading, outside_topics, np.ones(len(rows)), self.discs, units.contents)
        reading.unusual[outside_topics >= 0] = 0
        for split in self.splits:
            if len(within := np.flatnonzero(reading.topics == split.topic)):
                reading.topics[within] = np.array(split.parts)[assign(rows[within], split.centres)]
        return Placed(reading, rows)

    def _voted(self, rows: np.ndarray, running: Running) -> Reading:
        """Give new rows their points, and the topics that their neighbours vote for."""
        if not len(known := np.flatnonzero(rows.any(axis=1))):
            return self.topic_model.with_blanks(None, known, len(rows))
        self.held_out(running)
        read, voting_rows = self.topic_model.read(rows[known], self._topic_vote, running.n_jobs)
        read = read._replace(topics=self._edited_vote(voting_rows))
        return self.topic_model.with_blanks(read, known, len(rows))

    def _outside_topic(self, content: str, aside: str) -> int:
        """Return the topic of a unit that belongs outside the layout, or -1."""
        if aside in self.asides:
            return self.asides[aside]
        copied = (topic for text, topic in self.repeats.items() if is_copy_of(content, text))
        return next(copied, -1)


def move_to_discs(
    reading: Reading,
    topics: np.ndarray,
    cosines: np.ndarray,
    discs: dict[int, Disc],
    contents: list[str],
) -> None:
    """Move each unit of a reading to the disc of its entry in ``topics``, unless that is -1."""
    for topic in np.unique(topics[topics >= 0]).tolist():
        moved = np.flatnonzero(topics == topic)
        reading.points[moved] = discs[topic].points(contents[i] for i in moved)
        reading.topics[moved], reading.details[moved] = topic, -1
        reading.typical[moved] = reading.confidence[moved] = cosines[moved].clip(max=1)


def split_topic(topic_map: TopicMap, topic: int, running: Running) -> tuple[TopicMap, list[str]]:
    """Return a map in which new topics take the place of one, and their names.

    There are no names, and nothing changes, if the topic has too few distinct units.
    """
    sheet, n_found = topic_map.sheet, len(topic_map.found_topics)
    units = np.flatnonzero(sheet.topics == topic)
    rows = topic_map.vector_rows[units]
    distinct = topic_map.vectors[np.unique(rows[rows >= 0])]
    centres = _part_centres(distinct[:: 1 + len(distinct) // _SAMPLE], running)
    if len(centres) < 2:
        return topic_map, []
    vectors = topic_map.vectors_of(units)
    nearest = assign(vectors, centres)
    in_use, sizes = np.unique(nearest, return_counts=True)
    centres = centres[in_use[np.argsort(-sizes, kind="stable")]]
    parts, numbers = assign(vectors, centres), [*range(n_found, n_found + len(centres))]

    topics, typical = sheet.topics.copy(), sheet.typical.copy()
    topics[units] = n_found + parts
    typical[units] = np.einsum("ij,ij->i", vectors, centres[parts])
    sheet = sheet._replace(topics=topics, typical=typical)
    contents = topic_map.contents_of(units)
    grouped = Grouped(contents, parts, np.full(len(parts), -1), typical[units])
    names = name_groups(grouped, topic_map.left_out)
    examples = examples_of(sheet, topics, numbers[-1] + 1)[n_found:]
    found = [
        *topic_map.found_topics,
        *map(FoundTopic, names.phrases, [0.0] * len(numbers), examples),
    ]
    splits = [*topic_map.splits, Split(topic, numbers, centres)]
    return replace(topic_map, sheet=sheet, found_topics=found, splits=splits), names.topics


def _part_centres(vectors: np.ndarray, running: Running) -> np.ndarray:
    """Group a topic's distinct vectors, about their own centre. A larger topic gets more parts."""
    if len(vectors) < 2 * _LEAST_PART:
        return vectors[:0]
    count = int(np.clip(math.isqrt(len(vectors)) // 4, 2, _MOST_PARTS))
    graph = neighbour_graph(Projection.of(vectors)(vectors), running.n_jobs)
    labels = find_topics(graph, count, True, len(vectors), running.n_jobs).labels[
        graph.neighbours.owner
    ]
    return centres_of(vectors, without_gaps(labels))
