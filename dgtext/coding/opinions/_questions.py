"""Three questions decide an opinion: does a passage ask, is it neutral, and does it approve?"""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from dgtext.coding._seeds import COMPLAINT, NEUTRAL, PRAISE, REQUEST
from dgtext.coding.opinions._features import Described, LinearModel, Scales

# For each question, the opinion for which the answer is yes, and those for which it is no.
ANSWERS = (
    (REQUEST, [COMPLAINT, NEUTRAL, PRAISE]),
    (NEUTRAL, [COMPLAINT, PRAISE]),
    (PRAISE, [COMPLAINT]),
)
_ASKS = Scales(vector=1.5, terms=2.0, asking=1.0)
_IS_NEUTRAL = Scales(vector=1.0, terms=2.0, tone=0.5, reversals=1.0)
_APPROVES = Scales(vector=1.0, terms=1.5, tone=0.3, reversals=4.0)
_VECTOR_ALONE = Scales(vector=2.0, terms=0.0)
_FEWER_REQUESTS = 0.7  # Requests are rarer in a file than among the seeds.
_MORE_NEUTRAL, _STRONG_FEELING = 0.3, 0.5  # A passage that leans far is seldom neutral.
_SHARPNESS = 2.0  # The penalty leaves the logit of approval too near to 0.


class Examples(NamedTuple):
    """Some passages of a table, whose opinions are known."""

    described: Described
    passages: np.ndarray
    opinions: np.ndarray
    weights: np.ndarray


class Questions(NamedTuple):
    """A model for each question."""

    asks: LinearModel
    is_neutral: LinearModel
    approves: LinearModel

    @classmethod
    def of(cls, seeds: Examples, corrections: Examples, is_english: bool) -> Self:
        """Learn the answers. In another language than the seeds', only the vectors count."""
        groups = [seeds, corrections]
        known = np.union1d(*(group.described.terms.held_by(group.passages) for group in groups))

        def learned(yes: int, others: list[int], scales: Scales) -> LinearModel:
            scales = scales if is_english else _VECTOR_ALONE
            features = sp.vstack([g.described.features(g.passages, known, scales) for g in groups])
            opinions = np.r_[seeds.opinions, corrections.opinions]
            weights = np.r_[seeds.weights, corrections.weights] * np.isin(opinions, [yes, *others])
            fit = LogisticRegression(max_iter=300).fit(features, opinions == yes, weights)
            return LinearModel.of([fit], seeds.described, known, scales)

        lessons = zip(ANSWERS, (_ASKS, _IS_NEUTRAL, _APPROVES), strict=True)
        return cls(*(learned(yes, others, scales) for (yes, others), scales in lessons))

    def logits(self, described: Described, moods: np.ndarray) -> np.ndarray:
        """Return a row of three answers for each passage. The corpus adds ``moods`` to the last."""
        logits = np.column_stack([model.outputs(described)[:, 0] for model in self])
        logits[:, 2] += moods
        return logits


def opinion_probabilities(logits: np.ndarray) -> np.ndarray:
    """Turn the rows of ``Questions.logits`` into probabilities."""
    asks, is_neutral, approves = logits.T
    request = expit(asks - _FEWER_REQUESTS)
    neutral = expit(is_neutral + _MORE_NEUTRAL - _STRONG_FEELING * np.abs(approves))
    return four_opinions(request, neutral, expit(_SHARPNESS * approves))


def four_opinions(request: np.ndarray, neutral: np.ndarray, praise: np.ndarray) -> np.ndarray:
    """Turn the three answers into probabilities. Each question presumes no to the one before."""
    judging = (1 - request) * (1 - neutral)
    columns = {
        COMPLAINT: judging * (1 - praise),
        NEUTRAL: (1 - request) * neutral,
        PRAISE: judging * praise,
        REQUEST: request,
    }
    return np.column_stack([columns[opinion] for opinion in sorted(columns)])
