"""What a survey's question, and the answers to it taken together, say of each answer.

"Better pay" is praise by itself, and a wish under "What should we improve?". And where hardly
anyone praises, a passage that only may be praise is seldom that.
"""

import functools
from importlib import resources
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from dgtext.coding._seeds import COMPLAINT, OPINIONS, PRAISE, REQUEST, seed_sentences
from dgtext.coding.opinions._features import LinearModel, Scales, described_passages
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable

ANYTHING = -1  # In the place of the opinion that a question asks for.
_QUESTION_SCALES, _THING_SCALES = Scales(vector=4.0, terms=4.0), Scales(vector=0.7, terms=2.0)
_VECTOR_ALONE = Scales(vector=6.0, terms=0.0)
_THING_LENGTHS = 5, 9  # Between so many words, an answer gets too long to be only a thing.
_THING_SHARPNESS, _MORE_THINGS = 2.0, 0.8
_SURE_OF_QUESTION = 0.6
# The shares of the opinions among which the reading is right as it stands. It favours praise.
_PRESUMED_SHARES = np.array([0.2, 0.25, 0.35, 0.2])
_SOFTNESS = 0.85  # The reading is a little too sure of itself.
_PRESUMED_PASSAGES, _STEPS = 20, 30
# The reading is too rough for EM alone, which finds no neutral remark and no request in reviews,
# and loses complaints where they are rare. So each opinion's weight, beside that of the commoner
# verdict, stays within these bounds. They are in the order of OPINIONS.
_LEAST_WEIGHTS, _MOST_WEIGHTS = np.array([1, 0.6, 0, 0.6]), np.array([1, 0.6, 1, np.inf])
_RARE_PRAISE = 0.25
# For what a question asks, the opinion that is unlikely in an answer.
_UNLIKELY, _MOST_WEIGHT_IF_UNLIKELY = {REQUEST: PRAISE, COMPLAINT: PRAISE, PRAISE: COMPLAINT}, 0.15


class SurveyQuestion(NamedTuple):
    """One question, and how its answers lean."""

    wording: str
    wanted: int  # The opinion that it asks for, or ANYTHING.
    weights: np.ndarray  # How much commoner each opinion is among its answers than was presumed.

    @classmethod
    def of(cls, wording: str, reader: PassageReader) -> Self:
        """Read a question. Nothing is known of its answers yet."""
        return cls(wording, _wanted_by(wording, reader), np.ones(len(OPINIONS)))

    def with_answers(self, probabilities: np.ndarray, is_thing: np.ndarray) -> Self:
        """Estimate the opinions' shares of its answers by EM (Saerens et al. 2002)."""
        asked = self._replace(weights=np.ones(len(OPINIONS)))
        for _ in range(_STEPS):
            counts = asked.weighed(probabilities, 0 * is_thing).T @ (1 - is_thing)
            counts += _PRESUMED_PASSAGES * _PRESUMED_SHARES
            weights = counts / _PRESUMED_SHARES
            weights /= weights[[COMPLAINT, PRAISE]].max()
            weights = weights.clip(_LEAST_WEIGHTS, _MOST_WEIGHTS)
            if self.wanted != ANYTHING:
                unlikely = _UNLIKELY[self.wanted]
                weights[unlikely] = min(weights[unlikely], _MOST_WEIGHT_IF_UNLIKELY)
            asked = self._replace(weights=weights)
        return asked

    @property
    def as_answered(self) -> Self:
        """Where many answers ask and hardly any praise, people were asked what they want."""
        is_wish_list = self.weights[PRAISE] < _RARE_PRAISE * self.weights[REQUEST]
        is_wish_list &= self.weights[REQUEST] > _LEAST_WEIGHTS[REQUEST]
        return self._replace(wanted=REQUEST) if is_wish_list and self.wanted == ANYTHING else self

    def weighed(self, probabilities: np.ndarray, is_thing: np.ndarray) -> np.ndarray:
        """Correct some answers' probabilities, given the chance that each only names a thing."""
        logits = _SOFTNESS * np.log(probabilities.clip(1e-12)) + np.log(self.weights)
        weighed = softmax(logits, axis=1)
        if self.wanted == ANYTHING:
            return weighed
        moved = is_thing[:, None] * weighed
        moved[:, REQUEST] = 0  # A request is one under any question.
        weighed -= moved
        weighed[:, self.wanted] += moved.sum(axis=1)
        return weighed


def thing_model(reader: PassageReader) -> LinearModel:
    """Learn to tell an answer that only names a thing from one that says something of it."""
    sentences = [seed for seed in seed_sentences()[0] if len(seed.split()) >= _THING_LENGTHS[0]]
    examples = [_examples()["statement"] + sentences, _examples()["thing"]]
    return _learned(examples, reader, _THING_SCALES)


def thing_chances(model: LinearModel, table: PassageTable) -> np.ndarray:
    """Return the chance that each passage only names a thing."""
    lengths = [len(passage.split()) for passage in table.spelled]
    logits = _THING_SHARPNESS * model.outputs(described_passages(table))[:, 0] + _MORE_THINGS
    return expit(logits) * np.interp(lengths, _THING_LENGTHS, (1, 0))


def _wanted_by(wording: str, reader: PassageReader) -> int:
    wanted = [REQUEST, COMPLAINT, PRAISE]
    if not any(map(str.isalpha, wording)):
        return ANYTHING
    labels = *(OPINIONS[opinion] for opinion in wanted), "anything"
    model = _learned([_examples()[label] for label in labels], reader, _QUESTION_SCALES)
    question = reader.read_whole([wording.replace("_", " ")], None)
    [chances] = softmax(model.outputs(described_passages(question)), axis=1)
    return [*wanted, ANYTHING][chances.argmax()] if chances.max() > _SURE_OF_QUESTION else ANYTHING


def _learned(examples: list[list[str]], reader: PassageReader, scales: Scales) -> LinearModel:
    """Fit the examples of some classes. With two, the one output is the logit of the second."""
    described = described_passages(reader.read_examples([e for own in examples for e in own]))
    classes = np.repeat(range(len(examples)), [*map(len, examples)])
    known = np.sort(described.terms.digests)
    if reader.languages != ("en",):
        scales = _VECTOR_ALONE
    features = described.features(np.arange(len(classes)), known, scales)
    fit = LogisticRegression(C=3, max_iter=300, class_weight="balanced").fit(features, classes)
    return LinearModel.of([fit], described, known, scales)


@functools.cache
def _examples() -> dict[str, list[str]]:
    text = resources.files("dgtext.coding.opinions").joinpath("asking.txt").read_text("utf-8")
    examples = dict[str, list[str]]()
    for line in text.splitlines():
        if line and not line.startswith("#"):
            label, _, listed = line.partition(": ")
            examples.setdefault(label, []).extend(listed.split(" | "))
    return examples
