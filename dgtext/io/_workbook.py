"""Tables as the sheets of an xlsx workbook. A string is always a string there, never a formula."""

import datetime
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dgtext._core import _limits
from dgtext.io._drafts import writing
from dgtext.io._output import EXCEL_CHARACTERS, cell_as_text

SHEET_ROWS = 1_048_575  # Below the header.
Table = Mapping[str, Sequence[Any] | np.ndarray]
_WIDTHS = 8, 60  # Of a column, in characters.


def write_workbook(path: Path, sheets: Mapping[str, Table]) -> None:
    """Write each table, which holds columns by their names, as a sheet with a frozen header."""
    import xlsxwriter

    for table in sheets.values():
        check_sheet_rows(max(map(len, table.values())))
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "use_zip64": True}
    with writing(path), path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # So a rerun is the same.
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            _write_sheet(book.add_worksheet(name), table, bold)


def check_sheet_rows(n_rows: int) -> None:
    """Refuse a table that no sheet can hold."""
    _limits.check_limit(n_rows, SHEET_ROWS, "A sheet would have {} rows", "Write .csv or .parquet.")


def _write_sheet(sheet: Any, table: Table, bold: Any) -> None:
    columns = [
        cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in table.values()
    ]
    for j, (name, cells) in enumerate(zip(table, columns, strict=True)):
        sheet.set_column(
            j, j, np.clip(max(len(str(cell)) for cell in [name, *cells[:50]]) + 3, *_WIDTHS)
        )
        sheet.write_string(0, j, _fitted(name, name), bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(columns[0]), len(columns) - 1)
    for i, row in enumerate(zip(*columns, strict=True), 1):
        for j, (name, cell) in enumerate(zip(table, row, strict=True)):
            if isinstance(cell, bool):
                sheet.write_boolean(i, j, cell)
            elif isinstance(cell, int | float):
                if np.isfinite(cell):
                    sheet.write_number(i, j, cell)
            elif isinstance(cell, datetime.date):
                sheet.write_datetime(i, j, cell)
            elif text := cell_as_text(cell):
                sheet.write_string(i, j, _fitted(text, name))


def _fitted(text: str, column: str) -> str:
    """Cut a text to a cell's length. XlsxWriter would take one within ``<r>`` tags for markup."""
    if len(text) >= EXCEL_CHARACTERS:
        message = f"A cell of {column!r} is cut to Excel's {EXCEL_CHARACTERS:,} characters."
        warnings.warn(f"{message} A .csv or .parquet table holds it whole.", stacklevel=1)
    text = text[: EXCEL_CHARACTERS - 1]
    return text + " " if text.startswith("<r>") and text.endswith("</r>") else text
