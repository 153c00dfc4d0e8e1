"""The one type of a user's column, which every table, page and finding goes by.

docs/files.md states the rules.
"""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from dgtext.io.reading._cells import plain
from dgtext.io.values._dates import read_dates
from dgtext.io.values._numbers import (
    codes_for_no_answer,
    is_bare_number,
    is_no_answer,
    is_placeholder,
    read_numbers,
)
from dgtext.io.values._scales import (
    are_ratings,
    has_both_ends,
    levels_beside,
    levels_of,
    places_of,
)

NUMBERS, YES_NO, DATES, CATEGORIES, IDS = "numbers", "yes or no", "dates", "values", "ids"
YES_OR_NO = dict.fromkeys(["yes", "y", "true", "ja", "oui", "sí", "si", "sim", "да"], 1.0)
YES_OR_NO |= dict.fromkeys(["no", "n", "false", "nein", "non", "não", "nee", "нет"], 0.0)
_MOST_ODD_SHARE = 0.05  # Of other cells that are not of the column's type.
_MOST_LEVELS = 30  # A column with more distinct cells is on no scale of words.
_LEAST_IDS, _DISTINCT_IF_IDS, _DISTINCT_IF_NUMBERS = 25, 0.6, 0.9
_NAME_OF_IDS = re.compile(r"(?:(?i:(?:\b|_)(?:id|key|ref|phone|zip))|[a-z]I[Dd])$")
_LEAST_PHONE = 1e9


class TypedColumn(NamedTuple):
    """``values`` has a number for each text, or NaN for an empty cell.

    A date is its number of days since 1970, and yes is 1. A category or an id is its place in
    ``names``.
    """

    name: str
    kind: str
    values: np.ndarray
    names: list[str]  # Of the categories, commonest first.
    levels: Mapping[str, float] = {}  # The number of each score that is in words, as it is typed.
    missing: Mapping[str, int] = {}  # How often each code for no answer stands in the column.
    moments: np.ndarray | None = None  # Of dates, with their times.
    doubt: str = ""  # Why cells that look like dates are not read as such.
    unordered: Sequence[str] = ()  # The labels whose unknown order keeps it from being a score.
    odd: Mapping[str, int] = {}  # How often each other cell that has no value stands in it.

    def only(self, is_kept: np.ndarray) -> "TypedColumn":
        """Return the column with the cells of the other texts emptied."""
        return self._replace(values=np.where(is_kept, self.values, np.nan))

    def rows(self, positions: np.ndarray) -> "TypedColumn":
        """Return the column of some of the texts. It keeps the type that all of them gave it."""
        moments = None if self.moments is None else self.moments[positions]
        return self._replace(values=self.values[positions], moments=moments)


class _Cells(NamedTuple):
    """A column's cells. A key is a cell as ``cell_key`` spells it."""

    name: str
    keys: list[str]
    counts: Counter[str]
    spellings: dict[str, str]  # The commonest of each key.

    def typed(self, kind: str, values: Mapping[str, float]) -> TypedColumn:
        """Return the column that has these values for some keys. The others are missing."""
        numbers = np.array([values.get(key, np.nan) for key in self.keys], float)
        is_missing = (key for key in self.counts if key and np.isnan(values.get(key, np.nan)))
        missing, odd = dict[str, int](), dict[str, int]()
        for key in is_missing:
            counts = missing if key in values or is_no_answer(key) else odd
            counts[self.spellings[key]] = self.counts[key]
        return TypedColumn(self.name, kind, numbers, [], missing=missing, odd=odd)

    @property
    def said(self) -> list[str]:
        """The keys that are neither empty nor in the place of an answer."""
        keys = filter(None, self.counts)
        return [key for key in keys if not is_no_answer(key) and not is_placeholder(key)]


def typed_column(
    name: str,
    cells: list[str],
    levels: Mapping[str, float] | None = None,
    date_format: str | None = None,
    may_be_ids: bool = True,
) -> TypedColumn:
    """Read a column's cells. ``levels`` has the user's number for each word of a scale."""
    column = _cells_of(name, cells)
    said = column.said
    if levels and said and {*said} <= {*levels}:
        return _scores(column, levels, may_be_ids)
    if said and {*said} <= {*YES_OR_NO}:
        return column.typed(YES_NO, YES_OR_NO)
    if date_format and (dates := _dates(column, date_format)):
        return dates
    numbers = read_numbers(name, column.counts)
    words = [key for key in said if key not in numbers]
    if words and len(said) <= _MOST_LEVELS:
        ratings = _ratings({key: numbers[key] for key in said if key in numbers})
        numbers |= levels_beside(words, ratings) if ratings else levels_of(words)
        if unordered := _unordered(column, numbers):
            return _dates(column, date_format) or _categories(column)._replace(unordered=unordered)
    if _is_of_type(column, numbers, NUMBERS):
        return _scores(column, numbers, may_be_ids)
    return _dates(column, date_format) or _categories(column)


def is_named_as_ids(name: str) -> bool:
    """Tell whether a column's name says that it holds ids."""
    return bool(_NAME_OF_IDS.search(name))


def cell_key(cell: str) -> str:
    """Return a cell as it is compared: in lower case, with no stray space or last full stop."""
    return plain(normalize("NFKC", cell)).removesuffix(".")


