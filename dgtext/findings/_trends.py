"""Each theme's count and share in each period, and which rise or fall beyond chance."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext.findings._groups import Subjects
from dgtext.findings._periods import Periods
from dgtext.findings._results import MapResults
from dgtext.findings.statistics._chance import beyond_chance, count_chances, mean_chances
from dgtext.io.values._reading import check_dates
from dgtext.io.values._typed_columns import TypedColumn

_SHOWN = 0.05  # The p-value below which two shares are worth showing as a change.


class Changes(NamedTuple):
    """For each group, its share of the earlier texts and of the later ones."""

    directions: np.ndarray  # 1 for rising, -1 for falling, and 0 if chance explains the change.
    before: np.ndarray
    after: np.ndarray


def periods_of(column: TypedColumn, unit: str | None = None) -> Periods:
    """Group a column of dates, and warn of those that are left out."""
    check_dates(column)
    periods = Periods.of(column.values, unit)
    if n_strays := np.count_nonzero((periods.of_text < 0) & ~np.isnan(column.values)):
        message = (
            f"Dates far from the rest are left out of the trends: {n_strays:,} in {column.name!r}."
        )
        warnings.warn(message, stacklevel=3)
    return periods


def inflation_of(*parts: MapResults) -> float:
    """Say how many times the variance of a change in these texts exceeds that of chance alone.

    Topics were drawn round the fitted texts, so a count of those may differ a little from a count
    of later texts that are just like them. The more it may, the larger a change has to be.
    """
    later_share = np.concatenate([part.is_later for part in parts]).mean()
    return 1 + later_share * parts[0].remaining_bias() if 0 < later_share < 1 else 1.0


def changes_between(
    mentions: sp.csr_array, is_late: np.ndarray, inflation: float, n_tables: int = 1
) -> Changes:
    """Compare each group's share of the late texts with its share of the others."""
    sizes, n_late, counts = mentions.sum(axis=1), is_late.sum(), mentions @ is_late.astype(int)
    before, after = (sizes - counts) / max(len(is_late) - n_late, 1), counts / max(n_late, 1)
    chances = count_chances(counts, sizes, n_late, len(is_late))
    is_clear = beyond_chance(chances, sizes, n_tables, inflation)
    return Changes(np.sign(after - before) * is_clear, before, after)


def _directions_over_time(subjects: Subjects, periods: Periods, inflation: float) -> np.ndarray:
    """Test for a jump in the latest texts, and else for a drift over the whole span."""
    periods = periods.only(subjects.has_answer)
    dated = np.flatnonzero(periods.of_text >= 0)
    mentions, times = subjects.mentions[:, dated], periods.of_text[dated]
    jumps = changes_between(mentions, times >= periods.latest, inflation, 2).directions
    drifts = _drifts(mentions, times, periods.middle, inflation)
    return np.where(jumps != 0, jumps, drifts).astype(int)


def _drifts(mentions: sp.csr_array, times: np.ndarray, middle: int, inflation: float) -> np.ndarray:
    """Return each group's direction over time, or 0. The two halves must clearly show it too."""
    if not middle:
        return np.zeros(mentions.shape[0])
    sizes, is_late = mentions.sum(axis=1), times >= middle
    counts = mentions @ is_late.astype(int)
    directions = np.sign(counts - sizes * is_late.mean())
    is_shown = count_chances(counts, sizes, is_late.sum(), len(times)) < _SHOWN
    is_shown &= directions == np.sign(mentions @ (times - times.mean()))
    is_clear = beyond_chance(mean_chances(mentions, times.astype(float)), sizes, 2, inflation)
    return directions * (is_shown & is_clear)


def trend_table(subjects: Subjects, periods: Periods, inflation: float) -> pd.DataFrame:
    """Return a row for each period and each group. A period with no text has NaN for its shares."""
    periods = periods.only(subjects.has_answer)
    dated, shape = np.flatnonzero(periods.of_text >= 0), (len(periods.of_text), len(periods.starts))
    marks = sp.csr_array((np.ones(len(dated), int), (dated, periods.of_text[dated])), shape)
    counts, totals = (subjects.mentions @ marks).toarray().T, marks.sum(axis=0)
    times, groups = np.indices(counts.shape).reshape(2, -1)
    directions = _directions_over_time(subjects, periods, inflation)
    columns = {
        "period": periods.starts[times].astype("datetime64[s]"),
        subjects.kind: subjects.numbers[groups],
        "name": subjects.names[groups],
        "count": counts.ravel(),
        "share": counts.ravel() / np.where(totals > 0, totals, np.nan)[times],
        "trend": np.array(["", "rising", "falling"], object)[directions][groups],
    }
    return pd.DataFrame(columns)
