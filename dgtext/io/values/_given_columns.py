"""A column that a user passes in Python, and which of its values belongs to which text."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dgtext._core._base import index_of
from dgtext.io._output import cell_as_text
from dgtext.io.values._reading import AS_NUMBERS, ColumnReading, missing_line
from dgtext.io.values._typed_columns import TypedColumn


def given_column(
    values: Any, n_texts: int, parameter: str, reading: ColumnReading | None = None
) -> TypedColumn:
    """Read a list, an array or a Series as a file's column is read.

    Numbers that come with no name are never taken for ids.
    """
    is_column = hasattr(values, "__len__") and not isinstance(values, str | dict)
    if not is_column or np.ndim(values) != 1 or len(values) != n_texts:
        raise ValueError(f"{parameter} must have one value for each of the {n_texts:,} texts.")
    name, reading = getattr(values, "name", None), with_own_order(reading, values)
    if not name:
        reading = reading._replace(scale=reading.scale or AS_NUMBERS)
    column = reading.column(str(name or parameter), cells_of(values), is_score=True)
    if line := missing_line(column):
        warnings.warn(line, stacklevel=3)
    return column


def cells_of(values: Any) -> list[str]:
    """Spell a column's values. A time is spelled in its own zone, which NumPy would drop."""
    return ["" if str(value) == "NaT" else cell_as_text(value) for value in values]


def with_own_order(reading: ColumnReading | None, values: Any) -> ColumnReading:
    """Take an ordered Categorical's words for the scale, unless the user has given one."""
    reading, dtype = reading or ColumnReading.of(), getattr(values, "dtype", None)
    categories = [*getattr(dtype, "categories", ())] if getattr(dtype, "ordered", False) else []
    if reading.levels or len(categories) < 2 or not all(isinstance(c, str) for c in categories):
        return reading
    return reading._replace(levels=ColumnReading.of(categories).levels)


def in_order_of(index: pd.Index | None, given: Any, parameter: str) -> Any:
    """Return the rows of a pandas object that belong to the texts which have this ``index``.

    So it does for each such column of a dict. Anything else goes by position, and is unchanged.
    """
    if isinstance(given, Mapping):
        return {name: in_order_of(index, column, parameter) for name, column in given.items()}
    other = index_of(given)
    if index is None or other is None or other.equals(index):
        return given
    if not (index.is_unique and other.is_unique):
        problem = "the two indexes differ, and one of them repeats a label"
    elif (positions := other.get_indexer(index)).min() < 0:
        problem = f"it lacks the label {index[positions < 0].tolist()[0]!r:.40}"
    else:
        return given.iloc[positions]
    raise ValueError(
        f"{parameter} cannot be paired with the texts by their index: {problem}. If it is in "
        "the order of the texts, pass its values as a list or an array."
    )


def positions_of_some(
    index: pd.Index | None, n_texts: int, given: pd.Index | None, n_given: int, parameter: str
) -> np.ndarray:
    """Return the position of the text of each given row. With two indexes, texts may have none."""
    if index is None or given is None or given.equals(index):
        if n_given == n_texts:
            return np.arange(n_texts)
        raise ValueError(
            f"{parameter} has {n_given:,} rows for {n_texts:,} texts. Give an empty row for each "
            "text that was not judged, or pass both from pandas, with the texts' index."
        )
    if not (index.is_unique and given.is_unique):
        problem = "the two indexes differ, and one of them repeats a label"
    elif n_given < n_texts and given.name is None and [*given] == [*range(n_given)] != []:
        problem = f"its {n_given:,} rows are numbered from 0, as if their index had been lost"
    elif ((positions := index.get_indexer(given)) < 0).any():
        problem = f"no text has the label {given[positions < 0].tolist()[0]!r:.40}"
    else:
        return positions
    raise ValueError(
        f"{parameter} cannot be paired with the texts by their index: {problem}. Give it a row for "
        "every text, with the same index, as its method reindex does."
    )
