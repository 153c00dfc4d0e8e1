"""The steps from a first reading of a passage to its opinion, in the light of the whole survey."""

from typing import NamedTuple, Self

import numpy as np

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.opinions._asked import ANYTHING, SurveyQuestion, thing_chances
from dgtext.coding.opinions._features import LinearModel
from dgtext.coding.opinions._questions import opinion_probabilities
from dgtext.coding.opinions._rivals import about_us
from dgtext.coding.opinions._second_reader import OFFSETS_IF_ALONE, SecondReader
from dgtext.passages._table import PassageTable


class SurveyReading(NamedTuple):
    """What people were asked, and whom their answers are about."""

    asked: list[SurveyQuestion]
    things: LinearModel | None  # If a question asks for one opinion.
    rivals: list[str]
    second_reader: SecondReader | None

    @property
    def reads_again(self) -> bool:
        """Whether a second network reads some of the passages."""
        return bool(self.second_reader and not self.second_reader.is_spared)

    def with_answers(self, logits: np.ndarray, table: PassageTable, questions: np.ndarray) -> Self:
        """Learn how the answers to each question lean, given the first reader's logits."""
        probabilities = self.unasked_probabilities(logits, table, questions)
        is_thing = self._thing_chances(table, questions)
        own = (np.flatnonzero((questions == one.wording) & table.has_words) for one in self.asked)
        asked = [
            one.with_answers(probabilities[at], is_thing[at])
            for one, at in zip(self.asked, own, strict=True)
        ]
        return self._replace(asked=asked)

    def probabilities(
        self, logits: np.ndarray, table: PassageTable, questions: np.ndarray | None
    ) -> np.ndarray:
        """Return a row for each passage. If the fit had one question, all answer that."""
        if questions is None or len(self.asked) == 1:
            questions = np.full(len(logits), self.asked[0].wording, object)
        probabilities = self.unasked_probabilities(logits, table, questions)
        is_thing = self._thing_chances(table, questions)
        for one in self.asked:
            at = np.flatnonzero(questions == one.wording)
            probabilities[at] = one.weighed(probabilities[at], is_thing[at])
        return probabilities

    def unasked_probabilities(
        self, logits: np.ndarray, table: PassageTable, questions: np.ndarray
    ) -> np.ndarray:
        """Return each passage's probabilities, as they are without its question."""
        if self.second_reader:
            weights = np.ones((len(logits), len(OPINIONS)))
            for one in self.asked:
                weights[questions == one.wording] = one.weights
            logits = self.second_reader.joint_logits(table, logits, weights)
        else:
            logits = logits + OFFSETS_IF_ALONE
        return about_us(opinion_probabilities(logits), table.spelled, self.rivals)

    def _thing_chances(self, table: PassageTable, questions: np.ndarray) -> np.ndarray:
        """Return the chance that each passage only names a thing, where its question minds that."""
        if not self.things:
            return np.zeros(len(questions))
        minding = [one.wording for one in self.asked if one.wanted != ANYTHING]
        return thing_chances(self.things, table) * np.isin(questions, minding)
