"""The steps from a first reading of a passage to its opinion, in the light of the whole survey."""

from typing import NamedTuple, Self

import numpy as np

from dgtext.coding.opinions._asked import ANYTHING, SurveyQuestion, thing_chances
from dgtext.coding.opinions._features import LinearModel
from dgtext.coding.opinions._questions import opinion_probabilities
from dgtext.coding.opinions._rivals import about_us
from dgtext.coding.opinions._second_reader import SecondReader
from dgtext.passages._table import PassageTable

# For each of the three logits: the weights of the first reader and of the second, and an offset.
_FIRST_WEIGHTS, _SECOND_WEIGHTS = np.array([0.7, 0.6, 0.6]), np.array([1.3, 0.5, 1.0])
_OFFSETS, _OFFSETS_IF_ALONE = np.array([-1.1, 0.4, 0]), np.array([-0.3, 0.2, 0.1])
_STRONG_FEELING = 0.3  # A passage on whose verdict both readers agree is seldom neutral.


class SurveyReading(NamedTuple):
    """What people were asked, and whom their answers are about."""

    asked: list[SurveyQuestion]
    things: LinearModel | None  # If a question asks for one opinion.
    rivals: list[str]
    second_reader: SecondReader | None

    def with_answers(self, logits: np.ndarray, table: PassageTable, questions: np.ndarray) -> Self:
        """Learn how the answers to each question lean, given the first reader's logits."""
        probabilities, is_thing = self._read(logits, table), self._thing_chances(table, questions)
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
        probabilities, is_thing = self._read(logits, table), self._thing_chances(table, questions)
        for one in self.asked:
            at = np.flatnonzero(questions == one.wording)
            probabilities[at] = one.weighed(probabilities[at], is_thing[at])
        return probabilities

    def _read(self, logits: np.ndarray, table: PassageTable) -> np.ndarray:
        """Return each passage's probabilities, as they are without its question."""
        if self.second_reader:
            logits = _joint_logits(logits, self.second_reader.logits(table))
        else:
            logits = logits + _OFFSETS_IF_ALONE
        return about_us(opinion_probabilities(logits), table.spelled, self.rivals)

    def _thing_chances(self, table: PassageTable, questions: np.ndarray) -> np.ndarray:
        """Return the chance that each passage only names a thing, where its question minds that."""
        if not self.things:
            return np.zeros(len(questions))
        minding = [one.wording for one in self.asked if one.wanted != ANYTHING]
        return thing_chances(self.things, table) * np.isin(questions, minding)


def _joint_logits(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    asks, is_neutral, approves = (_FIRST_WEIGHTS * first + _SECOND_WEIGHTS * second + _OFFSETS).T
    return np.column_stack([asks, is_neutral - _STRONG_FEELING * np.abs(approves), approves])
