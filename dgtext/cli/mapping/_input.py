"""The texts that ``dgtext map`` is given and that meet its ``--where``, with their columns."""

import operator
import re
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.cli._reading import records_of
from dgtext.io._output import cell_as_text, kept_columns
from dgtext.io.reading._cells import plain
from dgtext.io.reading._header import Header
from dgtext.io.reading._input import naming
from dgtext.io.reading._source import Record
from dgtext.io.values._reading import ColumnReading
from dgtext.io.values._respondents import Respondents
from dgtext.io.values._scales import levels_of
from dgtext.io.values._typed_columns import DATES, NUMBERS, YES_NO, TypedColumn, cell_key
from dgtext.passages.preparing._preparer import QUESTION, Answers
from dgtext.project._columns import Cells, TakenFile, UserColumns
from dgtext.reports._columns import UNTITLED, KeptColumns, Roles, compare_readings
from dgtext.text.languages._languages import language_codes

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_SIGN = re.compile(rf"(?<![<>=])(?:{'|'.join(_COMPARISONS)})(?![<>=])")


class MapInput(NamedTuple):
    """The rows that meet every ``--where``."""

    answers: Answers
    numbers: np.ndarray  # The position of each among all rows of the input.
    n_read: int
    stored: dict[str, list[object]]  # The kept columns, with the types that a Parquet file gave.
    kept: KeptColumns
    columns: UserColumns  # All of the file's, for a project to keep.


class Condition(NamedTuple):
    """Such as ``stars<=2``."""

    column: str
    sign: str
    value: str

    @classmethod
    def readings(cls, typed: str) -> list[Self]:
        """List the ways to read the flag's value, since a column's name may hold a sign too.

        The column and the value may be in quotes.
        """
        parts = ((typed[: at.start()], at[0], typed[at.end() :]) for at in _SIGN.finditer(typed))
        found = [cls(_unquoted(a), sign, _unquoted(b)) for a, sign, b in parts if a.strip()]
        if not found:
            raise ValueError(f'--where takes a comparison such as "stars<=2"; got {typed!r:.60}.')
        return found

    def holds(self, column: TypedColumn, cells: list[str], reading: ColumnReading) -> np.ndarray:
        """Compare a column's cells: as numbers or dates if they are such, and else as text."""
        compare, value = _COMPARISONS[self.sign], cell_key(self.value)
        if column.doubt:
            raise ValueError(column.doubt)
        is_ordering = compare not in (operator.eq, operator.ne)
        if is_ordering and column.names and all(map(str.isdecimal, column.names)):
            column = _as_whole_numbers(column)
        is_code = value in map(cell_key, column.missing)
        if value and not is_code and column.kind in (NUMBERS, YES_NO, DATES):
            return compare(column.values, self._as_value_of(column, reading))
        if is_ordering:
            raise self.error(f"{self.sign} needs numbers or dates on both sides, or --scale")
        return np.array([compare(cell_key(cell), value) for cell in cells], bool)

    def error(self, problem: str) -> ValueError:
        """Return the error for a mistake in this condition."""
        return ValueError(f"--where {''.join(self)!r:.60}: {problem}.")

    def _as_value_of(self, column: TypedColumn, reading: ColumnReading) -> float:
        if (level := _level(cell_key(self.value), column, reading)) is not None:
            return level
        value = reading.column("--where", [self.value])
        if column.kind == DATES and value.kind != DATES:
            raise self.error("the column holds dates. Write the value as 2024-03-31")
        if column.kind != DATES and value.kind not in (NUMBERS, YES_NO):
            kinds = ", ".join([*column.levels][:11]) or column.kind
            raise self.error(f"the column holds {kinds}. For two conditions, give --where twice")
        return float(value.values[0])


class _Chosen(NamedTuple):
    """The columns that the flags mean, each by the name under which it is shown."""

    questions: list[str]
    kept: list[str]
    label: str | None
    date: str | None
    by: str | None
    compare: str | None
    conditions: list[Condition]


