"""All that a fitted map knows, and how it reads new passages."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dgtext._core._saved import SavedPart, State
from dgtext.maps._atlas import Atlas, Reading
from dgtext.maps._homes import Home, text_code
from dgtext.maps._results import FoundTopic, Sheet
from dgtext.maps._settings import LeftOut, Running
from dgtext.maps.findings._unusual import Oddness
from dgtext.maps.preparing._copies import is_copy_of
from dgtext.maps.preparing._preparer import PreparedPassages, Preparer
from dgtext.maps.topics._membership import assign
from dgtext.maps.topics._regions import Region, holding_regions
from dgtext.maps.vectors._space import Space


class Annex(NamedTuple):
    """The topics that one update added. They have a space of their own if the map's lacks words."""

    space: Space | None
    regions: list[Region]
    topics: list[int]


class Split(NamedTuple):
    """A topic that a codebook has split. A new passage goes to the part with the nearest centre."""

    topic: int
    parts: list[int]
    centres: np.ndarray


class Claim(NamedTuple):
    """A topic that a codebook made from examples. It takes its passages from other topics."""

    topic: int
    passages: np.ndarray  # Their positions on the sheet.
    region: Region | None


class Placed(NamedTuple):
    """Some new passages on the map."""

    reading: Reading  # With the topics as they were found.
    claimed: np.ndarray  # The topic that claims each, or -1.
    vectors: np.ndarray


