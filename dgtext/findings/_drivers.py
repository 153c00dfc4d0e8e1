"""Which themes go with a high or a low score, or with a category. That is no proof of a cause."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext.findings._groups import Subjects
from dgtext.findings.statistics._chance import beyond_chance, count_chances, mean_chances
from dgtext.findings.statistics._intervals import student_interval, wilson_interval
from dgtext.io.values._typed_columns import CATEGORIES, YES_NO, TypedColumn

_MOST_CATEGORIES = 100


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
