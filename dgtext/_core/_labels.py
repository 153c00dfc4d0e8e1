"""Names on a picture, placed so that none covers another. All sizes are in points."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dgtext._core._drawing import AS_TYPED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TURNS = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_WAYS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_REACHES = 3, 9, 16, 24  # From a point to its name. Beyond the first, a line joins them.
_SMALLEST, _LARGEST = 6, 10  # Type.


def label_points(ax: "Axes", points: np.ndarray, names: Sequence[str], size: float) -> None:
    """Give each name, in order, the nearest place that is clear of names and of points."""
    ax.figure.figure.draw_without_rendering()
    scale = 72 / ax.figure.dpi
    spots, (low, high) = ax.transData.transform(points) * scale, ax.bbox.get_points() * scale
    centres, halves = spots, np.full(spots.shape, 1.5)
    line = {"arrowstyle": "-", "color": "0.45", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 1}
    style = {"textcoords": "offset points", "ha": "center", "va": "center", "size": size}
    style |= {"in_layout": False, "bbox": {"pad": 0, "alpha": 0}, **AS_TYPED}
    for point, spot, name in zip(points, spots, names, strict=True):
        probe = ax.annotate(name, point, (0, 0), **style)  # type: ignore[arg-type]
        half = np.array(probe.get_window_extent().size) * scale / 2 + (1.5, 0.5)
        probe.remove()
        edge = _WAYS / np.abs(_WAYS / half).max(axis=1, keepdims=True)
        for reach in _REACHES:
            places = spot + edge + reach * _WAYS
            hits = (np.abs(places[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
            clear = ~hits & ((places - half > low) & (places + half < high)).all(axis=1)
            if clear.any():
                place, arrow = places[clear.argmax()], line if reach > _REACHES[0] else None
                ax.annotate(name, point, place - spot, arrowprops=arrow, **style)  # type: ignore[arg-type]
                centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
                break
    _note(ax, len(centres) - len(spots), len(spots))


def label_circle(ax: "Axes", angles: np.ndarray, names: Sequence[str], order: np.ndarray) -> None:
    """Write names outward from the unit circle, at even ``angles`` clockwise from the top."""
    ax.figure.figure.draw_without_rendering()
    half, longest = min(ax.bbox.size) * 36 / ax.figure.dpi, max(map(len, names))
    radius = max(half - 0.6 * _LARGEST * longest - 4, 0.65 * half)
    ax.set(xlim=(-half / radius, half / radius), ylim=(-half / radius, half / radius))
    gap = 2 * np.pi * radius / len(names)
    size = np.clip(min(gap / 1.15, (half - radius - 4) / (0.6 * longest)), _SMALLEST, _LARGEST)
    spared, taken = int(np.ceil(1.14 * size / gap)) - 1, np.zeros(len(names), bool)
    for i in order:
        if not taken.take(range(i - spared, i + spared + 1), mode="wrap").any():
            x, y = np.array([np.sin(angles[i]), np.cos(angles[i])]) * (1 + 4 / radius)
            taken[i] = True
            turn, side = (90, "left") if angles[i] < np.pi else (270, "right")
            pose = {"rotation": turn - np.degrees(angles[i]), "rotation_mode": "anchor"}
            ax.text(x, y, names[i], ha=side, va="center", size=size, **pose, **AS_TYPED)
    _note(ax, int(taken.sum()), len(names))


def _note(ax: "Axes", named: int, count: int) -> None:
    if named < count:
        note = f"{named} of {count} words have room for a name"
        where = {"xycoords": "axes fraction", "textcoords": "offset points"}
        below = 0, -28 if ax.axison else -8
        ax.annotate(note, (1, 0), below, ha="right", size=8, color="0.4", **where)  # type: ignore[arg-type]
