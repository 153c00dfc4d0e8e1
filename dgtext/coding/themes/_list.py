"""The user's list of themes, in any of its forms, as checked themes."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from dgtext._core import _limits
from dgtext.io._output import cell_as_text
from dgtext.io._safe_text import as_typed
from dgtext.io.reading._cells import plain, python_value
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import Source
from dgtext.text._words import find_words

GENERAL = "General remarks"
_KEYWORD_GAP = re.compile(r"[\r\n,;|]")
_EXAMPLE_GAP = re.compile(r"[\r\n|]")
_NAME_COLUMNS = "name", "theme"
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


def read_themes(given: Any) -> list[Theme]:
    """Read the parameter ``themes``."""
    themes, places = list[Theme](), dict[str, str]()
    for place, cells in _rows(given):
        if not any(cell_as_text(cell).strip() for cell in cells.values()):
            continue
        theme = theme_in(place, cells)
        if earlier := places.get(plain(theme.name)):
            raise ValueError(f"Two themes are named {theme.name!r}, in {earlier} and {place}.")
        places[plain(theme.name)] = place
        themes.append(theme)
        _limits.check_limit(
            len(themes), _limits.THEMES, "There are {} themes or more", "Merge some."
        )
    if not themes:
        raise ValueError("themes has no theme.")
    return themes


def _rows(given: Any) -> Iterator[tuple[str, _Cells]]:
    """Yield each theme's place, for an error to name, and its cells by their columns."""
    if isinstance(given, str | os.PathLike):
        return _rows_of_file(os.fspath(given))
    if hasattr(given, "iterrows"):
        table = given.reset_index() if plain(given.index.name or "") in _NAME_COLUMNS else given
        return ((f"row {label}", row.to_dict()) for label, row in table.astype(object).iterrows())
    if hasattr(given, "to_dicts"):  # polars.
        given = given.to_dicts()
    elif hasattr(given, "items") and not _is_numbered(given):
        given = [_named(name, about) for name, about in given.items()]
    elif not isinstance(given, Iterable) or isinstance(given, bytes | set | frozenset):
        kinds = "a list of names, a dict of descriptions, a table or a file's path"
        raise ValueError(f"themes must be {kinds}; got {given!r:.60}.")
    return (
        (f"item {i}", item if isinstance(item, Mapping) else {"name": item})
        for i, item in enumerate(given)
    )


def _is_numbered(given: Any) -> bool:
    """Tell a Series of names from one of descriptions, whose index has the names."""
    return hasattr(given, "iloc") and given.index.dtype.kind in "iu"


def _named(name: object, about: object) -> _Cells:
    if isinstance(about, Mapping):
        return {**about, "name": name}
    return {"name": name, "keywords" if isinstance(about, list | tuple) else "description": about}


def _rows_of_file(path: str) -> Iterator[tuple[str, _Cells]]:
    if not os.path.isfile(path):
        advice = "Write one name on each line of a .txt file. In Python, a list will do"
        raise ValueError(f"themes names the file {path!r}, but there is none. {advice}.")
    is_list = path.lower().endswith(".txt")
    source = Source(path, lines=True) if is_list else Source(path).as_table(_NAME_COLUMNS)
    for record in read_records(source, str.splitlines):
        cells = {name: _as_typed(cell) for name, cell in record.kept}
        yield record.place, {"name": record.text} if is_list else cells


def _as_typed(cell: object) -> object:
    value = python_value(cell)
    return as_typed(value) if isinstance(value, str) else value


def theme_in(place: str, given: _Cells) -> Theme:
    """Read one row of cells. An error names its ``place``."""
    cells = {_field(column): cell for column, cell in given.items()}
    if "name" not in cells and "theme" in cells:
        cells["name"] = cells.pop("theme")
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


def _field(column: object) -> str:
    """Let "Counter-examples", "counterexample" and "Key words" name their fields."""
    letters = re.sub(r"[\W_]", "", plain(column)).removesuffix("s")
    fields = (*Theme._fields, "theme")
    matching = (field for field in fields if field.replace("_", "").removesuffix("s") == letters)
    return next(matching, plain(column))


def _check_columns(cells: _Cells) -> None:
    """A table may have notes beside the fields. A field that is misspelled must not be lost."""
    if "name" not in cells:
        raise ValueError(f"themes needs a column 'name'; it has {[*cells]!r:.200}.")
    for column in cells.keys() - Theme._fields:
        if near := difflib.get_close_matches(column, Theme._fields, n=1, cutoff=0.75):
            raise ValueError(f"themes has a column {column!r}. Is that meant to be {near[0]!r}?")


def _line(cell: object) -> str:
    return " ".join(cell_as_text(cell).split())


def _items(cell: object, gap: re.Pattern[str]) -> tuple[str, ...]:
    is_list = isinstance(cell, list | tuple | np.ndarray)
    items: Any = cell if is_list else gap.split(cell_as_text(cell))
    return tuple(dict.fromkeys(filter(None, map(_line, items))))
