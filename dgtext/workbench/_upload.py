"""A file of texts that the user has given, and what they say its columns are for."""

import re
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from dgtext._core._types import Texts
from dgtext.io._output import cell_as_text, kept_columns
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import FORMATS, Source
from dgtext.io.values._respondents import Respondents
from dgtext.io.values._typed_columns import DATES, NUMBERS, YES_NO, TypedColumn, typed_column
from dgtext.workbench._job import noticing
from dgtext.workbench._requests import FileOptions

_SHOWN_ROWS, _SHOWN_CHARACTERS, _LOOKED_AT = 5, 160, 500
_MOST_LEVELS, _LONGEST_NAME = 101, 100
_CODE = re.compile(r"[!-~]*")  # One run of ASCII, with no space.
_NAME_OF_SCORE = re.compile("overall|star|rating|score|nps|satisf|recommend", re.I)


def safe_name(given: str) -> str:
    """Return a name for an uploaded file, which can lead to no other folder."""
    name = re.sub(r"[^\w .()+-]", "_", re.split(r"[/\\]", given)[-1])[-_LONGEST_NAME:]
    return name.strip(" .") or "texts"


class Upload(NamedTuple):
    """A table as it was typed. One that could not be read has no columns, and an ``error``."""

    path: Path
    options: FileOptions  # How it was read.
    columns: dict[str, list[str]]
    notices: list[str]
    error: BaseException | None = None

    @classmethod
    def read(cls, path: Path, options: FileOptions) -> Self:
        """Read a file as the command line does. Plain text has a text on each line."""
        separator: str | None = options.separator or None
        if separator and len(separator) > 1:
            separator = "\t" if separator.lower() == "tab" else ""
        is_plain, notices = path.suffix.lower() in FORMATS["txt"] and separator is None, list[str]()
        source = Source(
            str(path),
            ["1"] * options.has_no_header,
            lines=is_plain,
            sheet=options.sheet or None,
            encoding=options.encoding or None,
            separator=separator,
            keeps_all=not is_plain,
            needs_text=False,
            gives_cells=True,
        )
        try:
            with noticing(notices):
                respondents = Respondents(read_records(source, str.splitlines))
                records = [*respondents]
        except (ValueError, OSError, ImportError) as error:
            return cls(path, options, {}, notices, error)
        columns = {
            name: [*map(cell_as_text, cells)] for name, cells in kept_columns(records).items()
        }
        return cls(
            path,
            options,
            columns or {"text": [r.text for r in records]},
            notices + respondents.lines,
        )

    def preview(self) -> dict[str, Any]:
        """Describe its first rows, and propose a column for the texts, the score and the date."""
        heads = {
            name: cells[:: 1 + len(cells) // _LOOKED_AT] for name, cells in self.columns.items()
        }
        text = max(heads, key=lambda name: _wordiness(heads[name]), default=None)
        with noticing([]):
            typed = [typed_column(name, cells) for name, cells in heads.items() if name != text]
        scores = [
            c.name
            for c in typed
            if _is_like_a_score(c) and (c.levels or _NAME_OF_SCORE.search(c.name))
        ]
        first_rows = zip(*(cells[:_SHOWN_ROWS] for cells in self.columns.values()), strict=True)
        return {
            "name": self.path.name,
            "options": msgspec.to_builtins(self.options),
            "nRows": max(map(len, self.columns.values()), default=0),
            "columns": [*self.columns],
            "rows": [[cell[:_SHOWN_CHARACTERS] for cell in row] for row in first_rows],
            "text": text,
            "score": next(iter(scores), None),
            "date": next((c.name for c in typed if c.kind == DATES or c.doubt), None),
        }

    def column(self, name: str) -> list[str]:
        """Return the column that the user has chosen."""
        if name not in self.columns:
            raise ValueError(f"{self.path.name} has no column {name!r}.")
        return self.columns[name]

    def texts(self, names: tuple[str, ...]) -> Texts:
        """Return the texts: one column, or a table of several questions."""
        import pandas as pd

        if not names:
            raise ValueError("Choose the column that holds the texts.")
        columns = {name: self.column(name) for name in names}
        return pd.DataFrame(columns, dtype=object) if len(columns) > 1 else columns[names[0]]


def _wordiness(cells: list[str]) -> int:
    """Count the letters of the distinct cells. An address or an id has few that count."""
    return sum(sum(map(str.isalpha, cell)) for cell in {*cells} if not _CODE.fullmatch(cell))


def _is_like_a_score(column: TypedColumn) -> bool:
    n_levels = len(np.unique(column.values[~np.isnan(column.values)]))
    return column.kind in (NUMBERS, YES_NO) and 1 < n_levels <= _MOST_LEVELS
