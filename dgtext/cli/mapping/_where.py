"""``--where``: a comparison of a column with a value. Nothing in it is run as code."""

import operator
import re
from collections import Counter
from typing import NamedTuple, Self

import numpy as np

from dgtext.io.reading._columns import plain
from dgtext.io.values._dates import date_readings
from dgtext.io.values._typed_columns import numbers_of
from dgtext.maps.findings._columns import DATES, YES_NO, TypedColumn, typed_column

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_CONDITION = re.compile(rf"([^<>=]+?)({'|'.join(_COMPARISONS)})(?![<>=])(.*)", re.S)


class Condition(NamedTuple):
    """Such as ``stars<=2``."""

    column: str
    sign: str
    value: str

    @classmethod
    def of(cls, typed: str) -> Self:
        """Read the value of the flag. The column and the value may be in quotes."""
        if not (match := _CONDITION.fullmatch(typed)) or not match[1].strip():
            raise ValueError(f'--where takes a comparison such as "stars<=2"; got {typed!r:.60}.')
        return cls(_unquoted(match[1]), match[2], _unquoted(match[3]))

    def holds(self, cells: list[str]) -> np.ndarray:
        """Compare a column's cells: as numbers or dates if they are such, and else as text."""
        compare, column = _COMPARISONS[self.sign], typed_column(self.column, cells)
        if column.names and (numbers := _numbers(column)):
            column = column._replace(
                values=np.array([numbers.get(plain(cell), np.nan) for cell in cells]), names=[]
            )
        if self.value and not column.names and not np.isnan(column.values).all():
            return compare(column.values, self._as_value_of(column))
        if compare not in (operator.eq, operator.ne):
            raise self._error(f"{self.sign} needs numbers or dates on both sides")
        return np.array([compare(plain(cell), plain(self.value)) for cell in cells], bool)

    def _as_value_of(self, column: TypedColumn) -> float:
        if column.kind == DATES:
            readings = {
                *filter(None, date_readings([plain(self.value)]).get(plain(self.value), ()))
            }
            if len(readings) != 1:
                raise self._error("the column holds dates. Write the value as 2024-03-31")
            return float(np.datetime64(readings.pop(), "D").astype(float))
        value = typed_column("--where", [self.value])
        if value.names or value.kind == DATES or np.isnan(value.values[0]):
            kinds = "yes or no" if column.kind == YES_NO else "numbers"
            raise self._error(f"the column holds {kinds}. For two conditions, give --where twice")
        return float(value.values[0])

    def _error(self, problem: str) -> ValueError:
        return ValueError(f"--where {''.join(self)!r:.60}: {problem}.")


def _numbers(column: TypedColumn) -> dict[str, float] | None:
    """Numbered classes can be compared as numbers too."""
    names = [*map(plain, column.names)]
    return numbers_of(column.name, Counter(names)) if all(map(str.isdecimal, names)) else None


def _unquoted(typed: str) -> str:
    typed = typed.strip()
    return typed[1:-1] if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\"" else typed