@dataclass(eq=False, repr=False)
class Survey(SavedPart):
    """A fitted map. A change makes a new one, so that a failure leaves the old one whole.

    Topics are numbered as in ``found_topics``. ``vector_rows`` has each passage's row of
    ``vectors``, or -1.
    """

    preparer: Preparer
    left_out: LeftOut
    space: Space
    atlas: Atlas
    atlas_topics: np.ndarray  # The number of each of the atlas's topics.
    texts: list[str]
    sheet: Sheet
    vector_rows: np.ndarray
    found_topics: list[FoundTopic]
    detail_names: list[str]
    oddness: Oddness | None = None
    asides: dict[str, int] = field(default_factory=dict)  # The topic of each group set aside.
    repeats: dict[str, int] = field(default_factory=dict)  # That of each text with many copies.
    homes: dict[int, Home] = field(default_factory=dict)
    added_vectors: list[np.ndarray] = field(default_factory=list)
    annexes: list[Annex] = field(default_factory=list)
    splits: list[Split] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)

    @property
    def vectors(self) -> np.ndarray:
        """The distinct vectors of the fit, and then those of each update."""
        fitted = self.atlas.neighbours.rows[:, :-1]
        return np.vstack([fitted, *self.added_vectors]) if self.added_vectors else fitted

    @property
    def claimed(self) -> np.ndarray:
        """The topic that claims each passage of the sheet, or -1. A later claim wins."""
        claimed = np.full(len(self.vector_rows), -1)
        for claim in self.claims:
            claimed[claim.passages] = claim.topic
        return claimed

    @functools.cached_property
    def positions(self) -> dict[str, int]:
        """The first position on the sheet of each distinct passage."""
        texts = self.sheet.texts
        return dict(zip(reversed(texts), range(len(texts) - 1, -1, -1), strict=True))

    @property
    def outposts(self) -> list[int]:
        """The topics that the fit kept outside the layout: groups set aside, and repeated texts."""
        return [*self.asides.values(), *self.repeats.values()]

    def vectors_of(self, passages: np.ndarray) -> np.ndarray:
        """Return the vectors of the passages at some positions. -1, or no vector, gives zeros."""
        rows = np.where(passages < 0, -1, self.vector_rows[passages])
        return self.vectors[rows] * (rows >= 0)[:, None]

    def contents_of(self, passages: np.ndarray) -> list[str]:
        """Return the passages at some positions, without their boilerplate."""
        return self.preparer.contents([self.sheet.texts[i] for i in passages])

    def merged(self, topics: np.ndarray) -> np.ndarray:
        """Return the numbers under which some found topics are shown."""
        return np.array([*(topic.merged_into for topic in self.found_topics), -1])[topics]

    def place(
        self, passages: PreparedPassages, vectors: ArrayLike | None, running: Running
    ) -> Placed:
        """Put passages on the map. One that is on it already gets what it has."""
        if vectors is None and self.space.encoder is not None:
            earlier = np.array([self.positions.get(text, -1) for text in passages.shown], int)
        else:
            earlier = np.full(len(passages.shown), -1)
        new, old = np.flatnonzero(earlier < 0), np.flatnonzero(earlier >= 0)
        placed = self._place_new(_some(passages, new), vectors, running)
        if not len(old):
            return placed
        order = np.argsort(np.r_[new, old])
        fields = zip(placed.reading, Reading._fields, strict=True)
        parts = [(values, getattr(self.sheet, name)[earlier[old]]) for values, name in fields]
        return Placed(
            Reading(*(np.concatenate(part)[order] for part in parts)),
            np.r_[placed.claimed, self.claimed[earlier[old]]][order],
            np.vstack([placed.vectors, self.vectors_of(earlier[old])])[order],
        )

    def __getstate__(self) -> State:
        return {
            name: value for name, value in super().__getstate__().items() if name != "positions"
        }

    def _place_new(
        self, passages: PreparedPassages, vectors: ArrayLike | None, running: Running
    ) -> Placed:
        rows = self.space.rows(passages.contents, vectors, running)
        outposts = np.array([*map(self._outpost, passages.contents, passages.asides)], int)
        rows[outposts >= 0] = 0
        known = np.flatnonzero(rows.any(axis=1))
        read = self.atlas.read(rows[known], running.n_jobs) if len(known) else None
        reading = self.atlas.with_blanks(read, known, len(rows))
        reading.topics[known] = self.atlas_topics[reading.topics[known]]
        if self.oddness and len(rows):
            reading.unusual[:] = self.oddness(passages.contents, reading.unusual)

        for annex in self.annexes if len(rows) else ():
            in_annex = annex.space.rows(passages.contents, None, running) if annex.space else rows
            regions, cosines = holding_regions(annex.regions, in_annex)
            topics = np.where(regions < 0, -1, np.array(annex.topics)[regions])
            send_home(reading, topics, cosines, self.homes, passages.contents)
        send_home(reading, outposts, np.ones(len(rows)), self.homes, passages.contents)
        reading.unusual[outposts >= 0] = 0
        for split in self.splits:
            if len(within := np.flatnonzero(reading.topics == split.topic)):
                reading.topics[within] = np.array(split.parts)[assign(rows[within], split.centres)]
        return Placed(reading, self._claiming(passages.shown, rows), rows)

    def _outpost(self, content: str, aside: str) -> int:
        """Return the topic of a passage that belongs outside the layout, or -1."""
        if aside in self.asides:
            return self.asides[aside]
        copied = (topic for text, topic in self.repeats.items() if is_copy_of(content, text))
        return next(copied, -1)

    def _claiming(self, shown: list[str], rows: np.ndarray) -> np.ndarray:
        """Return the topic that claims each new passage, or -1."""
        regions = {claim.topic: claim.region for claim in self.claims if claim.region}
        claimed = np.array([*regions, -1])[holding_regions([*regions.values()], rows)[0]]
        for claim in self.claims:
            if codes := self.found_topics[claim.topic].codes:
                claimed[[text_code(text) in codes for text in shown]] = claim.topic
        return claimed


def send_home(
    reading: Reading,
    topics: np.ndarray,
    cosines: np.ndarray,
    homes: dict[int, Home],
    contents: list[str],
) -> None:
    """Move each passage of a reading to the home of its entry in ``topics``, unless that is -1."""
    for topic in np.unique(topics[topics >= 0]).tolist():
        moved = np.flatnonzero(topics == topic)
        reading.points[moved] = homes[topic].points(contents[i] for i in moved)
        reading.topics[moved], reading.details[moved] = topic, -1
        reading.typical[moved] = reading.confidence[moved] = cosines[moved].clip(max=1)


def _some(passages: PreparedPassages, positions: np.ndarray) -> PreparedPassages:
    if len(positions) == len(passages.rows):
        return passages
    lists = ([values[i] for i in positions] for values in passages[1:])
    return PreparedPassages(passages.rows[positions], *lists)
