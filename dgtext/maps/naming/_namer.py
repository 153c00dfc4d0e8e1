"""The names of a map's topics and themes, from its texts."""

from typing import NamedTuple

import numpy as np

from dgtext.maps._left_out import LeftOut
from dgtext.maps._results import Sheet
from dgtext.maps.naming._candidates import topic_phrases
from dgtext.maps.naming._clauses import ClauseReader
from dgtext.maps.naming._excerpts import opening
from dgtext.maps.naming._key_phrases import KeyPhrases, short_names
from dgtext.maps.naming._theme_names import theme_names
from dgtext.maps.naming._topic_names import Judge, key_words, topic_names
from dgtext.maps.topics._grouping import Grouping
from dgtext.text._words import UNSPACED

UNRELATED = "Unrelated texts"
_TEXTS, _CHARACTERS, _TEXT_CHARACTERS = 80, 25_000, 500  # The most that is read of a topic.
_TYPICAL_SHARE = 0.7  # They are drawn from this share of it, the most typical.


class Names(NamedTuple):
    """What a map's groups are called, each kind by number."""

    topics: list[str]
    themes: list[str]
    details: list[str]
    phrases: list[list[str]]  # The key phrases of each topic.


def name_groups(sheet: Sheet, grouping: Grouping, left_out: LeftOut, judge: Judge | None) -> Names:
    """Name the topics, the themes and the finer topics of the texts on a sheet."""
    namer = Namer(sheet, left_out)
    topics = namer.topics(judge, grouping.has_unrelated)
    themes = namer.themes(grouping.themes, topics)
    if _are_unspaced(topics):  # Their key phrases would be pairs of characters, and no words.
        details = []
        if sheet.details.max() >= 0:
            details = Namer(sheet._replace(topics=sheet.details), left_out).topics(None, False)
        return Names(topics, themes, details, namer.key_words())
    # A text is in its finer topic, or else in its topic. The two get numbers that differ.
    finest_groups = np.where(sheet.details < 0, sheet.topics, -2 - sheet.details)
    key_phrases = KeyPhrases(sheet.texts, finest_groups, left_out.stop_words, 0)
    details = short_names(key_phrases.phrases(sheet.details, within=sheet.topics), 2)
    return Names(topics, themes, details, key_phrases.phrases(sheet.topics))


class Namer:
    """Reads a sample of each topic's texts once, and names the topics and the themes from it."""

    def __init__(self, sheet: Sheet, left_out: LeftOut) -> None:
        function_words, banned = left_out
        reader, seen_lines = ClauseReader(function_words, banned - function_words), set[str]()
        self._is_english = "the" in function_words
        self._sizes = np.bincount(sheet.topics[sheet.topics >= 0])
        by_topic = np.lexsort((-sheet.typical, sheet.topics))[np.count_nonzero(sheet.topics < 0) :]
        self._topics = [
            topic_phrases(_sample(sheet.texts, rows, seen_lines), reader)
            for rows in np.split(by_topic, self._sizes.cumsum()[:-1])
        ]

    def topics(self, judge: Judge | None, has_unrelated: bool) -> list[str]:
        """Name each topic. With ``has_unrelated``, the last one has no subject."""
        names = topic_names(self._topics, self._is_english, judge)
        if has_unrelated:
            names[-1] = UNRELATED
        return _numbered_if_need_be(names, "Topic")

    def key_words(self) -> list[list[str]]:
        """List the words that set each topic apart, best first."""
        return key_words(self._topics)

    def themes(self, themes: np.ndarray, names_of_topics: list[str]) -> list[str]:
        """Name each theme, given each topic's theme. A theme of one topic has that topic's name."""
        n_topics = np.bincount(themes)
        names = [""] * len(n_topics)
        if n_topics.max() > 1:
            names = theme_names(self._topics, themes, self._sizes, self._is_english)
        for topic in np.flatnonzero(n_topics[themes] == 1):
            names[themes[topic]] = names_of_topics[topic]
        return _numbered_if_need_be(names, "Theme")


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


def _numbered_if_need_be(names: list[str], kind: str) -> list[str]:
    """Add its number to each name that is empty, or the same as an earlier one."""
    distinct, taken = [], {""}
    for number, name in enumerate(names):
        distinct.append(f"{name or kind} ({number})" if name.casefold() in taken else name)
        taken.add(name.casefold())
    return distinct
