"""Tables as the sheets of an xlsx workbook. A string is always a string there, never a formula."""

import datetime
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dgtext._core import _limits
from dgtext.io._drafts import writing
from dgtext.io._output import EXCEL_CHARACTERS, cell_as_text, excel_part

SHEET_ROWS = 1_048_575  # Below the header.
Table = Mapping[str, Sequence[Any] | np.ndarray]
# XML cannot hold these characters, so a workbook spells them; and so, too, what looks like that.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTHS, _NUMBER = (8, 60), 8  # Of a column, and of a fraction in one, in characters.
_LINE, _TALLEST = 15, 409  # Points. Excel allows no taller row.
WRAPPED = "@"  # Excel's format for text. Such a column shows its cells in several lines.
_Figure = int | float | datetime.date  # What a cell holds as a number.
_Formats = Mapping[str, Mapping[str, str]]
_PLAIN: _Formats = {}


def write_workbook(path: Path, sheets: Mapping[str, Table], formats: _Formats = _PLAIN) -> None:
    """Write each table, which holds columns by their names, as a sheet with a frozen header.

    ``formats`` has, by sheet and by column, one of Excel's formats of numbers, or ``WRAPPED``.
    """
    with writing(path):
        workbook_of(sheets, formats).save(path)


def workbook_of(sheets: Mapping[str, Table], formats: _Formats = _PLAIN) -> Any:
    """Return an openpyxl workbook that is ready to be saved."""
    from openpyxl import Workbook

    for table in sheets.values():
        check_sheet_rows(max(map(len, table.values())))
    book = Workbook(write_only=True)
    for name, table in sheets.items():
        _write_sheet(book.create_sheet(name), table, formats.get(name, {}))
    return book


def check_sheet_rows(n_rows: int) -> None:
    """Refuse a table that no sheet can hold."""
    _limits.check_limit(n_rows, SHEET_ROWS, "A sheet would have {} rows", "Write .csv or .parquet.")


def _write_sheet(sheet: Any, table: Table, formats: Mapping[str, str]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    wrapping, bold = Alignment(wrap_text=True, vertical="top"), Font(name="Calibri", bold=True)
    wrapped = [i for i, name in enumerate(table) if formats.get(name) == WRAPPED]

    def stored(value: object, column: str) -> Any:
        if value is None or (isinstance(value, float) and not np.isfinite(value)):
            return None
        if isinstance(value, _Figure):
            if column not in formats:
                return value
            cell = WriteOnlyCell(sheet, value)
            cell.number_format = formats[column]
            return cell
        if not (text := cell_as_text(value)):
            return None
        cell = WriteOnlyCell(sheet, _fitted(text, column))
        cell.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
        if wrapped:  # A row's texts then all begin at its top.
            cell.alignment = wrapping
        return cell

    columns = [
        cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in table.values()
    ]
    for number, (name, cells) in enumerate(zip(table, columns, strict=True), 1):
        lengths = (_NUMBER if isinstance(cell, float) else len(str(cell)) for cell in cells[:50])
        width = np.clip(max([len(name), *lengths]) + 3, *_WIDTHS)
        width = _WIDTHS[1] if formats.get(name) == WRAPPED else width
        sheet.column_dimensions[get_column_letter(number)].width = int(width)
    sheet.freeze_panes = "A2"
    header = [stored(name, name) for name in table]
    for cell, cells in zip(header, columns, strict=True):
        if cell is not None:
            cell.font = bold
            if any(isinstance(value, _Figure) for value in cells[:50]):
                cell.alignment = Alignment(horizontal="right")  # As the numbers under it are.
    sheet.append(header)
    for number, row in enumerate(zip(*columns, strict=True), 2):
        if wrapped:
            sheet.row_dimensions[number].height = _height([str(row[i]) for i in wrapped])
        sheet.append([*map(stored, row, table)])


def _height(texts: list[str]) -> int:
    """Return the points that a row of wrapped texts needs. LibreOffice may not work that out."""
    n_lines = max(
        sum(len(line) // (_WIDTHS[1] - 2) + 1 for line in text.split("\n")) for text in texts
    )
    return min(_LINE * n_lines, _TALLEST)


def _fitted(text: str, column: str) -> str:
    """Return a text as a cell can hold it."""
    text = _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if (part := excel_part(text)) != text:
        message = f"A cell of {column!r} is cut to Excel's {EXCEL_CHARACTERS:,} characters."
        warnings.warn(f"{message} A .csv or .parquet table holds it whole.", stacklevel=1)
    return part
