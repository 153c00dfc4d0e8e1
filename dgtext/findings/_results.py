"""What a map knows of its texts, and the groups that findings are about. Views read only this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._core._validation import check_option
from dgtext.coding._coding import COUNTED, Coding, Mentions
from dgtext.coding._seeds import COMPLAINT, NEUTRAL, OPINIONS, PRAISE, REQUEST
from dgtext.coding.themes._parents import ThemePath
from dgtext.passages._passages import Passages
from dgtext.passages._settings import LeftOut
from dgtext.text._cleaning import Cleaning
from dgtext.text.languages._word_lists import FIRST_PERSON
from dgtext.topics._sheet import Sheet, main_units

_NO_TOPIC, NO_THEME = "No topic", "No theme"
KEY_POINT = "key_point"
ANY = -1  # In the place of an opinion's number.
OPINION_NAMES = np.array([*OPINIONS, "any"], object)  # By number.
_SURE = 0.7
# The least share of passages with a sure opinion. News has many that only sound like one.
_LEAST_SURE, _LEAST_IF_FORMAL = 0.1, 0.6
_FORMAL_LENGTH, _FORMAL_PERSONAL = 15, 0.2  # Formal passages are long, and seldom say "I".
_LOOKED_AT = 2000


@dataclass(frozen=True, eq=False, repr=False)
class MapResults:
    """Some texts on a map, which are those of its fit or new ones, and the map's groups."""

    passages: Passages
    coding: Coding
    mention_opinions: np.ndarray  # A row for each mention, which marks its opinions.
    sheet: Sheet
    topics: pd.DataFrame  # As in ``CorpusMap.topics_``.
    themes: pd.DataFrame  # As in ``CorpusMap.themes_``.
    n_topics: int  # Of the numbers that topics have had. Merges and splits leave gaps.
    unmerged: np.ndarray  # Each unit's found topic.
    detail_names: list[str]
    duplicate_threshold: float
    is_cut: bool  # Whether the texts were cut into passages.
    no_answer: int  # The found topic of units such as "N/A", or -1.
    is_later: np.ndarray  # Whether each unit got its topic after the fit.
    remaining_bias: Callable[[], float]  # Between fitted and later counts. It may take a while.
    theme_ids: Sequence[str]
    theme_meanings: list[str]  # The description and the keywords of each theme.
    theme_parents: list[ThemePath]
    key_point_entries: pd.DataFrame  # Of each that is shown: wording, kind, verdict and is_quote.
    key_point_numbers: np.ndarray  # Under which each found one is shown. The last is for -1.
    unquoted: frozenset[str]  # Quotes that the user has swapped for others.
    notes: list[str]  # What a reader must know of how the map was made.
    left_out: LeftOut
    are_the_maps_own: bool = True  # A report on other texts must hold none of the map's.

    @property
    def texts(self) -> list[str]:
        """Each row's whole text."""
        return self.passages.texts

    @cached_property
    def has_units(self) -> bool:
        """Whether a text may have several units: by being cut, or by its several answers."""
        return self.is_cut or self.sheet.questions is not None

    @cached_property
    def topic_names(self) -> list[str]:
        """The topics' names by number, with "" for a number not in use. The last is for -1."""
        return [*map(str, self._by_number("name", "")), _NO_TOPIC]

    @cached_property
    def theme_names(self) -> list[str]:
        """The themes' names by number. The last, at -1, is for the texts in none."""
        return [*map(str, self.themes["name"].sort_index()), NO_THEME]

    @cached_property
    def theme_of_topic(self) -> np.ndarray:
        """The commonest theme of each topic, or -1. The last, at -1, is for no topic."""
        return np.r_[self._by_number("theme", -1).astype(int), -1]

    @cached_property
    def is_aside(self) -> np.ndarray:
        """Whether each topic, by number, is left out of the findings. The last is for -1."""
        return np.r_[self._by_number("aside", True).astype(bool), True]

    @cached_property
    def unit_themes(self) -> np.ndarray:
        """Each unit's strongest theme, or -1."""
        return self.coding.mentions.strongest(np.arange(len(self.sheet.rows)))

    @cached_property
    def text_themes(self) -> np.ndarray:
        """Each text's strongest theme, or -1."""
        return self.coding.mentions.strongest(self.sheet.rows, self.main_units)

    @cached_property
    def texts_of_themes(self) -> sp.csr_array:
        """A row for each theme, with a 1 for each text that has it."""
        return self.coding.mentions.of_texts(self.sheet.rows, len(self.themes))

    @cached_property
    def texts_of_opinions(self) -> list[sp.csr_array]:
        """Such a table for each opinion, by its number. The last, at -1, is for any opinion."""
        own = (self.mentions_with(i) for i in range(len(OPINIONS)))
        tables = [mentions.of_texts(self.sheet.rows, len(self.themes)) for mentions in own]
        return [*tables, self.texts_of_themes]

    @cached_property
    def passage_key_points(self) -> np.ndarray:
        """The key point under which each passage is counted, or -1."""
        is_heard = self.has_answer[self.passages.rows]
        return np.where(is_heard, self.key_point_numbers[self.coding.key_points], -1)

    @cached_property
    def texts_of_key_points(self) -> sp.csr_array:
        """A row for each key point's number, with a 1 for each text that has it."""
        at = np.flatnonzero(self.passage_key_points >= 0)
        places = self.passage_key_points[at], self.passages.rows[at]
        shape = len(self.key_point_numbers) - 1, len(self.texts)
        return sp.csr_array((np.ones(len(at), bool), places), shape).astype(np.int32)

    @cached_property
    def has_no_theme(self) -> np.ndarray:
        """Whether each text says something, and yet has no theme."""
        return self.has_answer & (self.text_themes < 0)

    @cached_property
    def theme_is_aside(self) -> np.ndarray:
        """Whether each theme is left out of the findings, as it has only topics that are."""
        mentions, themes = self.coding.mentions, np.arange(len(self.themes))
        heard = mentions.themes[~self.is_aside[self.sheet.topics[mentions.units]]]
        has_other = np.isin(themes, np.r_[heard, self.theme_of_topic[~self.is_aside]])
        return np.isin(themes, self.theme_of_topic[self.is_aside]) & ~has_other

    @cached_property
    def theme_counts(self) -> dict[str, np.ndarray]:
        """The number of each theme's texts and, if the opinions are known, of those with each."""
        return count_themes(self.coding, self.mention_opinions, self.sheet.rows, len(self.themes))

    @cached_property
    def main_units(self) -> np.ndarray:
        """The position of the unit that stands for each text."""
        return main_units(self.sheet.rows, self.sheet.topics, self.sheet.confidence, self.is_aside)

    @cached_property
    def has_answer(self) -> np.ndarray:
        """Whether each text is more than a blank or an "N/A". Every share is of those that are."""
        sheet = self.sheet
        is_silent = (self.unmerged == self.no_answer) & (sheet.topics >= 0)
        is_silent &= self.is_aside[sheet.topics]
        unplaced = np.flatnonzero(sheet.topics < 0)
        is_silent[unplaced] = [not sheet.texts[i].strip() for i in unplaced]
        return np.bincount(sheet.rows, ~is_silent) > 0

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of words in each text."""
        return Cleaning().corpus(self.texts, "The report").lengths

    def key_point_label(self, number: int) -> str:
        """Return a key point's wording. Only somebody's own words have quotation marks."""
        wording = self.key_point_entries.at[number, "wording"]
        return f"“{wording}”" if self.key_point_entries.at[number, "is_quote"] else wording

    def mentions_with(self, opinion: int) -> Mentions:
        """Return the mentions that have an opinion, or all of them for ANY."""
        mentions = self.coding.mentions
        return mentions if opinion == ANY else mentions.where(self.mention_opinions[:, opinion])

    def _by_number(self, column: str, blank: object) -> np.ndarray:
        return self.topics[column].reindex(range(self.n_topics), fill_value=blank).to_numpy()


def count_themes(
    coding: Coding, opinions: np.ndarray, rows: np.ndarray, n_themes: int
) -> dict[str, np.ndarray]:
    """Return ``MapResults.theme_counts``. ``rows`` has the position of each unit's text."""
    parts = {"size": coding.mentions}
    if coding.has_opinions:
        parts |= {title: coding.mentions.where(opinions[:, i]) for title, i in COUNTED.items()}
    marks = {title: mentions.of_texts(rows, n_themes) for title, mentions in parts.items()}
    return {title: table.sum(axis=1).astype(int) for title, table in marks.items()}


