"""What to read, and what a reader gives."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_NAMED = 5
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
    text: str | None = None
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
    leads: Sequence[str] = ()  # A table with no texts is known by one of these, and kept whole.
    quote_char: str = '"'

    @property
    def wants_labels(self) -> bool:
        """Whether the user or the job asks for labels."""
        return bool(self.label) or self.needs_labels


class Record(NamedTuple):
    """One text, its label if labels were asked for, where it stands, and its kept cells.

    A kept cell is a pair of its column's name and its value; from Parquet, an Arrow scalar.
    """

    text: str
    label: str | tuple[str, ...] | None = None
    place: str = ""
    kept: tuple[tuple[str, object], ...] = ()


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
