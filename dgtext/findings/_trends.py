"""Dates as periods, each theme's share in each, and which shares rise or fall beyond chance."""

import warnings
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._core._validation import check_option
from dgtext.findings._results import MapResults, Subjects
from dgtext.findings.statistics._chance import beyond_chance, count_chances, mean_chances
from dgtext.io.values._reading import check_dates
from dgtext.io.values._typed_columns import TypedColumn

_SHOWN = 0.05  # The p-value below which two shares are worth showing as a change.
# Each unit, and the longest span in days for which it is chosen.
_UNITS = {"day": 13, "week": 45, "month": 1100, "quarter": 1830, "year": np.inf}
_NAME_LENGTHS = {"day": 10, "week": 10, "month": 7, "quarter": 7, "year": 4}  # Of 2024-03-31.
# Each unit as so many of NumPy's, and where the first begins. 1970 began on a Thursday.
_STEPS = {
    "day": (1, "D", 0),
    "week": (7, "D", 4),
    "month": (1, "M", 0),
    "quarter": (3, "M", 0),
    "year": (1, "Y", 0),
}
_LEAST_REACH = 730  # Days. A date this near to the usual ones is never a stray.
_MOST_PERIODS = 5000
_LEAST_LATEST = 20  # Texts. Fewer can show neither a jump nor a new subject.
_STRETCH = 50  # Texts. A score may shift within a period, so a busy one is cut into stretches.


class Changes(NamedTuple):
    """For each group, its share of the earlier texts and of the later ones."""

    directions: np.ndarray  # 1 for rising, -1 for falling, and 0 if chance explains the change.
    before: np.ndarray
    after: np.ndarray


class Periods(NamedTuple):
    """Every period from the first to the last, and the one that each text is in."""

    unit: str
    starts: np.ndarray  # The first day of each.
    of_text: np.ndarray  # -1 for a text with no date, or with a stray one.
    days: np.ndarray  # Of each text.
    is_chosen: bool = False  # Whether the user has named the unit.

    @classmethod
    def of(cls, days: np.ndarray, unit: str | None = None) -> Self:
        """Group dates, which are days since 1970 or NaN. Those far from the rest are left out."""
        check_option(unit, "period", (None, *_UNITS))
        earliest, latest = _usual_span(np.sort(days[~np.isnan(days)]))
        is_usual = (days >= earliest) & (days <= latest)
        usual = days[is_usual].astype(int)
        is_chosen, unit = unit is not None, unit or _unit_for(usual)
        length, code, offset = _STEPS[unit]
        steps = usual.astype("datetime64[D]").astype(f"datetime64[{code}]").astype(int)
        numbers = (steps - offset) // length
        if np.ptp(numbers) >= _MOST_PERIODS:
            raise ValueError(
                f"The dates span over {_MOST_PERIODS:,} {unit}s. Take a longer period."
            )
        each = np.arange(numbers.min(), numbers.max() + 1)
        starts = (length * each + offset).astype(f"datetime64[{code}]")
        of_text = np.full(len(days), -1)
        of_text[is_usual] = numbers - each[0]
        return cls(unit, starts.astype("datetime64[D]"), of_text, days, is_chosen)

    def only(self, is_kept: np.ndarray) -> Self:
        """Return the same periods, with the other texts in none."""
        return self._replace(of_text=np.where(is_kept, self.of_text, -1))

    def longer(self) -> Self:
        """Group the same texts by the next longer unit. There is none after a year."""
        units = [*_UNITS]
        days = np.where(self.of_text >= 0, self.days, np.nan)
        return self.of(days, units[units.index(self.unit) + 1])._replace(is_chosen=False)

    @property
    def latest(self) -> int:
        """The period with which the latest texts begin, or 0 if they are all that there are.

        That is the last one, unless it has only just begun. Earlier ones are then added, until they
        have half the usual period's texts.
        """
        counts = np.bincount(self.of_text[self.of_text >= 0])
        if np.count_nonzero(counts) < 2:
            return 0
        enough = max(np.median(counts[counts > 0]) / 2, _LEAST_LATEST)
        from_here_on = counts[::-1].cumsum()[::-1]
        second = np.flatnonzero(counts)[1]
        return int(np.flatnonzero(from_here_on >= enough).max(initial=second))

    @property
    def middle(self) -> int:
        """The period with which the later half of the texts begins, or 0 if there is only one."""
        times = self.of_text[self.of_text >= 0]
        return max(int(np.median(times)), int(times.min()) + 1) if self.latest else 0

    @property
    def strata(self) -> np.ndarray:
        """Number the stretches of time within which texts are compared. None spans two periods."""
        days = np.where(self.of_text < 0, -np.inf, self.days)
        stretches = np.searchsorted(np.sort(days), days) // _STRETCH
        return np.unique(stretches * (len(self.starts) + 1) + self.of_text, return_inverse=True)[1]

    def when(self, first: int) -> str:
        """Name the time from the period ``first`` to the end, as in "since 2024-03"."""
        return self._named("since" if first < self.of_text.max() else "", first)

    def until(self, first: int) -> str:
        """Name the time before the period ``first``: "before", unless that is one period."""
        earlier = np.unique(self.of_text[(self.of_text >= 0) & (self.of_text < first)])
        return self._named("", earlier[0]) if len(earlier) == 1 else "before"

    def _named(self, preposition: str, period: int) -> str:
        within = "on" if self.unit == "day" else "in"
        return f"{preposition or within} {'the ' * (self.unit == 'week')}{self.names[period]}"

    @property
    def span(self) -> str:
        """Name the first and the last of the texts' months, or of their days or years."""
        days = np.sort(self.days[self.of_text >= 0])[[0, -1]].astype(int).astype("datetime64[D]")
        first, last = (str(day)[: _NAME_LENGTHS[self.unit]] for day in days)
        return first if first == last else f"From {first} to {last}"

    @property
    def names(self) -> list[str]:
        """Such as "2024-03" for a month, "2024 Q1" or "week of 2024-03-04"."""
        if self.unit == "quarter":
            return [f"{day.year} Q{(day.month + 2) // 3}" for day in self.starts.tolist()]
        prefix = "week of " if self.unit == "week" else ""
        return [prefix + str(start)[: _NAME_LENGTHS[self.unit]] for start in self.starts]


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


def _unit_for(days: np.ndarray) -> str:
    """Go by the span of some days. If each is a first of January, only their years were known."""
    dates = days.astype("datetime64[D]")
    if np.ptp(days) and (dates == dates.astype("datetime64[Y]")).all():
        return "year"
    return next(name for name, span in _UNITS.items() if np.ptp(days) < span)


def _usual_span(days: np.ndarray) -> tuple[float, float]:
    """Widen the span of the middle nine tenths of the sorted ``days`` by its own length."""
    if len(days) < 3:
        return days[0], days[-1]
    trimmed = max(1, len(days) // 20)
    first, last = days[trimmed], days[-1 - trimmed]
    reach = max(last - first, _LEAST_REACH)
    return first - reach, last + reach
