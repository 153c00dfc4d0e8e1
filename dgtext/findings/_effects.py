"""What each theme goes with in a score or a category, alone and with all else held fixed.

Neither shows a cause.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy import stats

from dgtext.coding._seeds import COMPLAINT, PRAISE
from dgtext.findings._results import Subjects
from dgtext.findings._trends import Periods
from dgtext.findings.statistics._chance import beyond_chance, count_chances, mean_chances
from dgtext.findings.statistics._estimates import regression_of, student_interval, wilson_interval
from dgtext.io.values._typed_columns import CATEGORIES, YES_NO, TypedColumn

_ALARM = 0.05  # For all effects together, among groups whose scores do differ from the rest.
_CLEARLY_REVERSED = -4.0  # Standard errors.
_MOST_CATEGORIES = 100


def scored_texts(score: TypedColumn, has_answer: np.ndarray) -> np.ndarray:
    """Return the positions of the texts that say something, and have a score."""
    return np.flatnonzero(~np.isnan(score.values) & has_answer)


def effect_table(subjects: Subjects, score: TypedColumn, periods: Periods | None) -> pd.DataFrame:
    """Return a row for each group, from the lowest ``total`` to the highest.

    An effect is ``significant`` if it stands out in the regression, and if the group's scores also
    differ from the rest by a test that lopsided scores do not mislead. A group whose number
    is -1 is only held fixed.
    """
    if score.kind == CATEGORIES:
        raise ValueError(
            f"{score.name!r} holds categories, which have no mean. Use drivers, or give a `scale`."
        )
    if not len(scored := scored_texts(score, subjects.has_answer)):
        raise ValueError(f"{score.name!r} has no value for any text that says something.")
    marks, values = subjects.mentions[:, scored], score.values[scored]
    strata = periods.strata[scored] if periods else np.zeros(len(scored), int)
    effects, errors, freedom = regression_of(marks, values, strata)
    low, high = student_interval(effects, errors, freedom)
    sizes = marks.sum(axis=1)
    shares, n_fitted = sizes / len(scored), max(np.isfinite(effects).sum(), 1)
    is_clear = np.abs(effects) > errors * stats.t.isf(_ALARM / 2 / n_fitted, freedom)
    is_clear &= np.abs(effects) > 1e-9 * values.std()  # An exact fit leaves only rounding.
    chances, tested = np.ones(len(sizes)), np.flatnonzero(is_clear & (subjects.numbers >= 0))
    chances[tested] = mean_chances(marks[tested], values)
    is_clear &= beyond_chance(chances, sizes)
    return subjects.table(
        size=sizes,
        effect=effects,
        low=low,
        high=high,
        total=effects * shares,
        share=shares,
        significant=is_clear,
    ).sort_values("total", kind="stable")


def better_way(subjects: Subjects, score: TypedColumn) -> int:
    """Return 1, or -1 if the texts clearly show that a higher score is worse, as a wait is."""
    scored = scored_texts(score, subjects.has_answer)
    signs = (subjects.opinions == PRAISE).astype(int) - (subjects.opinions == COMPLAINT)
    moods, values = (signs @ subjects.mentions)[scored], score.values[scored]
    if len(scored) < 3 or not (np.ptp(moods) and np.ptp(values)):
        return 1
    agreement = stats.spearmanr(moods, values).statistic * np.sqrt(len(scored) - 1)
    return -1 if agreement < _CLEARLY_REVERSED else 1


def driver_table(subjects: Subjects, column: TypedColumn) -> pd.DataFrame:
    """Compare each group's values with all answers'. Texts with an empty cell take no part."""
    filled = np.flatnonzero(~np.isnan(column.values) & subjects.has_answer)
    if not len(filled):
        raise ValueError(f"{column.name!r} has no value for any text that says something.")
    table_of = _category_table if column.kind == CATEGORIES else _mean_table
    return table_of(subjects._replace(mentions=subjects.mentions[:, filled]), column, filled)


def _mean_table(subjects: Subjects, column: TypedColumn, filled: np.ndarray) -> pd.DataFrame:
    """Those beyond chance come first, and then those whose absence would move the mean most."""
    mentions, values = subjects.mentions, column.values[filled]
    sizes, offsets = mentions.sum(axis=1), values - values.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        gaps = mentions @ offsets / sizes
        means = values.mean() + gaps
        variances = (mentions @ offsets**2 - sizes * gaps**2).clip(0) / (sizes - 1)
        if column.kind == YES_NO:
            low, high = wilson_interval(means, sizes)
        else:
            low, high = student_interval(means, np.sqrt(variances / sizes), sizes - 1)
        impact = np.where(
            sizes < len(values), -(mentions @ offsets) / (len(values) - sizes), np.nan
        )
    is_clear = beyond_chance(mean_chances(mentions, values), sizes)
    columns = {
        "name": subjects.names,
        "size": sizes,
        "share": sizes / len(values),
        "mean": means,
        "low": low,
        "high": high,
        "impact": impact,
        "significant": is_clear,
    }
    table = pd.DataFrame(columns, pd.Index(subjects.numbers, name=subjects.kind))
    return table.iloc[np.lexsort((-np.abs(impact), ~is_clear))]


def _category_table(subjects: Subjects, column: TypedColumn, filled: np.ndarray) -> pd.DataFrame:
    """Return a row for each group and each of the commonest categories."""
    codes, n_texts = column.values[filled].astype(int), len(filled)
    marks = sp.csr_array((np.ones(n_texts, int), (np.arange(n_texts), codes)))[:, :_MOST_CATEGORIES]
    counts, totals = (subjects.mentions @ marks).toarray(), marks.sum(axis=0)
    sizes = subjects.mentions.sum(axis=1)[:, None]
    is_clear = beyond_chance(count_chances(counts, sizes, totals, n_texts), sizes)
    expected = sizes * totals / n_texts
    groups, categories = np.indices(counts.shape).reshape(2, -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = {
            "name": subjects.names[groups],
            "value": np.array(column.names, object)[categories],
            "size": counts.ravel(),
            "share": (counts / sizes).ravel(),
            "overall": (totals / n_texts)[categories],
            "lift": (counts / expected).ravel(),
            "significant": is_clear.ravel(),
        }
    table = pd.DataFrame(columns, pd.Index(subjects.numbers[groups], name=subjects.kind))
    return table.iloc[np.lexsort((-np.abs(counts - expected).ravel(), ~is_clear.ravel()))]
