"""A column's cells as dates, however they are spelled. docs/files.md states the rules.

A cell is cut into its day and its time. pandas reads the distinct days, by each of a few formats.
What is in neither numbers nor English goes to dateparser. That takes a millisecond for a cell, so
it reads each day only once for the morning and once for the afternoon.
"""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from itertools import compress
from typing import Any, NamedTuple

# A zone is dropped, so that a time is the one that the clock showed.
_ZONE = r"(?: ?(?:z|utc|[a-z]{2,4}t|[a-z]+/[a-z_/]+|[-+][0-9][0-9:]*|\([^()]*\))){0,4}"
_HOUR_MINUTE_SECOND = r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.,][0-9]+)?)?"
_TIME = re.compile(
    rf"(?:t|,? at |[ ,]+){_HOUR_MINUTE_SECOND}"
    rf"(?: ?(?:(a\.? ?m\b\.?|da manhã)|(p\.? ?m\b\.?|da tarde)))?{_ZONE}$"
)
_NO_PART = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+|(?<=[0-9])(?:st|nd|rd|th)\b")
_MARKS = re.compile(r"[-/., ]+")
_PART = "(?:[0-9]{1,2}|[12][0-9]{3}|[a-z]{3,9})"
_DAY, _LONGEST = re.compile(rf"{_PART}(?:[ .]{_PART}){{1,2}}"), 100
_VERSION = re.compile(r"[0-9]\.[0-9]{1,2}\.[0-9]{1,2}|[0-9]{2}\.[0-9]\.[0-9]{1,2}")
_PLAIN = (
    *("%Y %m %d", "%Y %m"),
    *(f"{day} {year}" for day in ("%d %b", "%b %d", "%d %B", "%B %d") for year in ("%Y", "%y")),
    *("%b %Y", "%B %Y"),
)
_ORDERS = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
_NO_YEAR = ("%b %d", "%d %b", "%B %d", "%d %B", "%m %d", "%d %m")
_LEAST_ORDER_SHARE = 0.75  # Of the dates that decide the order, for the order that most have.
_EXAMPLE = 'as in `date_format` "%d/%m/%Y" for the day first, or "%m/%d/%Y" for the month first'
_CLOCK = re.compile(rf"(?<![0-9:+-]){_HOUR_MINUTE_SECOND}")
_OFFSET = re.compile(r" \S*[-+][0-9][0-9:]*$")  # Of a zone, as in "GMT+9".
_WORD = re.compile(r"[a-z]{3}|[^\W\d_a-z]")  # The Q of "Q2 2025" is none.
_YEARS, _LAST_DAY, _MOST_WORDS = range(1900, 2100), 31, 12
_TRIED = 12  # Cells from which the language is told.


class Dates(NamedTuple):
    """The moment of each cell that is a date, and why a column of such cells cannot be read."""

    of_cell: dict[str, datetime]
    doubt: str = ""


def read_dates(name: str, counts: Counter[str], date_format: str | None = None) -> Dates:
    """Read a column, given how often each cell occurs. The cells are in lower case."""
    given = _by_format(counts, date_format)
    parts = {cell: _day_and_time(cell) for cell in counts if cell not in given}
    day_counts = Counter[str]()
    for cell, (day, _) in parts.items():
        day_counts[day] += counts[cell]
    days, doubt = _days(name, day_counts, date_format)
    found = {cell: days[day] + time for cell, (day, time) in parts.items() if day in days}
    others = [cell for cell in parts if cell and cell not in found]
    found |= local_dates(others, date_format and _order_of(date_format))
    return Dates(given | found, doubt)


def lacks_year(cells: Iterable[str]) -> bool:
    """Tell whether most of some cells are a day and a month alone."""
    days = {_day_and_time(cell)[0] for cell in cells if cell}
    with_year = _parsed({f"{day} 2000" for day in days}, [f"{form} %Y" for form in _NO_YEAR])
    return 2 * len(with_year) > len(days)


def check_date_format(date_format: str | None) -> None:
    """Require a format that has a year, or an order such as "dmy"."""
    if date_format is None or _order_of(date_format):
        return
    if not re.search("%[Yy]", date_format):
        raise ValueError(f"`date_format` must have a year, {_EXAMPLE}; got {date_format!r:.40}.")