def read_input(
    args: Namespace, rows: Iterator[Record], respondents: Respondents, saved: Roles
) -> MapInput:
    """Read the ``rows``, which come from the ``respondents``, as the flags say.

    Where they are silent, a column has the role that is ``saved`` in the project. A column's type
    is that of all its rows, unless only the chosen rows make a score of it.
    """
    ColumnReading.of(args.scale, args.date_format, args.missing)  # It checks them before the work.
    records, flagged = _read(args, rows)
    stored = kept_columns(records)
    cells = _other_cells(records)
    cells |= {name: [*map(cell_as_text, column)] for name, column in stored.items()}
    roles, lacking = _roles(args, flagged, saved, cells)
    reading, label = roles.reading, roles.label
    named = [*dict.fromkeys([*roles.shown, *stored])]
    typed = {name: reading.column(name, cells[name], name == label) for name in named}
    holds = np.ones(len(records), bool)
    for condition in flagged.conditions:
        holds &= condition.holds(typed[condition.column], cells[condition.column], reading)
    if not len(taken := np.flatnonzero(holds)):
        raise ValueError(f"None of the {len(records):,} texts meets every --where.")

    files = (TakenFile(_file_name(args), 0),)
    columns = UserColumns(len(records), cells, roles, files).of_rows(taken.tolist())
    typed = {name: typed[name].rows(taken) for name in roles.shown}
    if label and (typed[label].unordered or reading.levels) and not holds.all():
        typed[label] = reading.column(label, columns.cells[label], is_score=True)
    kept = KeptColumns.of_typed({name: columns.cells[name] for name in typed}, typed, roles)
    return MapInput(
        answers=answers_in([records[i] for i in taken], roles.question, flagged.questions),
        numbers=np.array([records[i].number for i in taken]),
        n_read=len(records),
        stored={name: [stored[name][i] for i in taken] for name in flagged.kept},
        kept=kept._replace(notes=[*respondents.lines, *lacking, *kept.notes]),
        columns=columns,
    )


def input_respondents(args: Namespace, saved: Roles) -> Respondents:
    """Return the rows that are respondents, with every column that a flag may name."""
    wheres = map(Condition.readings, args.where)
    flagged = args.label, args.date, args.by, args.question_column
    named = [*filter(None, flagged), *(c.column for ways in wheres for c in ways)]
    named += [name for name, _ in compare_readings(args.compare)] if args.compare else []
    language = args.language and language_codes(args.language, "--language")[0]
    flags = {"keep_if_there": named, "label": None, "language": language, "gives_cells": True}
    records = records_of(Namespace(**vars(args) | flags, usual_text=saved.texts))
    return Respondents(records, bool(args.save_model or args.model or args.question_column))


def flagged_roles(args: Namespace) -> Roles:
    """Return the roles as the flags spell them."""
    settings = args.scale, args.date_format, args.missing
    roles = Roles(args.title or "", args.label, args.date, args.compare, *settings)
    return replace(roles, shown=(*args.keep,), by=args.by, period=args.period, since=args.since)


def _other_cells(records: list[Record]) -> dict[str, list[str]]:
    """Gather every named column that holds no texts. Objects of JSON differ in their keys."""
    rows = [
        dict(zip(one.header.names, one.cells, strict=False)) if one.header else {}
        for one in records
    ]
    names = dict.fromkeys(name for row in rows for name in row if name)
    texts = {name for name, _ in records[0].answers}
    return {
        name: [cell_as_text(row.get(name)) for row in rows] for name in names if name not in texts
    }


def _roles(
    args: Namespace, flagged: _Chosen, saved: Roles, cells: Cells
) -> tuple[Roles, list[str]]:
    """Return the columns' roles, and a line for each saved one that this file has no values for."""
    filled = {plain(name): name for name in cells if any(map(str.strip, cells[name]))}
    label, date, by = (
        filled.get(plain(name or "")) for name in (saved.label, saved.date, saved.by)
    )
    question = args.question_column or saved.question
    usual = Roles(label=label, date=date, date_format=saved.date_format, question=question)
    usual = replace(usual, by=by, period=saved.period if date else None)
    usual = replace(usual, scale=saved.scale, missing=saved.missing) if label else usual
    given = replace(
        flagged_roles(args),
        label=flagged.label,
        date=flagged.date,
        by=flagged.by,
        compare=flagged.compare,
    )
    roles = usual.with_given(replace(given, title=args.title or _file_name(args)))
    of_saved = (filled.get(plain(name)) for name in saved.shown)
    shown = dict.fromkeys(
        filter(None, [*flagged.kept, *of_saved, roles.label, roles.date, roles.by])
    )
    lacking = [
        f"This file has nothing under {name!r}, the project's {role}. If another column has it, "
        f"pass {flag}."
        for role, flag, name, found in [
            ("score", "--label", saved.label, roles.label),
            ("date", "--date", saved.date, roles.date),
            ("breakdown", "--by", saved.by, roles.by),
        ]
        if name and not found
    ]
    return replace(roles, texts=tuple(flagged.questions), shown=tuple(shown)), lacking


