"""From a reading of some passages to their sheet, and the passages that are typical of a topic."""

import numpy as np

from dgtext._core._validation import encodable
from dgtext.passages._settings import Running
from dgtext.passages.preparing._preparer import PreparedPassages
from dgtext.topics._duplicates import duplicate_groups
from dgtext.topics._records import Sheet, main_passages
from dgtext.topics._similar import N_SIMILAR, similar_passages
from dgtext.topics._topic_model import Reading, neighbour_graph

_EXAMPLES, _EXAMPLE_CHARACTERS = 5, 400
_CANDIDATES = 2000  # Of a topic's most typical passages, among which distinct ones are sought.


def sheet_of(
    texts: list[str],
    passages: PreparedPassages,
    reading: Reading,
    found: np.ndarray,
    vector_rows: np.ndarray,
    running: Running,
) -> Sheet:
    """Add similar passages and near-duplicates to a reading.

    ``found`` lists the nearest of each distinct vector. ``vector_rows`` has each passage's, or -1.
    """
    near, rows = similar_passages(found, vector_rows), passages.rows
    has_no_topic = np.array([False, True])
    main = main_passages(rows, -(reading.topics < 0).astype(int), reading.confidence, has_no_topic)
    near_texts = np.r_[rows, -1][near[main]].astype(np.int32)
    groups = duplicate_groups(texts, near_texts, running.duplicate_threshold, running.n_jobs)
    return Sheet(
        passages.shown,
        near=near,
        duplicates=groups[rows],
        rows=rows,
        questions=passages.questions,
        **reading._asdict(),
    )


def batch_sheet(
    texts: list[str],
    passages: PreparedPassages,
    reading: Reading,
    vectors: np.ndarray,
    running: Running,
) -> tuple[Sheet, np.ndarray, np.ndarray]:
    """Return the sheet of new texts, their distinct vectors, and each passage's row of those.

    Their similar passages and their near-duplicates are among themselves.
    """
    known, vector_rows = np.flatnonzero(vectors.any(axis=1)), np.full(len(vectors), -1)
    found, distinct = np.empty((0, N_SIMILAR), int), vectors[:0]
    if len(known):
        graph = neighbour_graph(vectors[known], running.n_jobs)
        found, distinct = graph.found, graph.neighbours.rows[:, :-1]
        vector_rows[known] = graph.neighbours.owner
    return sheet_of(texts, passages, reading, found, vector_rows, running), distinct, vector_rows


def lone_sheet(passages: PreparedPassages, reading: Reading) -> Sheet:
    """Return the sheet of texts that are not compared with each other."""
    none = np.full(len(passages.rows), -1)
    return Sheet(
        passages.shown,
        rows=passages.rows,
        questions=passages.questions,
        near=none[:, None],
        duplicates=none,
        **reading._asdict(),
    )


def typical_passages(
    sheet: Sheet, topics: np.ndarray, n_topics: int, count: int
) -> list[list[str]]:
    """List the passages nearest to each topic's centre. No two are near-duplicates."""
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
    """List the passages by which a codebook names each topic."""
    typical = typical_passages(sheet, topics, n_topics, _EXAMPLES)
    return [[*dict.fromkeys(map(as_example, passages))] for passages in typical]


def as_example(passage: str) -> str:
    """Return a passage as a codebook has it: on one line, and not too long for a cell."""
    words = encodable(passage[: 4 * _EXAMPLE_CHARACTERS]).split()
    return " ".join(word for word in words if word != "|")[:_EXAMPLE_CHARACTERS].strip()
