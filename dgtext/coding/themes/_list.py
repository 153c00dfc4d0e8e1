"""One theme, and how it is read from a row of cells."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dgtext.io._output import cell_as_text
from dgtext.io.reading._cells import plain
from dgtext.text._words import find_words

GENERAL = "General remarks"
_KEYWORD_GAP = re.compile(r"[\r\n,;|]")
_EXAMPLE_GAP = re.compile(r"[\r\n|]")
_Cells = Mapping[str, Any]


class Theme(NamedTuple):
    """A subject that the user counts."""

    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    counter_examples: tuple[str, ...] = ()

    @property
    def is_general(self) -> bool:
        """Whether it is the remarks in general, which a passage with another theme is not."""
        return is_general(self.name)


def is_general(name: str) -> bool:
    """Tell whether a theme's name is that of the remarks in general."""
    return plain(name) == plain(GENERAL)


def theme_in(place: str, given: _Cells) -> Theme:
    """Read one row of cells. An error names its ``place``."""
    cells = {column_key(column): cell for column, cell in given.items()}
    _check_columns(cells)
    if isinstance(cells.get("name"), list | tuple) or not _line(cells.get("name")):
        raise ValueError(f"In themes, {place} needs one name.")
    keywords = _items(cells.get("keywords"), _KEYWORD_GAP)
    if wordless := [keyword for keyword in keywords if not find_words(keyword)]:
        raise ValueError(f"In themes, {place} has the keyword {wordless[0]!r}, which has no word.")
    examples, counter_examples = (
        _items(cells.get(column), _EXAMPLE_GAP) for column in ("examples", "counter_examples")
    )
    if both := sorted({*examples} & {*counter_examples}):
        raise ValueError(f"In themes, {place} has {both[0]!r:.60} as example and counter-example.")
    description = _line(cells.get("description"))
    return Theme(_line(cells["name"]), description, keywords, examples, counter_examples)


def column_key(column: object) -> str:
    """Spell a title as it is compared. "Counter-examples" and "Key words" name their fields."""
    letters = re.sub(r"[\W_]", "", plain(column)).removesuffix("s")
    fields = {field.replace("_", "").removesuffix("s"): field for field in Theme._fields}
    return (fields | {"definition": "description"}).get(letters, letters)


def _check_columns(cells: _Cells) -> None:
    """A table may have notes beside the fields. A field that is misspelled must not be lost."""
    for column in cells.keys() - Theme._fields:
        if near := difflib.get_close_matches(column, Theme._fields, n=1, cutoff=0.75):
            raise ValueError(f"themes has a column {column!r}. Is that meant to be {near[0]!r}?")


def _line(cell: object) -> str:
    return " ".join(cell_as_text(cell).split())


def _items(cell: object, gap: re.Pattern[str]) -> tuple[str, ...]:
    is_list = isinstance(cell, list | tuple | np.ndarray)
    items: Any = cell if is_list else gap.split(cell_as_text(cell))
    return tuple(dict.fromkeys(filter(None, map(_line, items))))
