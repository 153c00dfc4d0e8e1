"""What a map knows of each of its units, and of each topic.

A unit is what has one point on the map: a whole answer, or with ``unit="passage"`` one passage.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext._core._validation import encodable
from dgtext.passages._settings import Running
from dgtext.passages.preparing._preparer import PreparedUnits
from dgtext.topics._duplicates import duplicate_groups
from dgtext.topics._topic_model import Reading, neighbour_graph

UNRELATED = "Unrelated texts"
N_SIMILAR = 8
_EXAMPLES, _EXAMPLE_CHARACTERS = 5, 400
_CANDIDATES = 2000  # Of a topic's most typical units, among which distinct ones are sought.


class Sheet(NamedTuple):
    """One entry a unit. One whose vector is zero has the topic -1, and no ``near`` units."""

    texts: list[str]  # The units, as typed.
    points: np.ndarray
    topics: np.ndarray
    details: np.ndarray  # Its finer topic, or -1.
    typical: np.ndarray  # The cosine with its topic's centre.
    unusual: np.ndarray  # The share of the fitted units that are less unusual.
    near: np.ndarray  # The most similar units, filled up with -1.
    duplicates: np.ndarray  # Its text's group of near-duplicates, or -1.
    confidence: np.ndarray  # How surely it belongs to its topic.
    rows: np.ndarray  # The position of its text.
    questions: np.ndarray | None = None  # The question that it answers, if there are several.

    def mentions(self, groups: np.ndarray, n_groups: int) -> sp.csr_array:
        """Mark the texts that mention each group, given each unit's. The last is for -1."""
        marks, shape = np.ones(len(groups), bool), (n_groups + 1, self.rows[-1] + 1)
        return sp.csr_array((marks, (groups % (n_groups + 1), self.rows)), shape).astype(np.int32)

    def sizes(self, groups: np.ndarray, n_groups: int) -> np.ndarray:
        """Count the texts that mention each group, and last those that have a unit in none."""
        return self.mentions(groups, n_groups).sum(axis=1).astype(int)


class FoundTopic(NamedTuple):
    """A topic as the map found it. The user may merge several by giving them one name."""

    phrases: list[str]
    persistence: float
    examples: list[str]


class Heading(NamedTuple):
    """What a topic is called, and whether the findings leave it out. A split one has no name."""

    name: str
    is_aside: bool


def shown_numbers(names: Sequence[str]) -> np.ndarray:
    """Return the number under which each found topic is shown: the lowest that has its name.

    A topic with no name gets -1. One more entry, at -1, is for no topic.
    """
    firsts = {"": -1}
    return np.array([*(firsts.setdefault(name, i) for i, name in enumerate(names)), -1])


def main_units(
    rows: np.ndarray, topics: np.ndarray, confidence: np.ndarray, is_aside: np.ndarray
) -> np.ndarray:
    """Return the position of each text's surest unit. One that is set aside comes last."""
    if not len(rows) or len(rows) == rows[-1] + 1:
        return np.arange(len(rows))
    order = np.lexsort((-np.nan_to_num(confidence), is_aside[topics], rows))
    return order[np.r_[True, np.diff(rows[order]) > 0]]


def similar_units(found: np.ndarray, vector_rows: np.ndarray) -> np.ndarray:
    """Return the positions of each unit's most similar units, filled up with -1.

    ``found`` lists the nearest of each distinct vector, and ``vector_rows`` has each unit's
    vector, or -1 if it has none.
    """
    known = np.flatnonzero(vector_rows >= 0)
    owner = vector_rows[known]
    first = known[np.unique(owner, return_index=True)[1]]
    similar = np.full((len(vector_rows), N_SIMILAR), -1, np.int32)
    neighbour_units = first[found[:, :N_SIMILAR]]
    similar[known, : neighbour_units.shape[1]] = neighbour_units[owner]

    # The graph holds a vector once, so a unit's copies are put in front here.
    copies, next_copies = (known[rows] for rows in _rings_of_copies(owner))
    similar[copies] = np.column_stack([next_copies, similar[copies, :-1]])
    return similar


