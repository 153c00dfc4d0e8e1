"""Tables whose cells have types: JSON, Parquet and workbooks."""

import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook

from dgtext._core._limits import TEXT_CHARACTERS
from dgtext._core._optional import require
from dgtext.io._decoding import Lines, open_bytes
from dgtext.io.reading._columns import HEAD_ROWS, Row, find_columns, find_header, plain, records
from dgtext.io.reading._source import Notes, Record, Source

_MARK = re.compile(r"\s*([\[,])\s*")
_NO_VALUE = re.compile(rb'<c r="[A-Z]+(\d+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_json(lines: Lines, source: Source) -> Iterator[Record]:
    """Read objects or strings. The first names the keys; a later one may lack a kept key."""
    is_array = next(filter(str.strip, lines.pieces(2**16)), "").lstrip().startswith("[")
    items = ((f"line {i}", line) for i, line in enumerate(lines, start=1) if line.strip())
    kept: list[str] = []
    for place, item in _array_items(lines) if is_array else items:
        try:
            item = item if is_array else json.loads(item)
            item = item if isinstance(item, dict) else {source.text or "text": item}
            item |= {name: None for name in kept if plain(name) not in map(plain, item)}
            columns = find_columns([*item], source, sure=True)
        except (json.JSONDecodeError, RecursionError):
            raise ValueError(f"{place} is not JSON. Write one whole object a line.") from None
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        yield (record := columns.record(dict(enumerate(item.values())), place))
        source, kept = source._replace(text=[*item][columns.text]), [*dict(record.kept)]


def _array_items(lines: Lines) -> Iterator[tuple[str, Any]]:
    pieces, decode, text, at, number = lines.pieces(2**16), json.JSONDecoder().raw_decode, "", 0, 1
    while True:
        try:
            if not (mark := _MARK.match(text, at)) or (mark[1] == "[") != (number == 1):
                raise ValueError
            item, at = decode(text, mark.end())
            yield f"item {number}", item
            number += 1
        except (ValueError, RecursionError):  # Read as much again, and try once more.
            more = "".join(islice(pieces, 8 + text.count("\n", at) + (len(text) - at) // 2**16))
            text, at = text[at:] + more, 0
            if not more and "".join(text.split()) == ("]" if number > 1 else "[]"):
                return
            if not more or len(text) > 2 * TEXT_CHARACTERS:
                raise ValueError(f"the array is cut, or is not JSON, at item {number}.") from None


def read_parquet(path: Path, source: Source, fixed: Mapping[str, str | None]) -> Iterator[Record]:
    """Read only the wanted columns. ``fixed`` has those that a part's folders name."""
    pq = require("pyarrow.parquet", "Parquet")
    settings = {"buffer_size": 2**20, "pre_buffer": False, "page_checksum_verification": True}
    with open_bytes(path) as raw, pq.ParquetFile(raw, **settings) as file:
        names, number = file.schema_arrow.names, count(1)
        extra = {name: value for name, value in fixed.items() if name not in names}
        found = find_columns([*names, *extra], source, sure=True)
        read = [i for i in range(len(names)) if i in (found.text, found.label, *found.kept)]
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
            # calamine checks no sum, and does not tell of a formula that has no value.
            if zipfile.is_zipfile(file) and (parts := zipfile.ZipFile(file)):
                for row in (r for n in parts.namelist() for r in _NO_VALUE.findall(parts.read(n))):
                    notes.add("Formulas that were never calculated are empty", f"row {int(row)}")
        names = [name for name in book.sheet_names if plain(source.sheet) in ("", plain(name))]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except Exception as error:  # A damaged archive may raise anything.
        raise ValueError(f"it is not a workbook that can be read ({error}).") from None
    for name, sheet in sheets.items():
        try:
            start, header = find_header([row for _, row in islice(_rows(sheet), HEAD_ROWS)], source)
            found[name] = start, find_columns(header, source)
        except ValueError as error:
            errors.append(f"in sheet {name!r}, {error}")
    if len(found) != 1:
        advice = f"choose one of the sheets {[*found] or book.sheet_names} with `sheet`."
        raise ValueError(" ".join(errors[:3]) if errors and not found else advice)
    [(name, (start, columns))] = found.items()
    yield from records(_rows(sheets[name]), start, columns)
    for place, row in islice(_rows(sheets[name]), start, None):  # An error comes as an empty cell.
        if not row or "" in [row[i] for i in (columns.text, *columns.kept)]:
            notes.add("Cells are empty, or hold an error such as #REF!", place)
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
