"""The vote on a later text's topic. It is weighted so that later counts match fitted ones.

Vectors that are learned from a corpus fit its own texts better than any others, and a later text
drifts towards the largest topics. So the vectors are learned again without each part of the texts
in turn, and that part is read as later texts are.
"""

from typing import NamedTuple, Self

import numpy as np

from dgtext.geometry.neighbours._search import Neighbours
from dgtext.passages._settings import Running
from dgtext.passages.vectors._space import Space
from dgtext.topics.finding._membership import support_of

_STEPS, _STRIDE = 60, 0.7
_MOST_WEIGHT = 10.0
_TOLERANCE = 0.25  # A count that is off by fewer standard errors than this is left as it is.
_LEAST_ROWS = 25  # Of fewer, a part that is held out leaves too few neighbours.
_FOLDS, _FOLDS_IF_SMALL, _SMALL = 5, 10, 2500  # A small corpus changes more without a fifth of it.


class HeldOut(NamedTuple):
    """Some distinct rows of a fit, and the nearest rows of each when it was held out."""

    rows: np.ndarray
    found: np.ndarray
    texts: np.ndarray  # The position of each one's text.


class Vote(NamedTuple):
    """Each fitted row's topic, and how much a vote for each topic weighs.

    ``bias`` is how far the counts would be off with equal weights: the mean square over the topics,
    in standard errors.
    """

    topics: np.ndarray
    weights: np.ndarray
    bias: float

    @classmethod
    def balanced(cls, topics: np.ndarray, held_out: HeldOut) -> Self:
        """Find weights under which each topic wins as many held-out texts as the fit gave it."""
        weights = np.ones(topics.max() + 1)
        if not len(held_out.rows):
            return cls(topics, weights, 0.0)
        voters = topics[held_out.found]
        support = support_of(voters)
        wanted = _mentions(topics[held_out.rows], held_out.texts, len(weights))
        errors = np.sqrt(wanted * (1 - wanted / len(np.unique(held_out.texts)))).clip(1)

        def counts_won() -> np.ndarray:
            return _mentions(_winners(voters, support, weights), held_out.texts, len(weights))

        bias = float(np.mean(((counts_won() - wanted) / errors)[wanted > 0] ** 2))
        for step in range(_STEPS):
            won = counts_won()
            is_off = np.abs(won - wanted) > np.maximum(_TOLERANCE * errors, 1)
            if not is_off.any():
                break
            stride = _STRIDE * (1 - step / _STEPS)
            weights[is_off] *= ((wanted + 1) / (won + 1))[is_off] ** stride
            weights = weights.clip(1 / _MOST_WEIGHT, _MOST_WEIGHT)
        return cls(topics, weights, bias)

    def __call__(self, found: np.ndarray) -> np.ndarray:
        """Return the topic that each list of fitted rows elects. The nearest row comes first."""
        voters = self.topics[found]
        return _winners(voters, support_of(voters), self.weights)


def _winners(voters: np.ndarray, support: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return voters[np.arange(len(voters)), (support * weights[voters]).argmax(axis=1)]


def _mentions(topics: np.ndarray, texts: np.ndarray, n_topics: int) -> np.ndarray:
    """Count the texts that have a row in each topic, as every finding does."""
    return np.bincount(np.unique(texts * n_topics + topics) % n_topics, minlength=n_topics)


class FittedRows(NamedTuple):
    """The distinct rows of a fit. Each field has an entry for each."""

    contents: list[str]
    vectors: np.ndarray
    texts: np.ndarray  # The position of the text that it is a unit of.
    copies: np.ndarray


def hold_out(fitted: FittedRows, space: Space, count: int, running: Running) -> HeldOut:
    """Find ``count`` neighbours for each row that stands for one unit.

    The others are left out, since a later copy of a text gets that text's topic.
    """
    rows, found = [np.empty(0, np.int32)], [np.empty((0, count), np.int32)]
    if len(fitted.texts) < _LEAST_ROWS:
        return HeldOut(rows[0], found[0], rows[0])
    folds, relearn = _folds(fitted.texts), space.relearner(fitted.contents, fitted.vectors, running)
    for fold in np.unique(folds):
        vectors = relearn(folds != fold)
        has_vector = vectors.any(axis=1)
        others = np.flatnonzero((folds != fold) & has_vector)
        held = np.flatnonzero((folds == fold) & has_vector & (fitted.copies == 1))
        if not len(held) or len(others) < count:
            continue
        neighbours = Neighbours(vectors[others], "cosine", 0)
        if len(neighbours) >= count:
            nearest, _ = neighbours.around(vectors[held], count, running.n_jobs)
            rows.append(held.astype(np.int32))
            found.append(others[neighbours.first[nearest]].astype(np.int32))
    held = np.concatenate(rows)
    return HeldOut(held, np.concatenate(found), fitted.texts[held])


def _folds(texts: np.ndarray) -> np.ndarray:
    """Deal the rows out at random. A text's units stay together, unless the texts are few."""
    n_folds = _FOLDS_IF_SMALL if len(texts) < _SMALL else _FOLDS
    distinct, units = np.unique(texts, return_inverse=True)
    if len(distinct) < n_folds:
        units = np.arange(len(texts))
    return np.random.default_rng(0).permutation(units.max() + 1)[units] % n_folds
