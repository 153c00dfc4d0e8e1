"""The rows of a codebook, as checked entries."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._list import Theme, theme_in
from dgtext.io._output import cell_as_text
from dgtext.io._safe_text import as_typed
from dgtext.io.reading._cells import plain
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import Source
from dgtext.project._codebook import Judgement
from dgtext.topics._discs import text_code
from dgtext.topics._sheet import as_example

NOISE, SPLIT, WAS_SPLIT, CHOSEN = "noise", "split", "was split", "chosen"
_MOST_ROWS = 200_000
_EXAMPLE_GAP = re.compile(r"[\r\n]+|\s\|\s")
_CODE = re.compile("c[0-9a-f]{8}")  # The letter keeps a spreadsheet from reading a number.
_STAMP = re.compile("m([0-9a-f]{8})(?:-([0-9a-f]{8}))?")
_MEANING = Theme._fields[1:]
_Cells = dict[str, str]


class Stamp(NamedTuple):
    """The cell ``map``: which map wrote a row, and which theme it wrote there."""

    identity: str
    # In a theme's row, its id. In a topic's, the mark of the theme's name, so that an edit shows. A
    # topic that the user has put in its theme has none.
    mark: str | None = None

    def __str__(self) -> str:
        return f"m{self.identity}" + (f"-{self.mark}" if self.mark else "")

    @classmethod
    def read(cls, cell: str) -> Self | None:
        """Read a cell. Any other text than a stamp is none."""
        match = _STAMP.fullmatch(cell.lower())
        return cls(*match.groups()) if match else None

    @staticmethod
    def mark_of(theme: str) -> str:
        """Return the mark of a theme's name."""
        return f"{text_code(plain(theme)):08x}"


class Entry(NamedTuple):
    """One row of a codebook. One with no ``topic`` is a theme."""

    place: str  # How an error names it.
    topic: int | None
    name: str
    theme: str | None  # It is None if there is no such column.
    examples: list[str]
    action: str | None  # It is None if there is no such column.
    codes: frozenset[int]  # Of the units that were chosen for it on a page.
    meaning: _Cells  # Those of a theme's fields that have a column.
    stamp: Stamp | None

    def has_mark_of(self, theme: str) -> bool:
        """Tell whether the map wrote this row with a certain theme."""
        return self.stamp is not None and self.stamp.mark == Stamp.mark_of(theme)

    def as_theme(self, before: Theme) -> Theme:
        """Read a theme's row. What has no column stays as it was ``before``."""
        cells = before._asdict() | self.meaning | {"name": self.theme}
        if "examples" in self.meaning:
            cells["examples"] = self.examples
        return theme_in(f"the codebook's {self.place}", cells)

    def error(self, problem: str) -> ValueError:
        """Return the error for a mistake in this row."""
        return _error(self.place, problem)


class CodebookRows(NamedTuple):
    """A codebook's topics and themes, and its judged passages, which name themes by stamp."""

    entries: list[Entry]
    review: list[Judgement]


def read_codebook(codebook: Any) -> CodebookRows:
    """Read a DataFrame, or the path of a CSV file or a workbook."""
    entries, review = dict[object, Entry](), list[Judgement]()
    for place, cells in _rows(codebook):
        if len(entries) + len(review) == _MOST_ROWS:
            raise ValueError(f"The codebook has over {_MOST_ROWS:,} rows. Is it the right file?")
        if cells.get("passage"):
            review.append(_judgement(place, cells))
        if not any(cells.get(name) for name in ("topic", "name", "theme", "examples", "action")):
            continue
        entry = _entry(place, cells)
        key = entry.topic if entry.topic is not None else entry.theme if entry.codes else place
        if earlier := entries.get(key):
            if not (entry.codes and earlier.codes):  # A long list of texts takes several rows.
                raise entry.error(f"topic {entry.topic} is in {earlier.place} too")
            entry = earlier._replace(codes=earlier.codes | entry.codes)
        entries[key] = entry
    if not entries:
        raise ValueError("The codebook has no rows.")
    return CodebookRows([*entries.values()], review)


def _rows(codebook: Any) -> Iterator[tuple[str, _Cells]]:
    """Yield the place of each row, and its cells by their columns' names in lower case."""
    if isinstance(codebook, str | os.PathLike):
        source = Source(os.fspath(codebook)).as_table(["name", "theme"])
        for record in read_records(source, str.splitlines):
            yield record.place, {plain(name): as_typed(_text(cell)) for name, cell in record.kept}
        return
    if not hasattr(codebook, "iterrows"):
        kind = type(codebook).__name__
        raise ValueError(f"A codebook is a pandas DataFrame, or the path of a file; got {kind}.")
    table = codebook.reset_index() if plain(codebook.index.name or "") == "topic" else codebook
    if {"name", "theme"}.isdisjoint(map(plain, table.columns)):
        raise ValueError(f"A codebook needs a column 'name'; this has {[*table.columns]!r:.200}.")
    for label, cells in table.astype(object).iterrows():
        yield f"row {label}", {plain(name): _text(cell) for name, cell in cells.items()}


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple | np.ndarray):
        return "\n".join(as_example(str(example)) for example in cell)
    return cell_as_text(cell).strip()


def _entry(place: str, cells: _Cells) -> Entry:
    name, theme = cells.get("name", ""), cells.get("theme")
    examples = [*filter(None, map(as_example, _EXAMPLE_GAP.split(cells.get("examples", ""))))]
    topic, action = _topic(place, cells.get("topic", "")), plain(cells.get("action", ""))
    codes, stamp = cells.get("texts", "").lower().split(), Stamp.read(cells.get("map", ""))
    if action not in ("", NOISE, SPLIT, WAS_SPLIT, CHOSEN):
        raise _error(place, f"the action is {action!r:.40}. It can be {NOISE}, {SPLIT} or empty")
    if not all(map(_CODE.fullmatch, codes)):
        raise _error(place, "the column 'texts' is the page's. Put texts of yours in 'examples'")
    if topic is None:
        name = theme = theme or name
        if action in (SPLIT, WAS_SPLIT):
            raise _error(place, "only a topic that has a number can be split")
    if not name and (topic is None or "name" in cells):
        raise _error(place, "it has no name")
    meaning = {field: cells[field] for field in _MEANING if field in cells}
    numbers = frozenset(int(code[1:], 16) for code in codes)
    given_action = action if "action" in cells else None
    return Entry(place, topic, name, theme, examples, given_action, numbers, meaning, stamp)


def _judgement(place: str, cells: _Cells) -> Judgement:
    yes, no = (
        tuple(key[1:] for key in cells.get(name, "").lower().split()) for name in ("yes", "no")
    )
    opinion: Any = plain(cells.get("opinion", ""))
    if opinion not in ("", *OPINIONS):
        raise _error(
            place, f"the opinion is {opinion!r:.40}. It can be {', '.join(OPINIONS)} or empty"
        )
    return Judgement("passage", cells["passage"], yes=yes, no=no, opinion=opinion or None)


def _topic(place: str, cell: str) -> int | None:
    if not cell:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,9})(?:[.,]0+)?", cell)):
        raise _error(place, f"the topic is {cell!r:.40}. It must be one topic's number, or empty")
    return int(match[1])


def _error(place: str, problem: str) -> ValueError:
    return ValueError(f"The codebook, {place}: {problem}.")
