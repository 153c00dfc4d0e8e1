"""What people have coded, in any of its forms, as a table of texts by themes.

A cell is 1 for yes, 0 for no, or NaN if it was not judged.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._core._base import index_of
from dgtext.coding.themes._frame import read_themes
from dgtext.coding.themes._list import Theme
from dgtext.io._output import cell_as_text
from dgtext.io.reading._cells import plain
from dgtext.io.values._given_columns import positions_of_some
from dgtext.io.values._typed_columns import YES_OR_NO

_CELLS = {"": np.nan, "1": 1.0, "1.0": 1.0, "0": 0.0, "0.0": 0.0} | YES_OR_NO
_NAME_GAP = re.compile(r"[|;\r\n]")
_PASSAGE_COLUMNS = "passage", "theme", "judgement"


def listed_themes(themes: Any, y: Any) -> list[Theme]:
    """Read the parameter ``themes``. If that is None, take those that ``y`` speaks of."""
    return read_themes(theme_names_in(y) if themes is None else themes)


def theme_names_in(y: Any) -> list[str]:
    """List the themes that the parameter ``y`` speaks of."""
    if (table := _as_frame(y)) is not None:
        is_named = getattr(y, "ndim", 0) == 1 and getattr(y, "name", None)
        return [*map(cell_as_text, [y.name] if is_named else table.columns)]
    names = {plain(name): name for cell in _listed(y) for name in _names_of(cell, {}) or ()}
    return sorted(names.values())


def judged_cells(y: Any, names: list[str], X: object, n_texts: int) -> np.ndarray:
    """Read the parameter ``y``, which goes with the texts ``X``."""
    cells = np.full((n_texts, len(names)), np.nan, np.float32)
    if y is not None:
        table = _as_frame(y)
        given = _from_names(_listed(y), names) if table is None else _from_table(table, y, names)
        cells[positions_of_some(index_of(X), n_texts, index_of(y), len(given), "y")] = given
    return cells


def judged_singly(
    themes: list[Theme], judged: list[tuple[str, int, float]]
) -> tuple[list[str], np.ndarray]:
    """Join the themes' examples and counter-examples with some ``judged_passages``."""
    rows = dict[str, np.ndarray]()
    listed = [
        (passage, column, value)
        for column, theme in enumerate(themes)
        for value, examples in ((1.0, theme.examples), (0.0, theme.counter_examples))
        for passage in examples
    ]
    for passage, column, value in listed + judged:
        if passage:
            rows.setdefault(passage, np.full(len(themes), np.nan))[column] = value
    return [*rows], np.array([*rows.values()], np.float32).reshape(-1, len(themes))


def _as_frame(y: Any) -> pd.DataFrame | None:
    """Return ``y`` as a DataFrame if it has a column for each theme, and None if it has names."""
    if isinstance(y, pd.DataFrame):
        return y
    if hasattr(y, "to_dicts"):  # polars.
        return pd.DataFrame(y.to_dict(as_series=False))
    if isinstance(y, Mapping):
        return pd.DataFrame({name: _listed(column) for name, column in y.items()})
    if sp.issparse(y) or (isinstance(y, np.ndarray) and y.ndim == 2):
        return pd.DataFrame(y.toarray() if sp.issparse(y) else y)
    rows = _listed(y)
    cells = [cell for row in rows for cell in (row if _is_list(row) else [row])]
    has_names = any(isinstance(cell, str) and plain(cell) not in _CELLS for cell in cells)
    if has_names or not any(map(cell_as_text, cells)):
        return None
    return pd.DataFrame([list(row) if _is_list(row) else [row] for row in rows])


def _listed(y: Any) -> list[Any]:
    if isinstance(y, str | bytes) or not hasattr(y, "__len__"):
        kinds = "a table with a column for each theme, or a list of names for each text"
        raise ValueError(f"y must be {kinds}; got {y!r:.60}.")
    return y.to_list() if hasattr(y, "to_list") else list(y)


def _is_list(cell: object) -> bool:
    return isinstance(cell, Iterable) and not isinstance(cell, str | bytes)


