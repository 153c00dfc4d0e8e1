"""A kept column as the few groups that a page colours by: its values, ranges or months."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

import numpy as np

from dgtext.io.reading._columns import plain
from dgtext.io.values._typed_columns import dates_of, numbers_of

_MOST_VALUES, _MOST_NUMBERS, _RANGES, _MOST_MONTHS = 100, 12, 6, 120
_LEAST_REACH = 24  # A date within this many months of the usual ones is never a stray.
_STRAYS = "(far from the rest)"
_Groups = tuple[list[str], dict[str, int]]  # The groups' names, and each distinct cell's group.


class Facet(NamedTuple):
    """Each text's group. ``kind`` is "values", or, with ordered groups, "numbers" or "dates"."""

    kind: str
    groups: list[str]
    codes: list[int]  # -1 for an empty cell.

    @property
    def n_in_order(self) -> int:
        """The number of groups, without a last one of stray dates."""
        return len(self.groups) - (self.kind == "dates" and self.groups[-1].endswith(_STRAYS))


def facet(name: str, cells: list[str]) -> Facet:
    """Group a column's cells. Letter case and stray spaces make no difference."""
    key_of = {cell: plain(cell) for cell in set(cells)}
    keys = [key_of[cell] for cell in cells]
    counts = Counter(keys)
    if (numbers := numbers_of(name, counts)) and not _are_codes(numbers):
        kind, (groups, codes) = "numbers", _ranges(numbers, keys)
    elif dates := dates_of(name, counts):
        kind, (groups, codes) = "dates", _periods(dates, keys)
    else:
        kind, (groups, codes) = "values", _values(cells, key_of)
    return Facet(kind, groups, [codes.get(key, -1) for key in keys])


def _are_codes(numbers: Collection[str]) -> bool:
    """Many whole numbers from 0 or 1 without a gap number some classes, and measure nothing."""
    count = len(numbers)
    runs = ({*map(str, range(first, first + count))} for first in (0, 1))
    return _MOST_NUMBERS < count <= _MOST_VALUES and {*numbers} in runs


def _values(cells: list[str], key_of: dict[str, str]) -> _Groups:
    """Rank the values by their counts, and show each in its usual spelling."""
    sizes, shown = Counter[str](), dict[str, str]()
    for cell, count in Counter(cells).most_common():
        sizes[key_of[cell]] += count
        shown.setdefault(key_of[cell], cell.strip())
    ranked = [key for key, _ in sizes.most_common() if key]
    groups = [*(shown[key] for key in ranked[:_MOST_VALUES]), "(others)"][: len(ranked)]
    return groups, {key: min(i, _MOST_VALUES) for i, key in enumerate(ranked)}


def _ranges(numbers: dict[str, float], keys: list[str]) -> _Groups:
    """Keep few numbers as they are. Cut more into ranges with about as many texts each."""
    values = lows = np.unique([*numbers.values()])
    if len(values) > _MOST_NUMBERS:
        each = [numbers[key] for key in keys if key in numbers]
        lows = np.unique(np.quantile(each, np.arange(_RANGES) / _RANGES, method="lower"))
    highs = values[np.r_[np.searchsorted(values, lows[1:]) - 1, -1]]
    groups = [
        f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"
        for low, high in zip(lows, highs, strict=True)
    ]
    codes = np.searchsorted(lows, [*numbers.values()], "right") - 1
    return groups, dict(zip(numbers, codes.tolist(), strict=True))


def _periods(dates: dict[str, date], keys: list[str]) -> _Groups:
    """Group dates by month or by year. The few that lie far from the rest make a last group."""
    months = {key: 12 * day.year + day.month - 1 for key, day in dates.items()}
    earliest, latest = _usual_span(sorted(months[key] for key in keys if key in months))
    usual = {key: month for key, month in months.items() if earliest <= month <= latest}
    groups, codes = _months_or_years(usual)
    if strays := [key for key in months if key not in usual]:
        codes |= dict.fromkeys(strays, len(groups))
        years = sorted({dates[key].year for key in strays})
        groups.append(f"{', '.join(map(str, years)) if len(years) < 4 else 'Other'} {_STRAYS}")
    return groups, codes


def _usual_span(months: list[int]) -> tuple[int, int]:
    """Widen the span of the middle nine tenths of the sorted ``months`` by its own length."""
    if len(months) < 3:
        return months[0], months[-1]
    trimmed = max(1, len(months) // 20)
    first, last = months[trimmed], months[-1 - trimmed]
    reach = max(last - first, _LEAST_REACH)
    return first - reach, last + reach


def _months_or_years(months: dict[str, int]) -> _Groups:
    """Name every month from the first to the last; for a long span, the years in use."""
    first, last = min(months.values()), max(months.values())
    if last - first < _MOST_MONTHS:
        groups = [f"{month // 12}-{month % 12 + 1:02}" for month in range(first, last + 1)]
        return groups, {key: month - first for key, month in months.items()}
    years = {year: i for i, year in enumerate(sorted({month // 12 for month in months.values()}))}
    return [*map(str, years)], {key: years[month // 12] for key, month in months.items()}
