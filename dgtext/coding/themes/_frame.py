"""The user's code frame, in any of its forms: checked themes, with their parents and numbers."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dgtext._core import _limits
from dgtext.coding.themes._list import Theme, column_key, theme_in
from dgtext.coding.themes._parents import (
    NET,
    NO_NET,
    FrameRow,
    ThemePath,
    code_key,
    parents_by_theme,
    path_in,
    rank_of,
    spelled_path,
)
from dgtext.io._decoding import Lines
from dgtext.io._output import cell_as_text
from dgtext.io.reading._cells import plain
from dgtext.io.reading._input import naming
from dgtext.io.reading._spreadsheets import file_and_sheet, read_spreadsheet
from dgtext.io.values._typed_columns import YES_OR_NO

# The titles of a frame's columns. Of several for the names, the first counts.
_SUB_NAMES = "subtheme", "sub-theme", "sub theme", "subcategory", "sub-category", "sub category"
_NAMES = (
    *(*_SUB_NAMES, "name", "theme name", "code name", "label", "code label"),
    *("theme", "themes", "category", "code", "codes"),
)
_PARENTS = "parent", "parent theme", "parent code", "net", "category", "subnet"
_CODES = "code", "code number", "code no", "code id", "number", "no", "id", "value"
_NET_MARKS = YES_OR_NO | {"x": 1.0, "1": 1.0, "net": 1.0, "0": 0.0}
_NUMBERED = re.compile(r"(\s*)(\d+(?:\.\d+)*)[.):]?\s+(?:[-–]\s+)?(\S.*)", re.S)
_BULLET = re.compile(r"^(\s*)(?:[-*•]|\d+[.)])\s+")
_BLANK = re.compile(r"\s*(?:```\w*\s*)?")  # A list that is copied from a chat may have its fence.
_NAME_END = re.compile(r"\t|(?<!\b[Nn][Ee][Tt]):\s")
_Cells = Mapping[str, Any]
_Rows = Iterable[tuple[str, _Cells]]


class FrameEntry(NamedTuple):
    """A theme, with the names of its parents from the top down, and its number in the frame."""

    theme: Theme
    parent: ThemePath = ()
    code: str = ""

    def as_row(self) -> dict[str, Any]:
        """Spell it as a row that ``read_frame`` takes."""
        place = {"parent": spelled_path(self.parent), "code": self.code}
        return self.theme._asdict() | {title: cell for title, cell in place.items() if cell}


class _Titles(NamedTuple):
    """The keys of the columns that say where a row stands."""

    name: str
    parents: list[str]
    code: str
    net: str  # A column that marks the rows which are nets.


def read_frame(given: Any) -> list[FrameEntry]:
    """Read the parameter ``themes``."""
    return _frame_of(_rows(given))


def read_themes(given: Any) -> list[Theme]:
    """Read the parameter ``themes``, for a coder that knows no parents."""
    return [entry.theme for entry in read_frame(given)]


def pasted_frame(text: str) -> list[FrameEntry]:
    """Read a spreadsheet's cells with their titles, or lines such as "Price: fees, value"."""
    numbered = enumerate(text.splitlines(), 1)
    lines = [(f"line {i}", line) for i, line in numbered if not _is_blank(line)]
    if not lines:
        raise ValueError("Write one theme on each line.")
    titles = lines[0][1].split("\t")
    if titles[1:] and not {*map(plain, titles)}.isdisjoint(_NAMES[:-2]):
        rows = (
            (place, dict(zip(titles, line.split("\t"), strict=False))) for place, line in lines[1:]
        )
        return _frame_of(rows)
    return _frame_of((place, _described(line)) for place, line in lines)


def _is_blank(cell: object) -> bool:
    return bool(_BLANK.fullmatch(cell_as_text(cell)))


def _described(line: str) -> _Cells:
    name, *rest = _NAME_END.split(line.strip(), 1)
    return {"name": line[: len(line) - len(line.lstrip())] + name, "description": "".join(rest)}


def _rows(given: Any) -> _Rows:
    """Yield each row's place, for an error to name, and its cells by their columns."""
    if isinstance(given, str | os.PathLike):
        return _rows_of_file(os.fspath(given))
    if hasattr(given, "iterrows"):
        is_named = plain(given.index.name or "") in (*_NAMES, *_CODES) and "name" not in given
        table = given.reset_index() if is_named else given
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


def _rows_of_file(name: str) -> _Rows:
    if not os.path.isfile(file_and_sheet(name)[0]):
        advice = "Write one name on each line of a .txt file. In Python, a list will do"
        raise ValueError(f"themes names the file {name!r}, but there is none. {advice}.")
    if not name.lower().endswith(".txt"):
        return read_spreadsheet(name, _NAMES).rows
    with naming(name):
        return [(f"line {i}", {"name": line}) for i, line in enumerate(Lines(Path(name), None), 1)]


