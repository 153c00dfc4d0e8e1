"""A map's two tables: of its topics, and of its texts."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from dgtext.maps._names import short_names
from dgtext.maps._results import MapResults, Sheet

if TYPE_CHECKING:
    import pandas as pd

_TYPICAL = 3
_OUR_COLUMNS = "row", "text", "x", "y", "topic", "topic_name", "unusual", "duplicate_group"


def topic_table(sheet: Sheet, phrases: list[list[str]], persistence: np.ndarray) -> "pd.DataFrame":
    """Return a row for each topic, given each one's ``phrases`` and ``persistence``."""
    columns = {
        "size": sheet.sizes(len(phrases))[:-1],
        "name": short_names(phrases),
        "phrases": phrases,
        "persistence": persistence,
        "typical": _typical_texts(sheet, len(phrases)),
    }
    return topic_table_of(columns)


def topic_table_of(columns: Mapping[str, object]) -> "pd.DataFrame":
    """Return the table of topics that has these columns."""
    import pandas as pd

    return pd.DataFrame(dict(columns)).astype({"name": object}).rename_axis("topic")


def text_table(
    results: MapResults, index: "pd.Index | None" = None, rows: np.ndarray | None = None
) -> "pd.DataFrame":
    """Return a row for each text, or for those at the positions ``rows``."""
    import pandas as pd

    sheet, chosen = results.sheet, slice(None) if rows is None else rows
    index = pd.RangeIndex(len(sheet.texts)) if index is None else index
    texts = sheet.texts if rows is None else [sheet.texts[i] for i in rows]
    topics, (x, y) = sheet.topics[chosen], sheet.points[chosen].T
    names = np.array(results.topic_names, object)[topics]
    columns = {
        "text": pd.Series(texts, dtype=object),
        "x": x,
        "y": y,
        "topic": topics,
        "topic_name": pd.Series(names, dtype=object),
        "unusual": sheet.unusual[chosen],
        "duplicate_group": sheet.duplicates[chosen],
    }
    return pd.DataFrame(columns).set_axis(index[chosen])


def free_names(names: Collection[str]) -> list[str]:
    """Put ``input_`` before the name of a user's column if one of ours has that name."""
    free = list[str]()
    for name in names:
        heading = name
        while heading.lower() in _OUR_COLUMNS or (heading != name and heading in (*names, *free)):
            heading = f"input_{heading}"
        free.append(heading)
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


def _typical_texts(sheet: Sheet, n_topics: int) -> list[list[str]]:
    """List the texts nearest to each topic's centre. No two are near-duplicates of each other."""
    import pandas as pd

    alone = -1 - np.arange(len(sheet.texts))  # A group of its own for each text that has none.
    groups = np.where(sheet.duplicates < 0, alone, sheet.duplicates)
    texts = pd.DataFrame({"topic": sheet.topics, "group": groups})
    ranked = texts.iloc[np.argsort(-sheet.typical, kind="stable")].drop_duplicates()
    typical: list[list[str]] = [[] for _ in range(n_topics)]
    best = ranked[ranked["topic"] >= 0].groupby("topic").head(_TYPICAL)
    for row, topic in best["topic"].items():
        typical[topic].append(sheet.texts[row])
    return typical
