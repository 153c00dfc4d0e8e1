"""A map for print."""

from typing import TYPE_CHECKING

import numpy as np

from dgtext._core._drawing import AS_TYPED, axes_or_new
from dgtext.io._cells import printable
from dgtext.maps._corpus_map import CorpusMap
from dgtext.maps._sheet import PALETTE, colours, spots
from dgtext.maps._tables import names_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

_MARKERS = "os^DP"  # As on the page.
_SHIFTS = [(0, 0), (0, 0.5), (0, -0.5), (0.5, 0), (-0.5, 0), (0, 0.9), (0, -0.9)]
_LINE, _LONGEST = 16, 60


def plot_map(corpus_map: CorpusMap, ax: "Axes | None" = None) -> "Axes":
    """Draw a fitted :class:`dgtext.CorpusMap`, with its topics' names.

    Names never overlap at the figure's present size: a small topic's is left out if it has no
    room. Texts in no topic are not drawn.
    """
    if not isinstance(corpus_map, CorpusMap):
        raise ValueError(f"plot_map takes a fitted CorpusMap; got {type(corpus_map).__name__}.")
    corpus_map._check_fitted("topics_")
    points, topics, names = corpus_map.points_, corpus_map.labels_, names_of(corpus_map.topics_)
    places, ax = spots(points, topics, len(names) - 1), axes_or_new(ax, (9, 8))
    shades = [PALETTE[i] for i in colours(places)]
    style = {"s": np.clip(40_000 / len(points), 0.3, 30), "linewidths": 0, "alpha": 0.8}
    for t, shade in enumerate(shades):
        marker, many = _MARKERS[t % len(_MARKERS)], len(points) > 5000
        ax.scatter(*points[topics == t].T, color=shade, marker=marker, rasterized=many, **style)
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.08)
    ax.set_axis_off()
    ax.figure.figure.draw_without_rendering()
    taken: list[Bbox] = []
    for name, place, shade in zip(names, places, shades, strict=False):
        _write(ax, name, place, shade, taken)
    return ax


def _write(ax: "Axes", name: str, place: np.ndarray, shade: str, taken: "list[Bbox]") -> None:
    from matplotlib.colors import to_rgb
    from matplotlib.patheffects import withStroke

    text = ax.annotate(
        _wrapped(name),
        (place[0], place[1]),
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
    size = np.array(text.get_window_extent().size) * 72 / ax.figure.dpi
    reach = np.ptp(ax.transData.transform([(0, 0), (place[2], 0)])[:, 0]) * 72 / ax.figure.dpi
    small = int(reach < 0.6 * size[1])  # The name would hide it.
    for shift in [*_SHIFTS[small:], _SHIFTS[0]]:
        text.xyann = tuple(size * shift + small * reach * np.sign(shift))
        box = text.get_window_extent().padded(1)
        if not box.count_overlaps(taken):
            taken.append(box)
            return
    text.remove()


def _wrapped(name: str) -> str:
    lines: list[str] = []
    for part in printable(name[:_LONGEST]).replace(", ", ",\n").split("\n"):
        if lines and len(lines[-1]) + len(part) < _LINE:
            part = f"{lines.pop()} {part}"
        lines.append(part)
    return "\n".join(lines)