def _frame_of(given: _Rows) -> list[FrameEntry]:
    rows, typed_titles = list[tuple[str, dict[str, Any]]](), dict[str, str]()
    for place, cells in given:
        filled = {title: cell for title, cell in cells.items() if not _is_blank(cell)}
        typed_titles |= {column_key(title): str(title) for title in filled}
        rows += [(place, {column_key(t): cell for t, cell in filled.items()})] * bool(filled)
        # A parent may have a row of its own.
        _limits.check_limit(
            len(rows) // 2, _limits.THEMES, "There are {} themes or more", "Merge some."
        )
    if not rows:
        raise ValueError("themes has no theme.")
    titles = _titles_of(rows, typed_titles)
    placed = [*_placed_rows(rows, titles)]
    entries = _entries(placed, {titles.name, titles.code, titles.net, *titles.parents})
    _warn_of_unused(typed_titles, titles)
    return entries


def _titles_of(rows: list[tuple[str, dict[str, Any]]], typed: dict[str, str]) -> _Titles:
    """Tell which column has the names, and which have the parents and the numbers."""

    def among(titles: Iterable[str], *taken: str) -> list[str]:
        return [key for key in map(column_key, titles) if key in typed and key not in taken]

    def cells_under(key: str) -> set[str]:
        return {code_key(cell_as_text(cells[key])) for _, cells in rows if key in cells}

    names = among(_NAMES)
    if names[:1] == ["code"] and all(cell[0].isdecimal() for cell in cells_under("code")):
        names = among(["description"]) or names
    if not names:
        raise ValueError(f"themes needs a column 'name'; it has {[*typed.values()]!r:.200}.")
    marking = [key for key in among(["net"]) if cells_under(key) <= _NET_MARKS.keys()]
    marking += [key for key in among(["type"]) if "net" in cells_under(key)]
    wholes = among(["theme"]) if names[0] in map(column_key, _SUB_NAMES) else []
    parents = [*among(_PARENTS, names[0], *marking), *wholes]
    return _Titles(names[0], parents, [*among(_CODES, names[0]), ""][0], [*marking, ""][0])


def _placed_rows(
    rows: list[tuple[str, dict[str, Any]]], titles: _Titles
) -> Iterator[tuple[FrameRow, dict[str, Any]]]:
    """Yield what each row says of its place, and its cells. One with only a parent is a heading."""
    names = [cells.get(titles.name, "") for _, cells in rows]
    parents = [_parent_cells(rows, key) for key in titles.parents]
    numbered = [_NUMBERED.fullmatch(cell_as_text(name)) for name in names]
    for i, (place, cells) in enumerate(rows):
        parent = tuple(part for column in parents for part in path_in(column[i]))
        name, code = cell_as_text(names[i]), cell_as_text(cells.get(titles.code)).strip()
        if all(numbered) and (match := numbered[i]):
            name, code = match[1] + match[3], code or match[2]
        name = _BULLET.sub(r"\1", name).expandtabs()
        if parent and cells.keys() <= {*titles.parents}:
            continue
        if isinstance(names[i], list | tuple) or not path_in(name):
            raise ValueError(f"In themes, {place} needs one name.")
        is_marked = _NET_MARKS.get(code_key(cell_as_text(cells.get(titles.net))))
        rank = NET if is_marked and rank_of(name) == NO_NET else rank_of(name)
        indent = len(name) - len(name.lstrip())
        yield FrameRow(place, path_in(name), parent, code, indent, rank), cells


def _parent_cells(rows: list[tuple[str, dict[str, Any]]], key: str) -> list[str]:
    """Read a column of parents. If it names each only once, from its top, the blanks repeat."""
    cells = [cell_as_text(own.get(key)).strip() for _, own in rows]
    counts = Counter(filter(None, map(plain, cells)))
    is_written_once = cells[0] and len(counts) > 1 and max(counts.values()) == 1
    for i in range(1, len(cells)) if is_written_once else ():
        cells[i] = cells[i] or cells[i - 1]
    return cells


def _entries(rows: list[tuple[FrameRow, dict[str, Any]]], used: set[str]) -> list[FrameEntry]:
    """Keep the rows that are themes. Those that share a name go by their paths."""
    parents = parents_by_theme([row for row, _ in rows])
    counts = Counter(plain(rows[i][0].path[-1]) for i in parents)
    _limits.check_limit(len(parents), _limits.THEMES, "There are {} themes", "Merge some.")
    entries, named, numbered = [], dict[str, str](), dict[str, str]()
    for i, parent in parents.items():
        row, cells = rows[i]
        name, place = row.path[-1], row.place
        name = spelled_path((*parent, name)) if counts[plain(name)] > 1 else name
        if (earlier := named.setdefault(plain(name), place)) != place:
            raise ValueError(f"Two themes are named {name!r}, in {earlier} and {place}.")
        if row.code and (earlier := numbered.setdefault(code_key(row.code), place)) != place:
            raise ValueError(
                f"Two themes have the code {row.code}, in {earlier} and {place}. A spreadsheet "
                "turns 1.10 into 1.1, unless its column is one of text."
            )
        meaning = {title: cell for title, cell in cells.items() if title not in used}
        entries.append(FrameEntry(theme_in(place, meaning | {"name": name}), parent, row.code))
    return entries


def _warn_of_unused(typed: dict[str, str], titles: _Titles) -> None:
    used = {titles.name, titles.code, titles.net, *titles.parents, *Theme._fields}
    if unused := [title for key, title in typed.items() if key not in used]:
        warnings.warn(f"These columns of the frame are not used: {unused!r:.300}.", stacklevel=1)
