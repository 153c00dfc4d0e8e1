"""The steps from a first reading of a passage to its opinion, in the light of the whole survey."""

from typing import NamedTuple

import numpy as np

from dgtext.coding._seeds import COMPLAINT, PRAISE
from dgtext.coding.opinions._asked import ANYTHING, Asked, thing_chances
from dgtext.coding.opinions._features import LinearModel
from dgtext.coding.opinions._questions import opinion_probabilities
from dgtext.coding.opinions._rivals import about_us
from dgtext.coding.opinions._second_reader import SecondReader
from dgtext.passages._table import PassageTable

_DOUBT = 0.02  # A passage is read again if its less likely verdict has this probability.
# For a passage that is read again, the weight of each logit of the first reader and of the second.
_FIRST_WEIGHTS, _SECOND_WEIGHTS = np.array([1, 1, 0.4]), np.array([[0.3, 0, 0], [0, 0, 0.75]])
_FEWER_REQUESTS = np.array([0.3, 0, 0])


class SurveyReading(NamedTuple):
    """What people were asked, and whom their answers are about."""

    asked: list[Asked]
    at_first: list[Asked]  # The same, as the answers lean before any is read again.
    things: LinearModel | None  # If a question asks for one opinion.
    rivals: list[str]
    second_reader: SecondReader | None

    def weighed(
        self,
        probabilities: np.ndarray,
        table: PassageTable,
        questions: np.ndarray,
        asked: list[Asked],
    ) -> np.ndarray:
        """Correct each passage's probabilities by its question, if that was ``asked``."""
        weighed, is_thing = probabilities.copy(), self.thing_chances(table, questions)
        for one in asked:
            at = np.flatnonzero(questions == one.wording)
            weighed[at] = one.weighed(probabilities[at], is_thing[at])
        return weighed

    def with_answers(
        self, probabilities: np.ndarray, table: PassageTable, questions: np.ndarray
    ) -> list[Asked]:
        """Learn how the answers to each question lean."""
        is_thing = self.thing_chances(table, questions)
        own = (np.flatnonzero((questions == one.wording) & table.has_words) for one in self.asked)
        return [
            one.with_answers(probabilities[at], is_thing[at])
            for one, at in zip(self.asked, own, strict=True)
        ]

    def thing_chances(self, table: PassageTable, questions: np.ndarray) -> np.ndarray:
        """Return the chance that each passage only names a thing, where its question minds that."""
        if not self.things:
            return np.zeros(len(questions))
        minding = [one.wording for one in self.asked if one.wanted != ANYTHING]
        return thing_chances(self.things, table) * np.isin(questions, minding)

    def read_again(
        self, logits: np.ndarray, table: PassageTable, questions: np.ndarray
    ) -> np.ndarray:
        """Return each passage's probabilities, with the second reader's word on the doubtful."""
        logits = logits - _FEWER_REQUESTS
        if self.second_reader:
            first = self.weighed(opinion_probabilities(logits), table, questions, self.at_first)
            at = np.flatnonzero(
                (first[:, [COMPLAINT, PRAISE]].min(axis=1) > _DOUBT) & table.has_words
            )
            second = self.second_reader.logits(table, at)
            logits[at] = logits[at] * _FIRST_WEIGHTS + second @ _SECOND_WEIGHTS
        return about_us(opinion_probabilities(logits), table.spelled, self.rivals)
