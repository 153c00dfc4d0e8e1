"""Whether a group of texts differs from the rest by more than chance.

Each test takes ``mentions``: a row for each group, with a 1 for each text that mentions it. It asks
how often a group of that size, drawn at random, would differ as much.
"""

import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import entr, expit, logit, ndtr
from scipy.stats import hypergeom, norm, rankdata

# The chance that any group of a table is marked, if none really differs. A report has two tables,
# of themes and of topics, and so has a false alarm 2% of the time.
_ALARM = 0.01
LEAST_TEXTS = 5
_FAR = 1.5  # Standard errors. A group that is nearer to the mean needs no exact p-value.
_LEVELS = 2000  # More distinct values are rounded to so many.


def mean_chances(mentions: sp.csr_array, values: np.ndarray) -> np.ndarray:
    """Return each group's two-sided p-value, for its mean of the ``values``.

    It is the larger of those for the values and for their ranks, so that a few extreme values show
    nothing. Where there are only two values, it is exact.
    """
    distinct = np.unique(values)
    if len(distinct) < 2:
        return np.ones(mentions.shape[0])
    if len(distinct) == 2:
        is_high = (values == distinct[1]).astype(int)
        return count_chances(mentions @ is_high, mentions.sum(axis=1), is_high.sum(), len(values))
    return np.maximum(_sum_chances(mentions, values), _sum_chances(mentions, rankdata(values)))


def count_chances(
    counts: np.ndarray, sizes: np.ndarray, totals: np.ndarray, n_texts: int
) -> np.ndarray:
    """Return p-values of so many marked texts in groups of such ``sizes``, by Fisher's test."""
    counts, sizes, totals = np.broadcast_arrays(counts, sizes, totals)
    share = totals / max(n_texts, 1)
    spread = np.sqrt(sizes * share * (1 - share) * (1 - sizes / max(n_texts, 1)))
    is_far = np.abs(counts - sizes * share) > _FAR * spread + 1e-9
    k, n, total = counts[is_far], sizes[is_far], totals[is_far]
    chances = np.ones(counts.shape)
    is_high = k > n * total / max(n_texts, 1)
    # Too few marked texts are too many unmarked ones.
    k, total = np.where(is_high, k, n - k), np.where(is_high, total, n_texts - total)
    chances[is_far] = (2 * hypergeom.sf(k - 1, n_texts, total, n)).clip(max=1)
    return chances


def beyond_chance(
    chances: np.ndarray, sizes: np.ndarray, n_tables: int = 1, inflation: float = 1.0
) -> np.ndarray:
    """Mark the p-values that are small even among so many, by Bonferroni's rule.

    ``inflation`` is the variance of what was tested, over the variance that chance alone gives it.
    """
    level = _ALARM / (n_tables * max(chances.size, 1))
    level = 2 * norm.sf(norm.isf(level / 2) * np.sqrt(inflation))
    return (chances < level) & (sizes >= LEAST_TEXTS)


def _sum_chances(mentions: sp.csr_array, values: np.ndarray) -> np.ndarray:
    """Return each group's two-sided p-value, for its sum of the ``values``."""
    if len(np.unique(values)) > _LEVELS:
        values = np.round((values - values.min()) / np.ptp(values) * _LEVELS)
    distinct, counts = np.unique(values, return_counts=True)
    sizes, totals, n_texts = mentions.sum(axis=1), mentions @ values, len(values)
    gaps, chances = totals - sizes * values.mean(), np.ones(len(sizes))
    spreads = np.sqrt(values.var() * sizes * (1 - sizes / n_texts))
    for i in np.flatnonzero((np.abs(gaps) > _FAR * spreads) & (spreads > 0)):
        way = 1 if gaps[i] > 0 else -1  # A low sum of the values is a high sum of their negatives.
        chances[i] = 2 * upper_tail(way * distinct[::way], counts[::way], sizes[i], way * totals[i])
    return chances.clip(max=1)


def upper_tail(values: np.ndarray, counts: np.ndarray, size: int, total: float) -> float:
    """Return the chance that ``size`` texts, drawn at random, have at least this ``total``.

    ``counts`` texts have each of the ``values``, which are distinct and sorted. The total must lie
    above the expected one. The normal curve is far too thin on the long side of lopsided values, so
    this is Skovgaard's (1987) saddlepoint approximation, in Barndorff-Nielsen's form.
    """
    n_texts, share = counts.sum(), size / counts.sum()
    total -= np.diff(values).min() / 2  # A sum moves in steps, and its own step counts whole.
    mean = counts @ values / n_texts
    spread = np.sqrt(counts @ (values - mean) ** 2 / n_texts)
    terms = np.column_stack([np.ones(len(values)), (values - mean) / spread])
    sums = np.array([size, (total - size * mean) / spread])

    # Each text's odds of being drawn are tilted by its value, until such a group is the usual one.
    def loss(tilt: np.ndarray) -> tuple[float, np.ndarray]:
        logits = terms @ tilt
        slope = (counts * expit(logits)) @ terms - sums
        return counts @ np.logaddexp(0, logits) - tilt @ sums, slope

    def curvature(tilt: np.ndarray) -> np.ndarray:
        chances = expit(terms @ tilt)
        return terms.T * (counts * chances * (1 - chances)) @ terms

    best = minimize(loss, [logit(share), 0], method="trust-exact", jac=True, hess=curvature)
    root = np.sqrt(2 * max(n_texts * (entr(share) + entr(1 - share)) - best.fun, 0))
    wald = best.x[1] * np.sqrt(max(np.linalg.det(curvature(best.x)), 0) / (size * (1 - share)))
    if root < 1e-3 or wald <= 0:
        return 0.5
    # Chernoff's bound holds where the approximation does not, at the largest possible sums.
    bound = np.exp(-(root**2) / 2) * np.sqrt(8 * size * (1 - share))
    return float(min(ndtr(-root - np.log(wald / root) / root), bound))