class Subjects(NamedTuple):
    """All themes, all topics or all key points, but those that are set aside."""

    kind: str  # "theme", "topic" or "key_point".
    numbers: np.ndarray
    names: np.ndarray
    mentions: sp.csr_array  # A row for each, with a 1 for each text that mentions it.
    has_answer: np.ndarray  # For each text. One that has none takes no part in any comparison.
    opinions: np.ndarray  # For each, the opinion that a mention must have, or ANY.

    @classmethod
    def of(cls, results: MapResults, by: str) -> Self:
        """Gather the groups of the kind ``by``."""
        check_option(by, "by", ("theme", "topic"))
        if by == "theme":
            return cls.of_themes(results, [ANY])
        numbers, names = np.flatnonzero(~results.is_aside), np.array(results.topic_names, object)
        mentions = results.sheet.mentions(results.sheet.topics, len(names) - 1)[numbers]
        opinions = np.full(len(numbers), ANY)
        return cls(by, numbers, names[numbers], mentions, results.has_answer, opinions)

    @classmethod
    def of_themes(cls, results: MapResults, opinions: Sequence[int]) -> Self:
        """Gather each theme once for each of some opinions."""
        themes = np.flatnonzero(~results.theme_is_aside)
        marks = [results.texts_of_opinions[opinion][themes] for opinion in opinions]
        numbers, names = np.tile(themes, len(opinions)), np.array(results.theme_names, object)
        mentions, each = sp.vstack(marks, "csr"), np.repeat(opinions, len(themes))
        return cls("theme", numbers, names[numbers], mentions, results.has_answer, each)

    @classmethod
    def of_key_points(cls, results: MapResults) -> Self:
        """Gather the key points that are no bare verdicts."""
        entries = results.key_point_entries[~results.key_point_entries["verdict"]]
        numbers, names = entries.index.to_numpy(int), entries["wording"].to_numpy(object)
        mentions, opinions = results.texts_of_key_points[numbers], np.full(len(numbers), ANY)
        return cls(KEY_POINT, numbers, names, mentions, results.has_answer, opinions)

    def largest(self, count: int) -> Self:
        """Return so many of the groups, those with most texts."""
        return self.some(np.sort(np.argsort(-self.mentions.sum(axis=1), kind="stable")[:count]))

    def some(self, chosen: np.ndarray) -> Self:
        """Return some of the groups."""
        return self._replace(
            numbers=self.numbers[chosen],
            names=self.names[chosen],
            mentions=self.mentions[chosen],
            opinions=self.opinions[chosen],
        )

    def table(self, **columns: object) -> pd.DataFrame:
        """Return a row for each group, by its number: its name, its opinion and some columns."""
        heads = {"name": self.names, "opinion": OPINION_NAMES[self.opinions]}
        table = pd.DataFrame(heads | columns, pd.Index(self.numbers, name=self.kind))
        return table.astype(dict.fromkeys(heads, object))


