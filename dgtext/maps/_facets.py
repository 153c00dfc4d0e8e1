"""A kept column as the few groups that a page colours by: its values, ranges or months."""

import re
import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np

from dgtext.io._columns import plain

_MOST_VALUES, _MOST_NUMBERS, _RANGES, _MOST_MONTHS = 100, 12, 6, 120
_EMPTY = ("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-")  # Among numbers or dates.
_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]*)?([.,][0-9]+)?(?<=[0-9])(e[-+]?[0-9]{1,2})?")
_TIME = re.compile(
    r"[t ,]+[0-9]{1,2}:[0-9]{2}(?:[0-9:.]*)(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+][0-9:]+))*"
)
_YEAR_FIRST = re.compile(r"([12][0-9]{3})([-/.])([0-9]{1,2})(?:\2[0-9]{1,2})?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([12][0-9]{3}|[0-9]{2})")
_MONTHS = "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"
_DAY = r"(?:[0-9]{1,2}(?:st|nd|rd|th)?[-/., ]+)?"
_SPELLED = re.compile(
    rf"(?:[a-z]+,? )??{_DAY}({'|'.join(_MONTHS)})[a-z]*[-/., ]+{_DAY}([12][0-9]{{3}}|[0-9]{{2}})"
)


class Facet(NamedTuple):
    """Each text's group. ``kind`` is "values", or, with ordered groups, "numbers" or "dates"."""

    kind: str
    groups: list[str]
    codes: list[int]  # -1 for an empty cell.


def facet(name: str, cells: list[str]) -> Facet:
    """Group a column's cells. Letter case and stray spaces make no difference."""
    spellings = Counter(cells)
    keys = {cell: plain(cell) for cell in spellings}
    filled = [key for key in dict.fromkeys(keys.values()) if key not in _EMPTY]
    numeric = filled and all(map(_NUMBER.fullmatch, filled)) and not _has_thousands(filled)
    if numeric and not _are_codes(filled):
        numbers = {key: float(key.replace(",", ".")) for key in filled}
        kind, (groups, codes) = "numbers", _ranges(numbers, [keys[cell] for cell in cells])
    elif filled and (months := _months(name, filled)):
        kind, (groups, codes) = "dates", _periods(months)
    else:
        sizes, shown = Counter[str](), dict[str, str]()
        for cell, count in spellings.most_common():
            sizes[keys[cell]] += count
            shown.setdefault(keys[cell], cell.strip())
        ranked = [key for key, _ in sizes.most_common() if key]
        kind, codes = "values", {key: min(i, _MOST_VALUES) for i, key in enumerate(ranked)}
        groups = [*(shown[key] for key in ranked[:_MOST_VALUES]), "(others)"][: len(ranked)]
    return Facet(kind, groups, [codes.get(keys[cell], -1) for cell in cells])


def _are_codes(numbers: list[str]) -> bool:
    """Many whole numbers from 0 or 1 without a gap number some classes, and measure nothing."""
    count = len(numbers)
    runs = ({*map(str, range(first, first + count))} for first in (0, 1))
    return _MOST_NUMBERS < count <= _MOST_VALUES and {*numbers} in runs


def _has_thousands(numbers: list[str]) -> bool:
    commas = [own for own in numbers if "," in own]
    return bool(commas) and all(re.search(r",[0-9]{3}$", own) for own in commas)


def _ranges(numbers: dict[str, float], keys: list[str]) -> tuple[list[str], dict[str, int]]:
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


def _months(name: str, keys: list[str]) -> dict[str, int] | None:
    """Return each cell's month, counted from the year 0; or None, unless all are dates."""
    read, orders = dict[str, tuple[int, int, int]](), set[int]()
    for key in keys:
        day = _TIME.sub("", key)
        if match := _YEAR_FIRST.fullmatch(day):
            year, months = match[1], [int(match[3])] * 2
        elif match := _SPELLED.fullmatch(day):
            year, months = match[2], [_MONTHS.index(match[1]) + 1] * 2
        elif match := _YEAR_LAST.fullmatch(day):
            year, months = match[4], [int(match[1]), int(match[3])]
            orders |= {1} if match[2] == "." else set()  # With dots, the day always comes first.
            if max(months) > 31 or (match[2] == "." and len(day) < 8):
                return None
        else:
            return None
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        read[key] = century + int(year), months[0], months[1]
    fitting = [i for i in orders or (0, 1) if all(0 < own[1 + i] <= 12 for own in read.values())]
    if len(fitting) == 2 and any(first != second for _, first, second in read.values()):
        message = f"The dates in {name!r} may have the day or the month first, so they are not "
        warnings.warn(message + "grouped by month. Write them as 2024-03-31.", stacklevel=1)
        return None
    return (
        {k: 12 * own[0] + own[1 + fitting[0]] - 1 for k, own in read.items()} if fitting else None
    )


def _periods(months: dict[str, int]) -> tuple[list[str], dict[str, int]]:
    """Name every month from the first to the last; for a long span, the years in use."""
    first, last = min(months.values()), max(months.values())
    if last - first < _MOST_MONTHS:
        groups = [f"{month // 12}-{month % 12 + 1:02}" for month in range(first, last + 1)]
        return groups, {key: month - first for key, month in months.items()}
    years = {year: i for i, year in enumerate(sorted({month // 12 for month in months.values()}))}
    return [*map(str, years)], {key: years[month // 12] for key, month in months.items()}
