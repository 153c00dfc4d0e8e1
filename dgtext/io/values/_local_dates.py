"""Dates whose months, or whose marks for morning and afternoon, are in any language.

dateparser knows the languages. It takes a millisecond for a cell, so it reads each day only once
for the morning and once for the afternoon. Cells are in lower case.
"""

import re
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

HOUR_MINUTE_SECOND = r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.,][0-9]+)?)?"
_CLOCK = re.compile(rf"(?<![0-9:+-]){HOUR_MINUTE_SECOND}")
_OFFSET = re.compile(r" \S*[-+][0-9][0-9:]*$")  # Of a zone, as in "GMT+9".
_WORD = re.compile(r"[a-z]{3}|[^\W\d_a-z]")  # The Q of "Q2 2025" is none.
_YEARS, _LAST_DAY, _MOST_WORDS = range(1900, 2100), 31, 12
_TRIED = 12  # Cells from which the language is told.


def local_dates(cells: Collection[str], order: str | None) -> dict[str, datetime]:
    """Read the cells that are dates, all in one language. ``order`` is such as "dmy"."""
    parts = {cell: _start_and_rest(cell) for cell in cells if _may_be_a_date(cell)}
    if 2 * len(parts) <= len(cells):
        return {}
    starts = sorted({start for start, _ in parts.values()})
    if not (parser := _best_parser(starts[:: 1 + len(starts) // _TRIED], order)):
        return {}
    moments = {start: parser.get_date_data(start).date_obj for start in starts}
    return {
        cell: moment.replace(tzinfo=None) + rest
        for cell, (start, rest) in parts.items()
        if (moment := moments[start]) and moment.year in _YEARS
    }


def _may_be_a_date(cell: str) -> bool:
    """Require a word, and numbers that give a year: with four digits, or beside a day."""
    if len(cell.split()) > _MOST_WORDS:
        return False
    clock = _CLOCK.search(cell)
    numbers = [*map(int, re.findall("[0-9]{1,5}", cell[: clock.start()] if clock else cell))]
    n_years, n_large = sum(n in _YEARS for n in numbers), sum(n > _LAST_DAY for n in numbers)
    has_year = n_years == n_large == 1 or (len(numbers) > 1 and max(numbers) < 100)
    has_word = _WORD.search(cell) or (clock and re.search("[a-z]", cell[clock.end() :]))
    return bool(has_year and has_word) and len(numbers) <= 3


def _start_and_rest(cell: str) -> tuple[str, timedelta]:
    """Set a cell's clock back to 1:00, or to 12:00, and return the time that this takes off.

    The words that tell morning from afternoon mean the same for 1:00 as for 11:59.
    """
    if not (clock := _CLOCK.search(cell)):
        return cell, timedelta()
    hour, minute, second = (int(part or 0) for part in clock.groups())
    first = 12 if hour == 12 else 13 if hour > 12 else min(hour, 1)
    start = f"{cell[: clock.start()]}{first}:00{_OFFSET.sub('', cell[clock.end() :])}"
    return start, timedelta(hours=hour - first, minutes=minute, seconds=second)


def _best_parser(sample: list[str], order: str | None) -> Any:
    """Return a parser for the language that reads most of a sample, or None if none reads any."""
    from dateparser.date import DateDataParser

    settings: Any = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
    }
    settings |= {"DATE_ORDER": order.upper()} if order else {}
    of_any = DateDataParser(settings=settings, try_previous_locales=False)
    languages = filter(None, (of_any.get_date_data(cell).locale for cell in sample))
    parsers = [
        DateDataParser(locales=[name], settings=settings) for name in dict.fromkeys(languages)
    ]

    def n_read(parser: Any) -> int:
        return sum(bool(parser.get_date_data(cell).date_obj) for cell in sample)

    return max(parsers, key=n_read, default=None)
