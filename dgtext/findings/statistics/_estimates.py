"""Estimates: 95% intervals of shares and means, and the effects of many groups on one score.

An interval's function returns the low ends and the high ends.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy import stats
from scipy.linalg import qr

from dgtext.findings.statistics._chance import LEAST_TEXTS

_LEVEL = 0.975
Interval = tuple[np.ndarray, np.ndarray]
_TEXTS_FOR_EACH = 4  # A small file fits only its largest groups: one for so many texts.
_DEPENDENT = 1e-6
_BLOCK = 2_000_000  # Cells that are dense at one time.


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


class EffectFit(NamedTuple):
    """A group whose effect cannot be told has NaN: it is too rare, or the same as others."""

    effects: np.ndarray
    errors: np.ndarray
    freedom: int


def regression_of(marks: sp.csr_array, values: np.ndarray, strata: np.ndarray) -> EffectFit:
    """Fit the ``values`` on ``marks``, which has a row for each group and a column for each text.

    A standard error is the larger of the classical one and HC3 (MacKinnon and White 1985). The
    first is too small for a group whose scores vary much, and the second for a rare one whose
    scores happen to agree.
    """
    _, strata, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    members = sp.csr_array((np.ones(len(strata)), (strata, np.arange(len(strata)))))
    used = _fittable(marks, members, sizes)
    freedom = len(values) - len(sizes) - len(used)
    effects, errors = np.full((2, marks.shape[0]), np.nan)
    if not len(used):
        return EffectFit(effects, errors, freedom)
    columns = marks[used].T.tocsr().astype(float)
    inverse = np.linalg.inv(_gram(columns, members, sizes))
    offsets = values - (members @ values / sizes)[strata]
    effects[used] = inverse @ (columns.T @ offsets)

    robust, squares = np.zeros(len(used)), 0.0
    for at, centred in _centred_blocks(columns, members, sizes, strata):
        residuals, influence = offsets[at] - centred @ effects[used], centred @ inverse
        leverage = 1 / sizes[strata[at]] + np.einsum("ij,ij->i", influence, centred)
        robust += np.square(residuals / (1 - leverage).clip(_DEPENDENT)) @ np.square(influence)
        squares += residuals @ residuals
    errors[used] = np.sqrt(np.maximum(robust, np.diag(inverse) * squares / freedom))
    return EffectFit(effects, errors, freedom)


def _fittable(marks: sp.csr_array, members: sp.csr_array, sizes: np.ndarray) -> np.ndarray:
    """Choose the groups that are common enough, and that the others and the strata do not fix."""
    counts, n_texts = marks.sum(axis=1), marks.shape[1]
    common = np.flatnonzero(np.minimum(counts, n_texts - counts) >= LEAST_TEXTS)
    most = (n_texts - len(sizes)) // _TEXTS_FOR_EACH
    common = common[np.argsort(-counts[common], kind="stable")[:most]]
    if not len(common):
        return common
    triangle, order = qr(_gram(marks[common].T, members, sizes), mode="r", pivoting=True)
    return np.sort(common[order[np.abs(np.diag(triangle)) > _DEPENDENT]])


def _gram(columns: sp.csr_array, members: sp.csr_array, sizes: np.ndarray) -> np.ndarray:
    """Return the products of the columns, once each has lost its mean within each stratum."""
    sums = (members @ columns).toarray()
    return (columns.T @ columns).toarray() - sums.T @ (sums / sizes[:, None])


def _centred_blocks(
    columns: sp.csr_array, members: sp.csr_array, sizes: np.ndarray, strata: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    means, step = (members @ columns).toarray() / sizes[:, None], _BLOCK // columns.shape[1]
    for start in range(0, len(strata), step):
        at = slice(start, start + step)
        yield at, columns[at].toarray() - means[strata[at]]
