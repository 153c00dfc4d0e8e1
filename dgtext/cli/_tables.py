"""Texts and labels from CSV, TSV, JSON Lines, Parquet and workbooks, one row at a time."""

import contextlib
import csv
import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from dgtext import _limits
from dgtext.cli._columns import (
    HEAD_ROWS,
    Layout,
    Record,
    Wanted,
    cell_text,
    columns,
    find_layout,
    plain,
    records,
)

_Rows = Iterator[tuple[str, Sequence[Any]]]
_Lines = Callable[[], Iterator[str]]
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"


def read_delimited(lines: _Lines, wanted: Wanted, usual: str) -> Iterator[Record]:
    """Read CSV or TSV. The separator is the one that gives the widest header."""
    csv.field_size_limit(_limits.TEXT_CHARACTERS)
    found: dict[str, Layout] = {}
    errors: list[tuple[int, ValueError]] = []
    for separator in dict.fromkeys(usual + _SEPARATORS):
        head = list(islice(_reader(lines, separator), HEAD_ROWS))
        try:
            found[separator] = find_layout(head, wanted)
        except ValueError as error:
            errors.append((min((len(row) for row in head[-5:] if row), default=0), error))
    if not found:
        raise max(errors, key=lambda pair: pair[0])[1]
    separator = max(found, key=lambda own: found[own].width)
    if not found[separator].first_row:  # With no header to go by, most rows must agree.
        separator = max(found, key=lambda own: _usual_width(lines, own))
        if _usual_width(lines, separator) == 1:
            separator = _NO_SEPARATOR
        layout = find_layout(list(islice(_reader(lines, separator), HEAD_ROWS)), wanted)
    elif (layout := found[separator]).width == 1:
        _check_one_column(lines, layout)
        separator = _NO_SEPARATOR  # A spreadsheet leaves other countries' separators unquoted.

    unquoted = separator in ("\t", _NO_SEPARATOR) and _is_unquoted(lines, separator, layout)
    quoting: Any = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    reader = _reader(lines, separator, strict=True, quoting=quoting)
    return records(skip_blank(_checked_rows(reader, layout), layout.width == 1), layout)


