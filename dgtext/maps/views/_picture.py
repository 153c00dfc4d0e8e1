"""A map for print."""

from typing import TYPE_CHECKING

import numpy as np

from dgtext._drawing._figures import AS_TYPED, axes_or_new
from dgtext._drawing._room import Room
from dgtext.io._safe_text import printable
from dgtext.maps._results import MapResults
from dgtext.maps.views._spots import PALETTE, colours, spots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "os^DP"  # As on the page.
# Where a name may stand, in its own width and height from the centre of its crowd.
_SHIFTS = np.array([(0, 0), (0, 0.5), (0, -0.5), (0.5, 0), (-0.5, 0), (0, 0.9), (0, -0.9)])
_MARGIN = 0.72
_LINE, _LONGEST = 16, 60


def draw_map(results: MapResults, ax: "Axes | None") -> "Axes":
    """Draw the texts that have a topic, and the names of the topics that have room."""
    points, topics = results.sheet.points, results.sheet.topics
    topic_spots, ax = spots(points, topics, len(results.topics)), axes_or_new(ax, (9, 8))
    shades = [PALETTE[i] for i in colours(topic_spots)]
    style = {"s": np.clip(40_000 / len(points), 0.3, 30), "linewidths": 0, "alpha": 0.8}
    for topic, shade in enumerate(shades):
        marker, is_many = _MARKERS[topic % len(_MARKERS)], len(points) > 5000
        x, y = points[topics == topic].T
        ax.scatter(x, y, color=shade, marker=marker, rasterized=is_many, **style)
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.08)
    ax.set_axis_off()
    room = Room(ax)
    for name, spot, shade in zip(results.topic_names, topic_spots, shades, strict=False):
        _write(ax, name, spot, shade, room)
    return ax


def _write(ax: "Axes", name: str, spot: np.ndarray, shade: str, room: Room) -> None:
    """Write a name on its topic's crowd or beside it, if there is room."""
    from matplotlib.colors import to_rgb
    from matplotlib.patheffects import withStroke

    text = ax.annotate(
        _wrapped(name),
        (spot[0], spot[1]),
        (0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        size=8,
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
    else:
        text.xyann = tuple(offsets[chosen])


def _wrapped(name: str) -> str:
    lines: list[str] = []
    for part in printable(name[:_LONGEST]).replace(", ", ",\n").split("\n"):
        if lines and len(lines[-1]) + len(part) < _LINE:
            part = f"{lines.pop()} {part}"
        lines.append(part)
    return "\n".join(lines)
