"""Users' text in a CSV file."""

from typing import Any


def as_text(value: Any) -> Any:
    """Put an apostrophe before a string that a spreadsheet would run as a formula."""
    if isinstance(value, str) and (
        value.lstrip()[:1] in tuple("=+-@") or value[:1] in ("\t", "\r")
    ):
        return "'" + value
    return value