def _day_and_time(cell: str) -> tuple[str, timedelta]:
    """The day has single spaces between its parts. One with dots has them still."""
    time = timedelta()
    if ":" in cell and len(cell) < _LONGEST and (match := _TIME.search(cell)):
        hour, minute, second = (int(part or 0) for part in match.group(1, 2, 3))
        is_morning, is_afternoon = map(bool, match.group(4, 5))
        if (is_morning or is_afternoon) and hour <= 12:
            hour = hour % 12 + 12 * is_afternoon
        cell, time = cell[: match.start()], timedelta(hours=hour, minutes=minute, seconds=second)
    if len(cell) >= _LONGEST or _VERSION.fullmatch(cell):
        return "", time
    mark = "." if re.fullmatch(r"[0-9]{1,2}(\. ?[0-9]+){2}", cell) else " "
    day = _MARKS.sub(mark, _NO_PART.sub("", cell)).replace("sept ", "sep ")
    return day if _DAY.fullmatch(day) else "", time


def _days(
    name: str, counts: Counter[str], date_format: str | None
) -> tuple[dict[str, datetime], str]:
    """Read the days. Where day and month could be either way, those that cannot be so decide."""
    days = _parsed(counts, _PLAIN)
    if order := date_format and _order_of(date_format):
        spaced = {day: day.replace(".", " ") for day in counts if day not in days}
        found = _parsed(spaced.values(), _ORDERS[order])
        return days | {day: found[parts] for day, parts in spaced.items() if parts in found}, ""
    days |= _parsed(counts, ["%d.%m.%Y", "%d.%m.%y"])  # With dots the day comes first.
    rest = counts.keys() - days
    day_first, month_first = (_parsed(rest, _ORDERS[order]) for order in ("dmy", "mdy"))
    n_day_first = sum(counts[day] for day in day_first.keys() - month_first)
    n_month_first = sum(counts[day] for day in month_first.keys() - day_first)
    usual, other = (day_first, month_first)[:: 1 if n_day_first > n_month_first else -1]
    share = max(n_day_first, n_month_first) / max(n_day_first + n_month_first, 1)
    if day_first != month_first and share < _LEAST_ORDER_SHARE:
        doubt = f"The dates in {name!r} may have the day or the month first. Say which, {_EXAMPLE}."
        return days | other | usual, doubt
    if exceptions := sorted(other.keys() - usual):
        warnings.warn(
            f"Most dates in {name!r} have the {'day' if usual is day_first else 'month'} first, "
            f"but {min(n_day_first, n_month_first):,} cannot, such as "
            f"{exceptions[0].replace(' ', '/')!r}. Those are read the other way. More may be meant "
            "so: write them all as 2024-03-31.",
            stacklevel=1,
        )
    return days | other | usual, ""


def _by_format(cells: Collection[str], date_format: str | None) -> dict[str, datetime]:
    """Read the cells by a format of the user's that is more than an order of day and month."""
    if date_format is None or _order_of(date_format):
        return {}
    # With its zone, or with a time that the format lacks, a cell is read by its start.
    starts = {cell: _TIME.sub("", cell) for cell in cells if len(cell) < _LONGEST}
    found = _parsed({*starts, *starts.values()}, [re.sub(" ?%[zZ]", "", date_format)])
    by_start = {
        cell: found[start] + _day_and_time(cell)[1]
        for cell, start in starts.items()
        if start in found
    }
    return by_start | {cell: found[cell] for cell in starts if cell in found}


def _order_of(date_format: str) -> str | None:
    """Return "dmy" for "%d/%m/%Y", with or without a time, or for "DD/MM/YYYY" or "DMY"."""
    typed = date_format.lower()
    if match := re.fullmatch(r"(day|month)[-_ ]?first", typed):
        return "dmy" if match[1] == "day" else "mdy"
    if "%" in typed:
        match = re.match(r"%([dmy])\W+%([dmy])\W+%([dmy])", typed)
    else:
        match = re.match(r"([dmy])\1*\W*([dmy])\2*\W*([dmy])", typed)
    return order if match and (order := "".join(match.groups())) in _ORDERS else None


def _parsed(cells: Iterable[str], formats: Iterable[str]) -> dict[str, datetime]:
    """Read each cell by the first format that fits it."""
    import pandas as pd

    left, found = sorted(cell for cell in cells if re.search("[0-9]", cell)), dict[str, datetime]()
    for form in formats:
        moments = pd.to_datetime(left, format=form, errors="coerce")
        fits = moments.notna()
        found |= zip(compress(left, fits), moments[fits].to_pydatetime(), strict=True)
        left = [cell for cell in left if cell not in found]
    return found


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
