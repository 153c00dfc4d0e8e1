"""Texts on a map: all that a table, a page or a picture shows of each."""

from typing import NamedTuple

import numpy as np

from dgtext.geometry._neighbours import Neighbours

_SIMILAR = 8
_SPOT_SAMPLE = 300
# Told apart on white by most readers. Shapes and names do the rest.
PALETTE = (
    "#1f6fb2",
    "#e8710a",
    "#1e9e6a",
    "#d1344b",
    "#8457c5",
    "#b38f00",
    "#12a4c4",
    "#d65fb0",
    "#8a5a3c",
    "#6f9a1f",
    "#3b3f9e",
    "#0b6b66",
)


class Sheet(NamedTuple):
    """One entry a text. A text whose vector is zero has the topic -1, and no ``near`` texts."""

    texts: list[str]
    points: np.ndarray
    topics: np.ndarray
    details: np.ndarray  # Its finer topic, or -1.
    typical: np.ndarray  # The cosine with its topic's centre.
    unusual: np.ndarray
    near: np.ndarray  # The most similar texts, filled up with -1.
    duplicates: np.ndarray

    def sizes(self, n_topics: int) -> np.ndarray:
        """Count each topic's texts, and last those in none."""
        return np.bincount(self.topics % (n_topics + 1), minlength=n_topics + 1)


def near_texts(
    neighbours: Neighbours, found: np.ndarray, known: np.ndarray, n_texts: int
) -> np.ndarray:
    """List each text's most similar. ``known`` are the texts that ``neighbours`` was made of."""
    owner, near = neighbours.owner, np.full((n_texts, _SIMILAR), -1, np.int32)
    others = known.astype(np.int32)[neighbours.first[found[:, :_SIMILAR]]]
    near[known, : others.shape[1]] = others[owner]
    # Texts of one vector make a ring, in which each names the next before all others.
    order, sizes = np.argsort(owner, kind="stable"), np.bincount(owner)
    after = np.arange(1, len(order) + 1)
    after[sizes.cumsum() - 1] -= sizes
    shared = sizes[owner[order]] > 1
    rows = known[order[shared]]
    near[rows] = np.c_[known[order[after[shared]]], near[rows, :-1]]
    return near


def spots(points: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Return where each group is thickest, and how far that crowd reaches. If it is empty, NaN."""
    order = np.argsort(groups, kind="stable")
    ends, found = np.searchsorted(groups[order], range(count + 1)), np.full((count, 3), np.nan)
    for g in np.flatnonzero(np.diff(ends)):
        rows = order[ends[g] : ends[g + 1]]
        own = points[rows[:: -(-len(rows) // _SPOT_SAMPLE)]]
        squares = ((own[:, None] - own) ** 2).sum(axis=2)
        crowds = np.exp(-squares / (np.quantile(squares, 0.3) + 1e-9))
        best = crowds[crowds.sum(axis=1).argmax()]
        centre = best @ own / best.sum()
        found[g] = *centre, 1.6 * np.quantile(np.hypot(*(own - centre).T), 0.35)
    return found


def colours(places: np.ndarray) -> list[int]:
    """Give each group in turn the colour of ``PALETTE`` whose nearest use is the farthest off."""
    places, chosen = np.nan_to_num(places[:, :2]), list[int]()
    for i, place in enumerate(places):
        gaps = np.full(len(PALETTE), np.inf)
        np.minimum.at(gaps, np.array(chosen, int), np.hypot(*(places[:i] - place).T))
        chosen.append(int(gaps.argmax()))
    return chosen
