"""Texts that people have coded: beside a map's own texts, or in a spreadsheet of their own."""

import os
import re
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext.coding.themes._judgements import judged_cells, listed_themes
from dgtext.coding.themes._list import Theme, read_themes
from dgtext.io._output import cell_as_text, kept_columns
from dgtext.io.reading._cells import plain
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import Record, Source
from dgtext.io.values._typed_columns import YES_OR_NO
from dgtext.project._codebook import Codebook, judgement_of

_MARKS = dict.fromkeys("x✓✔☑✅1", 1.0) | {"0": 0.0} | YES_OR_NO
_TITLE_OF_NAMES = re.compile(r"(theme|code|category|categorie|label|tag|topic)s?[ _]?\(?\d*\)?")
_MOSTLY = 0.75  # A column with that share of marks is a theme's, and any other cell is a slip.
_Columns = dict[str, list[str]]


class CodedSheet(NamedTuple):
    """A spreadsheet's texts, and its other columns by their titles."""

    texts: list[str]
    columns: _Columns
    places: list[str]  # How an error names each row.

    @classmethod
    def read(cls, path: str, text: Sequence[str] = (), ignored: Collection[str] = ()) -> Self:
        """Read a file whose texts are in the columns ``text``, or else under a usual title."""
        records = _records(path, text)
        skipped = {*map(plain, ignored), *(plain(name) for name, _ in records[0].answers)}
        columns = {
            title: [cell_as_text(cell).strip() for cell in cells]
            for title, cells in kept_columns(records).items()
            if plain(title) not in skipped
        }
        places = [f"{path}, {record.place}" for record in records]
        return cls([record.text for record in records], columns, places)


def _records(path: str, text: Sequence[str]) -> list[Record]:
    with suppress(ValueError):  # The sheet need not title its texts as the map's input does.
        return [*read_records(Source(path, text, keeps_all=True), str.splitlines)]
    try:
        return [*read_records(Source(path, keeps_all=True), str.splitlines)]
    except ValueError as error:
        raise ValueError(f"{error} Coded texts are read from a column titled 'text'.") from None


def given_themes(themes: Any, coded: Any, X: Any, texts: list[str]) -> Codebook:
    """Read a map's parameter ``themes``, and what ``coded`` says of ``X`` or of other texts."""
    if themes is None and coded is None:
        return Codebook()
    if isinstance(coded, str | os.PathLike):
        coded = CodedSheet.read(os.fspath(coded))
    if isinstance(coded, CodedSheet):
        listed = [] if themes is None else read_themes(themes)
        X, texts, coded = None, coded.texts, _coding_in(coded, listed)
    listed = listed_themes(themes, coded)
    cells = judged_cells(coded, [theme.name for theme in listed], X, len(texts))
    rows = [i for i in np.flatnonzero(~np.isnan(cells).all(axis=1)) if texts[i].strip()]
    codebook = Codebook().with_definitions(listed)
    judgements = (judgement_of("text", codebook.listed, cells[i], wording=texts[i]) for i in rows)
    return codebook.with_judgements(judgements)


def _coding_in(sheet: CodedSheet, themes: list[Theme]) -> Any:
    """Find a column for each theme, or else columns of names. Ids, dates and notes are left."""
    names, columns = {plain(theme.name) for theme in themes}, sheet.columns
    marked = {title: cells for title, cells in columns.items() if is_mostly_marks(cells)}
    of_themes = {title: cells for title, cells in columns.items() if plain(title) in names}
    of_names = [
        cells
        for title, cells in columns.items()
        if _TITLE_OF_NAMES.fullmatch(plain(title)) and title not in marked
    ]
    if of_themes and (others := [*marked.keys() - of_themes.keys()]):
        warnings.warn(
            f"These coded columns are no themes, and are left out: {sorted(others)}.", stacklevel=1
        )
    if of_names and not of_themes:
        return ["|".join(filter(None, row)) for row in zip(*of_names, strict=True)]
    if not (chosen := of_themes or marked):
        raise ValueError(
            "The coded texts need a column of yes and no for each theme, or a column of names "
            f"with the title 'themes'. Their columns are {[*columns]!r:.200}."
        )
    table = np.array([marks_in(title, cells, sheet.places) for title, cells in chosen.items()])
    return dict(zip(chosen, _with_blanks_as_no(table), strict=True))


def is_mostly_marks(cells: list[str]) -> bool:
    """Tell whether a column's filled cells are yes and no, but for a few slips."""
    is_mark = [plain(cell) in _MARKS for cell in cells if cell]
    return any(is_mark) and np.mean(is_mark).item() >= _MOSTLY


def marks_in(title: str, cells: list[str], places: list[str]) -> list[float]:
    """Read a theme's column as 1, 0 or NaN."""
    for cell, place in zip(cells, places, strict=True):
        if cell and plain(cell) not in _MARKS:
            raise ValueError(
                f"{place}: the column {title!r} has {cell!r:.40}. A coded cell is yes, no or "
                "empty. If the column is no theme, delete it."
            )
    return [_MARKS.get(plain(cell), np.nan) for cell in cells]


def _with_blanks_as_no(table: np.ndarray) -> np.ndarray:
    """Where nobody wrote a no, a text's marks are all of its themes. A theme is a row here."""
    if (table == 0).any():
        return table
    return np.where((table == 1).any(axis=0), table == 1, np.nan)
