"""Which topic of a map each row of a codebook means."""

import numpy as np

from dgtext.geometry._axes import unit_rows
from dgtext.maps._settings import Running
from dgtext.maps._survey import Survey
from dgtext.maps._tables import Heading
from dgtext.maps.codebook._claims import example_vectors
from dgtext.maps.codebook._entries import NOISE, SPLIT, Entry
from dgtext.maps.topics._membership import group_sums

_ALIKE = 0.6  # The cosine from which a topic is the one that some examples name.


def matched(
    survey: Survey, entries: list[Entry], headings: list[Heading | None], running: Running
) -> list[Entry]:
    """Return entries that have this map's numbers. One with no number is to make a topic."""
    if _is_of_another_map(survey, entries):
        return _by_examples(survey, entries, headings, running)
    for entry in entries:
        if entry.topic is not None and entry.topic >= len(survey.found_topics):
            last = len(survey.found_topics) - 1
            advice = "Leave the number out to make a theme from the row's examples"
            raise entry.error(f"there is no topic {entry.topic}; the last is {last}. {advice}")
    return entries


def _is_of_another_map(survey: Survey, entries: list[Entry]) -> bool:
    """Tell whether many rows have examples that this map does not give under their numbers."""
    own = {number: {*topic.examples} for number, topic in enumerate(survey.found_topics)}
    agree = [
        not own.get(entry.topic, set()).isdisjoint(entry.examples)
        for entry in entries
        if entry.topic is not None and entry.examples
    ]
    return agree.count(False) > (1 if any(agree) else 0) + len(agree) // 4


def _by_examples(
    survey: Survey, entries: list[Entry], headings: list[Heading | None], running: Running
) -> list[Entry]:
    """Give each topic the row whose examples are most like it. Rows that are left make topics."""
    vectors = example_vectors(survey, entries, running)
    mean = survey.vectors.mean(axis=0)
    row_centres = unit_rows(np.array([(part - mean).sum(axis=0) for part in vectors]))
    row_centres[[entry.topic is None for entry in entries]] = 0
    cosines = _topic_centres(survey, mean) @ row_centres.T
    by_name = {entry.name: entry for entry in entries}
    outposts = survey.outposts
    chosen = []
    for topic, heading in enumerate(headings):
        if heading and (topic in outposts or heading.is_aside):
            same = (e for e in entries if {*e.examples} & {*survey.found_topics[topic].examples})
            entry = by_name.get(heading.name) or next(same, None)
        else:
            is_alike = heading and cosines[topic].max() >= _ALIKE
            entry = entries[cosines[topic].argmax()] if is_alike else None
        if entry:
            chosen.append(entry._replace(topic=topic, codes=frozenset()))
    used = {entry.name for entry in chosen}
    left = [
        entry._replace(topic=None, action="" if entry.action == SPLIT else entry.action)
        for entry, part in zip(entries, vectors, strict=True)
        if entry.topic is None or (len(part) and entry.name not in used and entry.action != NOISE)
    ]
    return [*chosen, *left]


def _topic_centres(survey: Survey, mean: np.ndarray) -> np.ndarray:
    """Return the direction of each found topic from the ``mean``, or zeros if it has no vector."""
    known = np.flatnonzero((survey.vector_rows >= 0) & (survey.sheet.topics >= 0))
    centres = np.zeros((len(survey.found_topics), len(mean)), np.float32)
    sums = group_sums(survey.vectors[survey.vector_rows[known]] - mean, survey.sheet.topics[known])
    centres[: len(sums)] = sums
    return unit_rows(centres)
