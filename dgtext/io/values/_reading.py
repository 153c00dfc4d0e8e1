"""The user's word on how columns are to be read, and the report's word on how they were."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dgtext.io.reading._cells import cell_text
from dgtext.io.values._dates import check_date_format, lacks_year
from dgtext.io.values._numbers import is_no_answer, read_numbers
from dgtext.io.values._typed_columns import (
    DATES,
    IDS,
    NUMBERS,
    YES_NO,
    TypedColumn,
    as_categories,
    cell_key,
    typed_column,
)

Scale = str | Sequence[str] | None
Missing = str | float | Sequence[str | float] | None
NPS, AS_NUMBERS, AS_CATEGORIES = "nps", "numbers", "categories"
_SCALES = NPS, AS_NUMBERS, AS_CATEGORIES
_SERIALS = 30_000, 60_000  # A spreadsheet counts so many days to 1982, and to 2064.
NPS_NAME = "Net Promoter Score"
_NPS_GROUPS = {"detractor": 0, "passive": 7, "promoter": 10}  # A rating of each.
_YEAR = re.compile(r"(19|20)\d\d(\.0+)?")
_SHOWN = 8  # Codes that a line lists.


class ColumnReading(NamedTuple):
    """The settings ``scale``, ``date_format`` and ``missing``, checked."""

    levels: dict[str, float]  # The number of each word of the user's scale.
    scale: str | None  # NPS, AS_NUMBERS or AS_CATEGORIES. It is for the score alone.
    date_format: str | None
    missing: Sequence[str] = ()  # The cells of the score that stand for no answer.

    @classmethod
    def of(
        cls, scale: Scale = None, date_format: str | None = None, missing: Missing = None
    ) -> Self:
        """Check the settings. Several words are a list, or a string with commas between."""
        check_date_format(date_format)
        codes = listed_codes(missing)
        if scale is None or (isinstance(scale, str) and cell_key(scale) in _SCALES):
            return cls({}, scale and cell_key(scale), date_format, codes)
        words = [*map(cell_key, scale.split(",") if isinstance(scale, str) else scale)]
        if len(words) < 2 or len({*words} - {""}) < len(words):
            raise ValueError(
                '`scale` takes different words from worst to best, as in "poor,fair,good"; or '
                f"one of {', '.join(_SCALES)}. It got {scale!r:.60}."
            )
        levels = {word: float(i) for i, word in enumerate(words, start=1)}
        return cls(levels, None, date_format, codes)

    def column(self, name: str, cells: list[str], is_score: bool = False) -> TypedColumn:
        """Read a column. A scale's words hold for any column that they fit."""
        if not is_score:
            return typed_column(name, cells, self.levels, self.date_format)
        missing = _counts_of_codes(name, cells, self.missing)
        cells = ["" if cell in missing else cell for cell in cells]
        if self.scale == AS_CATEGORIES:
            column = as_categories(name, cells)
        else:
            column = typed_column(name, cells, self.levels, self.date_format, not self.scale)
        return column._replace(missing={**missing, **column.missing})

    def score(self, column: TypedColumn) -> TypedColumn:
        """Return a column as the drivers take it, or say why they cannot."""
        name, values = column.name, column.values
        if np.isnan(values).all() or (column.names and all(map(_says_nothing, column.names))):
            raise ValueError(f"{name!r} has no values, so it cannot be a score for `label`.")
        if column.kind == DATES:
            raise ValueError(
                f"{name!r} holds dates, so it cannot be a score. Their use is in trends."
            )
        if self.levels and not {*map(cell_key, column.levels or [""])} <= {*self.levels}:
            cells = (
                column.names or [*column.levels] or np.unique(values[~np.isnan(values)]).tolist()
            )
            others = [cell for cell in cells if cell_key(str(cell)) not in self.levels]
            others = [cell for cell in others if not _says_nothing(str(cell))]
            raise ValueError(
                f"{name!r} has cells that `scale` lacks: {others!r:.200}. Add them to it, or name "
                "them in `missing`."
            )
        if column.kind == IDS:
            advice = f"If it measures something, pass `scale` {AS_NUMBERS}."
            raise ValueError(f"{name!r} holds ids, so it cannot be a score. {advice}")
        if self.scale in (NPS, AS_NUMBERS) and column.kind not in (NUMBERS, YES_NO):
            raise ValueError(f"`scale` {self.scale} needs numbers, which {name!r} does not hold.")
        return _net_promoter_scores(column) if self.scale == NPS else column


def listed_codes(missing: Missing) -> list[str]:
    """Return the cells that the setting ``missing`` names."""
    if missing is None:
        return []
    given = missing.split(",") if isinstance(missing, str) else np.ravel(np.array(missing, object))
    return [code for code in (cell_text(cell).strip() for cell in given) if code]


