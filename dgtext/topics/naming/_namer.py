"""The names of a map's topics, from its texts."""

from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from dgtext.passages._settings import LeftOut
from dgtext.text._words import UNSPACED
from dgtext.topics.naming._candidates import TopicPhrases, topic_phrases
from dgtext.topics.naming._clauses import ClauseReader
from dgtext.topics.naming._excerpts import opening
from dgtext.topics.naming._key_phrases import KeyPhrases, short_names
from dgtext.topics.naming._topic_names import Judge, key_words, topic_names

_TEXTS, _CHARACTERS, _TEXT_CHARACTERS = 50, 16_000, 400  # The most that is read of a topic.
_TYPICAL_SHARE = 0.7  # They are drawn from this share of it, the most typical.


class Names(NamedTuple):
    """What a map's groups are called, each kind by number."""

    topics: list[str]
    details: list[str]
    phrases: list[list[str]]  # The key phrases of each topic.


class Grouped(NamedTuple):
    """Units without their boilerplate, each with its topic and finer topic, or -1."""

    texts: list[str]
    topics: np.ndarray
    details: np.ndarray
    typical: np.ndarray  # The cosine with its topic's centre.


def name_groups(grouped: Grouped, left_out: LeftOut, judge: Judge | None = None) -> Names:
    """Name the topics and the finer topics."""
    phrases = _phrases_by_topic(grouped, left_out)
    topics = distinct_names(topic_names(phrases, judge), "Topic")
    if _are_unspaced(topics):  # Their key phrases would be pairs of characters, and no words.
        details = []
        if grouped.details.max() >= 0:
            finer = _phrases_by_topic(grouped._replace(topics=grouped.details), left_out)
            details = distinct_names(topic_names(finer, None), "Topic")
        return Names(topics, details, key_words(phrases))
    # A text is in its finer topic, or else in its topic. The two get numbers that differ.
    finest_groups = np.where(grouped.details < 0, grouped.topics, -2 - grouped.details)
    key_phrases = KeyPhrases(grouped.texts, finest_groups, left_out.stop_words, 0)
    details = short_names(key_phrases.phrases(grouped.details, within=grouped.topics), 2)
    return Names(topics, details, key_phrases.phrases(grouped.topics))


def _phrases_by_topic(grouped: Grouped, left_out: LeftOut) -> list[TopicPhrases]:
    """Read a sample of each topic's texts."""
    (function_words, banned), topics = left_out, grouped.topics
    reader, seen_lines = ClauseReader(function_words, banned - function_words), set[str]()
    by_topic = np.lexsort((-grouped.typical, topics))[np.count_nonzero(topics < 0) :]
    parts = np.split(by_topic, np.bincount(topics[topics >= 0]).cumsum()[:-1])
    return [topic_phrases(_sample(grouped.texts, rows, seen_lines), reader) for rows in parts]


def _are_unspaced(names: list[str]) -> bool:
    """Tell whether most of the names are in scripts that put no space between words."""
    return sum(bool(UNSPACED.search(name)) for name in names) >= len(names) / 2


def _sample(texts: list[str], rows: np.ndarray, seen_lines: set[str]) -> list[str]:
    """Return the openings of some of the texts at ``rows``, which go from typical to untypical."""
    pool = rows[: max(_TEXTS, round(_TYPICAL_SHARE * len(rows)))]
    evenly = pool[np.linspace(0, len(pool) - 1, min(_TEXTS, len(pool))).astype(int)]
    openings, room = list[str](), _CHARACTERS
    for row in evenly:
        text = opening(texts[row], seen_lines)
        if len(text) > _TEXT_CHARACTERS:
            text = text[:_TEXT_CHARACTERS].rsplit(" ", 1)[0]
        openings.append(text)
        if (room := room - len(text)) <= 0:
            break
    return openings


def distinct_names(names: list[str], kind: str, taken: Iterable[str] = ()) -> list[str]:
    """Add a number to each name that is empty, ``taken``, or the same as an earlier one."""
    distinct, in_use = [], {"", *(name.casefold() for name in taken)}
    for name in names:
        options = chain([name], (f"{name or kind} ({number})" for number in count(1 + bool(name))))
        distinct.append(next(option for option in options if option.casefold() not in in_use))
        in_use.add(distinct[-1].casefold())
    return distinct
