"""A report's charts and its map, drawn with matplotlib."""

import textwrap
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from dgtext._drawing import AS_TYPED, Room, axes_or_new
from dgtext.findings._results import MapResults
from dgtext.findings.answers._report import Timeline
from dgtext.io._safe_text import printable
from dgtext.reports._spots import PALETTE, TOPIC_ZOOM, spots, theme_colours, topic_colours
from dgtext.reports.charts._charts import FAINT, BarChart, CostChart, short_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Annotation

_SIZE, _LONGEST, _MOST_PERIODS, _NOTE_LINE = (7, 4.5), 40, 6, 75
# A label's offset from its dot, in points, and its alignments.
_SIDES = {
    "right": ((7, 0), "left", "center"),
    "left": ((-7, 0), "right", "center"),
    "above": ((0, 7), "center", "bottom"),
    "below": ((0, -7), "center", "top"),
}
_MARKERS = "os^DP"  # As on the page.
# Where a name may stand, in its own width and height from the centre of its crowd.
_SHIFTS = np.array([(0, 0), (0, 0.5), (0, -0.5), (0.5, 0), (-0.5, 0), (0, 0.9), (0, -0.9)])
_MARGIN = 0.72
_LINE, _LONGEST_ON_MAP = 18, 60


def draw_bars(chart: BarChart, ax: "Axes | None") -> "Axes":
    """Draw a chart that diverges, or that has one series."""
    ax, places = axes_or_new(ax, _SIZE), np.arange(len(chart.names))
    for i, (series, colour) in enumerate(zip(chart.series, chart.colours, strict=True)):
        way = -1 if chart.diverges and i == 0 else 1
        bars = ax.barh(
            places, [way * row[i].value for row in chart.rows], color=colour, label=series
        )
        ax.bar_label(bars, [row[i].label for row in chart.rows], padding=3)
    ax.set_yticks(
        places, [printable(short_name(name, _LONGEST)) for name in chart.names], **AS_TYPED
    )
    ax.set(title=chart.title, xticks=[], ylim=(len(places) - 0.4, -0.6), xmargin=0.12)
    ax.set_xlabel(_wrapped(chart.note), size="small", labelpad=30 * chart.diverges, **AS_TYPED)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if chart.diverges:
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False)
    return ax


def _wrapped(note: str) -> str:
    return textwrap.fill(printable(note), _NOTE_LINE)


def draw_costs(chart: CostChart, ax: "Axes | None") -> "Axes":
    """Draw frequency against cost."""
    ax, dots = axes_or_new(ax, _SIZE), chart.dots
    ax.axhline(0, color=FAINT, linewidth=1)
    ax.scatter([d.x for d in dots], [d.y for d in dots], 50, [d.colour for d in dots], zorder=2)
    for dot in (dot for dot in dots if dot.side):
        offset, across, down = _SIDES[dot.side]
        place: dict[str, Any] = {"textcoords": "offset points", "ha": across, "va": down}
        ax.annotate(printable(dot.label), (dot.x, dot.y), offset, **place, **AS_TYPED)
    ax.set_xticks(chart.x.ticks, chart.x.labels)
    ax.set_yticks(chart.y.ticks, chart.y.labels)
    ax.set_xlabel(f"{chart.x.title}\n{_wrapped(chart.note)}", **AS_TYPED)
    ax.set_ylabel(printable(chart.y.title), **AS_TYPED)
    ax.set_title(chart.title)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def draw_timeline(timeline: Timeline, ax: "Axes | None") -> "Axes":
    """Draw shares over time."""
    from matplotlib.ticker import PercentFormatter

    ax, places = axes_or_new(ax, _SIZE), np.arange(len(timeline.periods))
    lines = [
        ax.plot(places, series.values, "o-", color=colour, markersize=4)[0]
        for series, colour in zip(timeline.series, PALETTE, strict=False)
    ]
    step = -(-len(places) // _MOST_PERIODS)
    ax.set_xticks(
        places[::step], [name.removeprefix("week of ") for name in timeline.periods[::step]]
    )
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(title=timeline.title, ylim=(0, None))
    ax.spines[["top", "right"]].set_visible(False)
    names = [printable(short_name(series.name, _LONGEST)) for series in timeline.series]
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.08)}
    for text in ax.legend(lines, names, ncols=2, frameon=False, **place).get_texts():
        text.set(**AS_TYPED)
    return ax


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
        textwrap.fill(printable(name[:_LONGEST_ON_MAP]), _LINE, break_on_hyphens=False),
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
