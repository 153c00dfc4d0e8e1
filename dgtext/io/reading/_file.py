"""One file of any format, as a stream of texts. Plain text, Parquet and workbooks are read here."""

import re
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook

from dgtext._core._optional import require
from dgtext.io._decoding import PACKED, Lines, open_bytes
from dgtext.io.reading._cells import Row, plain
from dgtext.io.reading._columns import HEAD_ROWS, Columns, find_columns, find_header, records
from dgtext.io.reading._delimited import read_delimited
from dgtext.io.reading._header import Header
from dgtext.io.reading._json import read_json
from dgtext.io.reading._source import FORMATS, Notes, Record, Source

NOT_TEXT = (".pdf", ".doc", ".docx", ".rtf", ".zip", ".tar", ".tgz", ".npy")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".webp", ".tif", ".tiff", ".bmp")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
Splitter = Callable[[str], list[str]]
_BLOCK = 2**18  # Prose is split into sentences in parts of about this many characters.
_NO_VALUES = {
    "Formulas that were never calculated are empty": re.compile(
        rb'<c r="[A-Z]+(\d+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
    ),
    "Cells are read as empty, for an error such as #REF!": re.compile(
        rb'<c r="[A-Z]+(\d+)"(?: s="\d+")? t="e"'
    ),
}


def _read_zip(path: Path, source: Source, split: Splitter) -> Iterator[Record]:
    """Read the one file of an archive, as Qualtrics and Google Forms hand an export over."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if _is_users(name)]
                if len(names) != 1:
                    raise ValueError(f"it holds {len(names)} files. Unpack it, and name one.")
                format_of(Path(names[0]), source._replace(format=None))  # It refuses an archive.
                unpacked = Path(archive.extract(names[0], folder))
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise ValueError(f"it is not an archive that can be read ({error}).") from None
        yield from read_file(unpacked, source, split)


def _is_users(name: str) -> bool:
    """Tell a file of an archive from a folder, and from what a system has put there."""
    return not name.endswith("/") and not any(map(is_hidden, Path(name).parts))


def is_hidden(name: str) -> bool:
    """Tell whether a file's name is one that a system hides, or puts there itself."""
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def read_file(path: Path, source: Source, split: Splitter) -> Iterator[Record]:
    """Read a file by the reader of its format."""
    if path.suffix.lower() == ".zip" and source.format != "xlsx":
        return _read_zip(path, source, split)
    form = format_of(path, source)
    if form == "parquet":
        return read_parquet(path, source, {})
    if form == "xlsx":
        return _read_workbook(path, source)
    lines = Lines(path, source.encoding)
    names_columns = source.text or source.label or source.keep or source.keep_if_there
    if form == "txt" and (names_columns or source.keeps_all or source.separator is not None):
        if source.lines or (source.format and not source.leads):
            raise ValueError("`text`, `label`, `keep` and `separator` are for a table's columns.")
        form = "jsonl" if re.match(r"\s*(\{|\[\s*(\{|$))", next(lines.pieces(99), "")) else "csv"
    if form == "jsonl":
        return read_json(lines, source)
    if form != "txt":
        return read_delimited(lines, source, tabs=form == "tsv")
    if source.needs_labels:
        raise ValueError(
            "plain text has no labels. Give a table with `text` and `label`, "
            "or a folder with one subfolder a class."
        )
    return _read_lines(lines) if source.lines else _read_sentences(lines, split)


def format_of(path: Path, source: Source) -> str:
    """Return the format that the user has named, or else that of the file's ending."""
    ending = (path.with_suffix("") if path.suffix.lower() in PACKED else path).suffix.lower()
    if ending in _PICTURES and not source.format:
        raise ValueError("it is a picture. Give a table, or a file of plain text.")
    if ending in NOT_TEXT and not source.format:
        raise ValueError(f"{ending} files are not read. Unpack it, or save it as plain text.")
    named = (form for form, endings in FORMATS.items() if ending in endings and not source.lines)
    return source.format or next(named, "txt")


def _read_lines(lines: Iterable[str]) -> Iterator[Record]:
    """Take each line that is not blank as a text."""
    texts = enumerate(map(str.strip, lines), start=1)
    rows = ((f"line {number}", [text] if text else []) for number, text in texts)
    return records(rows, range(0), Columns(Header.of_row(["text"]), [0], None, []))


def _read_sentences(lines: Iterable[str], split: Splitter) -> Iterator[Record]:
    """Cut at a blank line, which always ends a sentence; failing that, at a full stop."""
    block, size, n_lines, n_sentences = [], 0, 0, 0
    for line in lines:
        block.append(line)
        size, n_lines = size + len(line), n_lines + (not line.isspace())
        ends = size > _BLOCK and line.isspace()
        if ends or (size > 4 * _BLOCK and line.rstrip()[-1:] in ".!?") or size > 16 * _BLOCK:
            yield from map(Record, found := split("".join(block)))
            block, size, n_sentences = [], 0, n_sentences + len(found)
    yield from map(Record, found := split("".join(block)))
    n_sentences += len(found)
    advice = "For one text a line, pass `lines`; for a table, `text`."
    if not n_sentences:
        raise ValueError(f"it holds no sentence of three words besides stop words. {advice}")
    if n_lines > max(2, 8 * n_sentences - 8):
        warnings.warn(f"{n_lines:,} lines gave {n_sentences:,} sentences. {advice}", stacklevel=1)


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


def _read_workbook(path: Path, source: Source) -> Iterator[Record]:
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
