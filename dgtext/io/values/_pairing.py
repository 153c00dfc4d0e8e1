"""Which of a user's values belongs to which text."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dgtext._core._base import index_of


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
