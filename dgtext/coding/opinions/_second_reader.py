"""A second network, the first half of e5-small-v2, which reads a passage for its opinion.

The first network's vectors hold a passage's subject, and little of its opinion. The second's hold
both. Its weights are learned from the seed sentences by ``learned_weights``,
and are shipped, since reading those would take longer than a small file does.

In a larger file it changes few of the opinions that are clear already. So it reads the doubtful
passages, and a student, which is a linear model of its answers, does the rest.
"""

import warnings
from importlib import resources
from typing import NamedTuple, Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from dgtext.coding._seeds import seed_sentences
from dgtext.coding.opinions._features import LinearModel, described_passages
from dgtext.coding.opinions._moods import regression_on
from dgtext.coding.opinions._questions import ANSWERS, opinion_probabilities
from dgtext.encoders._model_names import OF_OPINIONS, ModelName, knows_only_english
from dgtext.encoders._text_model import text_model
from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable, inner_products

_PENALTY = 10.0  # As scikit-learn's C. The vectors of this network lie close together.
# For each of the three logits: the weights of the first reader and of the second, and an offset.
_FIRST_WEIGHTS, _SECOND_WEIGHTS = np.array([0.7, 0.6, 0.6]), np.array([1.3, 0.5, 1.0])
_OFFSETS, OFFSETS_IF_ALONE = np.array([-1.1, 0.4, 0]), np.array([-0.3, 0.2, 0.1])
_STRONG_FEELING = 0.3  # A passage on whose verdict both readers agree is seldom neutral.
# The network reads a passage whose likeliest opinion has this chance of being wrong. On validation
# data, 99 passages in 100 then have the opinion that they would have if it read them all.
_LEAST_DOUBT = 0.15
_MOST_DOUBTFUL = 0.6  # Beyond this share of the passages, a student saves little and errs more.
_TAUGHT_PASSAGES, _STUDENT_RIDGE = 2000, 3.0


class SecondReader(NamedTuple):
    """Gives a passage a logit for each question: does it ask, is it neutral, does it approve?"""

    model: ModelName
    weights: np.ndarray  # A row for each logit, with its intercept last.
    student: LinearModel | None = None
    is_spared: bool = False  # Whether the student does the doubtful passages too.

    @classmethod
    def beside(cls, reader: PassageReader) -> Self | None:
        """Load it beside our English network. Whoever names another model gets only that."""
        if not (reader.model and knows_only_english(reader.model) and reader.languages == ("en",)):
            return None
        try:
            model = text_model(OF_OPINIONS, verbose=False).name
        except (ValueError, ImportError) as error:
            warnings.warn(f"Opinions are read without their second model. {error}", stacklevel=1)
            return None
        path = resources.files("dgtext.coding.opinions") / "second_reader.npy"
        with path.open("rb") as file:
            return cls(model, np.load(file))

    def with_student(self, table: PassageTable, first: np.ndarray) -> Self:
        """Teach a student by those passages of which the ``first`` reader's logits are least sure.

        The network is then spared the others. A small table needs no student.
        """
        _, distinct = np.unique(table.passage_digests, return_index=True)
        if len(distinct) <= _TAUGHT_PASSAGES:
            return self
        ranked = distinct[np.argsort(-_doubts(first + OFFSETS_IF_ALONE)[distinct], kind="stable")]
        taught = ranked[:_TAUGHT_PASSAGES]
        student = regression_on(table, taught, self._answers(table, taught), _STUDENT_RIDGE)
        return self._replace(student=student, is_spared=True)

    def unspared(self, table: PassageTable, first: np.ndarray) -> Self:
        """Let the network read the doubtful passages. If most are, it does without its student."""
        if not self.student:
            return self
        doubts = _doubts(_joined(first, self.student.outputs(described_passages(table))))
        is_of_use = np.mean(doubts > _LEAST_DOUBT) < _MOST_DOUBTFUL
        return self._replace(student=self.student if is_of_use else None, is_spared=False)

    def joint_logits(
        self, table: PassageTable, first: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """Take the ``first`` reader's row for each passage, and return both readers' together.

        A passage may be in doubt only once its opinions have their ``weights``.
        """
        if self.student:
            second = self.student.outputs(described_passages(table))
            guess = _joined(first, second)
            doubts = np.maximum(_doubts(guess), _doubts(guess, weights))
            doubtful = np.flatnonzero(doubts > _LEAST_DOUBT)
        else:
            second, doubtful = np.zeros_like(first), np.arange(len(first))
        if len(doubtful) and not self.is_spared:
            second[doubtful] = self._answers(table, doubtful)
        return _joined(first, second)

    def _answers(self, table: PassageTable, at: np.ndarray) -> np.ndarray:
        """Return the network's logits for the passages at some positions."""
        return table.remembered(self._read, [table.spelled[i] for i in at])

    def _read(self, passages: list[str], n_jobs: int | None) -> np.ndarray:
        vectors = unit_rows(text_model(self.model, verbose=False).encode(passages, n_jobs))
        return inner_products(vectors, self.weights[:, :-1]) + self.weights[:, -1]


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    asks, is_neutral, approves = (_FIRST_WEIGHTS * first + _SECOND_WEIGHTS * second + _OFFSETS).T
    return np.column_stack([asks, is_neutral - _STRONG_FEELING * np.abs(approves), approves])


def _doubts(logits: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """Return the chance that each passage's likeliest opinion is wrong."""
    weighed = opinion_probabilities(logits) * weights
    return 1 - weighed.max(axis=1) / weighed.sum(axis=1)


def learned_weights() -> np.ndarray:
    """Learn what ``second_reader.npy`` holds. tests/make_second_reader.py writes that file."""
    sentences, opinions = seed_sentences()
    vectors = unit_rows(text_model(OF_OPINIONS, verbose=False).encode(sentences, -1))
    lessons = []
    for yes, others in ANSWERS:
        is_used = np.isin(opinions, [yes, *others])
        lessons.append((vectors[is_used], opinions[is_used] == yes))
    fits = [LogisticRegression(C=_PENALTY, tol=1e-6, max_iter=2000).fit(*one) for one in lessons]
    return np.array([np.r_[fit.coef_[0], fit.intercept_] for fit in fits], np.float32)
