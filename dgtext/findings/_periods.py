"""Dates as days, weeks, months or years, whichever suits their span."""

from typing import NamedTuple, Self

import numpy as np

from dgtext._core._validation import check_option

# Each unit, and the longest span in days for which it is chosen.
_UNITS = {"day": 31, "week": 183, "month": 1830, "year": np.inf}
_LEAST_REACH = 730  # Days. A date this near to the usual ones is never a stray.
_MOST_PERIODS = 5000
_LEAST_LATEST = 20  # Texts. Fewer can show neither a jump nor a new subject.
_STRETCH = 50  # Texts. A score may shift within a period, so a busy one is cut into stretches.
_MONDAY = 4  # 1970 began on a Thursday.


class Periods(NamedTuple):
    """Every period from the first to the last, and the one that each text is in."""

    unit: str
    starts: np.ndarray  # The first day of each.
    of_text: np.ndarray  # -1 for a text with no date, or with a stray one.
    days: np.ndarray  # Of each text.

    @classmethod
    def of(cls, days: np.ndarray, unit: str | None = None) -> Self:
        """Group dates, which are days since 1970 or NaN. Those far from the rest are left out."""
        check_option(unit, "period", (None, *_UNITS))
        earliest, latest = _usual_span(np.sort(days[~np.isnan(days)]))
        is_usual = (days >= earliest) & (days <= latest)
        usual = days[is_usual].astype(int)
        unit = unit or next(name for name, span in _UNITS.items() if np.ptp(usual) < span)
        if unit == "week":
            numbers = (usual - _MONDAY) // 7
        else:
            numbers = (
                usual.astype("datetime64[D]").astype(f"datetime64[{unit[0].upper()}]").astype(int)
            )
        if np.ptp(numbers) >= _MOST_PERIODS:
            raise ValueError(
                f"The dates span over {_MOST_PERIODS:,} {unit}s. Take a longer period."
            )
        each = np.arange(numbers.min(), numbers.max() + 1)
        starts = (
            7 * each + _MONDAY if unit == "week" else each.astype(f"datetime64[{unit[0].upper()}]")
        )
        of_text = np.full(len(days), -1)
        of_text[is_usual] = numbers - each[0]
        return cls(unit, starts.astype("datetime64[D]"), of_text, days)

    def only(self, is_kept: np.ndarray) -> Self:
        """Return the same periods, with the other texts in none."""
        return self._replace(of_text=np.where(is_kept, self.of_text, -1))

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
        within = "on" if self.unit == "day" else "in"
        name = "the " * (self.unit == "week") + self.names[first]
        return f"{'since' if first < self.of_text.max() else within} {name}"

    @property
    def names(self) -> list[str]:
        """Such as "2024-03" for a month, or "week of 2024-03-04"."""
        length = {"year": 4, "month": 7}.get(self.unit, 10)
        prefix = "week of " if self.unit == "week" else ""
        return [prefix + str(start)[:length] for start in self.starts]


def _usual_span(days: np.ndarray) -> tuple[float, float]:
    """Widen the span of the middle nine tenths of the sorted ``days`` by its own length."""
    if len(days) < 3:
        return days[0], days[-1]
    trimmed = max(1, len(days) // 20)
    first, last = days[trimmed], days[-1 - trimmed]
    reach = max(last - first, _LEAST_REACH)
    return first - reach, last + reach
