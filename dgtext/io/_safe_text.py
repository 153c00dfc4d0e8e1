"""Users' text in a CSV file or on a terminal, where it must stay text."""

import re
from typing import TypeVar

T = TypeVar("T")
_NUMBER = re.compile(r"[-+]([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
# A spreadsheet that splits at semicolons or tabs does not see a comma-separated cell's quotes. It
# begins a new cell after each of those, and after a line break. There a dash is mostly an item of
# a list, so it counts only before a number, a call or a link to another program.
_INNER_FORMULA = re.compile(
    r'[;\t\r\n](?=[ "]*+(?:[=@]|[-+](?:[-+ ]{0,9}[0-9.]|[^;\t\r\n(|!]*+[(|!])))'
)
_GUARD = re.compile(r"""(?:^|(?<=[;\t\r\n]))'(?=[\s"]*+[-+=@])""")
# Controls, line separators, marks that turn the direction of writing, and half surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def as_text(value: T) -> T | str:
    """Put an apostrophe before each part of a string that a spreadsheet would run as a formula."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    runs = value.lstrip()[:1] in tuple("=+-@") or value[:1] in ("\t", "\r")
    return ("'" if runs else "") + _INNER_FORMULA.sub(r"\g<0>'", value)


def as_typed(cell: str) -> str:
    """Take out the apostrophes that :func:`as_text` has put in."""
    return _GUARD.sub("", cell)


def printable(value: object) -> str:
    """Spell out the characters that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(value))
