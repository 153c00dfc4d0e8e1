"""What a corpus teaches of praise and complaint in its own trade, with no labels.

A passage tends to share the mood of the rest of its text, and of its text's score. A regression
on those learns that "next to the lift" is a complaint about a room, which no seed sentence tells.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.linear_model import Ridge

from dgtext.coding.opinions._features import LinearModel, Scales, described_passages
from dgtext.passages._digests import digests_of
from dgtext.passages._table import PassageTable, respelled

_SCALES = Scales(vector=1.0, terms=1.0, reversals=1.0)
_ALL_SCALES = Scales(vector=1.0, terms=1.0, tone=1.0, asking=1.0, reversals=1.0)
_RIDGE = 10.0
_COMPANY_WEIGHT, _SCORE_WEIGHT = 4.0, 7.0
_USUAL_MOOD_WEIGHT = 1.0  # A file that is mostly praise makes a doubtful passage praise.
_LEAST_PASSAGES, _MOST_PASSAGES = 50, 30_000
_FULL_AGREEMENT = 0.2  # As a correlation between a passage and the rest of its text.
_FOLDS = 5


class Moods(NamedTuple):
    """Each model is None if the corpus had too little to teach it."""

    company: LinearModel | None
    usual: float
    scores: LinearModel | None  # It has an output for each fold, which has not seen that fold.

    @classmethod
    def of(cls, table: PassageTable, approval: np.ndarray, scores: np.ndarray) -> Self:
        """Learn from each passage's logit of approval, and each text's score or NaN."""
        own, of_others = np.tanh(approval), moods_of_company(table, approval)
        company = _regression(table, _trust(own, of_others) * of_others, [np.ones(len(own), bool)])
        implied = implied_moods(table, approval, scores)
        parts = [table.derived(_folds) != fold for fold in range(_FOLDS)]
        usual = float(np.nanmean(of_others)) if company else 0.0
        return cls(company, usual, _regression(table, implied[table.rows], parts))

    def of_passages(self, table: PassageTable) -> np.ndarray:
        """Return what is added to each passage's logit of approval."""
        described, moods = described_passages(table), np.zeros(len(table.passages))
        if self.company:
            moods += _COMPANY_WEIGHT * self.company.outputs(described)[:, 0]
        if self.scores:
            by_fold = self.scores.outputs(described)
            moods += _SCORE_WEIGHT * by_fold[np.arange(len(moods)), table.derived(_folds)]
        return moods + _USUAL_MOOD_WEIGHT * self.usual


def moods_of_company(table: PassageTable, approval: np.ndarray) -> np.ndarray:
    """Return the mood of the rest of each passage's text, from -1 to 1, or NaN if it is alone."""
    own, n_others = np.tanh(approval), np.diff(table.ends)[table.rows] - 1
    sums = table.by_text(own, np.add)[table.rows] - own
    return np.where(n_others > 0, sums / n_others.clip(1), np.nan)


def _trust(own: np.ndarray, of_others: np.ndarray) -> float:
    """Tell, from 0 to 1, whether passages share their texts' moods. Pros and cons do not."""
    pairs = np.array([own, of_others])[:, ~np.isnan(of_others)]
    if not (pairs.size and pairs.std(axis=1).all()):
        return 0.0
    return float(np.clip(np.corrcoef(pairs)[0, 1] / _FULL_AGREEMENT, 0, 1))


def _folds(table: PassageTable) -> np.ndarray:
    """A text's fold follows from its spelling, so its opinion has never seen its own score."""
    digests = digests_of(respelled(text, table.stop_words) for text in table.texts)
    return (digests % _FOLDS).astype(int)[table.rows]


def implied_moods(table: PassageTable, approval: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the mood that each score implies. The texts tell whether a high one is good."""
    text_moods = table.by_text(np.tanh(approval), np.add) / np.diff(table.ends)
    has_score, implied = ~np.isnan(scores), np.full(len(scores), np.nan)
    if len(np.unique(scores[has_score])) > 1:
        ranks = rankdata(scores[has_score])
        implied[has_score] = np.polyval(np.polyfit(ranks, text_moods[has_score], 1), ranks)
    return implied


def _regression(
    table: PassageTable, targets: np.ndarray, parts: list[np.ndarray]
) -> LinearModel | None:
    """Learn how far a passage's target is from the mean, from each part of the passages in turn."""
    passages = np.flatnonzero(~np.isnan(targets) & table.has_words)
    passages = passages[np.argsort(table.passage_digests[passages], kind="stable")[:_MOST_PASSAGES]]
    if min(part[passages].sum() for part in parts) < _LEAST_PASSAGES:
        return None
    described = described_passages(table)
    known = described.terms.held_by(passages)
    features = described.features(passages, known, _SCALES)
    deviations = targets[passages] - targets[passages].mean()
    fits = [
        Ridge(_RIDGE, tol=1e-3).fit(features[part[passages]], deviations[part[passages]])
        for part in parts
    ]
    return LinearModel.of(fits, described, known, _SCALES)


def regression_on(
    table: PassageTable, passages: np.ndarray, targets: np.ndarray, ridge: float
) -> LinearModel:
    """Learn a row of ``targets`` for each of some passages, from all of their features."""
    described = described_passages(table)
    known = described.terms.held_by(passages)
    fit = Ridge(ridge, tol=1e-3).fit(described.features(passages, known, _ALL_SCALES), targets)
    return LinearModel.of([fit], described, known, _ALL_SCALES)
