"""One file of any format, as a stream of texts."""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from dgtext.io._decoding import PACKED, Lines
from dgtext.io.reading._delimited import read_delimited
from dgtext.io.reading._json import read_json
from dgtext.io.reading._prose import Splitter, read_lines, read_sentences
from dgtext.io.reading._source import FORMATS, Record, Source
from dgtext.io.reading._tables import read_parquet, read_workbook

NOT_TEXT = (".pdf", ".doc", ".docx", ".rtf", ".zip", ".tar", ".tgz", ".npy")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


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
        return read_workbook(path, source)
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
    return read_lines(lines) if source.lines else read_sentences(lines, split)


def format_of(path: Path, source: Source) -> str:
    """Return the format that the user has named, or else that of the file's ending."""
    ending = (path.with_suffix("") if path.suffix.lower() in PACKED else path).suffix.lower()
    if ending in NOT_TEXT and not source.format:
        raise ValueError(f"{ending} files are not read. Unpack it, or save it as plain text.")
    named = (form for form, endings in FORMATS.items() if ending in endings and not source.lines)
    return source.format or next(named, "txt")