def _counts_of_codes(name: str, cells: list[str], codes: Sequence[str]) -> dict[str, int]:
    """Count the cells that are one of the ``codes``. 6 also means "6.0" and "6 - Other"."""
    if not codes:
        return {}
    counts, keys = Counter(cells), {*map(cell_key, codes)}
    numbers = read_numbers(name, {*map(cell_key, counts)})
    coded = {*read_numbers(name, keys).values()}
    return {
        cell: count
        for cell, count in sorted(counts.items())
        if cell_key(cell) in keys or numbers.get(cell_key(cell)) in coded
    }


def with_years_as_dates(column: TypedColumn, cells: list[str]) -> TypedColumn:
    """Read a column that is meant to hold dates again, if it holds bare years."""
    if column.kind == DATES:
        return column
    said = [key for key in map(cell_key, {*cells}) if key and not is_no_answer(key)]
    if not said or not all(map(_YEAR.fullmatch, said)):
        return column
    years = [key[:4] if _YEAR.fullmatch(key) else "" for key in map(cell_key, cells)]
    return typed_column(column.name, years, date_format="%Y")


def check_dates(column: TypedColumn) -> None:
    """Require a column of dates, and else say what would make it one."""
    if column.kind == DATES:
        return
    if column.doubt:
        raise ValueError(column.doubt)
    if column.names and lacks_year(map(cell_key, column.names)):
        raise ValueError(
            f"The year is missing from the dates in {column.name!r}, such as {column.names[0]!r}. "
            'Add it. If the number is the year, say so, as in `date_format` "%b %y".'
        )
    if _are_serials(column):
        raise ValueError(
            f"{column.name!r} holds a spreadsheet's numbers for days. Format that column as dates, "
            "and save the file again."
        )
    example = "".join(f", such as {cell!r:.40}" for cell in column.names[-1:])
    raise ValueError(
        f"{column.name!r} does not hold dates, but other cells{example}. Write them as "
        '2024-03-31, or give the `date_format` that fits them all, as in "%Y%m%d".'
    )


def reading_lines(column: TypedColumn) -> list[str]:
    """Say which numbers a column's words stand for, and which of its cells count as missing."""
    lines, levels = [], [f"{word} = {number:g}" for word, number in column.levels.items()]
    if len(levels) > 2 and all(map(_has_digit, column.levels)):
        levels = [f"by the number in each cell, from {levels[0]} to {levels[-1]}"]
    if levels:
        lines.append(f"How {column.name!r} is read: {', '.join(levels)}.")
    return [*lines, *filter(None, [missing_line(column)])]


def missing_line(column: TypedColumn) -> str:
    """Say which of a column's cells have no value, if any has none."""
    counts = {**column.missing, **column.odd}
    cells = ", ".join(f"{cell!r:.40}" for cell in [*counts][:_SHOWN])
    return (
        cells
        and f"Counted as missing in {column.name!r}: {cells} ({sum(counts.values()):,} in all)."
    )


def net_promoter_line(name: str) -> str:
    """Say how the column of this name gives the Net Promoter Score."""
    return (
        f"The {NPS_NAME} is the percent who gave 9 or 10 in {name!r}, less those who gave 0 to 6."
    )


def _are_serials(column: TypedColumn) -> bool:
    numbers = [float(name) for name in column.names if name.isdecimal()] or column.values
    return _SERIALS[0] < np.median(np.nan_to_num(numbers)) < _SERIALS[1]


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _says_nothing(cell: str) -> bool:
    return is_no_answer(cell_key(cell))


def _net_promoter_scores(column: TypedColumn) -> TypedColumn:
    """Give each text 100, 0 or -100, so that the mean of any group is its score."""
    values = column.values
    if column.levels and all(cell_key(cell).rstrip("s") in _NPS_GROUPS for cell in column.levels):
        ratings = {n: _NPS_GROUPS[cell_key(cell).rstrip("s")] for cell, n in column.levels.items()}
        values = np.array([ratings.get(value, np.nan) for value in values])
    elif len(odd := np.setdiff1d(values[~np.isnan(values)], range(11))):
        raise ValueError(
            f"`scale` {NPS} needs whole numbers from 0 to 10, but {column.name!r} has {odd[0]:g}."
        )
    elif np.nanmax(values) <= 5 or not all(map(_has_digit, column.levels)):
        raise ValueError(
            f"`scale` {NPS} needs numbers from 0 to 10; {column.name!r} has another scale."
        )
    scores = np.select([values >= 9, values >= 7, values >= 0], [100, 0, -100], np.nan)
    return column._replace(name=NPS_NAME, kind=NUMBERS, values=scores)
