"""Whether a group of texts differs from the rest by more than chance.

Each test takes ``mentions``: a row for each group, with a 1 for each text that mentions it. It asks
how often a group of that size, drawn at random, would differ as much.
"""

import numpy as np
import scipy.sparse as sp
from scipy.stats import hypergeom, norm, rankdata

_ALARM = 0.02  # The chance that any group of a table is marked, if none really differs.
_LEAST_TEXTS = 5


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
    return np.maximum(
        _normal_chances(mentions, values), _normal_chances(mentions, rankdata(values))
    )


def count_chances(
    counts: np.ndarray, sizes: np.ndarray, totals: np.ndarray, n_texts: int
) -> np.ndarray:
    """Return p-values of so many marked texts in groups of such ``sizes``, by Fisher's test."""
    counts, sizes, totals = np.broadcast_arrays(counts, sizes, totals)
    share = totals / max(n_texts, 1)
    spread = np.sqrt(sizes * share * (1 - share) * (1 - sizes / max(n_texts, 1)))
    is_far = np.abs(counts - sizes * share) > 1.5 * spread + 1e-9  # The others need no exact value.
    k, n, total = counts[is_far], sizes[is_far], totals[is_far]
    chances = np.ones(counts.shape)
    is_high = k > n * total / max(n_texts, 1)
    # Too few marked texts are too many unmarked ones.
    k, total = np.where(is_high, k, n - k), np.where(is_high, total, n_texts - total)
    chances[is_far] = (2 * hypergeom.sf(k - 1, n_texts, total, n)).clip(max=1)
    return chances


def beyond_chance(chances: np.ndarray, sizes: np.ndarray, n_tables: int = 1) -> np.ndarray:
    """Mark the p-values that are small even among so many, by Bonferroni's rule."""
    return (chances < _ALARM / (n_tables * max(chances.size, 1))) & (sizes >= _LEAST_TEXTS)


def _normal_chances(mentions: sp.csr_array, values: np.ndarray) -> np.ndarray:
    sizes, n_texts = mentions.sum(axis=1).astype(float), len(values)
    variances = values.var() * sizes * (n_texts - sizes) / (n_texts - 1)
    gaps = np.abs(mentions @ (values - values.mean()))
    return np.where(variances > 0, 2 * norm.sf(gaps / np.sqrt(variances.clip(1e-300))), 1)
