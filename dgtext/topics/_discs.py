"""Places on the map for topics that the layout has not seen: those set aside, and later ones."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

_SAMPLE, _GRID, _LEAST_TEXTS = 20_000, 60, 12


class Disc(NamedTuple):
    """A disc on the map. Where a unit lies within it means nothing."""

    x: float
    y: float
    radius: float

    def points(self, units: Iterable[str]) -> np.ndarray:
        """Give each unit a point that depends on its text alone."""
        bits = np.array([text_code(unit) for unit in units], np.int64)
        distances, angles = self.radius * np.sqrt((bits >> 16) / 2**16), (bits & 0xFFFF) / 2**16
        turns = 2 * np.pi * angles
        return np.column_stack(
            [self.x + distances * np.cos(turns), self.y + distances * np.sin(turns)]
        )


def text_code(text: str) -> int:
    """Return the CRC-32 of a text, by which a codebook can name it. The page has the same."""
    return zlib.crc32(text.encode(errors="replace"))


def free_discs(points: np.ndarray, taken: Iterable[Disc], sizes: list[int]) -> list[Disc]:
    """Find room, as near to the middle as may be, for topics of so many distinct units.

    ``points`` are those of the layout, whose density the new topics get too.
    """
    middle, extent = points.mean(axis=0), max(float(np.ptp(points, axis=0).max()), 1.0)
    unit, discs = 0.33 * extent / np.sqrt(len(points) + _LEAST_TEXTS), [*taken]
    tree, n_taken = KDTree(points[:: 1 + len(points) // _SAMPLE]), len(discs)
    for size in sizes:
        radius = unit * np.sqrt(max(size, _LEAST_TEXTS))
        reach = max([extent, *(np.hypot(*(middle - disc[:2])) + disc.radius for disc in discs)])
        steps = np.linspace(-1, 1, _GRID) * (reach + 2 * radius)
        places = middle + np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
        room = tree.query(places)[0]
        for disc in discs:
            room = np.minimum(room, np.hypot(*(places - disc[:2]).T) - disc.radius)
        is_free = room >= min(radius + 0.05 * extent, room.max())
        x, y = places[is_free][np.hypot(*(places[is_free] - middle).T).argmin()]
        discs.append(Disc(float(x), float(y), float(radius)))
    return discs[n_taken:]
