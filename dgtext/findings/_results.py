"""What a map knows of its texts and topics. Tables, findings and views read only this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from dgtext.coding._mentions import Mentions, Sentences
from dgtext.coding._seeds import OPINIONS
from dgtext.passages._settings import LeftOut
from dgtext.text._cleaning import Cleaning
from dgtext.topics._sheet import Sheet, main_passages

if TYPE_CHECKING:
    import pandas as pd

NO_TOPIC, NO_THEME = "No topic", "No theme"


@dataclass(frozen=True, eq=False, repr=False)
class MapResults:
    """Some texts on a map, which are those of its fit or new ones, and the map's groups."""

    texts: list[str]
    sheet: Sheet
    topics: "pd.DataFrame"  # As in ``CorpusMap.topics_``.
    themes: "pd.DataFrame"  # As in ``CorpusMap.themes_``.
    n_topics: int  # Of the numbers that topics have had. Merges and splits leave gaps.
    unmerged: np.ndarray  # Each passage's found topic.
    detail_names: list[str]
    duplicate_threshold: float
    is_cut: bool  # Whether the texts were cut into sentences and clauses.
    no_answer: int  # The found topic of passages such as "N/A", or -1.
    is_later: np.ndarray  # Whether each passage got its topic after the fit.
    remaining_bias: Callable[[], float]  # Between fitted and later counts. It may take a while.
    sentences: Sentences  # Of the sheet's passages.
    mentions: Mentions
    theme_ids: Sequence[str]
    theme_meanings: list[str]  # The description and the keywords of each theme.
    opinions: np.ndarray  # The number of each passage's opinion, or -1 if the map knows none.
    notes: list[str]  # What a reader must know of how the map was made.
    left_out: LeftOut
    languages: tuple[str, ...]
    are_the_maps_own: bool = True  # A report on other texts must hold none of the map's.

    @cached_property
    def has_passages(self) -> bool:
        """Whether a text may have several passages: by being cut, or by its several answers."""
        return self.is_cut or self.sheet.questions is not None

    @cached_property
    def topic_names(self) -> list[str]:
        """The topics' names by number, with "" for a number not in use. The last is for -1."""
        return [*map(str, self._by_number("name", "")), NO_TOPIC]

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
    def passage_themes(self) -> np.ndarray:
        """Each passage's strongest theme, or -1."""
        return self.mentions.strongest(np.arange(len(self.sheet.rows)))

    @cached_property
    def text_themes(self) -> np.ndarray:
        """Each text's strongest theme, or -1."""
        return self.mentions.strongest(self.sheet.rows, self.main_passages)

    @cached_property
    def texts_of_themes(self) -> sp.csr_array:
        """A row for each theme, with a 1 for each text that has it."""
        return self.mentions.of_texts(self.sheet.rows, len(self.themes))

    @cached_property
    def texts_of_opinions(self) -> list[sp.csr_array]:
        """Such a table for each opinion, by its number. The last, at -1, is for any opinion."""
        own = (self.mentions.with_opinion(i, self.sentences) for i in range(len(OPINIONS)))
        tables = [mentions.of_texts(self.sheet.rows, len(self.themes)) for mentions in own]
        return [*tables, self.texts_of_themes]

    @cached_property
    def sentence_rows(self) -> np.ndarray:
        """The position of each sentence's text."""
        return self.sheet.rows[self.sentences.passages]

    @cached_property
    def has_no_theme(self) -> np.ndarray:
        """Whether each text says something, and yet has no theme."""
        return self.has_answer & (self.text_themes < 0)

    @cached_property
    def theme_is_aside(self) -> np.ndarray:
        """Whether each theme is left out of the findings, as it has only topics that are."""
        is_heard = ~self.is_aside[self.sheet.topics[self.mentions.passages]]
        has_aside = np.isin(range(len(self.themes)), self.theme_of_topic[self.is_aside])
        has_other = np.isin(range(len(self.themes)), self.theme_of_topic[~self.is_aside])
        return (
            has_aside
            & ~has_other
            & ~np.isin(range(len(self.themes)), self.mentions.themes[is_heard])
        )

    @cached_property
    def main_passages(self) -> np.ndarray:
        """The position of the passage that stands for each text."""
        return main_passages(
            self.sheet.rows, self.sheet.topics, self.sheet.confidence, self.is_aside
        )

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

    def _by_number(self, column: str, blank: object) -> np.ndarray:
        return self.topics[column].reindex(range(self.n_topics), fill_value=blank).to_numpy()
