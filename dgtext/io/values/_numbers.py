"""A column's cells as numbers, with what people write round them. docs/files.md has the rules.

Cells are in lower case, and without stray spaces.
"""

import re
import warnings
from collections.abc import Collection

import numpy as np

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
_CODE = re.compile(r"0[0-9]{2,}|\+[0-9 ]{7,}|[0-9]{16,}")  # Such as a postcode or a phone number.
_NAME_OF_VERSIONS = re.compile(r"\b(?:version|ver|release|build|firmware)\b|version$")
_DOTTED = re.compile(r"[0-9]{1,2}\.([0-9]+)")
_NO_ANSWER = re.compile(
    r"n[/.]?a\.?|#n/a|nan|nat|null|none|-+|skipped|refused|unsure"
    r"|(?:i )?(?:prefer|(?:would )?rather) not(?: to)? (?:say|answer|respond|disclose)"
    r"|(?:i )?(?:do not|don'?t) know|not (?:applicable|sure|answered)"
    r"|no (?:answer|opinion|response|rating)|does(?: not|n'?t) apply"
    r"|can(?:not|'?t) (?:say|remember)"
    r"|(?:not |un)?offered|(?:not |un)rated"  # A help desk asked for a rating, and got none.
)
_PLACEHOLDER = re.compile(r"unknown|missing|tb[acd]|\?+|[-+]?inf(?:inity)?|#[a-z/0]+[!?]|#+")
_CODES = 66, 77, 88, 97, 98, 99, 888, 997, 998, 999, 9999
_TOP_OF_RATINGS = 10


def _digits(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{thousands} ][0-9]{{3}})+"
    return re.compile(rf"[-+\u2212]?({whole})?([{point}][0-9]+)?(?<=[0-9])(e[-+]?[0-9]+)?")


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


def is_no_answer(cell: str) -> bool:
    """Tell whether a cell says that there is no answer, as "N/A" and "Don't know / refused" do."""
    cell = cell.replace("\u2019", "'")
    parts = re.split(r" ?/ ?| or | - ", cell.replace("n/a", "na"))
    is_code = cell.startswith("-") and cell[1:] in map(str, _CODES)
    return is_code or all(map(_NO_ANSWER.fullmatch, parts))


def is_placeholder(cell: str) -> bool:
    """Tell whether a cell stands for a value that was lost, as "unknown" and "#DIV/0!" do."""
    return bool(_PLACEHOLDER.fullmatch(cell))


def codes_for_no_answer(numbers: np.ndarray) -> np.ndarray:
    """Return the distinct ``numbers`` that are codes, as -99 is among ratings from 1 to 5."""
    is_code = np.isin(np.abs(numbers), _CODES) | np.isin(numbers, [-1, -7, -8, -9])
    rest = numbers[~is_code]
    if not len(rest) or rest.min() < 0:
        return numbers[:0]
    are_ratings = len(rest) > 1 and rest.max() <= _TOP_OF_RATINGS and np.ptp(rest) < 2 * len(rest)
    is_far = (numbers <= -_CODES[0]) | (are_ratings & (numbers > 0))
    # -1, 0 and 1 are a scale of their own.
    return numbers[is_code & (is_far | (are_ratings and rest.min() >= 1))]


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}  # By decimal mark.
