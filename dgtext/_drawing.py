"""What dgtext's pictures share: their axes, the room left on them, and words beside points.

All positions and sizes are in points.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Annotation

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}  # Users' text is no formula.
_TURNS = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_WAYS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_REACHES = 3, 9, 16, 24  # From a point to its name. Beyond the first, a line joins them.
_SMALLEST, _LARGEST = 6, 10  # Type.
_DOT, _MARGIN, _PAD = 1.5, (1.5, 0.5), 4  # Kept clear of a dot, of a name, and of the circle.
_LINE = {"arrowstyle": "-", "color": "0.45", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 1}
_STYLE = {
    "textcoords": "offset points",
    "ha": "center",
    "va": "center",
    "in_layout": False,
    "bbox": {"pad": 0, "alpha": 0},
    **AS_TYPED,
}


def axes_or_new(ax: "Axes | None", size: tuple[float, float] | None = None) -> "Axes":
    """Return ``ax``, or the Axes of a new pyplot figure."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=size, layout="constrained")[1]


class Room:
    """Hands out boxes on some Axes, so that no two overlap."""

    def __init__(self, ax: "Axes") -> None:
        ax.figure.figure.draw_without_rendering()  # Sizes are known only after a drawing.
        self._ax, self._points_a_pixel = ax, 72 / ax.figure.dpi
        self._centres, self._halves = np.empty((0, 2)), np.empty((0, 2))

    def position(self, data_points: np.ndarray) -> np.ndarray:
        """Return where points of the data are drawn."""
        return self._ax.transData.transform(data_points) * self._points_a_pixel

    def size(self, text: "Annotation") -> np.ndarray:
        """Return the width and the height of a text."""
        return np.array(text.get_window_extent().size) * self._points_a_pixel

    def is_inside(self, centres: np.ndarray, half: np.ndarray) -> np.ndarray:
        """Tell which of the boxes, of half-size ``half``, lie within the Axes."""
        low, high = self._ax.bbox.get_points() * self._points_a_pixel
        return ((centres - half > low) & (centres + half < high)).all(axis=1)

    def occupy(self, centres: np.ndarray, half: np.ndarray | float) -> None:
        """Mark boxes of one half-size as taken."""
        self._centres = np.vstack([self._centres, centres])
        self._halves = np.vstack([self._halves, np.broadcast_to(half, centres.shape)])

    def take(self, candidates: np.ndarray, half: np.ndarray) -> int | None:
        """Take the first free box that has one of these centres, and return its number."""
        gaps = np.abs(candidates[:, None] - self._centres)
        is_free = ~(gaps < half + self._halves).all(axis=2).any(axis=1)
        if not is_free.any():
            return None
        first = int(is_free.argmax())
        self.occupy(candidates[[first]], half)
        return first


def label_points(ax: "Axes", points: np.ndarray, names: Sequence[str], size: float) -> None:
    """Write each name, in order, at the nearest position that is clear of names and of points."""
    room, n_named = Room(ax), 0
    dots = room.position(points)
    room.occupy(dots, _DOT)
    style: dict[str, Any] = _STYLE | {"size": size}
    for point, dot, name in zip(points, dots, names, strict=True):
        probe = ax.annotate(name, point, (0, 0), **style)
        half = room.size(probe) / 2 + _MARGIN
        probe.remove()
        centres, reaches = _around(dot, half)
        is_inside = room.is_inside(centres, half)
        centres, reaches = centres[is_inside], reaches[is_inside]
        if (chosen := room.take(centres, half)) is not None:
            line = _LINE if reaches[chosen] > _REACHES[0] else None
            ax.annotate(name, point, centres[chosen] - dot, arrowprops=line, **style)
            n_named += 1
    _note(ax, n_named, len(points))


def label_circle(ax: "Axes", angles: np.ndarray, names: Sequence[str], order: np.ndarray) -> None:
    """Write names outward from the unit circle, at even ``angles`` clockwise from the top.

    Where they are too many, those that come first in ``order`` are written.
    """
    radius, size = _fit_circle(ax, names)
    room, n_named, outward = Room(ax), 0, 1 + _PAD / radius
    # Along the circle, a name takes as many whole steps of the angle as its height needs.
    step = 2 * np.pi * radius / len(names)
    n_steps = min(np.ceil(1.14 * size / step), len(names))
    half = np.array([n_steps / 2, 1])
    for i in order:
        if room.take(np.array([[i, 0]]), half) is not None:
            room.occupy(np.array([[i - len(names), 0], [i + len(names), 0]]), half)
            x, y = outward * np.sin(angles[i]), outward * np.cos(angles[i])
            turn, side = (90, "left") if angles[i] < np.pi else (270, "right")
            pose = {"rotation": turn - np.degrees(angles[i]), "rotation_mode": "anchor"}
            ax.text(x, y, names[i], ha=side, va="center", size=size, **pose, **AS_TYPED)
            n_named += 1
    _note(ax, n_named, len(names))


def _around(dot: np.ndarray, half: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List the centres of a name's box all around a dot, nearest first, and their gaps from it."""
    touching = _WAYS / np.abs(_WAYS / half).max(axis=1, keepdims=True)
    centres = np.vstack([dot + touching + reach * _WAYS for reach in _REACHES])
    return centres, np.repeat(_REACHES, len(_WAYS))


def _fit_circle(ax: "Axes", names: Sequence[str]) -> tuple[float, float]:
    """Make room for the names outside the circle. Return its radius, and their size."""
    ax.figure.figure.draw_without_rendering()
    half_side = min(ax.bbox.size) * 36 / ax.figure.dpi
    length = 0.6 * max(map(len, names))  # Of the longest name, in type of size 1.
    radius = max(half_side - _LARGEST * length - _PAD, 0.65 * half_side)
    limit = half_side / radius
    ax.set(xlim=(-limit, limit), ylim=(-limit, limit))
    by_height = 2 * np.pi * radius / len(names) / 1.15
    by_length = (half_side - radius - _PAD) / length
    return radius, np.clip(min(by_height, by_length), _SMALLEST, _LARGEST)


def _note(ax: "Axes", named: int, count: int) -> None:
    if named < count:
        note = f"{named} of {count} words have room for a name"
        where = {"xycoords": "axes fraction", "textcoords": "offset points"}
        below = 0, -28 if ax.axison else -8
        ax.annotate(note, (1, 0), below, ha="right", size=8, color="0.4", **where)  # type: ignore[arg-type]