def as_categories(name: str, cells: list[str]) -> TypedColumn:
    """Read a column as categories, whatever its cells look like."""
    return _categories(_cells_of(name, cells))._replace(kind=CATEGORIES)


def _cells_of(name: str, cells: list[str]) -> _Cells:
    commonest_last = [cell for cell, _ in Counter(cells).most_common()[::-1]]
    key_of = {cell: cell_key(cell) for cell in commonest_last}
    keys = [key_of[cell] for cell in cells]
    return _Cells(name, keys, Counter(keys), {key: cell.strip() for cell, key in key_of.items()})


def _ratings(numbers: Mapping[str, float]) -> set[float]:
    """Return the distinct numbers that are no codes for no answer."""
    distinct = np.unique([number for number in numbers.values() if not np.isnan(number)])
    return {*distinct.tolist()} - {*codes_for_no_answer(distinct).tolist()}


def _unordered(column: _Cells, numbers: Mapping[str, float]) -> list[str]:
    """List the labels that have no number, and may be scores. None of those may be dropped."""
    others = [key for key in column.said if key not in numbers]
    ratings = _ratings({key: numbers[key] for key in column.said if key in numbers})
    known = places_of(others)
    if not ratings:
        unordered = [key for key in others if key not in known] or others
    elif are_ratings(ratings) and not has_both_ends(ratings):
        unordered = others
    else:  # No level is left for an unknown word to be.
        unordered = [*known]
    return [column.spellings[key] for key in unordered]


def _scores(column: _Cells, numbers: Mapping[str, float], may_be_ids: bool) -> TypedColumn:
    """Return a column of numbers without its codes for no answer, unless the numbers are ids."""
    numbers = {key: number for key, number in numbers.items() if key in column.counts}
    ratings = _ratings(numbers)
    numbers = {key: number if number in ratings else np.nan for key, number in numbers.items()}
    is_yes_no = ratings == {0, 1}
    typed = column.typed(YES_NO if is_yes_no else NUMBERS, numbers)
    in_words = {key: n for key, n in numbers.items() if not np.isnan(n) and not is_bare_number(key)}
    if may_be_ids and not in_words and _are_ids(column.name, typed.values):
        return _categories(column)
    ordered = sorted(in_words, key=in_words.__getitem__)
    return typed._replace(levels={column.spellings[key]: in_words[key] for key in ordered})


def _are_ids(name: str, values: np.ndarray) -> bool:
    """Tell whether whole numbers name things, and measure nothing."""
    values = values[~np.isnan(values)]
    distinct = np.unique(values)
    if not len(distinct) or distinct[0] < 0 or (distinct != distinct.round()).any():
        return False
    have_one_length = len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
    if is_named_as_ids(name) or (have_one_length and distinct[0] >= _LEAST_PHONE):
        return True
    is_counted_off = np.ptp(distinct) < 3 * len(distinct) or bool((np.diff(values) >= 0).all())
    are_distinct = len(distinct) >= max(_LEAST_IDS, _DISTINCT_IF_NUMBERS * len(values))
    return are_distinct and (is_counted_off or have_one_length)


def _dates(column: _Cells, date_format: str | None) -> TypedColumn | None:
    of_cell, doubt = read_dates(column.name, column.counts, date_format)
    if not _is_of_type(column, of_cell, DATES):
        return None
    if doubt:
        return _categories(column)._replace(doubt=doubt)
    epoch = datetime(1970, 1, 1)
    typed = column.typed(DATES, {key: (at - epoch).days for key, at in of_cell.items()})
    return typed._replace(moments=np.array([*map(of_cell.get, column.keys)], object))


def _categories(column: _Cells) -> TypedColumn:
    """A word such as "None" may be a category like any other, so only a code is missing."""
    ranked = [key for key, _ in column.counts.most_common() if key]
    ranked = [key for key in ranked if not (is_no_answer(key) and is_bare_number(key))]
    typed = column.typed(CATEGORIES, {key: float(i) for i, key in enumerate(ranked)})
    n_filled = sum(column.counts[key] for key in ranked)
    are_ids = len(ranked) >= _LEAST_IDS and len(ranked) > _DISTINCT_IF_IDS * n_filled
    names = [column.spellings[key] for key in ranked]
    return typed._replace(kind=IDS if are_ids else CATEGORIES, names=names)


def _is_of_type(column: _Cells, fitting: Collection[str], kind: str) -> bool:
    """Tell whether the ``fitting`` keys make the column. If so, warn of the others."""
    name, counts = column.name, column.counts
    n_fitting = sum(counts[key] for key in fitting if not is_no_answer(key))
    if not n_fitting:
        return False
    others = [key for key in counts if key and key not in fitting and not is_no_answer(key)]
    n_odd = sum(counts[key] for key in others if not is_placeholder(key))
    if n_fitting <= 2 * n_odd:
        return False
    if n_odd > max(1, _MOST_ODD_SHARE * (n_fitting + n_odd)):
        warnings.warn(
            f"{name!r} is not read as {kind}, because {n_odd:,} of its {counts.total():,} cells "
            f"are not, such as {others[0]!r:.40}.",
            stacklevel=1,
        )
        return False
    if others:
        n_others = sum(counts[key] for key in others)
        warnings.warn(
            f"{name!r} is read as {kind}. Cells that are not, such as {others[0]!r:.40}, count as "
            f"empty: {n_others:,} of {counts.total():,}.",
            stacklevel=1,
        )
    return True
