"""How right a theme's coding is, and its share of the texts, from a sample that a person coded.

The share is by prediction-powered inference (Angelopoulos et al. 2023). Its interval is Wilson's,
for the size of a plain sample that would be as exact.
"""

from typing import NamedTuple

import numpy as np
from scipy.stats import norm

_Z = norm.ppf(0.975)
_UNSEEN_ERRORS = 2.0  # A small sample often misses a rare kind of error, so some are added.
LEAST_EVIDENCE = 5  # Checked texts that have a theme, and that lack it.


class ThemeAudit(NamedTuple):
    """One row of an audit. The three counts are of the sample."""

    precision: float
    recall: float
    share: float
    low: float
    high: float
    predicted: float
    sample: int
    n_right: int
    n_predicted: int
    n_true: int
    corrected: bool


class Retest(NamedTuple):
    """What a coder that has learned from sampled texts would say without that.

    Each is a table of texts by themes, or one theme's column of it.
    """

    before: np.ndarray  # If it had learned from no sampled text. These answers are tested.
    untaught: np.ndarray  # If it had learned from no text, so that it treats all alike.

    def of(self, texts: np.ndarray, theme: int) -> "Retest":
        """Return one theme's values for some texts."""
        return Retest(self.before[texts, theme], self.untaught[texts, theme])


def audited(
    probabilities: np.ndarray,
    learned: np.ndarray,
    checked: np.ndarray,
    retest: Retest | None = None,
) -> ThemeAudit:
    """Audit one theme. Each array has a value for each text, and NaN where there is no judgement.

    A coder that has ``learned`` from any of the ``checked`` texts needs a ``retest``. People teach
    it where it is wrong, so leaving those texts out would leave its successes.
    """
    in_sample, predicted = ~np.isnan(checked), float(np.mean(probabilities > 0.5))
    is_given = (retest.before if retest else probabilities)[in_sample] > 0.5
    is_true = checked[in_sample] == 1
    n_right, n_given, n_true = (int(part.sum()) for part in (is_given & is_true, is_given, is_true))
    if retest:
        known = np.where(in_sample, checked, learned)
        share, low, high = np.clip(_corrected_share(retest.untaught, checked), *_certain(known))
    else:
        share, low, high = _share_beside_learned(probabilities, learned, checked)
    # A few checked texts say less of a rare theme than the coder does, unless they refute it.
    is_enough = min(n_true, len(is_true) - n_true) >= LEAST_EVIDENCE
    is_corrected = bool(is_enough or predicted < low or predicted > high)
    share = share if is_corrected or np.isnan(share) else predicted
    precision, recall = _ratio(n_right, n_given), _ratio(n_right, n_true)
    counts = len(is_true), n_right, n_given, n_true
    return ThemeAudit(precision, recall, share, low, high, predicted, *counts, is_corrected)


def _share_beside_learned(
    probabilities: np.ndarray, learned: np.ndarray, checked: np.ndarray
) -> np.ndarray:
    """Count each learned text as it was judged. The sample stands for the rest."""
    is_rest = np.isnan(learned)
    rest = _corrected_share(probabilities[is_rest], checked[is_rest]) * is_rest.sum()
    return (np.nansum(learned) + rest) / len(learned)


def _certain(judged: np.ndarray) -> tuple[float, float]:
    """Return the least and the largest share that some judgements allow."""
    return float(np.mean(judged == 1)), float(np.mean(judged != 0))


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else np.nan


def _corrected_share(probabilities: np.ndarray, checked: np.ndarray) -> np.ndarray:
    """Return the share of the texts that have the theme, and the ends of its interval."""
    in_sample = ~np.isnan(checked)
    truths, n_texts = checked[in_sample].astype(float), len(checked)
    if len(truths) == n_texts:
        return np.full(3, truths.sum() / max(n_texts, 1))
    if len(truths) < 2:
        return np.full(3, np.nan)
    weight = _weight(probabilities[in_sample], truths)
    residuals = truths - weight * probabilities[in_sample]
    share = np.clip(weight * probabilities.mean(dtype=float) + residuals.mean(), 0, 1)
    size = _worth(residuals, truths) / (1 - len(truths) / n_texts)
    return np.clip([share, *_wilson(share, size)], *_certain(checked))


def _weight(probabilities: np.ndarray, truths: np.ndarray) -> float:
    """Return the slope of the truth on the probability. A coder that is no help gets none."""
    (spread, together), _ = np.cov(probabilities, truths)
    return float(np.clip(together / max(spread, 1e-9), 0, 1))


def _worth(residuals: np.ndarray, truths: np.ndarray) -> float:
    """Return the size of a plain sample whose mean would vary as little as the residuals' does."""
    plain, left = (
        np.square(part - part.mean()).sum() + _UNSEEN_ERRORS for part in (truths, residuals)
    )
    return len(truths) * plain / left


def _wilson(share: float, size: float) -> tuple[float, float]:
    """Return Wilson's interval with the correction for continuity, for a size that is not whole."""
    ends = []
    for side in (-1, 1):
        edge = np.clip(share + side / (2 * size), 0, 1)
        reach = _Z * np.sqrt(edge * (1 - edge) / size + (_Z / (2 * size)) ** 2)
        ends.append((edge + _Z**2 / (2 * size) + side * reach) / (1 + _Z**2 / size))
    return min(ends[0], share), max(ends[1], share)
