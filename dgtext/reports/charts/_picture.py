"""A map for print."""

import textwrap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dgtext._drawing._figures import AS_TYPED, axes_or_new
from dgtext._drawing._room import Room
from dgtext.findings._results import MapResults
from dgtext.io._safe_text import printable
from dgtext.reports._spots import TOPIC_ZOOM, spots, theme_colours, topic_colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Annotation

_MARKERS = "os^DP"  # As on the page.
# Where a name may stand, in its own width and height from the centre of its crowd.
_SHIFTS = np.array([(0, 0), (0, 0.5), (0, -0.5), (0.5, 0), (-0.5, 0), (0, 0.9), (0, -0.9)])
_MARGIN = 0.72
_LINE, _LONGEST = 18, 60


class _Label(NamedTuple):
    name: str
    spot: np.ndarray
    colour: str


def draw_map(results: MapResults, ax: "Axes | None") -> "Axes":
    """Draw the texts that have a topic. Themes are named, or topics if the limits are narrowed."""
    points, topics = results.sheet.points, results.sheet.topics
    topic_spots, ax = spots(points, topics, results.n_topics), axes_or_new(ax, (9, 8))
    theme_spots = spots(points, results.theme_of_topic[topics], len(results.themes))
    hues = theme_colours(results)
    shades = topic_colours(hues, results.theme_of_topic[:-1])
    # Snapped to pixels, a small cross would vanish.
    style = {"s": np.clip(40_000 / len(points), 0.3, 30), "lw": 0, "alpha": 0.8, "snap": False}
    for topic, shade in enumerate(shades):
        marker, is_many = _MARKERS[topic % len(_MARKERS)], len(points) > 5000
        x, y = points[topics == topic].T
        ax.scatter(x, y, color=shade, marker=marker, rasterized=is_many, **style)
    ax.set_aspect("equal", adjustable="box")
    ax.margins(0.08)
    ax.set_axis_off()
    of_topics = [*map(_Label, results.topic_names, topic_spots, shades)]
    bare = [
        label for label, theme in zip(of_topics, results.theme_of_topic, strict=False) if theme < 0
    ]
    names = _Names([*map(_Label, results.theme_names, theme_spots, hues), *bare], of_topics)
    names(ax)
    ax.callbacks.connect("xlim_changed", names)
    ax.callbacks.connect("ylim_changed", names)
    return ax


class _Names:
    """Writes the names that suit the limits of some Axes, in place of the earlier ones."""

    def __init__(self, themes: list[_Label], topics: list[_Label]) -> None:
        self._themes, self._topics = themes, topics
        self._written: list[Annotation] = []
        self._whole_area, self._is_writing = 0.0, False

    def __call__(self, ax: "Axes") -> None:
        if self._is_writing:  # Measuring the names draws the figure, which may call this again.
            return
        self._is_writing = True
        try:
            self._rewrite(ax)
        finally:
            self._is_writing = False

    def _rewrite(self, ax: "Axes") -> None:
        for text in self._written:
            text.remove()
        room, view = Room(ax), ax.viewLim
        area = abs(view.width * view.height)
        self._whole_area = self._whole_area or area
        is_close = area * TOPIC_ZOOM**2 <= self._whole_area
        labels, size = (self._topics, 8) if is_close else (self._themes, 10)
        seen = (label for label in labels if view.contains(*label.spot[:2]))
        self._written = [*filter(None, (_write(ax, label, size, room) for label in seen))]


def _write(ax: "Axes", label: _Label, font_size: int, room: Room) -> "Annotation | None":
    """Write a name on its group's crowd or beside it, if there is room."""
    from matplotlib.colors import to_rgb
    from matplotlib.patheffects import withStroke

    name, spot, shade = label
    text = ax.annotate(
        textwrap.fill(printable(name[:_LONGEST]), _LINE, break_on_hyphens=False),
        (spot[0], spot[1]),
        (0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        size=font_size,
        weight="bold",
        color=0.6 * np.array(to_rgb(shade)),
        path_effects=[withStroke(linewidth=3, foreground="white")],
        in_layout=False,
        **AS_TYPED,
    )
    x, y, radius = spot
    size, (centre, edge) = room.size(text), room.position(np.array([(x, y), (x + radius, y)]))
    reach = edge[0] - centre[0]
    if reach < 0.6 * size[1]:  # The name would hide so small a crowd, so it first tries beside it.
        shifts = np.roll(_SHIFTS, -1, axis=0)
        offsets = size * shifts + reach * np.sign(shifts)
    else:
        offsets = size * _SHIFTS
    if (chosen := room.take(centre + offsets, size / 2 + _MARGIN)) is None:
        text.remove()
        return None
    text.xyann = tuple(offsets[chosen])
    return text
