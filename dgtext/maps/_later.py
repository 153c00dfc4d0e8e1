"""Texts that are put on a fitted map, and are not taken into it."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext.coding._mentions import Mentions
from dgtext.findings._results import MapResults
from dgtext.maps._fitted import FittedMap
from dgtext.passages._settings import Running
from dgtext.passages.preparing._answers import Answers
from dgtext.passages.preparing._preparer import PreparedPassages
from dgtext.topics._records import Sheet, main_passages
from dgtext.topics._sheets import batch_sheet, lone_sheet
from dgtext.topics._topic_map import Placed, claimed_or_found


class LaterTexts(NamedTuple):
    """Some texts, with the points and topics of their passages."""

    texts: list[str]
    passages: PreparedPassages
    placed: Placed
    found_topics: np.ndarray  # Of the passages.
    shown_topics: np.ndarray
    main: np.ndarray  # The passage that stands for each text.

    @classmethod
    def of(
        cls, fitted: FittedMap, answers: Answers, vectors: ArrayLike | None, running: Running
    ) -> Self:
        """Place some texts."""
        topic_map = fitted.topic_map
        passages = topic_map.preparer.passages(answers)
        placed = topic_map.place(passages, vectors, running)
        found = claimed_or_found(placed.reading.topics, placed.claimed)
        topics = topic_map.merged(found)
        main = main_passages(passages.rows, topics, placed.reading.confidence, fitted.is_aside)
        return cls(answers.texts, passages, placed, found, topics, main)

    @property
    def points(self) -> np.ndarray:
        """Each text's point."""
        return self.placed.reading.points[self.main]

    @property
    def topics(self) -> np.ndarray:
        """Each text's topic."""
        return self.shown_topics[self.main]

    def mentions(self, fitted: FittedMap, running: Running) -> Mentions:
        """Code the passages."""
        return fitted.mentions(
            fitted.code(self.texts, self.passages, running)[0], self.shown_topics
        )

    def results(self, fitted: FittedMap, own: MapResults, running: Running) -> MapResults:
        """Put these texts in the place of the map's ``own``. They are compared with each other."""
        reading, _, vectors = self.placed
        if reading.topics.max() < 0:
            raise ValueError("The map knows no word of these texts.")
        sheet = batch_sheet(self.texts, self.passages, reading, vectors, running)[0]
        return self._with_sheet(sheet, fitted, own, running)

    def lone_results(self, fitted: FittedMap, own: MapResults, running: Running) -> MapResults:
        """Do the same for a part of a stream. What is said of a text depends on no other."""
        return self._with_sheet(
            lone_sheet(self.passages, self.placed.reading), fitted, own, running
        )

    def _with_sheet(
        self, sheet: Sheet, fitted: FittedMap, own: MapResults, running: Running
    ) -> MapResults:
        coded, _ = fitted.code(self.texts, self.passages, running)
        earlier = fitted.topic_map.positions_of(self.passages.shown)
        return replace(
            own,
            texts=self.texts,
            sheet=sheet._replace(topics=self.shown_topics),
            unmerged=self.found_topics,
            is_later=(earlier < 0) | own.is_later[earlier],
            sentences=coded.sentences,
            mentions=fitted.mentions(coded, self.shown_topics),
            opinions=coded.opinions,
            are_the_maps_own=False,
        )
