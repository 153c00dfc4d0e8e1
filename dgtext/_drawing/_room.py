"""The room that is left on a picture. Positions and sizes are in points."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Annotation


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
