"""A column's cells as numbers, with what people write round them. docs/files.md has the rules.

Cells are in lower case, and without stray spaces.
"""

import re
import warnings
from collections.abc import Collection

from dgtext.io.values._missing import is_no_answer

_NUMBER = r"(?P<number>[-+\u2212]?(?:[0-9][0-9., ]*[0-9]|[.,]?[0-9]+)(?:e[-+]?[0-9]{1,3})?)"
_CURRENCY = r"[$£€¥₹]"
_OUT_OF = r"(?:/|out of) ?(?P<unit>100|[0-9]{1,2})"
_WORDS = r"(?P<words>[^\W\d][^\d]*?)"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:rated )?{_NUMBER}(?: ?{_OUT_OF})?(?:[- ]?(?:stars?|★))?",
        rf"{_NUMBER} ?(?P<unit>%|{_CURRENCY})",
        rf"(?P<unit>{_CURRENCY}) ?{_NUMBER}",
        rf"{_NUMBER}(?: ?[-\u2013\u2014=:.)] | ?[\u2013\u2014=:]| ?\(){_WORDS}\)?",  # "4 - Agree".
        rf"{_WORDS} (?:\(|- ){_NUMBER}\)?",  # "Agree (4)", or "Extremely likely - 10".
    )
]
_NAMES = "zero one two three four five six seven eight nine ten"
_SPELLED_OUT = re.compile(rf"({'|'.join(_NAMES.split())})(?: stars?)?")
_STARS = re.compile("[★⭐]+☆*")


def _digits(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{thousands} ][0-9]{{3}})+"
    return re.compile(rf"[-+\u2212]?({whole})?([{point}][0-9]+)?(?<=[0-9])(e[-+]?[0-9]+)?")


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}  # By decimal mark.
_CODE = re.compile(r"0[0-9]{2,}|\+[0-9 ]{7,}|[0-9]{16,}")  # Such as a postcode or a phone number.
_NAME_OF_VERSIONS = re.compile(r"\b(?:version|ver|release|build|firmware)\b|version$")
_DOTTED = re.compile(r"[0-9]{1,2}\.([0-9]+)")


def read_numbers(name: str, cells: Collection[str]) -> dict[str, float]:
    """Return the value of each cell that is a number. One such as "6 - Don't know" has NaN.

    There is none if the cells only look like numbers, or are in several units.
    """
    matches = {cell: match for cell in cells if (match := _match(cell))}
    units = {parts.get("unit") for parts in matches.values()} - {None}
    words = [parts["words"] for parts in matches.values() if "words" in parts]
    is_numbered_list = len({*words}) < len(words)  # As are "Room - 1" and "Room - 2".
    if len(units) > 1 or is_numbered_list or _are_codes(name, cells):
        return {}
    values = _values(name, {parts["number"] for parts in matches.values()})
    return {
        cell: float("nan") if is_no_answer(parts.get("words", "")) else values[parts["number"]]
        for cell, parts in matches.items()
        if parts["number"] in values
    }


def is_bare_number(cell: str) -> bool:
    """Tell whether a cell is a number with nothing round it."""
    return bool(re.fullmatch(_NUMBER, cell))


def _match(cell: str) -> dict[str, str] | None:
    if _STARS.fullmatch(cell.replace("\ufe0f", "")):
        return {"number": str(cell.count("★") + cell.count("⭐"))}
    if spelled := _SPELLED_OUT.fullmatch(cell):
        return {"number": str(_NAMES.split().index(spelled[1]))}
    matches = (pattern.fullmatch(cell) for pattern in _SPELLINGS * (len(cell) < 200))
    return next((match.groupdict() for match in matches if match), None)


def _values(name: str, numbers: set[str]) -> dict[str, float]:
    """Read some numbers by the decimal mark that fits most of them."""
    fitting = {mark: {*filter(pattern.fullmatch, numbers)} for mark, pattern in _DIGITS.items()}
    usual, other = ",." if len(fitting[","]) > len(fitting["."]) else ".,"
    if fitting["."] and fitting["."] == fitting[","] and all("," in cell for cell in fitting["."]):
        example = min(fitting["."])
        warnings.warn(f"The comma in {example!r}, in {name!r}, marks thousands.", stacklevel=1)
    return {cell: _value(cell, mark) for mark in (other, usual) for cell in fitting[mark]}


def _value(number: str, decimal_mark: str) -> float:
    digits = number.replace("," if decimal_mark == "." else ".", "").replace(" ", "")
    return float(digits.replace(",", ".").replace("\u2212", "-"))


def _are_codes(name: str, cells: Collection[str]) -> bool:
    """Tell whether a number would lose a part of the cells, as of 007 or of the version 1.10."""
    if any(map(_CODE.fullmatch, cells)):
        return True
    decimals = [match[1] for cell in cells if (match := _DOTTED.fullmatch(cell))]
    if decimals and _NAME_OF_VERSIONS.search(name.lower().replace("_", " ")):
        return True
    # A program writes prices with two decimals each, and measures with no zero at the end.
    has_last_zero = any(len(digits) == 2 and digits.endswith("0") for digits in decimals)
    is_uneven = has_last_zero and any(len(digits) == 1 for digits in decimals)
    return is_uneven and not any(map(str.isdecimal, cells))
