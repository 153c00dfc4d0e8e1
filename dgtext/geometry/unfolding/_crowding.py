"""Pairs that lie close, yet have no edge.

Instruments measure what is near, so in measured data such pairs mark a fold. They only guide the
search, and choose between fits that are about as good.
"""

import numpy as np
from scipy.spatial import KDTree

from dgtext.geometry.unfolding._stress import Springs

_RANGE = 0.9  # Of nearly the longest edge. Noise blurs the instrument's range.
_SAMPLE = 500
_WIDEST = 6  # In more dimensions, a k-d tree is slow, and folds are rare.


class Crowding:
    """Finds the crowded pairs of a problem's fits."""

    def __init__(self, springs: Springs) -> None:
        self._springs, known = springs, springs.lower[springs.tight]
        self._reach = _RANGE * float(np.quantile(known, 0.98)) if len(known) else 0.0
        self._codes = np.sort(self._coded(springs.edges))

    def pairs(self, points: np.ndarray) -> np.ndarray | None:
        """Return them; or None, if they outnumber the edges, and so say nothing."""
        if points.shape[1] > _WIDEST or not self._reach:
            return None
        tree, sample = KDTree(points), points[:: -(-len(points) // _SAMPLE)]
        degree = tree.query_ball_point(sample, self._reach, return_length=True).mean() - 1
        if degree * len(points) > 4 * len(self._codes):
            return None
        pairs = tree.query_pairs(self._reach, output_type="ndarray")
        codes = self._coded(pairs)
        pairs = pairs[self._codes.take(self._codes.searchsorted(codes), mode="clip") != codes]
        return pairs[self._springs.free[pairs].any(axis=1)].astype(np.uint32)

    def parted(self, pairs: np.ndarray | None) -> Springs:
        """Return the problem with a lower bound on these pairs."""
        springs = self._springs
        if pairs is None or not len(pairs):
            return springs
        values = self._reach, np.inf, np.median(springs.weights)
        more = pairs, *(np.full(len(pairs), value) for value in values)
        return Springs._make([*map(np.concatenate, zip(springs, more, strict=False)), springs.free])

    def _coded(self, pairs: np.ndarray) -> np.ndarray:
        u, v = pairs.T
        return np.minimum(u, v).astype(np.int64) * len(self._springs.free) + np.maximum(u, v)
