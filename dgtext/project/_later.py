"""Texts that are put on a fitted map. Each is prepared, placed and coded once, when needed."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dgtext._core._validation import as_table
from dgtext.coding._coding import Coding, Mentions
from dgtext.findings._results import MapResults
from dgtext.passages._passages import Passages
from dgtext.passages.preparing._preparer import Answers, PreparedUnits
from dgtext.project._coded_texts import mention_opinions
from dgtext.project._coder import shown_mentions
from dgtext.project._key_points import with_key_points
from dgtext.topics._map import Placed
from dgtext.topics._sheet import Sheet, batch_sheet, lone_sheet, main_units
from dgtext.topics.growing._emerging import Emerging, emerging_in
from dgtext.topics.growing._known import earlier_rows, known_rows

if TYPE_CHECKING:
    from dgtext.project._project import Project


@dataclass(eq=False, repr=False)
class LaterTexts:
    """Some texts beside a project. ``Project.add`` takes them in."""

    project: "Project"
    answers: Answers
    vectors: ArrayLike | None

    def check_comparable(self) -> None:
        """Refuse a file whose shares could not be set beside the project's."""
        if not any(map(str.strip, texts := self.answers.texts)):
            raise ValueError(f"All {len(texts):,} texts are blank, so there is nothing to map.")
        self.check_questions()

    def check_questions(self) -> None:
        """Refuse one column of texts if the project has several, and several if it has one."""
        questions = self.project.topic_map.sheet.questions
        asked = [] if questions is None else [*filter(None, dict.fromkeys(questions))]
        has_several = self.answers.questions is not None
        if (questions is None and has_several) or (len(asked) > 1 and not has_several):
            had = f"the questions {asked!r:.300}" if asked else "one column of texts"
            raise ValueError(f"The map was fitted on {had}. Give `text` the same for this file.")

    @cached_property
    def units(self) -> PreparedUnits:
        """What is put on the map."""
        return self.project.topic_map.preparer.units(self.answers)

    @cached_property
    def placed(self) -> Placed:
        """The units' points, found topics and vectors."""
        return self.project.topic_map.place(self.units, self.vectors, self.project.running)

    @property
    def unit_topics(self) -> np.ndarray:
        """The number under which each unit's topic is shown."""
        return self.project.codebook.topic_numbers[self.placed.reading.topics]

    @property
    def main_units(self) -> np.ndarray:
        """The position of the unit that stands for each text."""
        is_aside = np.array([*(topic.is_aside for topic in self.project.codebook.topics), True])
        confidence = self.placed.reading.confidence
        return main_units(self.units.rows, self.unit_topics, confidence, is_aside)

    @cached_property
    def passages(self) -> Passages:
        """The units' sentences and clauses. Their vectors go into a copy of the project's cache."""
        cache = replace(self.project.with_coder.passages.vectors)
        return Passages.of(self.answers.texts, self.units, self.project.topic_map.preparer, cache)

    @cached_property
    def found(self) -> Coding:
        """What the coder says of the passages."""
        assert self.project.with_coder.coder
        return self.project.with_coder.coder.code(self.passages)

    @property
    def mentions(self) -> Mentions:
        """The passages' themes, as they are listed."""
        codebook = self.project.codebook
        return shown_mentions(self.found.mentions, codebook, self.passages, self.unit_topics)

    @cached_property
    def is_known(self) -> np.ndarray:
        """Whether the project has each row already, as it has the start of a cumulative export."""
        return known_rows(self.project.texts, self.answers.texts)

    @property
    def new_rows(self) -> np.ndarray:
        """The positions of the rows that the project lacks."""
        return np.flatnonzero(~self.is_known)

    @cached_property
    def new_part(self) -> "LaterTexts":
        """Those rows alone."""
        if not self.is_known.any():
            return self
        vectors = self.vectors
        if vectors is not None:
            vectors = as_table(vectors, len(self.is_known), "vectors", single=True)[self.new_rows]
        return LaterTexts(self.project, self.answers.of_rows(self.new_rows), vectors)

    @cached_property
    def extended(self) -> "Project":
        """The project, with a key point for each thing that the new rows are the first to say."""
        if not len(self.new_rows):
            return self.project.with_coder
        project, new = self.project.with_coder, self.new_part
        return project.with_key_points(project.key_points.with_those_in(new.passages, new.found))

    def coding_of(self, texts: "LaterTexts") -> Coding:
        """Return what the coder has found in these texts or a part, with those key points too."""
        return with_key_points(texts.found, self.extended.key_points.rules, texts.passages)

    @cached_property
    def emerging(self) -> Emerging:
        """The groups of units that the map has no topic for."""
        topic_map, running = self.project.topic_map, self.project.running

        def means_of_earlier(units: np.ndarray) -> np.ndarray:
            return replace(self.project.passages, vectors=self.passages.vectors).unit_means(units)

        means = means_of_earlier, lambda units: self.passages.unit_means(units)
        return emerging_in(topic_map, self.units, self.placed, *means, running)

    def new_subjects(self) -> pd.DataFrame:
        """Return a row for each such group among the new rows."""
        new = self.new_part
        return new.emerging.table(new.units.shown, self.new_rows[new.units.rows])

    def rows_once_added(self) -> np.ndarray:
        """Return the position that each row has in the project, once that has taken them in."""
        earlier, texts = self.project.texts, self.answers.texts
        rows = len(earlier) + np.cumsum(~self.is_known) - 1
        rows[self.is_known] = earlier_rows(earlier, [*compress(texts, self.is_known)])
        return rows

    def on(self, changed: "Project", is_coded: bool = True) -> "LaterTexts":
        """Put the texts on a later state of the project. If ``is_coded``, its coder is the same."""
        later = LaterTexts(changed, self.answers, self.vectors)
        later.units, later.passages = self.units, self.passages
        if is_coded:
            later.found = self.found
        return later

    def results(self) -> MapResults:
        """Put these texts in the place of the project's own. They are compared with each other."""
        reading, vectors = self.placed
        if reading.topics.max() < 0:
            raise ValueError("The map knows no word of these texts.")
        texts, running = self.answers.texts, self.project.running
        sheet, *_ = batch_sheet(texts, self.units, reading, vectors, running)
        return self._results(sheet, self.extended.results, self.coding_of(self))

    def lone_results(self) -> MapResults:
        """Do the same for a part of a stream. What is said of a text depends on no other."""
        sheet = lone_sheet(self.units, self.placed.reading)
        return self._results(sheet, self.project.with_coder.results, self.found)

    def _results(self, sheet: Sheet, own: MapResults, found: Coding) -> MapResults:
        earlier = self.project.topic_map.positions_of(self.units.shown)
        coding = found._replace(mentions=self.mentions)
        return replace(
            own,
            passages=self.passages,
            coding=coding,
            mention_opinions=mention_opinions(coding, self.project.codebook, self.passages),
            sheet=sheet._replace(topics=self.unit_topics),
            unmerged=sheet.topics,
            is_later=(earlier < 0) | own.is_later[earlier],
            notes=self.project.with_coder.notes_on(self.answers.texts),
            are_the_maps_own=False,
        )
