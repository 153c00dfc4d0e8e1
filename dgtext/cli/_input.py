"""INPUT: a file of any format, a folder or standard input, as a stream of texts."""

import shutil
import sys
import tempfile
import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from dgtext import _limits
from dgtext.cli import _tables
from dgtext.cli._columns import Record, Wanted, plain
from dgtext.cli._decoding import read_lines
from dgtext.text._sentences import split_sentences

FORMATS = {
    ".txt": "txt",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xls": "xlsx",
    ".ods": "xlsx",
}
_NOT_TEXT = (".pdf", ".doc", ".docx", ".rtf", ".gz", ".zip", ".bz2", ".xz")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_BLOCK = 2**18  # Prose is split into sentences in parts of about this many characters.


def read_records(args: Namespace, needs_labels: bool = False) -> Iterator[Record]:
    """Yield the texts of ``args.input``. An error names the input, and no text is an error."""
    wanted, path = Wanted(args.text, args.label, needs_labels), Path(args.input)
    name = "standard input" if args.input == "-" else args.input
    try:
        if args.input != "-" and path.is_dir():
            found = _read_folder(path, wanted, args)
        elif args.input != "-" and path.is_file():
            found = _read_file(path, wanted, args)
        else:
            found = _read_pipe(path, wanted, args)
        if (first := next(found, None)) is None:
            raise ValueError("it holds no texts.")
        yield first
        yield from found
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def labels_of(records: list[Record]) -> list[str]:
    """Return the labels. Those that differ only in case or spaces take their first spelling."""
    spellings: dict[str, str] = {}
    labels = []
    for record in records:
        if not record.label:
            raise ValueError(f"There is no label at {record.place}. Give it one, or remove it.")
        labels.append(spellings.setdefault(plain(record.label), record.label))
        if labels[-1] != record.label:
            warnings.warn(f"Reading the label {record.label!r} as {labels[-1]!r}.", stacklevel=1)
    return labels


def _read_pipe(path: Path, wanted: Wanted, args: Namespace) -> Iterator[Record]:
    """Copy the input to a file first, as the readers pass over it more than once."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input" + path.suffix)
        with copy.open("wb") as file:
            if args.input == "-":
                shutil.copyfileobj(sys.stdin.buffer, file)
            else:
                with path.open("rb") as source:
                    shutil.copyfileobj(source, file)
        yield from _read_file(copy, wanted, args)


def _read_file(path: Path, wanted: Wanted, args: Namespace) -> Iterator[Record]:
    _check_ending(path, args)
    form = args.format or ("txt" if args.lines else FORMATS.get(path.suffix.lower(), "txt"))
    if form == "txt" and (wanted.text or wanted.label):
        if args.lines or args.format:
            raise ValueError("--text and --label name a table's columns; plain text has none.")
        with path.open("rb") as file:
            form = "jsonl" if b"{" in file.read(4) else "csv"
    lines = partial(read_lines, path, args.encoding)
    if form in ("csv", "tsv"):
        return _tables.read_delimited(lines, wanted, "," if form == "csv" else "\t")
    if form == "jsonl":
        return _tables.read_json_lines(lines, wanted)
    if form == "parquet":
        return _tables.read_parquet(path, wanted)
    if form == "xlsx":
        return _tables.read_workbook(path, wanted, args.sheet)
    if wanted.needs_labels:
        raise ValueError(
            "plain text has no labels. Give a table with --text and --label, "
            "or a folder with one subfolder a class."
        )
    texts = _filled_lines(lines()) if args.lines else _sentences(lines())
    return (Record(text, None, "") for text in texts)


def _check_ending(path: Path, args: Namespace) -> None:
    if path.suffix.lower() in _NOT_TEXT and not args.format:
        raise ValueError(f"{path.suffix} files are not read. Unpack it, or save it as plain text.")


def _filled_lines(lines: Iterable[str]) -> Iterator[str]:
    rows = _tables.skip_blank(("", [line.strip()]) for line in lines)
    return (text for _, [text] in rows)


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    """Cut at a blank line, which always ends a sentence; failing that, at a full stop."""
    block, size, n_lines, n_sentences = [], 0, 0, 0
    for line in lines:
        block.append(line)
        size, n_lines = size + len(line), n_lines + (not line.isspace())
        ends = size > _BLOCK and line.isspace()
        if ends or (size > 4 * _BLOCK and line.rstrip()[-1:] in ".!?") or size > 16 * _BLOCK:
            yield from (found := split_sentences("".join(block)))
            block, size, n_sentences = [], 0, n_sentences + len(found)
    yield from (found := split_sentences("".join(block)))
    n_sentences += len(found)
    advice = "For one text a line, pass --lines; for a table, --text."
    if not n_sentences:
        raise ValueError(f"it holds no sentence of three words with spaces between them. {advice}")
    if n_lines > max(2, 8 * n_sentences - 8):
        warnings.warn(f"{n_lines:,} lines gave {n_sentences:,} sentences. {advice}", stacklevel=1)


def _read_folder(folder: Path, wanted: Wanted, args: Namespace) -> Iterator[Record]:
    """Each file is one text. Its label is the subfolder that it is in."""
    if wanted.text or wanted.label or args.lines:
        raise ValueError("in a folder each file is one text; drop --text, --label and --lines.")
    for path in _files(folder):
        place = path.relative_to(folder)
        try:
            _check_ending(path, args)
            size = path.stat().st_size
            _limits.check_limit(size, 4 * _limits.TEXT_CHARACTERS, "it has {} bytes", "Split it.")
            text = "".join(read_lines(path, args.encoding))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        yield Record(text, place.parts[0] if len(place.parts) > 1 else None, str(place))


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name.lower() in _SYSTEM_FILES:
            continue
        if path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            yield from _files(path)
        elif path.is_file():
            yield path
