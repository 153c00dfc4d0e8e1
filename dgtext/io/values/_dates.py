"""A column's cells as dates, however they are spelled. docs/page.md states the rules."""

import calendar
import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

_TIME = re.compile(
    r"[t ,]+[0-9]{1,2}:[0-9]{2}(?:[0-9:.]*)(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+][0-9:]+))*"
)
_YEAR = r"(?P<year>[12][0-9]{3}|[0-9]{2})"
_YEAR_FIRST = re.compile(r"([12][0-9]{3})([-/.])([0-9]{1,2})(?:\2([0-9]{1,2}))?")
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.]) ?([0-9]{{1,2}})\2 ?{_YEAR}")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {"sept": 9} | {
    name: number for number, month in enumerate(_MONTHS, start=1) for name in (month, month[:3])
}
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_DAY = r"(?:([0-9]{1,2})(?:st|nd|rd|th)?[-/., ]+)?"
_SPELLED = re.compile(
    rf"(?:{_WEEKDAY}[., ]+)?{_DAY}(?P<month>{'|'.join(_MONTH_NUMBERS)})[-/., ]+{_DAY}{_YEAR}"
)


class Readings(NamedTuple):
    """The dates that a cell can be. They differ only where the day and the month are numbers."""

    day_first: date | None
    month_first: date | None


def date_readings(cells: Iterable[str]) -> dict[str, Readings]:
    """Return the readings of the cells that can be dates. The cells are in lower case."""
    readings = {cell: _readings(_TIME.sub("", cell)) for cell in cells}
    return {cell: dates for cell, dates in readings.items() if any(dates)}


def _readings(cell: str) -> Readings:
    if match := _YEAR_FIRST.fullmatch(cell):
        day = _date(match[1], int(match[3]), int(match[4] or 1))
        return Readings(day, day)
    if match := _SPELLED.fullmatch(cell):
        day = _date(match["year"], _MONTH_NUMBERS[match["month"]], int(match[1] or match[3] or 1))
        return Readings(day, day)
    if not (match := _YEAR_LAST.fullmatch(cell)):
        return Readings(None, None)
    first, mark, second, year = int(match[1]), match[2], int(match[3]), match["year"]
    if mark != ".":
        return Readings(_date(year, second, first), _date(year, first, second))
    # With dots the day always comes first. A short cell, such as 1.2.10, is a version.
    day = _date(year, second, first) if len(cell) >= 8 else None
    return Readings(day, day)


def _date(year: str, month: int, day: int) -> date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    if 1 <= month <= 12 and 1 <= day <= calendar.monthrange(century + int(year), month)[1]:
        return date(century + int(year), month, day)
    return None
