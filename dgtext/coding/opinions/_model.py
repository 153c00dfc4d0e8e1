"""What an opinion classifier has learned: from passages to the probability of each opinion."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from dgtext._core._saved import SavedPart
from dgtext.coding._base import standing_judgements
from dgtext.coding._seeds import COMPLAINT, NEUTRAL, OPINIONS, PRAISE, REQUEST, seed_sentences
from dgtext.coding.opinions._asked import ANYTHING, SurveyQuestion, thing_model
from dgtext.coding.opinions._features import described_passages
from dgtext.coding.opinions._moods import Moods, implied_moods, moods_of_company
from dgtext.coding.opinions._questions import (
    Examples,
    Questions,
    four_opinions,
    opinion_probabilities,
)
from dgtext.coding.opinions._rivals import find_rivals
from dgtext.coding.opinions._second_reader import SecondReader
from dgtext.coding.opinions._survey import SurveyReading
from dgtext.passages._digests import Lookup
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable

_CORRECTION_WEIGHT = 3.0  # A seed sentence weighs 1.
_CERTAIN = np.eye(len(OPINIONS))


@dataclass(eq=False, repr=False)
class OpinionModel(SavedPart):
    """What the seed sentences, the corpus and a person's corrections have taught."""

    questions: Questions
    moods: Moods
    standing: Lookup
    survey: SurveyReading | None = None  # A fit by 0.4.0 has none.

    @classmethod
    def of(
        cls, table: PassageTable, known: np.ndarray, scores: np.ndarray, reader: PassageReader
    ) -> Self:
        """Learn from texts, with the number of each one's opinion or -1, and its score or NaN."""
        questions = _questions(table, known, reader)
        approval = questions.approves.outputs(described_passages(table))[:, 0]
        return cls(questions, Moods.of(table, approval, scores), _standing(table, known))

    def with_survey(
        self,
        table: PassageTable,
        questions: np.ndarray,
        scores: np.ndarray,
        reader: PassageReader,
        is_spared: bool = False,
    ) -> Self:
        """Learn from the wording of each passage's question. ``with_answers`` must follow.

        If the second network ``is_spared``, it reads only what teaches its student.
        """
        asked = [SurveyQuestion.of(wording, reader) for wording in dict.fromkeys(questions)]
        logits, rivals = self._logits(table), list[str]()
        if reader.languages == ("en",):
            moods = implied_moods(table, logits[:, 2], scores)[table.rows]
            moods = np.where(np.isnan(moods), moods_of_company(table, logits[:, 2]), moods)
            rivals = find_rivals(table, moods)
        if second_reader := SecondReader.beside(reader):
            second_reader = second_reader.with_student(table, logits)
        survey = SurveyReading(asked, None, rivals, second_reader)
        if reader.model:  # Without one, things are told from statements too roughly to guess.
            asked = [one.as_answered for one in survey.with_answers(logits, table, questions).asked]
        things = thing_model(reader) if any(one.wanted != ANYTHING for one in asked) else None
        if second_reader and not is_spared:  # Only now is it known which passages are in doubt.
            second_reader = second_reader.unspared(table, logits)
        return replace(self, survey=SurveyReading(asked, things, rivals, second_reader))

    def second_reading(self, table: PassageTable, questions: np.ndarray) -> Callable[[], object]:
        """Return the slow part of ``with_answers``, which another thread may do beforehand."""
        assert self.survey
        return partial(self.survey.unasked_probabilities, self._logits(table), table, questions)

    def with_answers(self, table: PassageTable, questions: np.ndarray) -> Self:
        """Learn how the answers to each question lean as a whole."""
        assert self.survey
        return replace(self, survey=self.survey.with_answers(self._logits(table), table, questions))

    def corrected(self, table: PassageTable, known: np.ndarray, reader: PassageReader) -> Self:
        """Learn from these corrections instead of any earlier. What the corpus taught stays."""
        questions, standing = _questions(table, known, reader), _standing(table, known)
        return replace(self, questions=questions, standing=standing)

    def of_passages(self, table: PassageTable, questions: np.ndarray | None = None) -> np.ndarray:
        """Return each passage's probabilities, given the wording of each one's question."""
        logits = self._logits(table)
        if self.survey:
            probabilities = self.survey.probabilities(logits, table, questions)
        else:
            probabilities = opinion_probabilities(logits)
        probabilities[~table.has_words] = _CERTAIN[NEUTRAL]
        return _corrected(probabilities, self.standing, table.passage_digests)

    def of_texts(self, table: PassageTable) -> np.ndarray:
        """Return each text's probabilities."""
        probabilities = joint_opinions(self.of_passages(table), table.ends[:-1])
        return _corrected(probabilities, self.standing, table.text_digests)

    def _logits(self, table: PassageTable) -> np.ndarray:
        return self.questions.logits(described_passages(table), self.moods.of_passages(table))


def knows_opinions(reader: PassageReader) -> bool:
    """The seed sentences are English, and only a model carries them into another language."""
    return bool(reader.model) or reader.languages == ("en",)


def joint_opinions(probabilities: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Join the probabilities of each run of passages, which begins at one of the ``starts``."""
    request, praise = probabilities[:, REQUEST], probabilities[:, PRAISE]
    judging = probabilities[:, COMPLAINT] + praise
    neutral = (1 - judging / (1 - request).clip(1e-12)).clip(0)
    votes = np.add.reduceat(praise, starts) / np.add.reduceat(judging, starts).clip(1e-12)
    any_asks = np.maximum.reduceat(request, starts)
    all_neutral = np.minimum.reduceat(neutral, starts)
    return four_opinions(any_asks, all_neutral, votes)


def _corrected(probabilities: np.ndarray, standing: Lookup, digests: np.ndarray) -> np.ndarray:
    is_known = standing.rows_of(digests, np.nan) == 1
    return np.where(is_known.any(axis=1, keepdims=True), is_known, probabilities)


def _questions(table: PassageTable, known: np.ndarray, reader: PassageReader) -> Questions:
    seeds, corrections = _seed_examples(reader), _corrections(table, known)
    return Questions.of(seeds, corrections, reader.languages == ("en",))


def _standing(table: PassageTable, known: np.ndarray) -> Lookup:
    cells = np.where(known[:, None] < 0, np.nan, _CERTAIN[known])
    return standing_judgements(table.text_digests, cells)


def _seed_examples(reader: PassageReader) -> Examples:
    sentences, opinions = seed_sentences()
    described = described_passages(reader.read_examples(sentences))
    return Examples(described, np.arange(len(opinions)), opinions, np.ones(len(opinions)))


def _corrections(table: PassageTable, known: np.ndarray) -> Examples:
    """The passages of a text share its opinion, and its weight."""
    passages = np.flatnonzero(known[table.rows] >= 0)
    rows = table.rows[passages]
    weights = _CORRECTION_WEIGHT / np.diff(table.ends)[rows]
    return Examples(described_passages(table), passages, known[rows], weights)
