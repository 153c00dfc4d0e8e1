"""What a map knows of each of its units, and of each topic.

A unit is what has one point on the map: a whole answer, or with ``unit="passage"`` one passage.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext._core._jit import late_kernel
from dgtext._core._validation import encodable
from dgtext.geometry.neighbours._search import row_hashes
from dgtext.passages._settings import Running
from dgtext.passages.preparing._preparer import PreparedUnits
from dgtext.text._cleaning import Cleaning
from dgtext.text.languages._word_lists import is_negation
from dgtext.topics._topic_model import Reading, neighbour_graph

UNRELATED = "Unrelated texts"
_N_SIMILAR = 8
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
    similar = np.full((len(vector_rows), _N_SIMILAR), -1, np.int32)
    neighbour_units = first[found[:, :_N_SIMILAR]]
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
    found, distinct = np.empty((0, _N_SIMILAR), int), vectors[:0]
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


def duplicate_groups(
    texts: list[str], near: np.ndarray, threshold: float, n_jobs: int | None = None
) -> np.ndarray:
    """Number the groups, largest first, and give -1 to a text in none.

    Every text of a group has as many negations as the group's first, and the Jaccard index of
    their words reaches ``threshold``. Candidates are the texts with the same words, and those that
    are ``near`` a member. A negative entry of ``near`` is no text.
    """
    words, n_negations = _word_sets(texts, n_jobs)
    _, first, same_words = np.unique(row_hashes(words), return_index=True, return_inverse=True)
    twins = np.where(np.diff(words.indptr) > 0, first[same_words], np.arange(len(texts)))
    rows, columns = _alike(words.indptr, words.indices, near, threshold).nonzero()
    pairs = twins[np.column_stack([rows, near[rows, columns]])]
    pairs = pairs[n_negations[pairs[:, 0]] == n_negations[pairs[:, 1]]]
    firsts = _firsts(np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0), words, threshold)[twins]
    sizes = np.bincount(firsts)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(sizes > 1, ranks, -1)[firsts]


def _word_sets(texts: list[str], n_jobs: int | None) -> tuple[sp.csr_array, np.ndarray]:
    """Mark the words of each text, in a row whose columns are sorted; and count its negations."""
    corpus = Cleaning().corpus(texts, "CorpusMap", n_jobs)
    marks, shape = np.ones(len(corpus.tokens), bool), (len(texts), len(corpus.words) + 1)
    words = sp.csr_array((marks, corpus.tokens, corpus.ends), shape)
    words.sum_duplicates()
    return words, words @ np.array([*map(is_negation, corpus.words), 0], np.int32)


def _firsts(pairs: np.ndarray, words: sp.csr_array, threshold: float) -> np.ndarray:
    """Let each text in turn, if it is still free, gather the linked ones that are like itself."""
    links = defaultdict[int, list[int]](list)
    for a, b in pairs.tolist():
        links[a].append(b)
        links[b].append(a)
    sets = {i: {*words.indices[words.indptr[i] : words.indptr[i + 1]].tolist()} for i in links}
    firsts, free = np.arange(words.shape[0]), {*links}
    for first in sorted(links):
        members = [first] if first in free else []
        free.discard(first)
        for member in members:  # The list grows meanwhile.
            for other in free.intersection(links[member]):
                if (
                    len(sets[first] & sets[other])
                    >= threshold * len(sets[first] | sets[other]) - 1e-9
                ):
                    members.append(other)
                    free.remove(other)
        firsts[members] = first
    return firsts


def _alike_by_scipy(
    ends: np.ndarray, words: np.ndarray, near: np.ndarray, threshold: float
) -> np.ndarray:
    shape = len(near), words.max(initial=0) + 1
    table = sp.csr_array((np.ones(len(words), np.int32), words, ends), shape)
    alike, lengths = np.zeros(near.shape, bool), np.diff(ends)
    for column, others in enumerate(near.T):
        shared = (table * table[others]).sum(axis=1) * (others >= 0)
        in_either = lengths + lengths[others] - shared
        alike[:, column] = (shared > 0) & (shared >= threshold * in_either - 1e-9)
    return alike


@late_kernel(10_000_000, lambda ends, words, near, _: len(words) * near.shape[1], _alike_by_scipy)
def _alike(ends: np.ndarray, words: np.ndarray, near: np.ndarray, threshold: float) -> np.ndarray:
    """Tell which of its ``near`` texts each text shares enough words with, by merging the two."""
    alike = np.zeros(near.shape, np.bool_)
    for i in range(len(near)):
        for column in range(near.shape[1]):
            j = near[i, column]
            if j < 0:
                continue
            a, b, size = ends[i], ends[j], ends[i + 1] - ends[i] + ends[j + 1] - ends[j]
            shared, spare = 0, size * (1 - threshold) / (1 + threshold) + 1e-9
            while a < ends[i + 1] and b < ends[j + 1] and spare >= 0:
                left, right = words[a] <= words[b], words[b] <= words[a]
                shared, spare = shared + (left and right), spare - (left != right)
                a, b = a + left, b + right
            alike[i, column] = shared > 0 and shared >= threshold * (size - shared) - 1e-9
    return alike
