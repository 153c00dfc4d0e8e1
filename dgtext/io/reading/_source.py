"""What to read, and what a reader gives."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dgtext.io.reading._header import Header

_NAMED = 5
_SKIPPED = "", "-99"  # Qualtrics can write that code for a question that was not answered.
FORMATS = {
    "txt": (".txt",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
}


class Source(NamedTuple):
    """A file, a folder or ``-`` for standard input, with the user's word on how to read it."""

    input: str
    text: Sequence[str] = ()
    label: str | None = None
    needs_labels: bool = False
    keep: Sequence[str] = ()
    format: str | None = None
    lines: bool = False
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # One character, or "" for a table of one column.
    quotes: str | None = None  # "on" or "off".
    target_type: str | None = None
    leads: Sequence[str] = ()
    quote_char: str = '"'
    keep_if_there: Sequence[str] = ()  # The caller tells of those that are not.
    keeps_all: bool = False
    needs_text: bool = True  # Otherwise a table may have no column of texts.
    gives_cells: bool = False  # Whether each record has all the ``cells`` of its row.
    usual_text: Sequence[str] = ()  # They stand for ``text``, if the table has them all.

    def as_table(self, leads: Sequence[str]) -> "Source":
        """Read a table that has no texts, and is known by a column with one of these names."""
        return self._replace(leads=leads, keeps_all=True)


class Record(NamedTuple):
    """One text, its label if labels were asked for, where it stands, and its kept cells.

    A kept cell is a pair of its column's name and its value; from Parquet, an Arrow scalar.
    A table's row also has ``answers``: the name and the cell of each column of texts.
    """

    text: str
    label: str | tuple[str, ...] | None = None
    place: str = ""
    kept: tuple[tuple[str, object], ...] = ()
    answers: tuple[tuple[str, str], ...] = ()
    header: Header | None = None
    cells: Sequence[object] = ()  # One for each column of the header, if they were asked for.
    number: int = 0  # Its position among all the input's records, where some are left out.


def joined_answers(answers: Sequence[str]) -> str:
    """Return one person's answers to several questions as one text, with a paragraph for each."""
    if len(answers) == 1:
        return answers[0]
    return "\n\n".join(answer for answer in answers if answer.strip() not in _SKIPPED)


class Notes:
    """Rows that the user must hear of. Each kind gets one warning, which names the first few."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, list[str]] = {}

    def add(self, kind: str, place: str) -> None:
        """Note a row."""
        self._counts[kind] += 1
        if self._counts[kind] <= _NAMED:
            self._first.setdefault(kind, []).append(place)

    def warn(self) -> None:
        """Tell the user."""
        for kind, count in self._counts.items():
            more = f" and {count - _NAMED:,} more" if count > _NAMED else ""
            warnings.warn(f"{kind}: {', '.join(self._first[kind])}{more}.", stacklevel=1)
