"""What a map knows of its texts and topics. Tables, pages and pictures read only this."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

NO_TOPIC, NO_THEME = "No topic", "No theme"


class Sheet(NamedTuple):
    """One entry a text. A text whose vector is zero has the topic -1, and no ``near`` texts."""

    texts: list[str]
    points: np.ndarray
    topics: np.ndarray
    details: np.ndarray  # Its finer topic, or -1.
    typical: np.ndarray  # The cosine with its topic's centre.
    unusual: np.ndarray  # The share of the fitted texts that lie in denser places.
    near: np.ndarray  # The most similar texts, filled up with -1.
    duplicates: np.ndarray  # Its group of near-duplicates, or -1.
    confidence: np.ndarray  # How surely it belongs to its topic.

    def sizes(self, n_topics: int) -> np.ndarray:
        """Count each topic's texts, and last those in none."""
        return np.bincount(self.topics % (n_topics + 1), minlength=n_topics + 1)


class MapResults(NamedTuple):
    """Some texts on a map, which are those of its fit or new ones, and the map's groups."""

    sheet: Sheet
    topics: "pd.DataFrame"  # As in ``CorpusMap.topics_``.
    themes: "pd.DataFrame"  # As in ``CorpusMap.themes_``.
    detail_names: list[str]
    duplicate_threshold: float

    @property
    def topic_names(self) -> list[str]:
        """The topics' names by number. The last, at -1, is for the texts in none."""
        return [*map(str, self.topics["name"].sort_index()), NO_TOPIC]

    @property
    def theme_names(self) -> list[str]:
        """The themes' names by number. The last, at -1, is for the texts in none."""
        return [*map(str, self.themes["name"].sort_index()), NO_THEME]

    @property
    def theme_of_topic(self) -> np.ndarray:
        """The topics' themes by number. The last, at -1, is for the texts in no topic."""
        return np.r_[self.topics["theme"].sort_index().to_numpy(int), -1]

    @property
    def text_themes(self) -> np.ndarray:
        """Each text's theme, or -1."""
        return self.theme_of_topic[self.sheet.topics]
