"""Tables whose cells have types: Parquet and workbooks."""

import re
import zipfile
from collections.abc import Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook

from dgtext._core._optional import require
from dgtext.io._decoding import open_bytes
from dgtext.io.reading._cells import Row, plain
from dgtext.io.reading._columns import HEAD_ROWS, find_columns, find_header, records
from dgtext.io.reading._header import Header
from dgtext.io.reading._source import Notes, Record, Source

_NO_VALUES = {
    "Formulas that were never calculated are empty": re.compile(
        rb'<c r="[A-Z]+(\d+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
    ),
    "Cells are read as empty, for an error such as #REF!": re.compile(
        rb'<c r="[A-Z]+(\d+)"(?: s="\d+")? t="e"'
    ),
}


def read_parquet(path: Path, source: Source, fixed: Mapping[str, str | None]) -> Iterator[Record]:
    """Read only the wanted columns. ``fixed`` has those that a part's folders name."""
    pq = require("pyarrow.parquet", "Parquet")
    settings = {"buffer_size": 2**20, "pre_buffer": False, "page_checksum_verification": True}
    with open_bytes(path) as raw, pq.ParquetFile(raw, **settings) as file:
        names, number = file.schema_arrow.names, count(1)
        extra = {name: value for name, value in fixed.items() if name not in names}
        found = find_columns(Header.of_row([*names, *extra]), source, sure=True)
        wanted = *found.texts, found.label, *found.kept
        # Lists, such as a text's vector, take long to read and tell no row from another.
        is_flat = [source.gives_cells and not kind.num_fields for kind in file.schema_arrow.types]
        read = [i for i in range(len(names)) if i in wanted or is_flat[i]]
        for batch in file.iter_batches(4096, columns=[names[i] for i in read], use_threads=False):
            for cells in zip(*batch.columns, strict=True):
                row = dict([*zip(read, cells, strict=True), *enumerate(extra.values(), len(names))])
                yield found.record(row, f"row {next(number)}")


def read_workbook(path: Path, source: Source) -> Iterator[Record]:
    """Read the one sheet that has the wanted columns."""
    notes, found, errors = Notes(), {}, []
    try:
        with open_bytes(path) as file:
            book = CalamineWorkbook.from_filelike(file)
            # calamine checks no sum, and gives a cell that has no value as an empty one.
            if zipfile.is_zipfile(file) and (parts := zipfile.ZipFile(file)):
                for part in map(parts.read, parts.namelist()):
                    for kind, pattern in _NO_VALUES.items():
                        for row in pattern.findall(part):
                            notes.add(kind, f"row {int(row)}")
        names = [name for name in book.sheet_names if plain(source.sheet) in ("", plain(name))]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except Exception as error:  # A damaged archive may raise anything.
        raise ValueError(f"it is not a workbook that can be read ({error}).") from None
    for name, sheet in sheets.items():
        try:
            head = [row for _, row in islice(_rows(sheet), HEAD_ROWS)]
            header_rows, header = find_header(head, source)
            found[name] = header_rows, find_columns(header, source)
        except ValueError as error:
            errors.append(f"in sheet {name!r}, {error}")
    if len(found) != 1:
        advice = f"choose one of the sheets {[*found] or book.sheet_names} with `sheet`."
        raise ValueError(" ".join(errors[:3]) if errors and not found else advice)
    [(name, (header_rows, columns))] = found.items()
    yield from records(_rows(sheets[name]), header_rows, columns)
    notes.warn()


def _rows(sheet: CalamineSheet) -> Iterator[tuple[str, Row]]:
    """Yield rows from column A, where calamine begins at the first column in use."""
    margin, number = [""] * (sheet.start or (0, 0))[1], 0
    rows = sheet.iter_rows() if sheet.height else iter(())
    while (row := _next_row(rows, number := number + 1)) is not None:
        yield f"row {number}", margin + row if any(map(plain, row)) else []


def _next_row(rows: Iterator[list[Any]], number: int) -> list[Any] | None:
    try:
        return next(rows, None)
    except BaseException as error:  # A panic of calamine's is no Exception, and cannot be imported.
        if not (isinstance(error, OverflowError) or type(error).__name__ == "PanicException"):
            raise
        raise ValueError(
            f"row {number} has a number that is too large for its format of a date or a duration. "
            "Give that cell the format General."
        ) from None