def _from_table(table: pd.DataFrame, y: Any, names: list[str]) -> np.ndarray:
    cells = np.full((len(table), len(names)), np.nan, np.float32)
    for column, (title, values) in zip(_columns(table, y, names), table.items(), strict=True):
        cells[:, column] = _yes_or_no(values, f"y's column {title!r}")
    return cells


def _columns(table: pd.DataFrame, y: Any, names: list[str]) -> list[int]:
    """Find each column's theme by its title. Columns that are only numbered go in order."""
    titles, numbers = [*map(cell_as_text, table.columns)], _numbers_of(names)
    is_numbered = [*table.columns] == [*range(len(titles))]
    if is_numbered and not {*titles} <= numbers.keys():
        if getattr(y, "ndim", 0) == 1 and plain(getattr(y, "name", None) or "") in numbers:
            return [numbers[plain(y.name)]]
        if len(titles) != len(names):
            raise ValueError(
                f"y needs a column for each of {len(names)} themes; it has {len(titles)}."
            )
        return [*range(len(names))]
    columns = [_number(title, numbers, names, "y has a column") for title in titles]
    if repeated := [names[column] for column in columns if columns.count(column) > 1]:
        raise ValueError(f"y has two columns for the theme {repeated[0]!r}.")
    return columns


def _yes_or_no(values: pd.Series, place: str) -> np.ndarray:
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        raise ValueError(
            f"{place} holds lists. Give names as one column, and not a table."
        ) from None
    meanings = [_CELLS.get(plain(cell_as_text(cell)), -1) for cell in distinct]
    cells = np.array([*meanings, np.nan])[codes]  # A missing value's code is -1.
    if len(wrong := np.flatnonzero(cells < 0)):
        cell, row = cell_as_text(values.iloc[wrong[0]]), values.index[wrong[0]]
        raise ValueError(f"{place} has {cell!r:.40} in row {row}. A cell is yes, no or empty.")
    return cells


def _from_names(rows: list[Any], names: list[str]) -> np.ndarray:
    """A text that has a list of names was judged for every theme."""
    numbers, cells = _numbers_of(names), np.full((len(rows), len(names)), np.nan, np.float32)
    for i, row in enumerate(rows):
        if (listed := _names_of(row, numbers)) is not None:
            cells[i] = 0
            cells[i, [_number(name, numbers, names, f"y's item {i} names") for name in listed]] = 1
    return cells


def _names_of(cell: Any, numbers: Mapping[str, int]) -> list[str] | None:
    """Return the names in a list or a string, or None for an empty cell."""
    if _is_list(cell):
        return [name for name in (cell_as_text(item).strip() for item in cell) if name]
    if not (text := cell_as_text(cell).strip()):
        return None
    if plain(text) in numbers:
        return [text]
    return _names_of(_NAME_GAP.split(text) if _NAME_GAP.search(text) else text.split(","), numbers)


def judged_passages(passages: Any, names: list[str]) -> list[tuple[str, int, float]]:
    """Read the parameter ``passages`` as rows of a passage, a theme's position, and 1 or 0."""
    if passages is None:
        return []
    is_table = isinstance(passages, pd.DataFrame | Mapping) or hasattr(passages, "to_dicts")
    table = _as_frame(passages) if is_table else None
    columns = {} if table is None else {plain(title): values for title, values in table.items()}
    if not columns.keys() >= {*_PASSAGE_COLUMNS}:
        raise ValueError(
            f"passages must be a table with the columns {', '.join(_PASSAGE_COLUMNS)}."
        )
    numbers, values = _numbers_of(names), _yes_or_no(columns["judgement"], "The column 'judgement'")
    return [
        (cell_as_text(passage).strip(), _number(theme, numbers, names, "passages names"), value)
        for passage, theme, value in zip(columns["passage"], columns["theme"], values, strict=True)
        if not np.isnan(value)
    ]


def _numbers_of(names: list[str]) -> dict[str, int]:
    return {plain(name): number for number, name in enumerate(names)}


def _number(name: object, numbers: Mapping[str, int], names: list[str], place: str) -> int:
    if (number := numbers.get(plain(cell_as_text(name)))) is None:
        raise ValueError(f"{place} {name!r:.60}, which is no theme. The themes are {names!r:.300}.")
    return number