def _rings_of_copies(owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that share their vector, and for each the next row that has that vector."""
    order, sizes = np.argsort(owner, kind="stable"), np.bincount(owner)
    following = np.arange(1, len(order) + 1)
    following[sizes.cumsum() - 1] -= sizes  # The last copy leads back to the first.
    is_shared = sizes[owner[order]] > 1
    return order[is_shared], order[following[is_shared]]


def sheet_of(
    texts: list[str],
    units: PreparedUnits,
    reading: Reading,
    found: np.ndarray,
    vector_rows: np.ndarray,
    running: Running,
) -> Sheet:
    """Add similar units and near-duplicates to a reading.

    ``found`` lists the nearest of each distinct vector. ``vector_rows`` has each unit's, or -1.
    """
    near, rows = similar_units(found, vector_rows), units.rows
    has_no_topic = np.array([False, True])
    main = main_units(rows, -(reading.topics < 0).astype(int), reading.confidence, has_no_topic)
    near_texts = np.r_[rows, -1][near[main]].astype(np.int32)
    groups = duplicate_groups(texts, near_texts, running.duplicate_threshold, running.n_jobs)
    return Sheet(
        units.shown,
        near=near,
        duplicates=groups[rows],
        rows=rows,
        questions=units.questions,
        **reading._asdict(),
    )


def batch_sheet(
    texts: list[str],
    units: PreparedUnits,
    reading: Reading,
    vectors: np.ndarray,
    running: Running,
) -> tuple[Sheet, np.ndarray, np.ndarray]:
    """Return the sheet of new texts, their distinct vectors, and each unit's row of those.

    Their similar units and their near-duplicates are among themselves.
    """
    known, vector_rows = np.flatnonzero(vectors.any(axis=1)), np.full(len(vectors), -1)
    found, distinct = np.empty((0, N_SIMILAR), int), vectors[:0]
    if len(known):
        graph = neighbour_graph(vectors[known], running.n_jobs)
        found, distinct = graph.found, graph.neighbours.rows[:, :-1]
        vector_rows[known] = graph.neighbours.owner
    return sheet_of(texts, units, reading, found, vector_rows, running), distinct, vector_rows


def lone_sheet(units: PreparedUnits, reading: Reading) -> Sheet:
    """Return the sheet of texts that are not compared with each other."""
    none = np.full(len(units.rows), -1)
    return Sheet(
        units.shown,
        rows=units.rows,
        questions=units.questions,
        near=none[:, None],
        duplicates=none,
        **reading._asdict(),
    )


def typical_units(sheet: Sheet, topics: np.ndarray, n_topics: int, count: int) -> list[list[str]]:
    """List the units nearest to each topic's centre. No two are near-duplicates."""
    order = np.lexsort((-sheet.typical, topics))
    starts = np.searchsorted(topics[order], range(n_topics + 1))
    typical: list[list[str]] = [[] for _ in range(n_topics)]
    for topic, chosen in enumerate(typical):
        groups = set[int]()
        for i in order[starts[topic] : starts[topic + 1]][:_CANDIDATES]:
            if sheet.duplicates[i] not in groups and sheet.texts[i] not in chosen:
                chosen.append(sheet.texts[i])
                groups |= {sheet.duplicates[i]} - {-1}
            if len(chosen) == count:
                break
    return typical


def examples_of(sheet: Sheet, topics: np.ndarray, n_topics: int) -> list[list[str]]:
    """List the units by which a codebook names each topic."""
    typical = typical_units(sheet, topics, n_topics, _EXAMPLES)
    return [[*dict.fromkeys(map(as_example, units))] for units in typical]


def as_example(unit: str) -> str:
    """Return a unit as a codebook has it: on one line, and not too long for a cell."""
    words = encodable(unit[: 4 * _EXAMPLE_CHARACTERS]).split()
    return " ".join(word for word in words if word != "|")[:_EXAMPLE_CHARACTERS].strip()
