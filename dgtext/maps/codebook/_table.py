"""A map's codebook: a row for each topic, and then a row for each theme that the coder has."""

from typing import TYPE_CHECKING, Any

import numpy as np

from dgtext.maps._fitted import FittedMap
from dgtext.maps.codebook._entries import NOISE, WAS_SPLIT, Stamp
from dgtext.topics._discs import text_code

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *("topic", "name", "theme", "examples", "action", "size", "phrases", "texts"),
    *("description", "keywords", "counter_examples", "map"),
)
_Row = dict[str, Any]
_CODES_IN_A_CELL = 3000  # A spreadsheet's cell holds 32,767 characters.


def codebook_table(fitted: FittedMap) -> "pd.DataFrame":
    """Return a map's codebook."""
    import pandas as pd

    table = pd.DataFrame(_rows(fitted, fitted.tables()[0]["theme"].to_dict()), dtype=object)
    is_whole = table["topic"].notna().all()
    return table.astype({"topic": int if is_whole else "Int64", "size": int})


def _rows(fitted: FittedMap, topic_themes: dict[int, int]) -> list[_Row]:
    """List the rows, given each topic's theme. Merged topics have one name, as merged themes do."""
    identity = map_identity(fitted)
    splits = [
        {
            "topic": split.topic,
            "name": f"Topic {split.topic}",
            "action": WAS_SPLIT,
            "map": str(Stamp(identity)),
        }
        for split in fitted.topic_map.splits
    ]
    rows = [*_topic_rows(fitted, topic_themes, identity), *splits, *_theme_rows(fitted, identity)]
    return [dict.fromkeys(_COLUMNS, "") | {"topic": None, "size": 0} | row for row in rows]


def map_identity(fitted: FittedMap) -> int:
    """Return a number that two fits share if they have found the same topics in the same texts."""
    topic_map = fitted.topic_map
    n_fitted = len(topic_map.model_topics) + len(topic_map.outside_topics)
    return text_code(
        "\n".join("\t".join(topic.examples) for topic in topic_map.found_topics[:n_fitted])
    )


def _topic_rows(fitted: FittedMap, topic_themes: dict[int, int], identity: int) -> list[_Row]:
    topic_map, names, rows = fitted.topic_map, [*fitted.theme_names, ""], []
    sizes = topic_map.sheet.sizes(topic_map.unmerged_topics, len(topic_map.found_topics))
    for number, (found, heading) in enumerate(
        zip(topic_map.found_topics, fitted.headings, strict=True)
    ):
        if heading:
            theme, is_pinned = (
                names[topic_themes[found.merged_into]],
                found.merged_into in fitted.theming.pins,
            )
            row = {
                "topic": number,
                "name": heading.name,
                "theme": theme,
                "examples": "\n".join(found.examples),
                "action": NOISE if heading.is_aside else "",
                "size": sizes[number],
                "phrases": ", ".join(found.phrases),
                "map": str(Stamp(identity, None if is_pinned else Stamp.mark_of(theme))),
            }
            rows += [row | {"texts": cell} for cell in _code_cells(found.codes)]
    return rows


def _theme_rows(fitted: FittedMap, identity: int) -> list[_Row]:
    coder, shown_as, rows = fitted.theming.coder, fitted.theming.shown_as, []
    sizes = (
        fitted.mentions().of_texts(fitted.topic_map.sheet.rows, len(fitted.theme_names)).sum(axis=1)
    )
    for number in np.argsort(shown_as, kind="stable"):
        theme = coder.themes[number]
        row = {
            "theme": fitted.theme_names[shown_as[number]],
            "examples": "\n".join(theme.examples),
            "size": sizes[shown_as[number]],
            "description": theme.description,
            "keywords": ", ".join(theme.keywords),
            "counter_examples": "\n".join(theme.counter_examples),
            "map": str(Stamp(identity, Stamp.mark_of(theme.name))),
        }
        codes = coder.judgements.codes.get(theme.name, frozenset())
        rows += [row | {"texts": cell} for cell in _code_cells(codes)]
    return rows


def _code_cells(codes: frozenset[int]) -> list[str]:
    spelled = [f"c{code:08x}" for code in sorted(codes)]
    starts = range(0, max(len(spelled), 1), _CODES_IN_A_CELL)
    return [" ".join(spelled[start : start + _CODES_IN_A_CELL]) for start in starts]
