"""A table's header, and the wanted cells of its rows. docs/files.md states the rules."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import multimode
from typing import Any, NamedTuple

from dgtext.io.reading._source import Notes, Record, Source

Row = Sequence[object]  # A blank row has no cells.
HEAD_ROWS = 50  # A title may take this many rows above the header.
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")  # Or a decimal comma.
_TEXTS = {"text", "texts", "sentence", "review", "content", "body", "document", "message"}
_LABELS = {"label", "labels", "class", "category", "target", "sentiment"}


class Columns(NamedTuple):
    """A header, and the positions of the wanted cells."""

    names: Row
    text: int
    label: int | None
    kept: list[int]

    def record(self, row: Mapping[int, object], place: str) -> Record:
        """Take the wanted cells. A missing one is empty."""
        label = None if self.label is None else _label(row.get(self.label), place)
        kept = tuple((cell_text(self.names[i]).strip(), row.get(i)) for i in self.kept)
        return Record(cell_text(row.get(self.text), place), label, place, kept)


def find_header(rows: Sequence[Row], source: Source) -> tuple[int, Row]:
    """Return how many of a table's first ``rows`` come before its data, and its header."""
    names = [[plain(cell) for cell in row] for row in rows]
    reach = [max((i + 1 for i, name in enumerate(row) if name), default=0) for row in names]
    if not any(reach):
        raise ValueError("it holds no rows.")
    if (source.text or "").isdecimal():
        return 0, [str(i + 1) for i in range(max(multimode(len(row) for row in rows if row)))]
    position = _header_position(names, reach, source)
    return position + 1, rows[position]


def _header_position(names: list[list[str]], reach: list[int], source: Source) -> int:
    """Choose the header among rows of plain ``names``. ``reach`` counts each row's columns."""
    usual_reach = max(multimode([*filter(None, reach)][-10:]))
    first, *later = [i for i, width in enumerate(reach) if width >= usual_reach]
    accepted = {plain(source.text)} if source.text else {*source.leads} or _TEXTS
    naming = [i for i, row in enumerate(names) if accepted & {*row}]
    if first in naming:
        return first
    is_set_off = later and not all(reach[first : later[0]])  # By a blank row, as a title is.
    if is_set_off and later[0] in naming:
        return later[0]
    # A title or a cell of data may say "review" too, so any other row needs more than that.
    for i in naming:
        if source.text or source.leads or _LABELS & {*names[i]}:
            return i
    return next((i for i in naming if i < first and "text" in names[i] and names[i][-1]), first)


def find_columns(header: Row, source: Source, sure: bool = False) -> Columns:
    """Find the wanted columns. If names are ``sure`` to be no data, a lone one is the text's."""
    if source.leads:
        named = [i for i, cell in enumerate(header) if plain(cell)]
        return Columns(header, find_lead(header, source), None, named)
    lone = sure and len(header) == 1 and not source.text
    text = 0 if lone else find_column(header, source.text, "text")
    label = find_column(header, source.label, "label") if source.wants_labels else None
    if label == text:
        raise ValueError("`text` and `label` name the same column.")
    kept = dict.fromkeys(find_column(header, name, "keep") for name in source.keep)
    return Columns(header, text, label, [*kept])


def find_lead(header: Row, source: Source) -> int:
    """Find the column by which a header is known."""
    if not source.leads:
        return find_column(header, source.text, "text")
    names = [*map(plain, header)]
    if found := [name for name in source.leads if name in names]:
        return names.index(found[0])
    wanted = " or ".join(map(repr, source.leads))
    raise ValueError(f"its header needs a column {wanted}. The columns are {_listed(header)}.")


def find_column(header: Row, name: str | None, role: str) -> int:
    """Find a column by its ``name``, or by the usual names for its ``role``."""
    accepted = {plain(name)} if name is not None else _TEXTS if role == "text" else _LABELS
    found = [i for i, cell in enumerate(header) if plain(cell) in accepted]
    found = [i for i in found if header[i] == (name or role)] or found  # An exact spelling decides.
    if len(found) == 1:
        return found[0]
    listed = _listed(header)
    if found:
        raise ValueError(f"{len(found)} of the columns {listed} could be `{role}`. Name just one.")
    cause = f"there is no column {name!r} for" if name else "choose a column with"
    advice = "" if name else f" Pass a position, as in `{role}` 1, if there is no header."
    if all(re.fullmatch("'.*'", plain(cell)) for cell in header):
        advice = ' If they are in single quotes, pass `quote_char` "\'".'
    raise ValueError(f"{cause} `{role}`. The columns are {listed}.{advice}")


def records(rows: Iterable[tuple[str, Row]], start: int, columns: Columns) -> Iterator[Record]:
    """Take the rows from ``start`` on, and tell of each that is left out or looks wrong."""
    notes, width, gap = Notes(), len(columns.names), ""
    for i, (place, row) in enumerate(rows, start=-start):
        if i < -1 and row:
            notes.add("Skipped a title above the header", place)
        elif i >= 0 and not row:
            gap = gap or place  # Blank rows at the end move no text, and need no word.
        elif i >= 0:
            if any(map(plain, row[width:])):
                raise ValueError(
                    f"{place} has {len(row)} fields, but the table has {width}. Put quotes around "
                    "a text that holds the separator, or pass `separator`. If the cells are in "
                    'single quotes, pass `quote_char` "\'".'
                )
            if gap:
                notes.add("Skipped blank rows", gap)
            if len(row) < width:
                notes.add("Rows lack fields; they may be cut, or broken outside quotes", place)
            gap = ""
            yield columns.record(dict(enumerate(row)), place)
    notes.warn()


def cell_text(cell: object, place: str = "the header") -> str:
    """Return a cell as it was typed. "NA" and "null" are texts; only no value is empty."""
    cell = python_value(cell)
    if isinstance(cell, list | dict | bytes):
        raise ValueError(f"{place}: a cell holds {cell!r:.40}, which is not text.")
    if cell is None or cell != cell:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def python_value(cell: Any) -> object:
    """Return an Arrow scalar's value, or any other cell as it is."""
    if not hasattr(cell, "as_py"):
        return cell
    try:
        return cell.as_py()
    except (OverflowError, ValueError):  # Python's dates end with the year 9999.
        if cell.type.num_fields:
            raise ValueError(f"a cell of {cell.type} holds a date out of range.") from None
        return cell.cast("string").as_py()


def _listed(header: Row) -> str:
    return ", ".join(f"{cell_text(cell)!r:.40}" for cell in header[:20])


def _label(cell: object, place: str) -> str | tuple[str, ...]:
    cell = python_value(cell)
    if isinstance(cell, list):
        return tuple(cell_text(item, place) for item in cell)
    return cell_text(cell, place).strip()


def plain(name: object) -> str:
    """Return a name without its case and stray spaces."""
    return " ".join(cell_text(name).split()).casefold()
