"""Bounds on the Gromov-Hausdorff distance between two clouds. The distance itself is NP-hard."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from dgtext.geometry._point_sets import farthest_first, moved

_TRIES, _LANDMARKS, _STEPS = 8, 64, 10


def bounds(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """Return a lower and an upper bound for two clouds of one width."""
    within_a, within_b = cdist(a, a), cdist(b, b)
    # A correspondence of distortion 2 d moves every distance and eccentricity by at most 2 d.
    by_distances = _gap(within_a.ravel(), within_b.ravel())
    by_eccentricities = _gap(within_a.max(axis=1), within_b.max(axis=1))
    lower = max(by_distances, by_eccentricities) / 2

    starts = [a, a - a.mean(axis=0) + b.mean(axis=0)]
    count = min(len(a), len(b), a.shape[1] + 1, _LANDMARKS)
    landmarks = farthest_first(within_a.__getitem__, int(within_a.max(axis=1).argmax()), count)
    for matches in _matchings(landmarks, within_a, within_b):
        starts.append(moved(a, a[landmarks], b[matches]))
    return lower, max(lower, min(_closest(start, b) for start in starts))


def _matchings(
    landmarks: list[int], within_a: np.ndarray, within_b: np.ndarray
) -> Iterator[list[int]]:
    """Yield a few guesses at the points of b that correspond to the ``landmarks`` of a."""
    levels = np.linspace(0, 1, 17)
    profiles_a, profiles_b = (np.quantile(d, levels, axis=1).T for d in (within_a, within_b))
    unlike = cdist(profiles_a, profiles_b, "chebyshev")
    for first in np.argsort(unlike[landmarks[0]])[:_TRIES]:
        # Match each landmark to the point whose distances to the earlier matches agree best.
        matches = [first]
        for count, i in enumerate(landmarks[1:], start=1):
            errors = np.abs(within_b[:, matches] - within_a[i, landmarks[:count]]).max(axis=1)
            errors[matches] = np.inf
            matches.append(np.argmin(errors + unlike[i]))
        yield matches


def _gap(u: np.ndarray, v: np.ndarray) -> float:
    """Return the Hausdorff distance between two sets of numbers."""

    def farthest(values: np.ndarray, others: np.ndarray) -> float:
        padded = np.r_[-np.inf, others, np.inf]
        above = np.searchsorted(padded, values)
        return float(np.minimum(padded[above] - values, values - padded[above - 1]).max())

    u, v = np.unique(u), np.unique(v)
    return max(farthest(u, v), farthest(v, u))


def _closest(a: np.ndarray, b: np.ndarray) -> float:
    """Return the least Hausdorff distance met while iterating closest points."""
    best = np.inf
    for _ in range(_STEPS):
        across = cdist(a, b)
        distance = max(across.min(axis=0).max(), across.min(axis=1).max())
        if distance >= best:
            break
        best = distance
        a = moved(a, np.r_[a, a[across.argmin(axis=0)]], np.r_[b[across.argmin(axis=1)], b])
    return float(best)
