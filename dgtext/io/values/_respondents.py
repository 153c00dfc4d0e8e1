"""The rows of a table that are respondents. docs/files.md states the rules.

A survey's previews and tests are none, and neither is a row of totals. Nor is a row that repeats an
earlier one in every cell, if the table has a column that tells its respondents apart.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from dgtext.io._output import cell_as_text
from dgtext.io.reading._cells import plain
from dgtext.io.reading._source import Record
from dgtext.io.values._numbers import is_bare_number
from dgtext.io.values._typed_columns import IDS, is_named_as_ids, typed_column

# Qualtrics marks a trial in its column Status. An export of numbers has a code for each mark.
_TRIAL_MARKS = {"survey preview": "1", "survey test": "2", "offline survey preview": "17"}
_LOOKED_AT = 1000  # Rows, from which the columns that tell respondents apart are known.
_LEAST_DISTINCT = 0.9  # The share of such a column's cells that differ.
_SECONDS = re.compile(r"[0-9]:[0-5][0-9]:[0-5][0-9]")
_TOTALS = re.compile(r"(?:grand |sub ?)?totals?:?|sum:?|average:?|mean:?")
# Why a row is left out.
_TRIAL, _TOTAL = "the survey's previews and tests", "totals"
_REPEAT = "repeats of an earlier row, with its id or time and every other cell"


class Respondents:
    """Yields the records that are respondents, each with its ``number`` among all."""

    def __init__(self, records: Iterable[Record], keeps_cells: bool = False) -> None:
        self._records, self._keeps_cells = iter(records), keeps_cells
        self._left_out = Counter[str]()
        self._first_places = dict[str, str]()

    def __iter__(self) -> Iterator[Record]:
        head = [*islice(self._records, _LOOKED_AT)]
        trials, keys, seen = _trial_columns(head[0]), _telling_columns(head), set[int]()
        for number, record in enumerate(chain(head, self._records)):
            if any(plain(_cell(record, i)) in cells for i, cells in trials.items()):
                self._leave_out(record, _TRIAL)
                continue
            if _is_a_total(record):
                self._leave_out(record, _TOTAL)
                continue
            if any(_cell(record, i).strip() for i in keys):
                if (digest := hash(_spelled(record))) in seen:
                    self._leave_out(record, _REPEAT)
                    continue
                seen.add(digest)
            yield record._replace(number=number, cells=record.cells if self._keeps_cells else ())
        if self._left_out.total() == number + 1:
            raise ValueError(f"All {number + 1:,} rows are previews, tests or totals.")

    @property
    def lines(self) -> list[str]:
        """Say what has been left out of the records that were read."""
        return [
            f"Left out as {kind}: {count:,} row{'s' * (count > 1)}, "
            f"{'the first ' * (count > 1)}at {self._first_places[kind]}."
            for kind, count in self._left_out.items()
        ]

    def _leave_out(self, record: Record, kind: str) -> None:
        self._left_out[kind] += 1
        self._first_places.setdefault(kind, record.place)


def _cell(record: Record, position: int) -> str:
    return cell_as_text(record.cells[position]) if position < len(record.cells) else ""


def _spelled(record: Record) -> tuple[str, ...]:
    return tuple(cell if type(cell) is str else cell_as_text(cell) for cell in record.cells)


def _is_a_total(record: Record) -> bool:
    """Tell a row that begins with a word such as "Total", and has a number but no other text.

    "Average" may be a respondent's score, so that word needs a number that is not whole.
    """
    if (text := record.text.strip().lower()) and not _TOTALS.fullmatch(text):
        return False
    first, *others = [cell for cell in map(plain, _spelled(record)) if cell] or [""]
    if not _TOTALS.fullmatch(first):
        return False
    number = r"[0-9][.,][0-9]" if first.startswith(("average", "mean")) else "[0-9]"
    return any(re.search(number, cell) and is_bare_number(cell) for cell in others)


def _trial_columns(first: Record) -> dict[int, set[str]]:
    """Find the columns that mark trials. Codes count only under both of Qualtrics' names."""
    trials = {}
    for i, column in enumerate(first.header.columns if first.header else ()):
        names = {plain(name) for name in (column.name, *column.other_names)}
        if own := names & {"status", "response type"}:
            trials[i] = {*_TRIAL_MARKS, *(_TRIAL_MARKS.values() if len(own) == 2 else ())}
    return trials


def _telling_columns(head: list[Record]) -> list[int]:
    """Find the columns of ids, and of times to the second, in which respondents seldom agree."""
    if not (header := head[0].header):
        return []
    rows = [*{_spelled(record): record for record in head}.values()]
    texts = {name for name, _ in head[0].answers}
    return [
        i
        for i, column in enumerate(header.columns)
        if column.name not in texts
        and _tells_apart(column.name, [cell for row in rows if (cell := _cell(row, i).strip())])
    ]


def _tells_apart(name: str, cells: Sequence[str]) -> bool:
    if not cells or len({*cells}) < _LEAST_DISTINCT * len(cells):
        return False
    if is_named_as_ids(name) or all(map(_SECONDS.search, cells)):
        return True
    if not all(re.fullmatch(r"\S*[0-9@]\S*", cell) for cell in cells):  # A title is no id.
        return False
    with warnings.catch_warnings(action="ignore"):
        column = typed_column(name, [*cells])
    return column.kind == IDS and not column.doubt
