"""A file of any format, a folder or standard input, as a stream of texts."""

import os
import re
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from dgtext._core import _limits
from dgtext.io._decoding import Lines
from dgtext.io._drafts import scratch_folder
from dgtext.io.reading._cells import plain
from dgtext.io.reading._columns import find_columns
from dgtext.io.reading._file import (
    NOT_TEXT,
    Splitter,
    format_of,
    is_hidden,
    read_file,
    read_parquet,
)
from dgtext.io.reading._header import Header
from dgtext.io.reading._source import FORMATS, Record, Source

_NULL = "__HIVE_DEFAULT_PARTITION__"  # Spark, Dask and Arrow all name a missing value so.


def read_records(source: Source, split: Splitter) -> Iterator[Record]:
    """Yield the texts; ``split`` cuts prose. An error names the input, and no text is an error."""
    path, piped = Path(os.path.expanduser(source.input)), source.input == "-"
    with naming("standard input" if piped else source.input):
        if path.is_dir() and not piped:
            found = _read_folder(path, source, split)
        else:
            found = (read_file if path.is_file() and not piped else _read_pipe)(path, source, split)
        if (first := next(found, None)) is None:
            raise ValueError(f"it holds no {'rows' if source.leads else 'texts'}.")
        yield first
        yield from found


def read_words(path: Path) -> list[str]:
    """Read a file that lists words, as :func:`listed_words` does."""
    with naming(str(path)):
        lines = (line for line in Lines(path, None) if not line.startswith("# "))
        return [word for line in lines for word in listed_words(line)]


def listed_words(text: str) -> list[str]:
    """Split at white space, commas and semicolons. Double quotes keep several words together."""
    entries = re.findall(r'"([^",;]*)"|([^\s,;"]+)', text)
    return [entry for quoted, bare in entries if (entry := quoted.strip() or bare)]


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a file's name before the message of an error."""
    try:
        yield
    except (ValueError, OSError, NotImplementedError) as error:  # Arrow raises each for damage.
        if getattr(error, "filename", None):
            raise
        raise ValueError(f"{name}: {error}") from None


def _read_pipe(path: Path, source: Source, split: Splitter) -> Iterator[Record]:
    """Copy the input to a file first, as the readers pass over it more than once."""
    if source.input == "-" and sys.stdin is None:
        raise ValueError("it is closed.")
    with scratch_folder() as folder:
        with Path(folder, path.name).open("wb") as copy:
            if source.input == "-":
                shutil.copyfileobj(sys.stdin.buffer, copy)
            else:
                with path.open("rb") as file:
                    shutil.copyfileobj(file, copy)
        yield from read_file(Path(folder, path.name), source, split)


def _read_folder(folder: Path, source: Source, split: Splitter) -> Iterator[Record]:
    """Read the parts of a table; or else each file as one text, labelled by its subfolder."""
    files = [path.relative_to(folder) for path in _files(folder)]
    # Part 2 comes before part 10.
    parts = sorted(files, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), str(p)))
    if source.format == "parquet" or any(p.suffix.lower() in FORMATS["parquet"] for p in files):
        return _read_parquet_parts(folder, parts, source)
    if source.leads:
        raise ValueError("it is a folder, not a table.")
    tables = [part for part in parts if _is_table(part, source)]
    if 2 * len(tables) > len(files) or (tables and source.text):
        if others := [str(part) for part in parts if not _is_table(part, source)]:
            warnings.warn(f"Skipped files that are no tables: {others!r:.200}.", stacklevel=1)
        return _read_tables(folder, tables, source, split)
    return _read_as_texts(folder, files, source)


def _is_table(file: Path, source: Source) -> bool:
    """A file of JSON may be one document, so it is a table only if `text` names a key."""
    if source.format or source.lines:
        return source.format not in (None, "txt")
    if file.suffix.lower() in NOT_TEXT:
        return file.suffix.lower() == ".zip" and bool(source.text)
    return format_of(file, source) in ("csv", "tsv", "xlsx", *["jsonl"] * bool(source.text))


def _read_parquet_parts(folder: Path, parts: list[Path], source: Source) -> Iterator[Record]:
    """Spark and Dask mark their own notes with an underscore."""
    for part in parts:
        if not any(name.startswith("_") and "=" not in name for name in part.parts):
            with naming(str(part)):
                for record in read_parquet(folder / part, source, _partition_cells(part)):
                    yield record._replace(place=f"{record.place} of {part}")


def _read_tables(
    folder: Path, files: list[Path], source: Source, split: Splitter
) -> Iterator[Record]:
    """Read some tables as one. The first names the columns, and each must have those in use."""
    first = None
    for file in files:
        with naming(str(file)):
            for record in read_file(folder / file, source, split):
                if first is None:
                    first, in_use = record, [name for name, _ in record.kept]
                    source = source if source.keeps_all else source._replace(keep=in_use)
                yield _named_as(record, first)._replace(place=f"{record.place} of {file}")


def _named_as(record: Record, first: Record) -> Record:
    """Give a record the columns of the ``first``, whose order and letter case may differ."""
    if record.header == first.header or not (record.header and first.header):
        return record
    if len(record.answers) != len(first.answers):
        raise ValueError("it has another number of columns of texts than the first file.")
    kept = {plain(name): cell for name, cell in record.kept}
    cells = dict(zip(map(plain, record.header.names), record.cells, strict=False))
    answers = zip(first.answers, record.answers, strict=True)
    return record._replace(
        kept=tuple((name, kept.get(plain(name))) for name, _ in first.kept),
        answers=tuple((name, answer) for (name, _), (_, answer) in answers),
        header=first.header,
        cells=[cells.get(plain(name)) for name in first.header.names] if cells else (),
    )


def _read_as_texts(folder: Path, files: list[Path], source: Source) -> Iterator[Record]:
    if source.text or source.label or source.lines:
        raise ValueError("in this folder each file is one text; drop `text`, `label` and `lines`.")
    columns = find_columns(
        Header.of_row(["file", "text", "label"]), source._replace(needs_labels=True)
    )
    for file in files:
        with naming(str(file)):
            format_of(file, source)
            text, size = [], 0
            for line in Lines(folder / file, source.encoding):
                text.append(line)
                if (size := size + len(line)) > _limits.TEXT_CHARACTERS:
                    raise ValueError(
                        f"it has over {_limits.TEXT_CHARACTERS:,} characters. Split it."
                    )
        label = file.parts[0] if len(file.parts) > 1 else None
        yield columns.record({0: file.as_posix(), 1: "".join(text), 2: label}, str(file))


def _partition_cells(part: Path) -> dict[str, str | None]:
    """Read the folders above a Parquet part that are named ``column=value``."""
    pairs = (folder.split("=", 1) for folder in part.parts[:-1] if "=" in folder)
    return {unquote(name): None if value == _NULL else unquote(value) for name, value in pairs}


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name):
            continue
        if not path.is_dir():
            if path.is_file():
                yield path
            else:
                warnings.warn(
                    f"Skipped {path}, which is not a file that can be read.", stacklevel=1
                )
        elif not folder.resolve().is_relative_to(path.resolve()):
            yield from _files(path)
