"""What a map that 0.2.0 saved gains when it is opened: themes, and each text's confidence."""

from typing import TYPE_CHECKING, Any

import numpy as np

from dgtext.maps._atlas import Atlas
from dgtext.maps._left_out import LeftOut
from dgtext.maps._results import Sheet
from dgtext.maps._tables import theme_table
from dgtext.maps.naming._namer import Namer
from dgtext.maps.topics._finding import find_themes
from dgtext.maps.topics._membership import confidence_of

if TYPE_CHECKING:
    import pandas as pd


def with_confidence(fields: tuple[Any, ...], atlas: Atlas) -> Sheet:
    """Complete the ``fields`` of an old sheet, and give the atlas its confidences too."""
    sheet = Sheet(*fields, np.full(len(fields[0]), np.nan))  # type: ignore[call-arg]
    known, neighbours = np.flatnonzero(sheet.topics >= 0), atlas.neighbours
    near = sheet.near[known[neighbours.first], : len(neighbours) - 1]
    voters = sheet.topics[near]
    atlas.confidence = confidence_of(neighbours.rows, atlas.topics, voters, atlas.centres)
    sheet.confidence[known] = atlas.confidence[neighbours.owner]
    return sheet


def with_themes(
    topics: "pd.DataFrame", sheet: Sheet, atlas: Atlas, left_out: LeftOut
) -> "tuple[pd.DataFrame, pd.DataFrame]":
    """Return the table of topics with their themes, and the table of themes."""
    sizes = sheet.sizes(len(atlas.centres))[:-1]
    themes = find_themes(atlas.neighbours.rows, atlas.topics, sizes, None)
    names = Namer(sheet, left_out).themes(themes, [*topics["name"]])
    topics = topics.assign(theme=themes)
    return topics, theme_table(topics, names)
