"""What stands in a cell in the place of a value. Cells are in lower case."""

import re

import numpy as np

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
