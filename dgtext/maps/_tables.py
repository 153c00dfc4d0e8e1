"""A map's three tables: of its themes, of its topics, and of its texts."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from dgtext.maps._results import MapResults, Sheet
from dgtext.maps.naming._namer import Names
from dgtext.maps.topics._grouping import Grouping

if TYPE_CHECKING:
    import pandas as pd

_TYPICAL = 3
# A user's column of one of the first names is renamed. For the second, our own column is, because
# programs that were written before we had it expect the user's under that name.
_FIRST_COLUMNS = "row", "text", "x", "y", "topic", "topic_name", "unusual", "duplicate_group"
_LATER_COLUMNS = "theme", "theme_name", "confidence"


def topic_table(sheet: Sheet, names: Names, grouping: Grouping) -> "pd.DataFrame":
    """Return a row for each topic."""
    columns = {
        "size": sheet.sizes(len(names.topics))[:-1],
        "name": names.topics,
        "phrases": names.phrases,
        "persistence": grouping.persistence,
        "typical": _typical_texts(sheet, len(names.topics)),
        "theme": grouping.themes,
    }
    return table_of(columns, "topic")


def theme_table(topics: "pd.DataFrame", names: list[str]) -> "pd.DataFrame":
    """Return a row for each theme, given the table of topics and the themes' ``names``."""
    by_theme = topics.groupby("theme")
    columns = {
        "size": by_theme["size"].sum().to_numpy(),
        "name": names,
        "topics": [members.index.tolist() for _, members in by_theme],
    }
    return table_of(columns, "theme")


def table_of(columns: Mapping[str, object], kind: str) -> "pd.DataFrame":
    """Return the table that has these columns. Its rows are of the ``kind`` "topic" or "theme"."""
    import pandas as pd

    return pd.DataFrame(dict(columns)).astype({"name": object}).rename_axis(kind)


def text_table(
    results: MapResults, index: "pd.Index | None" = None, rows: np.ndarray | None = None
) -> "pd.DataFrame":
    """Return a row for each text, or for those at the positions ``rows``."""
    import pandas as pd

    sheet, chosen = results.sheet, slice(None) if rows is None else rows
    index = pd.RangeIndex(len(sheet.texts)) if index is None else index
    texts = sheet.texts if rows is None else [sheet.texts[i] for i in rows]
    topics, (x, y) = sheet.topics[chosen], sheet.points[chosen].T
    themes = results.theme_of_topic[topics]
    columns = {
        "text": pd.Series(texts, dtype=object),
        "x": x,
        "y": y,
        "topic": topics,
        "topic_name": pd.Series(np.array(results.topic_names, object)[topics], dtype=object),
        "unusual": sheet.unusual[chosen],
        "duplicate_group": sheet.duplicates[chosen],
        "theme": themes,
        "theme_name": pd.Series(np.array(results.theme_names, object)[themes], dtype=object),
        "confidence": sheet.confidence[chosen],
    }
    return pd.DataFrame(columns).set_axis(index[chosen])


def free_names(names: Collection[str]) -> list[str]:
    """Put ``input_`` before the name of a user's column if one of ours has that name."""
    free = list[str]()
    for name in names:
        heading = name
        while heading.lower() in _FIRST_COLUMNS or (heading != name and heading in (*names, *free)):
            heading = f"input_{heading}"
        free.append(heading)
    return free


def later_headings(users_headings: Collection[str]) -> dict[str, str]:
    """Return the heading of each of our later columns. It gets ``map_`` if a user's has it."""
    taken, headings = {heading.lower() for heading in users_headings}, {}
    for name in _LATER_COLUMNS:
        headings[name] = name
        while headings[name] in taken:
            headings[name] = f"map_{headings[name]}"
    return headings


def renamed(table: "pd.DataFrame", changes: Mapping[int | str, str]) -> "pd.DataFrame":
    """Return the table with new names for the topics or themes, given by number or by name."""
    kind = table.index.name
    if not isinstance(changes, Mapping):
        raise ValueError(f"rename takes a dict from a {kind}'s number or name to its new name.")
    names = table["name"].copy()
    numbers = {key: number for number, name in names.items() for key in (number, name)}
    for key, name in changes.items():
        if key not in numbers:
            raise ValueError(f"There is no {kind} {key!r}. Give a number or a name from {kind}s_.")
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"A {kind}'s name must be some text; got {name!r}.")
        names[numbers[key]] = name
    if names.duplicated().any():
        raise ValueError(f"Two {kind}s would be named {names[names.duplicated()].iloc[0]!r}.")
    return table.assign(name=names)


def following_topics(
    themes: "pd.DataFrame", before: "pd.DataFrame", after: "pd.DataFrame"
) -> "pd.DataFrame":
    """Rename each theme that had the name of its only topic, unless another has the new name."""
    names = themes["name"].copy()
    for theme, (topic, *others) in themes["topics"].items():
        if not others and names[theme] == before["name"][topic]:
            names[theme] = after["name"][topic]
    return themes if names.duplicated().any() else themes.assign(name=names)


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