def opinion_number(name: str) -> int:
    """Return the number of one of ``OPINION_NAMES``."""
    return OPINIONS.index(name) if name in OPINIONS else ANY


def counted_opinions(results: MapResults) -> list[int]:
    """Return the opinions that a report counts. It is none for texts with few, such as news."""
    passages, (opinions, sureness, *_) = results.passages, results.coding
    written = np.flatnonzero(results.has_answer[results.passages.rows])
    if not len(written):
        return []
    is_sure = (sureness[written] > _SURE) & (opinions[written] != NEUTRAL)
    some = [
        passages.wordings[i].lower().split() for i in written[:: 1 + len(written) // _LOOKED_AT]
    ]
    is_formal = np.median([*map(len, some)]) >= _FORMAL_LENGTH
    is_formal &= np.mean([not FIRST_PERSON.isdisjoint(words) for words in some]) < _FORMAL_PERSONAL
    has_many = is_sure.mean() >= (_LEAST_IF_FORMAL if is_formal else _LEAST_SURE)
    return [COMPLAINT, PRAISE, REQUEST] if has_many else []


def scoring_opinions(counted: Sequence[int]) -> list[int]:
    """Return the opinions that a score is fitted on. Without any, mentions take their place."""
    return [COMPLAINT, PRAISE] if counted else [ANY]
