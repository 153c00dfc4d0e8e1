"""A map's tables: of its themes, of its topics, of its texts, and of its units."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._parents import ThemePath, spelled_path
from dgtext.findings._results import MapResults
from dgtext.io.reading._cells import plain
from dgtext.passages.preparing._preparer import QUESTION
from dgtext.topics._sheet import FoundTopic, Heading, Sheet, shown_numbers, typical_units

_TYPICAL, _PHRASES = 3, 8
_OUR_COLUMNS = (
    *("row", "text", "x", "y", "topic", "topic_name", "unusual", "duplicate_group"),
    *("theme", "theme_name", "confidence", "passage", QUESTION, "opinion", "themes"),
)


def topic_table(
    sheet: Sheet, found_topics: list[FoundTopic], headings: Sequence[Heading], themes: np.ndarray
) -> pd.DataFrame:
    """Return a row for each topic, given each one's theme. The sheet has them as they are shown."""
    parts = dict[int, list[FoundTopic]]()
    for found, topic in zip(
        found_topics, shown_numbers([name for name, _ in headings]), strict=False
    ):
        if topic >= 0:
            parts.setdefault(int(topic), []).append(found)
    shown = {topic: headings[topic] for topic in parts}
    typical = typical_units(sheet, sheet.topics, len(headings), _TYPICAL)
    columns = {
        "size": sheet.sizes(sheet.topics, len(headings))[[*shown]],
        "name": [heading.name for heading in shown.values()],
        "phrases": [_merged_phrases(parts[topic]) for topic in shown],
        "persistence": [max(part.persistence for part in parts[topic]) for topic in shown],
        "typical": [typical[topic] for topic in shown],
        "theme": themes[[*shown]],
        "aside": [heading.is_aside for heading in shown.values()],
    }
    return _table_of(columns | {"topic": [*shown]}, "topic")


def theme_table(
    names: list[str], topics: pd.DataFrame, counts: dict[str, np.ndarray], parents: list[ThemePath]
) -> pd.DataFrame:
    """Return a row for each theme, given the table of topics and the ``theme_counts``."""
    members = [topics.index[topics["theme"] == theme].tolist() for theme in range(len(names))]
    columns = {"size": counts["size"], "name": names, "topics": members} | counts
    spelled = pd.Series([spelled_path(path) or None for path in parents], dtype=object)
    return _table_of(columns | ({"parent": spelled} if any(spelled) else {}), "theme")


def _merged_phrases(parts: list[FoundTopic]) -> list[str]:
    """Take the parts' phrases in turn."""
    in_turns = (part.phrases[i] for i in range(_PHRASES) for part in parts if i < len(part.phrases))
    return [*dict.fromkeys(in_turns)][:_PHRASES]


def _table_of(columns: Mapping[str, object], kind: str) -> pd.DataFrame:
    """Return a table of the ``kind`` "topic" or "theme". A column of that name is its index."""
    table = pd.DataFrame(dict(columns)).astype({"name": object})
    if kind in table:
        numbers = table.pop(kind)
        table = table if numbers.tolist() == [*table.index] else table.set_axis(numbers)
    return table.rename_axis(kind)


def text_table(
    results: MapResults, index: pd.Index | None = None, units: np.ndarray | None = None
) -> pd.DataFrame:
    """Return a row for each text, with what the map says of its main unit.

    Given the positions of some ``units``, there is a row for each of those instead.
    """
    sheet, chosen = results.sheet, results.main_units if units is None else units
    index = pd.RangeIndex(len(results.texts)) if index is None else index
    topics, (x, y), rows = sheet.topics[chosen], sheet.points[chosen].T, sheet.rows[chosen]
    themes = results.text_themes if units is None else results.unit_themes[units]
    columns = {
        "text": pd.Series([results.texts[row] for row in rows], dtype=object),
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
    if results.has_units:
        columns["passage"] = pd.Series([sheet.texts[i] for i in chosen], dtype=object)
    if sheet.questions is not None:
        columns[QUESTION] = pd.Series(sheet.questions[chosen], dtype=object)
    return pd.DataFrame(columns).set_axis(index[rows])


def unit_table(results: MapResults, index: pd.Index | None = None) -> pd.DataFrame:
    """Return a row for each unit of the map. ``row`` is the position of its text."""
    sheet = results.sheet
    table = text_table(results, index, np.arange(len(sheet.rows)))
    table = table.assign(row=sheet.rows, passage=np.array(sheet.texts, object))
    first = ["row", "passage", "topic", "theme", "topic_name", "theme_name"]
    table = table[[*first, "x", "y", "unusual", "confidence", *[QUESTION] * (QUESTION in table)]]
    return table.assign(**opinion_column(results))


def passage_table(results: MapResults, index: pd.Index | None) -> pd.DataFrame:
    """Return a row for each passage that says anything, with all of its themes."""
    passages, mentions, rows = results.passages, results.coding.mentions, results.passages.rows
    themes: list[list[str]] = [[] for _ in passages.wordings]
    for unit, theme in zip(mentions.passages, mentions.themes, strict=True):
        themes[unit].append(results.theme_names[theme])
    columns = {
        "row": rows,
        "passage": pd.Series(passages.wordings, dtype=object),
        "themes": pd.Series(themes, dtype=object),
        "opinion": pd.Series(
            np.array([*OPINIONS, None], object)[results.coding.opinions], dtype=object
        ),
    }
    if results.sheet.questions is not None:
        columns[QUESTION] = pd.Series(results.sheet.questions[passages.units], dtype=object)
    wordings = results.key_point_entries["wording"].to_dict()
    columns["key_point"] = pd.Series([*map(wordings.get, results.passage_key_points)], dtype=object)
    index = pd.RangeIndex(len(results.texts)) if index is None else index
    is_written = [bool(unit.strip()) for unit in passages.wordings]
    return pd.DataFrame(columns).set_axis(index[rows])[is_written]


def opinion_column(results: MapResults) -> dict[str, np.ndarray]:
    """Return the column of each unit's opinion, or nothing if the map knows none."""
    opinions = np.array(OPINIONS, object)[results.coding.unit_opinions]
    return {"opinion": opinions} if results.coding.has_opinions else {}


def free_names(names: Collection[str]) -> list[str]:
    """Put ``input_`` before the name of a user's column if one of ours has that name."""
    free = list[str]()
    for name in names:
        heading = name
        while heading.lower() in _OUR_COLUMNS or (heading != name and heading in (*names, *free)):
            heading = f"input_{heading}"
        free.append(heading)
    return free


def theme_headings(results: MapResults, taken: Collection[str]) -> dict[int, str]:
    """Title a column for each theme that is not set aside, beside columns of other names."""
    keys, names = {*map(plain, taken)}, results.theme_names
    themes = np.flatnonzero(~results.theme_is_aside).tolist()
    return {i: names[i] + " (theme)" * (plain(names[i]) in keys) for i in themes}
