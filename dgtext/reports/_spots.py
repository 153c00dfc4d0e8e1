"""Where each group's name stands on a map, and which colour the group has."""

import math
from collections import Counter

import numpy as np

from dgtext.findings._results import MapResults

_SAMPLE = 120
_GREY = "#7d8694"
TOPIC_ZOOM = 1.7  # From this zoom on, topics are named in place of themes.
LIGHTENINGS = 0, 0.3, -0.3, 0.15, -0.15, -0.45
# Told apart on white by most readers. Shapes and names do the rest.
PALETTE = (
    "#1f6fb2",
    "#e8710a",
    "#1e9e6a",
    "#d1344b",
    "#8457c5",
    "#b38f00",
    "#12a4c4",
    "#d65fb0",
    "#8a5a3c",
    "#6f9a1f",
    "#3b3f9e",
    "#0b6b66",
)


def spots(points: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Return a row (x, y, reach) for each of ``count`` groups of points, or NaN if it is empty.

    The point (x, y) is where the group is thickest, and the reach is the radius of that crowd.
    """
    order = np.argsort(groups, kind="stable")
    ends = np.searchsorted(groups[order], range(count + 1))
    found = np.full((count, 3), np.nan)
    for group in np.flatnonzero(np.diff(ends)):
        members = order[ends[group] : ends[group + 1]]
        found[group] = _spot(points[members[:: math.ceil(len(members) / _SAMPLE)]])
    return found


def theme_spots(results: MapResults, units: np.ndarray) -> np.ndarray:
    """Return each theme's spot among some units, and last an empty one for no theme.

    It lies in the theme's own topics, if it has any. Else it is where its mentions are thickest.
    """
    sheet, count = results.sheet, len(results.themes) + 1
    mentions = results.coding.mentions.where(np.isin(results.coding.mentions.units, units))
    of_topics = spots(sheet.points[units], results.theme_of_topic[sheet.topics[units]], count)
    of_mentions = spots(sheet.points[mentions.units], mentions.themes, count)
    return np.where(np.isnan(of_topics), of_mentions, of_topics)


def colours(group_spots: np.ndarray) -> list[str]:
    """Give each group in turn the colour of ``PALETTE`` whose nearest use is the farthest off."""
    centres, chosen = np.nan_to_num(group_spots[:, :2]), list[int]()
    for group, centre in enumerate(centres):
        distances = np.hypot(*(centres[:group] - centre).T)
        nearest_use = np.full(len(PALETTE), np.inf)
        np.minimum.at(nearest_use, np.array(chosen, int), distances)
        chosen.append(int(nearest_use.argmax()))
    return [PALETTE[i] for i in chosen]


def theme_colours(results: MapResults) -> list[str]:
    """Give each theme a colour. One that is set aside is grey, as is the last, for no theme."""
    chosen = colours(spots(results.sheet.points, results.unit_themes, len(results.themes)))
    return [*np.where(results.theme_is_aside, _GREY, np.array(chosen, str)).tolist(), _GREY]


def topic_colours(of_themes: list[str], themes: np.ndarray) -> list[str]:
    """Give each topic a shade of its theme's colour. ``themes`` holds each topic's theme."""
    colours, n_earlier = [], Counter[int]()
    for theme in themes.tolist():
        channels = np.array([*bytes.fromhex(of_themes[theme][1:])])
        lightening = LIGHTENINGS[n_earlier[theme] % len(LIGHTENINGS)]
        shade = channels + lightening * (255 - channels if lightening > 0 else channels)
        colours.append("#" + bytes(shade.round().astype(int).tolist()).hex())
        n_earlier[theme] += 1
    return colours


def _spot(points: np.ndarray) -> tuple[float, float, float]:
    squared_distances = ((points[:, None] - points) ** 2).sum(axis=2)
    closeness = np.exp(-squared_distances / (np.quantile(squared_distances, 0.3) + 1e-9))
    crowd = closeness[closeness.sum(axis=1).argmax()]
    x, y = centre = crowd @ points / crowd.sum()
    return x, y, 1.6 * np.quantile(np.hypot(*(points - centre).T), 0.35)
