"""The user's columns, which are shown beside the texts and never shape the map."""

import re
import warnings
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext.findings._breakdowns import TextGroups
from dgtext.findings._changes import Baseline
from dgtext.findings._trends import Periods, periods_of
from dgtext.io.values._given_columns import cells_of, with_own_order
from dgtext.io.values._reading import (
    NPS,
    ColumnReading,
    Missing,
    Scale,
    net_promoter_line,
    reading_lines,
    with_years_as_dates,
)
from dgtext.io.values._typed_columns import DATES, TypedColumn

UNTITLED = "Map of texts"
_NAMED_LABELS = 5


@dataclass(frozen=True)
class Roles:
    """What the user has said of a report: its title, and which column is for what."""

    title: str = ""
    label: str | None = None
    date: str | None = None
    compare: str | None = None  # A column, or a column and a value with "=" between them.
    scale: Scale = None
    date_format: str | None = None
    missing: Missing = None
    texts: tuple[str, ...] = ()  # The columns that the texts came from.
    shown: tuple[str, ...] = ()  # The other columns that a page or a workbook may hold.
    question: str | None = None  # The column that has each row's question.
    by: str | None = None  # The column of a breakdown.
    period: str | None = None
    since: str | None = None  # The first day of the texts that are set against the earlier ones.

    def with_given(self, given: "Roles") -> Self:
        """Take the roles that are given. How one column is read does not pass to another."""
        kept = self
        if given.label not in (None, self.label):
            kept = replace(kept, scale=None, missing=None)
        if given.date not in (None, self.date):
            kept = replace(kept, date_format=None)
        if given.compare or given.since or given.period:  # A report has one baseline.
            kept = replace(kept, compare=None, since=None)
        blank = vars(Roles())
        return replace(kept, **{k: v for k, v in vars(given).items() if repr(v) != repr(blank[k])})

    @property
    def reading(self) -> ColumnReading:
        """How the columns are to be read."""
        return ColumnReading.of(self.scale, self.date_format, self.missing)


class KeptColumns(NamedTuple):
    """Each column as it is typed and as it is read, and those that the findings are about."""

    cells: dict[str, list[str]]
    typed: dict[str, TypedColumn]
    roles: Roles
    score: TypedColumn | None  # The column ``label``, as the drivers take it.
    periods: Periods | None  # Of the column ``date``.
    compared: Baseline | Periods | None  # Of the column ``compare``, or of the day ``since``.
    notes: list[str]  # They say how the columns were read.
    grouping: TextGroups | None  # Of the column ``by``.

    @classmethod
    def of(cls, columns: Any, n_texts: int, roles: Roles | None = None) -> Self:
        """Read a DataFrame, a named Series, a dict or None."""
        given, roles = columns_by_name(columns, n_texts), roles or Roles()
        cells = {name: cells_of(column) for name, column in given.items()}
        for role, name in (("label", roles.label), ("date", roles.date), ("by", roles.by)):
            if name is not None and name not in cells:
                raise ValueError(f"{role} must be one of the columns {[*cells]}; got {name!r}.")
        typed = {
            name: with_own_order(roles.reading, column).column(
                name, cells[name], name == roles.label
            )
            for name, column in given.items()
        }
        return cls.of_typed(cells, typed, roles)

    @classmethod
    def of_typed(
        cls, cells: dict[str, list[str]], typed: dict[str, TypedColumn], roles: Roles
    ) -> Self:
        """Check that the columns suit their roles."""
        label, reading = roles.label, roles.reading
        if reading.scale and label is None:
            raise ValueError(f"`scale` {reading.scale} is for the column of `label`. Name one.")
        if reading.missing and label is None:
            raise ValueError("`missing` is for the column of `label`. Name one.")
        score = None if label is None else reading.score(typed[label])
        if (date := roles.date) is not None:
            typed = typed | {date: with_years_as_dates(typed[date], cells[date])}
        periods = None if date is None else periods_of(typed[date], roles.period)
        compared = _compared(roles, cells, typed) if roles.compare else _since(roles, periods)
        grouping = (
            TextGroups.of(typed[roles.by], cells[roles.by], roles.period) if roles.by else None
        )
        has_dates = (
            periods or isinstance(compared, Periods) or (roles.by and typed[roles.by].kind == DATES)
        )
        if roles.period and not has_dates:
            raise ValueError("`period` is for the column of `date`. Name one.")
        for doubt in filter(None, (column.doubt for column in typed.values())):
            warnings.warn(doubt, stacklevel=4)
        notes = [line for column in typed.values() for line in reading_lines(column)]
        notes += [net_promoter_line(label)] if label and reading.scale == NPS else []
        notes += [_unordered_line(score)] if score and score.unordered else []
        return cls(cells, typed, roles, score, periods, compared, notes, grouping)

    def with_score_on_scale_of(self, score: TypedColumn) -> Self:
        """Take the score as it is read beside another file's, if that numbers its words anew."""
        label = self.roles.label
        if not (label and score.levels) or self.roles.reading.scale:
            return self
        before, own = self.typed[label], score._replace(missing=self.typed[label].missing)
        notes = [note for note in self.notes if note not in reading_lines(before)]
        typed = self.typed | {label: own}
        return self._replace(typed=typed, score=own, notes=[*notes, *reading_lines(own)])

    def baselines(self, has_answer: np.ndarray) -> list[Baseline]:
        """List the baselines that the columns give: that of ``compare``, or else the dates'."""
        compared = self.compared or self.periods
        if isinstance(compared, Periods):
            return Baseline.of_periods(compared, has_answer)
        return [compared] if compared else []


