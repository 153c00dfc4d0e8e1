"""A second network, the first half of e5-small-v2, which reads each passage for its opinion.

The first network's vectors hold a passage's subject, and little of its opinion. The second's hold
both. Its weights are learned from the seed sentences by ``learned_weights``,
and are shipped, since reading those would take longer than a small file does.
"""

import warnings
from importlib import resources
from typing import NamedTuple, Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from dgtext.coding._seeds import seed_sentences
from dgtext.coding.opinions._features import LinearModel, described_passages
from dgtext.coding.opinions._moods import regression_on
from dgtext.coding.opinions._questions import ANSWERS
from dgtext.encoders._model_names import OF_OPINIONS, ModelName, knows_only_english
from dgtext.encoders._text_model import text_model
from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable, inner_products

_PENALTY = 10.0  # As scikit-learn's C. The vectors of this network lie close together.
_MOST_TAUGHT = 8000  # Passages that it reads, in a corpus that is too large for the first network.


class SecondReader(NamedTuple):
    """Gives a passage a logit for each question: does it ask, is it neutral, does it approve?"""

    model: ModelName
    weights: np.ndarray  # A row for each logit, with its intercept last.
    student: LinearModel | None = None  # If there is one, it stands in for the network.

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

    def with_student(self, table: PassageTable) -> Self:
        """Read a sample of a table, and learn its logits from the first network's features."""
        sample = np.argsort(table.passage_digests, kind="stable")[:_MOST_TAUGHT]
        logits = table.remembered(self._read, [table.spelled[i] for i in sample])
        return self._replace(student=regression_on(table, sample, logits))

    def logits(self, table: PassageTable) -> np.ndarray:
        """Return a row for each passage."""
        if self.student:
            return self.student.outputs(described_passages(table))
        if not table.passages:
            return np.empty((0, len(self.weights)), np.float32)
        return table.remembered(self._read, table.spelled)

    def _read(self, passages: list[str], n_jobs: int | None) -> np.ndarray:
        vectors = unit_rows(text_model(self.model, verbose=False).encode(passages, n_jobs))
        return inner_products(vectors, self.weights[:, :-1]) + self.weights[:, -1]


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
