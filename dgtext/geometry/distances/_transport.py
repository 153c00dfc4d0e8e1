"""Word Mover's Distance (Kusner et al. 2015), and a search that solves few transport problems."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import cdist

from dgtext._core import _limits
from dgtext._core._jit import kernel
from dgtext._core._optional import require
from dgtext._core.working._interrupts import check_stop

_BLOCK = 2**23  # Distances held at one time.
_ROUNDING = 1e-12  # Of the squared lengths from which a distance is found.


class _Bags(NamedTuple):
    """Clouds as shares of the distinct points that they have between them."""

    points: np.ndarray
    shares: sp.csr_array

    def bag(self, i: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(*self.shares.indptr[i : i + 2])
        return self.points[self.shares.indices[span]], self.shares.data[span]


def distance(a: np.ndarray, b: np.ndarray) -> float:
    """Return the distance between two clouds."""
    bags = _bags([a, b])
    return _cost(*bags.bag(0), *bags.bag(1))


def nearest_by_transport(
    queries: Sequence[np.ndarray], clouds: Sequence[np.ndarray], n: int
) -> tuple[np.ndarray, np.ndarray]:
    """Try the clouds in the order of their lower bounds, until none can be among the nearest."""
    bags, asked = _bags(clouds), _bags(queries)
    distances, indices = np.full((len(queries), n), np.inf), np.tile(range(n), (len(queries), 1))
    squares, centres = np.einsum("ij,ij->i", bags.points, bags.points), bags.shares @ bags.points
    for q, query in enumerate(map(asked.bag, range(len(queries)))):
        if not (len(query[0]) and len(bags.points)):
            continue
        bounds = np.maximum(
            _relaxed(*query, bags, squares), cdist([query[1] @ query[0]], centres)[0]
        )
        best: list[tuple[float, int]] = []  # A heap, with the worst on top.
        for i in np.argsort(bounds, kind="stable").tolist():
            if len(best) == n and bounds[i] * (1 - 1e-9) > -best[0][0]:
                break
            keep = heapq.heappush if len(best) < n else heapq.heappushpop
            keep(best, (-_cost(*query, *bags.bag(i)), -i))
        distances[q], indices[q] = np.abs(sorted(best, reverse=True)).T
    return distances, indices


def _bags(clouds: Sequence[np.ndarray]) -> _Bags:
    numbers, columns, shares, ends = dict[bytes, int](), [], [], [0]
    for cloud in clouds:
        check_stop()
        counts = Counter(map(np.ndarray.tobytes, cloud.astype(float)))
        what = f"Sample {len(ends) - 1} has {{}} distinct points"
        _limits.check_limit(len(counts), _limits.CLOUD_POINTS, what, "Split it.")
        columns += [numbers.setdefault(key, len(numbers)) for key in counts]
        shares += [count / len(cloud) for count in counts.values()]
        ends.append(len(columns))
    points = np.frombuffer(b"".join(numbers)).reshape(len(numbers), -1 if numbers else 0)
    if np.abs(points).max(initial=0) > 1e150:
        raise ValueError("A coordinate is over 1e150, so its square would overflow. Rescale.")
    return _Bags(points, sp.csr_array((shares, columns, ends), (len(clouds), len(numbers))))


def _cost(a: np.ndarray, shares_a: np.ndarray, b: np.ndarray, shares_b: np.ndarray) -> float:
    ot = require("ot", "Word Mover's Distance")
    check_stop()
    if not (len(a) and len(b)):
        return np.inf
    costs = cdist(a, b)
    unit = costs.max() or 1.0  # The solver's tolerances are absolute.
    settings = {"numItermax": 2**31 - 1, "center_dual": False, "check_marginals": False}
    return float(np.vdot(ot.emd(shares_a, shares_b, costs / unit, **settings), costs))


def _relaxed(query: np.ndarray, shares: np.ndarray, bags: _Bags, squares: np.ndarray) -> np.ndarray:
    """Let each point of one side go to its nearest on the other. The dearer side is a bound."""
    outward, nearest_gaps = np.zeros(bags.shares.shape[0]), np.full(len(squares), np.inf)
    step = max(1, _BLOCK // len(squares))
    for start, stop in pairwise(range(0, len(query) + step, step)):
        part, gaps = query[start:stop], bags.points @ (-2 * query[start:stop].T)
        gaps += (1 - _ROUNDING) * (squares[:, None] + np.einsum("ij,ij->i", part, part))
        np.sqrt(gaps.clip(0, out=gaps), out=gaps)
        np.minimum(nearest_gaps, gaps.min(axis=1), out=nearest_gaps)
        outward += _to_nearest(gaps, shares[start:stop], bags.shares.indices, bags.shares.indptr)
    return np.maximum(outward, bags.shares @ nearest_gaps)


@kernel
def _to_nearest(
    gaps: np.ndarray, shares: np.ndarray, points: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    costs, least = np.zeros(len(ends) - 1), np.empty(len(shares))
    for c in range(len(costs)):
        least[:] = np.inf
        for point in points[ends[c] : ends[c + 1]]:
            for j in range(len(least)):
                least[j] = min(least[j], gaps[point, j])
        for j in range(len(least)):
            costs[c] += shares[j] * least[j]
    return costs
