"""A map's two tables: of its topics, and of its texts."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from dgtext.maps._names import short_names
from dgtext.maps._sheet import Sheet

if TYPE_CHECKING:
    import pandas as pd

NO_TOPIC = "No topic"
_TYPICAL = 3
_OWN = "row", "text", "x", "y", "topic", "topic_name", "unusual", "duplicate_group"


def topics(sheet: Sheet, phrases: list[list[str]], persistence: np.ndarray) -> "pd.DataFrame":
    """Return a row for each topic. Its typical texts are no near-duplicates of one another."""
    import pandas as pd

    order = np.lexsort((-sheet.typical, sheet.topics))
    groups = np.where(sheet.duplicates < 0, -1 - np.arange(len(order)), sheet.duplicates)
    order = order[~pd.DataFrame({0: sheet.topics[order], 1: groups[order]}).duplicated()]
    ends = np.searchsorted(sheet.topics[order], range(len(phrases) + 1))
    firsts = (order[ends[t] : ends[t + 1]][:_TYPICAL] for t in range(len(phrases)))
    columns = {
        "size": sheet.sizes(len(phrases))[:-1],
        "name": short_names(phrases),
        "phrases": phrases,
        "persistence": persistence,
        "typical": [[sheet.texts[i] for i in own] for own in firsts],
    }
    return of_columns(columns)


def of_columns(columns: Mapping[str, object]) -> "pd.DataFrame":
    """Return the table of topics that has these columns."""
    import pandas as pd

    return pd.DataFrame(dict(columns)).astype({"name": object}).rename_axis("topic")


def names_of(table: "pd.DataFrame") -> list[str]:
    """List the topics' names by number. The last, at -1, is for texts in none."""
    return [*map(str, table["name"].sort_index()), NO_TOPIC]


def texts(
    sheet: Sheet, table: "pd.DataFrame", index: "pd.Index | None", rows: np.ndarray | None = None
) -> "pd.DataFrame":
    """Return a row for each text, or for those at the positions ``rows``."""
    import pandas as pd

    index = pd.RangeIndex(len(sheet.texts)) if index is None else index
    at = slice(None) if rows is None else rows
    own = sheet.texts if rows is None else [sheet.texts[i] for i in rows]
    columns = {
        "text": pd.Series(own, dtype=object),
        "x": sheet.points[at, 0],
        "y": sheet.points[at, 1],
        "topic": sheet.topics[at],
        "topic_name": pd.Series(np.array(names_of(table), object)[sheet.topics[at]], dtype=object),
        "unusual": sheet.unusual[at],
        "duplicate_group": sheet.duplicates[at],
    }
    return pd.DataFrame(columns).set_axis(index[at])


def free_names(names: Collection[str]) -> list[str]:
    """Put ``input_`` before a user's column that has the name of one of ours."""
    free = list[str]()
    for name in names:
        own = name
        while own.lower() in _OWN or (own != name and own in (*names, *free)):
            own = f"input_{own}"
        free.append(own)
    return free


def renamed(table: "pd.DataFrame", changes: Mapping[int | str, str]) -> "pd.DataFrame":
    """Return the table with new names for the topics that are given by number or by name."""
    if not isinstance(changes, Mapping):
        raise ValueError("rename takes a dict from a topic's number or name to its new name.")
    names = table["name"].copy()
    numbers = {key: number for number, name in names.items() for key in (number, name)}
    for key, name in changes.items():
        if key not in numbers:
            raise ValueError(f"There is no topic {key!r}. Give a number or a name from topics_.")
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"A topic's name must be some text; got {name!r}.")
        names[numbers[key]] = name
    if names.duplicated().any():
        raise ValueError(f"Two topics would be named {names[names.duplicated()].iloc[0]!r}.")
    return table.assign(name=names)