def _unordered_line(score: TypedColumn) -> str:
    """Say that a column of labels has no order, and how to give it one."""
    labels = ", ".join(f"{label!r:.40}" for label in score.unordered[:_NAMED_LABELS])
    more = " and others" * (len(score.unordered) > _NAMED_LABELS)
    return (
        f"{score.name!r} is read as categories, since the order of {labels}{more} is unknown. If "
        "it is a score, list its levels from worst to best in --scale, and any other cells in "
        "--missing."
    )


def compare_readings(compare: str) -> list[tuple[str, str | None]]:
    """List the ways to read ``compare`` as a column and a value. A column's name may hold "="."""
    signs = (at for at, letter in enumerate(compare) if letter == "=")
    return [(compare, None), *((compare[:at].strip(), compare[at + 1 :].strip()) for at in signs)]


def _compared(
    roles: Roles, cells: dict[str, list[str]], typed: dict[str, TypedColumn]
) -> Baseline | Periods:
    if roles.since:
        raise ValueError("`compare` and `since` each say what is compared. Give only one of them.")
    for name, value in compare_readings(roles.compare or ""):
        if column := typed.get(name):
            if column.kind == DATES and value is None and len(np.unique(column.values)) > 2:
                return periods_of(column, roles.period)
            return Baseline.of_groups(column, cells[name], value)
    raise ValueError(f"compare must be one of the columns {[*cells]}; got {roles.compare!r}.")


def _since(roles: Roles, periods: Periods | None) -> Baseline | None:
    """Read ``since`` as a year, as a month such as 2024-03, or as a date column's cell is read."""
    if not roles.since:
        return None
    if not periods:
        raise ValueError("`since` is for the column of `date`. Name one.")
    if re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2]))?", typed := roles.since.strip()):
        return Baseline.since(periods, np.datetime64(typed))
    if (column := roles.reading.column("since", [typed])).kind != DATES:
        raise ValueError(f"Write the day of `since` as 2024-03-31; got {typed!r:.40}.")
    return Baseline.since(periods, np.datetime64(int(column.values[0]), "D"))


def columns_by_name(columns: Any, n_texts: int) -> dict[str, Any]:
    """Check a DataFrame, a named Series, a dict or None, and return its columns."""
    if columns is None:
        return {}
    if hasattr(columns, "to_frame"):
        columns = columns.to_frame()
    if hasattr(columns, "items"):
        pairs = [*columns.items()]
    elif hasattr(columns, "get_columns"):  # polars.
        pairs = [(column.name, column) for column in columns.get_columns()]
    else:
        raise ValueError(f"columns must be a DataFrame or a dict; got {type(columns).__name__}.")
    by_name = dict[str, Any]()
    for name, column in pairs:
        if str(name) in by_name:
            raise ValueError(f"Two of the columns are named {name!r}.")
        if isinstance(column, str) or not hasattr(column, "__len__") or len(column) != n_texts:
            raise ValueError(
                f"The column {name!r} must have a value for each of {n_texts:,} texts."
            )
        by_name[str(name)] = column
    return by_name
