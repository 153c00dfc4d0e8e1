"""Whether a column of text holds numbers or dates, and which. docs/page.md states the rules.

Each function takes ``counts``: how often each cell occurs, in lower case and without stray spaces.
"""

import re
import warnings
from collections import Counter
from collections.abc import Collection
from datetime import date

from dgtext.io.values._dates import date_readings

_EMPTY = ("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-")
# What a person or a spreadsheet puts in the place of a value, such as "#DIV/0!".
_NO_VALUE = re.compile(r"unknown|missing|tb[acd]|n\.a\.?|\?+|[-+]?inf(inity)?|#[a-z/0]+[!?]|#+")
_MOST_ODD_SHARE = 0.05  # Of other cells that are not of the column's type.
_LEAST_ORDER_SHARE = 0.75  # Of the dates that decide the order, for the order that most have.


def _number_pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{thousands} ][0-9]{{3}})+"
    return re.compile(rf"[-+\u2212]?({whole})?([{point}][0-9]+)?(?<=[0-9])(e[-+]?[0-9]{{1,2}})?")


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}  # By decimal mark.


def numbers_of(name: str, counts: Counter[str]) -> dict[str, float] | None:
    """Return the value of each cell that has one, or None if the column is not of numbers."""
    fitting = {mark: {*filter(pattern.fullmatch, counts)} for mark, pattern in _NUMBERS.items()}
    if not _is_of_type(name, counts, fitting["."] | fitting[","], "numbers"):
        return None
    usual, other = ",." if len(fitting[","]) > len(fitting["."]) else ".,"
    if usual == "." and fitting["."] == fitting[","] and all("," in cell for cell in fitting["."]):
        example = min(fitting["."])
        warnings.warn(f"The comma in {example!r}, in {name!r}, marks thousands.", stacklevel=1)
    return {cell: _number(cell, mark) for mark in (other, usual) for cell in fitting[mark]}


def dates_of(name: str, counts: Counter[str]) -> dict[str, date] | None:
    """Return the date of each cell that has one, or None if the column is not of dates."""
    readings = date_readings(counts)
    if not _is_of_type(name, counts, readings, "dates"):
        return None
    only_day_first = [cell for cell, dates in readings.items() if not dates.month_first]
    only_month_first = [cell for cell, dates in readings.items() if not dates.day_first]
    n_day_first = sum(counts[cell] for cell in only_day_first)
    n_month_first = sum(counts[cell] for cell in only_month_first)
    needs_order = any(dates.day_first != dates.month_first for dates in readings.values())
    share = max(n_day_first, n_month_first) / max(n_day_first + n_month_first, 1)
    if needs_order and share < _LEAST_ORDER_SHARE:
        message = f"The dates in {name!r} may have the day or the month first, so they are not "
        warnings.warn(message + "read as dates. Write them as 2024-03-31.", stacklevel=1)
        return None
    day_first = n_day_first > n_month_first
    if exceptions := only_month_first if day_first else only_day_first:
        warnings.warn(
            f"Most dates in {name!r} have the {'day' if day_first else 'month'} first, but "
            f"{min(n_day_first, n_month_first):,} cannot, such as {exceptions[0]!r}. Those are "
            "read the other way. More may be meant so: write them all as 2024-03-31.",
            stacklevel=1,
        )
    preferred = {cell: dates if day_first else dates[::-1] for cell, dates in readings.items()}
    return {cell: next(filter(None, dates)) for cell, dates in preferred.items()}


def is_no_value(cell: str) -> bool:
    """Tell whether a cell is empty, or stands in the place of a value."""
    return cell in _EMPTY or bool(_NO_VALUE.fullmatch(cell))


def _number(cell: str, decimal_mark: str) -> float:
    thousands = "," if decimal_mark == "." else "."
    digits = cell.replace(thousands, "").replace(" ", "")
    return float(digits.replace(",", ".").replace("\u2212", "-"))


def _is_of_type(name: str, counts: Counter[str], fitting: Collection[str], kind: str) -> bool:
    """Tell whether the ``fitting`` cells make the column. If so, warn of the others."""
    others = [cell for cell in counts if cell not in fitting and cell not in _EMPTY]
    n_fitting = sum(counts[cell] for cell in fitting)
    n_odd = sum(counts[cell] for cell in others if not _NO_VALUE.fullmatch(cell))
    if n_fitting <= 2 * n_odd:
        return False
    if n_odd > max(1, _MOST_ODD_SHARE * (n_fitting + n_odd)):
        warnings.warn(
            f"{name!r} is not read as {kind}, because {n_odd:,} of its {counts.total():,} cells "
            f"are not, such as {others[0]!r:.40}.",
            stacklevel=1,
        )
        return False
    if others:
        n_others = sum(counts[cell] for cell in others)
        warnings.warn(
            f"{name!r} is read as {kind}. Cells that are not, such as {others[0]!r:.40}, count as "
            f"empty: {n_others:,} of {counts.total():,}.",
            stacklevel=1,
        )
    return True
