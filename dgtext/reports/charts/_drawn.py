"""A report's charts, drawn with matplotlib."""

from typing import TYPE_CHECKING, Any

import numpy as np

from dgtext._drawing._figures import AS_TYPED, axes_or_new
from dgtext.findings.answers._report import Timeline
from dgtext.io._safe_text import printable
from dgtext.reports._spots import PALETTE
from dgtext.reports.charts._bars import FAINT, BarChart
from dgtext.reports.charts._costs import CostChart, short_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE, _LONGEST, _MOST_PERIODS = (7, 4.5), 40, 6
# A label's offset from its dot, in points, and its alignments.
_SIDES = {
    "right": ((7, 0), "left", "center"),
    "left": ((-7, 0), "right", "center"),
    "above": ((0, 7), "center", "bottom"),
    "below": ((0, -7), "center", "top"),
}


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
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if chart.diverges:
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False)
    return ax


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
    ax.set_xlabel(f"{chart.x.title}\n{chart.note}")
    ax.set_ylabel(printable(chart.y.title), **AS_TYPED)
    ax.set_title(chart.title)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def draw_timeline(timeline: Timeline, ax: "Axes | None") -> "Axes":
    """Draw shares over time."""
    from matplotlib.ticker import PercentFormatter

    ax, places = axes_or_new(ax, _SIZE), np.arange(len(timeline.periods))
    lines = [
        ax.plot(places, series.shares, "o-", color=colour, markersize=4)[0]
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