def read_json_lines(lines: _Lines, wanted: Wanted) -> Iterator[Record]:
    """Read one JSON object, or one JSON string, a line."""
    for number, line in enumerate(lines(), start=1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
            item = {wanted.text or "text": item} if isinstance(item, str) else item
            if not isinstance(item, dict):
                raise ValueError("it is not an object. JSON Lines has one object a line.")
            layout = Layout(0, len(item), *columns(list(item), wanted))
            wanted = wanted._replace(text=wanted.text or list(item)[layout.text])
            yield from records([(f"line {number}", list(item.values()))], layout)
        except (json.JSONDecodeError, RecursionError):
            raise ValueError(f"line {number} is not JSON. Write one whole object a line.") from None
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None


def read_parquet(path: Path, wanted: Wanted) -> Iterator[Record]:
    """Read only the wanted columns of a Parquet file."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        header = file.schema_arrow.names
        names = [header[i] for i in columns(header, wanted) if i is not None]
        batches = file.iter_batches(4096, columns=names, use_threads=False)
        cells = (zip(*(b[name].to_pylist() for name in names), strict=True) for b in batches)
        layout = Layout(0, len(names), 0, 1 if len(names) > 1 else None)
        yield from records(_numbered(row for batch in cells for row in batch), layout)


def read_workbook(path: Path, wanted: Wanted, sheet: str | None) -> Iterator[Record]:
    """Read the one sheet that has the wanted columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [name for name in book.sheet_names if sheet is None or plain(name) == plain(sheet)]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except CalamineError as error:
        raise ValueError(f"it is not a workbook that can be read ({error}).") from None
    if not sheets:
        raise ValueError(f"there is no sheet {sheet!r}. The sheets are {book.sheet_names}.")
    layouts, errors = {}, []
    for name, own in sheets.items():
        try:
            head = list(islice(_sheet_rows(own), HEAD_ROWS))
            layouts[name] = find_layout(head, wanted)
        except ValueError as error:
            errors.append(f"in sheet {name!r}, {error}")
    if len(layouts) > 1:
        raise ValueError(f"the sheets {list(layouts)} all have such columns. Pass --sheet.")
    if not layouts:
        raise ValueError(" ".join(errors[:3]))
    [(name, layout)] = layouts.items()
    rows = islice(_numbered(_sheet_rows(sheets[name])), layout.first_row, None)
    return records(skip_blank(rows), layout)


def _sheet_rows(sheet: Any) -> Iterator[list[Any]]:
    """Yield rows from column A, where calamine begins at the first column in use."""
    for row in sheet.iter_rows() if sheet.height else ():
        yield [""] * sheet.start[1] + row


def _reader(lines: _Lines, separator: str, **dialect: Any) -> Any:
    return csv.reader(lines(), delimiter=separator, skipinitialspace=True, **dialect)


def _usual_width(lines: _Lines, separator: str) -> int:
    return min(len(row) for row in islice(_reader(lines, separator), HEAD_ROWS) if row)


def _check_one_column(lines: _Lines, layout: Layout) -> None:
    """What looks like the header of one column may be the title of a wider table."""
    for separator in _SEPARATORS:
        head = list(islice(_reader(lines, separator), layout.first_row - 1, HEAD_ROWS))
        widths = [len(row) for row in head[1:] if row]
        if plain(head[0][0]) != "text" and len(widths) > 2 and min(widths) == max(widths) > 1:
            raise ValueError(
                f"{head[0][0]!r:.40} may be a header, or a title above the columns "
                f"{next(filter(None, head[1:]))!r:.80}. Name one of those with --text, "
                'or rename the header "text".'
            )


def _is_unquoted(lines: _Lines, separator: str, layout: Layout) -> bool:
    """Many programs write TSV with no quoting, and a text may begin with a quote of its own."""

    def widths(**dialect: Any) -> Counter[int]:
        rows = islice(_reader(lines, separator, **dialect), layout.first_row, None)
        return Counter(map(len, filter(None, rows)))

    try:
        quoted = widths(strict=True)
    except csv.Error:
        return True
    raw = widths(quoting=csv.QUOTE_NONE) if layout.width > 1 else quoted
    if set(raw) == {layout.width} and raw.total() > quoted.total():
        raise ValueError(
            f"it has {quoted.total():,} rows if quotes join lines, and {raw.total():,} if they "
            "are part of the texts. Save it as CSV or JSON Lines."
        )
    return False


def _numbered(rows: Iterable[Sequence[Any]]) -> _Rows:
    return ((f"row {number}", row) for number, row in enumerate(rows, start=1))


def _checked_rows(reader: Any, layout: Layout) -> _Rows:
    for _ in range(layout.first_row):
        with contextlib.suppress(csv.Error):  # A title follows no rule of quoting.
            next(reader, None)
    start = reader.line_num + 1
    try:
        for row in reader:
            if any(map(str.strip, row[layout.width :])):
                raise ValueError(
                    f"line {start} has {len(row)} fields, but the header has {layout.width}. "
                    "Put quotes around a text that holds the separator."
                )
            yield f"line {start}", row
            start = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"the row at line {start} has an unmatched quote. Inside quotes, write a quote twice."
        ) from None


def skip_blank(rows: _Rows, one_column: bool = False) -> _Rows:
    """Skip blank rows. In a CSV file of one column, ``""`` is an empty cell, and is kept."""
    blank = skipped = 0
    for place, row in rows:
        if any(cell_text(cell).strip() for cell in row) or (one_column and row == [""]):
            skipped, blank = skipped + blank, 0
            yield place, row
        else:
            blank += 1
    if skipped:
        warnings.warn(f"Skipped {skipped:,} blank rows; they get no vector.", stacklevel=1)
