"""Each theme's count and share in each period, and which rise or fall beyond chance."""

import warnings
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.maps.findings._chance import beyond_chance, count_chances, mean_chances
from dgtext.maps.findings._columns import DATES, TypedColumn
from dgtext.maps.findings._groups import Subjects
from dgtext.maps.findings._periods import Periods

if TYPE_CHECKING:
    import pandas as pd


class Changes(NamedTuple):
    """For each group, its share of the earlier texts and of the later ones."""

    directions: np.ndarray  # 1 for rising, -1 for falling, and 0 if chance explains the change.
    before: np.ndarray
    after: np.ndarray
    first_late: np.ndarray  # The period with which the later texts begin.


def periods_of(column: TypedColumn, unit: str | None = None) -> Periods:
    """Group a column of dates, and warn of those that are left out."""
    if column.kind != DATES:
        raise ValueError(f"{column.name!r} does not hold dates. Write them as 2024-03-31.")
    periods = Periods.of(column.values, unit)
    if n_strays := np.count_nonzero((periods.of_text < 0) & ~np.isnan(column.values)):
        message = (
            f"Dates far from the rest are left out of the trends: {n_strays:,} in {column.name!r}."
        )
        warnings.warn(message, stacklevel=3)
    return periods


def changes_between(mentions: sp.csr_array, is_late: np.ndarray, n_tables: int = 1) -> Changes:
    """Compare each group's share of the late texts with its share of the others."""
    sizes, n_late, counts = mentions.sum(axis=1), is_late.sum(), mentions @ is_late.astype(int)
    before, after = (sizes - counts) / max(len(is_late) - n_late, 1), counts / max(n_late, 1)
    is_clear = beyond_chance(count_chances(counts, sizes, n_late, len(is_late)), sizes, n_tables)
    return Changes(np.sign(after - before) * is_clear, before, after, np.ones(len(sizes), int))


def changes_over_time(subjects: Subjects, periods: Periods) -> Changes:
    """Test for a jump in the last period, and else for a drift over the whole span.

    For a drift, the shares are those in the earlier and the later half of the texts.
    """
    dated = np.flatnonzero(periods.of_text >= 0)
    mentions, times = subjects.mentions[:, dated], periods.of_text[dated]
    last, middle = times.max(), max(int(np.median(times)), 1)
    jumps, halves = (changes_between(mentions, times >= first, 2) for first in (last, middle))
    is_drifting = beyond_chance(
        mean_chances(mentions, times.astype(float)), mentions.sum(axis=1), 2
    )
    drifts = np.sign(mentions @ (times - times.mean())) * is_drifting
    has_jumped = jumps.directions != 0
    return Changes(
        np.where(has_jumped, jumps.directions, drifts).astype(int),
        np.where(has_jumped, jumps.before, halves.before),
        np.where(has_jumped, jumps.after, halves.after),
        np.where(has_jumped, last, middle),
    )


def trend_table(subjects: Subjects, periods: Periods) -> "pd.DataFrame":
    """Return a row for each period and each group. A period with no text has NaN for its shares."""
    import pandas as pd

    dated, shape = np.flatnonzero(periods.of_text >= 0), (len(periods.of_text), len(periods.starts))
    marks = sp.csr_array((np.ones(len(dated), int), (dated, periods.of_text[dated])), shape)
    counts, totals = (subjects.mentions @ marks).toarray().T, marks.sum(axis=0)
    times, groups = np.indices(counts.shape).reshape(2, -1)
    directions = changes_over_time(subjects, periods).directions
    columns = {
        "period": periods.starts[times].astype("datetime64[s]"),
        subjects.kind: subjects.numbers[groups],
        "name": subjects.names[groups],
        "count": counts.ravel(),
        "share": counts.ravel() / np.where(totals > 0, totals, np.nan)[times],
        "trend": np.array(["", "rising", "falling"], object)[directions][groups],
    }
    return pd.DataFrame(columns)