def _read(args: Namespace, records: Iterator[Record]) -> tuple[list[Record], _Chosen]:
    """Read the rows. A flag that names no column stops that at the first."""
    first = next(records)
    with naming(args.input):
        chosen = _chosen(args, [*map(Condition.readings, args.where)], first)
    return [first, *records], chosen


def _chosen(args: Namespace, wheres: list[list[Condition]], first: Record) -> _Chosen:
    header = first.header or Header([])
    names, questions = header.names, [name for name, _ in first.answers]
    label = args.label and names[header.find_one(args.label, "label")]
    date = args.date and names[header.find_one(args.date, "date")]
    by = args.by and names[header.find_one(args.by, "by")]
    kept = [names[i] for name in args.keep for i in header.find_all(name, "keep")]
    conditions = []
    for ways in wheres:
        condition = next((way for way in ways[::-1] if header.matches(way.column)), ways[0])
        is_on_question = plain(condition.column) == QUESTION and len(first.answers) > 1
        if is_on_question and not header.matches(QUESTION):
            questions = _questions_left(condition, header, questions)
        else:
            name = names[header.find_one(condition.column, "where")]
            conditions.append(condition._replace(column=name))
    compared, compare = _compared(args.compare, header) if args.compare else (None, None)
    kept = [*dict.fromkeys([*kept, *filter(None, [label, date, by, compared])])]
    return _Chosen(questions, kept, label, date, by, compare, conditions)


def _compared(compare: str, header: Header) -> tuple[str, str]:
    """Return the column that ``--compare`` means, and the flag's value with that name."""
    ways = compare_readings(compare)
    typed, value = next((way for way in ways if header.matches(way[0])), ways[-1])
    name = header.names[header.find_one(typed, "compare")]
    return name, name if value is None else f"{name}={value}"


def _file_name(args: Namespace) -> str:
    """Return what a report calls its input."""
    return UNTITLED if args.input == "-" else Path(args.input).resolve().name


def _questions_left(condition: Condition, header: Header, questions: list[str]) -> list[str]:
    """Apply a condition such as ``question=Q3``."""
    if condition.sign not in ("=", "==", "!="):
        raise condition.error("questions have no order")
    meant = {header.names[i] for i in header.find_all(condition.value, "where")}
    if not (left := [name for name in questions if (name in meant) != (condition.sign == "!=")]):
        raise condition.error("it leaves none of the columns of --text")
    return left


def answers_in(
    records: list[Record], question_column: str | None, chosen: list[str] | None = None
) -> Answers:
    """Return some rows' answers. Of several columns of texts, some may be ``chosen``."""
    if len(records[0].answers) > 1:
        table = pd.DataFrame([dict(record.answers) for record in records], dtype=object)
        if question_column:
            raise ValueError("--question-column is for a file with one column of texts.")
        return Answers.of(table[chosen] if chosen else table)
    title = records[0].answers[0][0] if records[0].answers else ""
    answers = Answers.of([record.text for record in records])._replace(title=title)
    if not question_column:
        return answers
    cells = (_cell(record, question_column) for record in records)
    return answers._replace(questions=np.array([" ".join(cell.split()) for cell in cells], object))


def _cell(record: Record, name: str) -> str:
    at = (record.header or Header([])).find_one(name, "question_column")
    return cell_as_text(record.cells[at]) if at < len(record.cells) else ""


def _level(word: str, column: TypedColumn, reading: ColumnReading) -> float | None:
    """Return the number of a word on the column's scale, even if no cell has that word."""
    known = {cell_key(cell): number for cell, number in column.levels.items()}
    if not known or word in known:
        return known.get(word)
    extended = reading.levels or levels_of([*known, word])
    return extended.get(word) if known.items() <= extended.items() else None


def _as_whole_numbers(column: TypedColumn) -> TypedColumn:
    """Ids and numbered classes have an order too."""
    numbers = np.array([*map(float, column.names), np.nan])
    codes = np.nan_to_num(column.values, nan=-1).astype(int)
    return column._replace(kind=NUMBERS, values=numbers[codes], names=[])


def _unquoted(typed: str) -> str:
    typed = typed.strip()
    return typed[1:-1] if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\"" else typed
