"""95% intervals. Each function returns the low ends and the high ends."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

_LEVEL = 0.975
Interval = tuple[np.ndarray, np.ndarray]


def student_interval(values: ArrayLike, errors: ArrayLike, freedom: ArrayLike) -> Interval:
    """Bound estimates that have these standard ``errors``, and degrees of ``freedom``."""
    reach = stats.t.ppf(_LEVEL, freedom) * errors
    return values - reach, values + reach


def wilson_interval(shares: np.ndarray, sizes: ArrayLike) -> Interval:
    """Bound shares of so many texts."""
    added = stats.norm.ppf(_LEVEL) ** 2 / sizes
    middle = (shares + added / 2) / (1 + added)
    reach = np.sqrt((added * shares * (1 - shares) + added**2 / 4).clip(0)) / (1 + added)
    return (middle - reach).clip(0, shares), (middle + reach).clip(shares, 1)


def newcombe_interval(
    before: np.ndarray, n_before: int, after: np.ndarray, n_after: int
) -> Interval:
    """Bound the differences ``after - before`` of shares (Newcombe 1998, method 10)."""
    (low_before, high_before) = wilson_interval(before, n_before)
    (low_after, high_after) = wilson_interval(after, n_after)
    return (
        after - before - np.hypot(after - low_after, high_before - before),
        after - before + np.hypot(high_after - after, before - low_before),
    )


def welch_interval(before: np.ndarray, after: np.ndarray) -> Interval:
    """Bound the difference between the means of two samples, each of two values or more."""
    sizes = np.array([len(before), len(after)])
    squares = np.array([before.var(ddof=1), after.var(ddof=1)]) / sizes
    freedom = squares.sum() ** 2 / (squares**2 / (sizes - 1)).sum() if squares.any() else 1
    return student_interval(after.mean() - before.mean(), np.sqrt(squares.sum()), freedom)
