"""A small table that a person keeps, read whole: a code frame, a codebook, or some coded texts.

One sheet of a workbook is named as in ``coding.xlsx:Coder A``. No sheet's name can hold a colon.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from dgtext.io._safe_text import as_typed
from dgtext.io.reading._cells import python_value
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import FORMATS, Record, Source

_WITH_SHEET = re.compile(rf"(.*(?:{'|'.join(map(re.escape, FORMATS['xlsx']))})):(.+)", re.I)


class Spreadsheet(NamedTuple):
    """A file of one table, or one sheet of a workbook."""

    path: str
    sheet: str  # It is empty if the file has only one.
    records: list[Record]

    @property
    def name(self) -> str:
        """What a message calls it."""
        return f"{self.path}:{self.sheet}" if self.sheet else self.path

    @property
    def rows(self) -> list[tuple[str, dict[str, object]]]:
        """Each row's place, and its cells by their columns' titles."""
        return [
            (record.place, {title: _typed_value(cell) for title, cell in record.kept})
            for record in self.records
        ]


def file_and_sheet(name: str) -> tuple[str, str]:
    """Part a name into a file's path, and the name of a sheet or nothing."""
    match = _WITH_SHEET.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


def read_spreadsheets(name: str, *ways: Source) -> list[Spreadsheet]:
    """Read each sheet that has the columns which one of the ``ways`` asks for."""
    path, chosen = file_and_sheet(name)
    sheets, found, errors = _sheet_names(path), [], []
    if chosen and chosen.casefold() not in map(str.casefold, sheets) and sheets:
        raise ValueError(f"{path} has no sheet {chosen!r}. Its sheets are {sheets!r:.200}.")
    for sheet in [chosen] if chosen or len(sheets) < 2 else sheets:
        try:
            found.append(Spreadsheet(path, sheet, _records(path, sheet, ways)))
        except ValueError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def check_one_sheet(names: list[str]) -> None:
    """Refuse several sheets where only one can be meant."""
    if len(names) > 1:
        path, sheets = file_and_sheet(names[0])[0], [file_and_sheet(name)[1] for name in names]
        raise ValueError(
            f"{path} has several sheets that could be meant: {sheets!r:.200}. Name one, as in "
            f'"{names[0]}".'
        )


def read_spreadsheet(name: str, leads: tuple[str, ...]) -> Spreadsheet:
    """Read the one table of a file that has a column with one of the titles ``leads``."""
    found = read_spreadsheets(name, Source("").as_table(leads))
    check_one_sheet([one.name for one in found])
    return found[0]


def _records(path: str, sheet: str, ways: tuple[Source, ...]) -> list[Record]:
    *first, last = (way._replace(input=path, sheet=sheet or None) for way in ways)
    for source in first:
        with suppress(ValueError):
            return [*read_records(source, str.splitlines)]
    return [*read_records(last, str.splitlines)]


def _sheet_names(path: str) -> list[str]:
    """A file that is no workbook has none. Its reader will say what is wrong with a damaged one."""
    if Path(path).suffix.lower() in FORMATS["xlsx"]:
        with suppress(CalamineError, OSError):
            return CalamineWorkbook.from_path(os.path.expanduser(path)).sheet_names
    return []


def _typed_value(cell: object) -> object:
    value = python_value(cell)
    return as_typed(value) if isinstance(value, str) else value
