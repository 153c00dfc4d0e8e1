"""Places on the map for topics that the layout has not seen: those set aside, and later ones."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

_SAMPLE, _GRID, _LEAST_TEXTS = 20_000, 60, 12


class Home(NamedTuple):
    """A disc on the map. Where a passage lies within it means nothing."""

    x: float
    y: float
    radius: float

    def points(self, passages: Iterable[str]) -> np.ndarray:
        """Give each passage a point that depends on its text alone."""
        bits = np.array([text_code(passage) for passage in passages], np.int64)
        distances, angles = self.radius * np.sqrt((bits >> 16) / 2**16), (bits & 0xFFFF) / 2**16
        turns = 2 * np.pi * angles
        return np.column_stack(
            [self.x + distances * np.cos(turns), self.y + distances * np.sin(turns)]
        )


def text_code(text: str) -> int:
    """Return the CRC-32 of a text, by which a codebook can name it. The page has the same."""
    return zlib.crc32(text.encode(errors="replace"))


def free_homes(points: np.ndarray, taken: Iterable[Home], sizes: list[int]) -> list[Home]:
    """Find room, as near to the middle as may be, for topics of so many distinct passages.

    ``points`` are those of the layout, whose density the new topics get too.
    """
    middle, extent = points.mean(axis=0), max(float(np.ptp(points, axis=0).max()), 1.0)
    unit, homes = 0.33 * extent / np.sqrt(len(points) + _LEAST_TEXTS), [*taken]
    tree, n_taken = KDTree(points[:: 1 + len(points) // _SAMPLE]), len(homes)
    for size in sizes:
        radius = unit * np.sqrt(max(size, _LEAST_TEXTS))
        reach = max([extent, *(np.hypot(*(middle - home[:2])) + home.radius for home in homes)])
        steps = np.linspace(-1, 1, _GRID) * (reach + 2 * radius)
        places = middle + np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
        room = tree.query(places)[0]
        for home in homes:
            room = np.minimum(room, np.hypot(*(places - home[:2]).T) - home.radius)
        is_free = room >= min(radius + 0.05 * extent, room.max())
        x, y = places[is_free][np.hypot(*(places[is_free] - middle).T).argmin()]
        homes.append(Home(float(x), float(y), float(radius)))
    return homes[n_taken:]
