"""ToMATo (Chazal, Guibas, Oudot and Skraba 2013): the H0 persistence of a density on a graph."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from dgtext._core._jit import late_kernel

_COPY = 0.5  # A copy counts as lying at this part of the distance to the nearest other row.
_LEAP, _GULF, _LEAST_GROUP = 2, 4, 5
_BLOCK = 2**15


class MergeTree(NamedTuple):
    """The peaks of density, highest first, and how each one's hill joins a higher one.

    Hill ``h`` dies as the level falls to ``deaths[h]``, at a pass between the two hills in
    ``passes[h]``. The top of a component of the graph dies at minus infinity.
    """

    hills: np.ndarray  # Each vertex's, found by climbing.
    peaks: np.ndarray  # Each hill's highest vertex.
    births: np.ndarray
    deaths: np.ndarray
    passes: np.ndarray

    @property
    def persistence(self) -> np.ndarray:
        """How far each peak stands above its pass."""
        return self.births - self.deaths

    def cut(self, kept: np.ndarray) -> np.ndarray:
        """Merge all hills but the ``kept`` ones. Give each hill its kept one's position."""
        merged = np.ones(len(self.peaks), bool)
        merged[kept] = False
        ends = tuple(self.passes[merged].T)
        graph = sp.coo_array((np.ones(merged.sum()), ends), (len(merged),) * 2)
        parts = connected_components(graph, directed=False)[1]
        numbers = np.empty(len(kept), np.int64)
        numbers[parts[kept]] = np.arange(len(kept))
        return numbers[parts]


def merge_tree(found: np.ndarray, density: np.ndarray) -> MergeTree:
    """Sweep the density downwards. Vertex ``i`` looks at its neighbours ``found[i]``."""
    order = np.argsort(-density, kind="stable")
    hills, peaks, saddles, passes = _sweep(np.ascontiguousarray(found), order)
    deaths = np.where(saddles < 0, -np.inf, density[saddles])
    return MergeTree(hills, peaks, density[peaks], deaths, passes)


@late_kernel(300_000)
def _sweep(
    found: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n = len(order)
    rank, hills = np.empty(n, np.int32), np.empty(n, np.int32)
    for r in range(n):
        rank[order[r]] = r
    peaks, saddles, passes = np.empty(n, np.int32), np.full(n, -1), np.zeros((n, 2), np.int32)
    elder, count = np.arange(n), 0
    for i in order:
        top = i
        for j in found[i]:
            if rank[j] < rank[top]:
                top = j
        if top == i:
            hills[i], peaks[count], count = count, i, count + 1
            continue
        hills[i] = hills[top]
        for j in found[i]:
            if rank[j] < rank[i]:
                a, b = np.int64(hills[i]), np.int64(hills[j])
                while elder[a] != a:
                    elder[a] = elder[elder[a]]
                    a = elder[a]
                while elder[b] != b:
                    elder[b] = elder[elder[b]]
                    b = elder[b]
                if a != b:
                    young = max(a, b)
                    elder[young], saddles[young] = min(a, b), i
                    passes[young, 0], passes[young, 1] = hills[i], hills[j]
    return hills, peaks[:count].copy(), saddles[:count].copy(), passes[:count].copy()


def log_density(found: np.ndarray, distances: np.ndarray, copies: np.ndarray, k: int) -> np.ndarray:
    """Return minus the log of the root mean square distance to each row's ``k`` nearest."""
    if not found.shape[1]:
        return np.zeros(len(found))
    squares = np.empty(len(found))
    for i in range(0, len(found), _BLOCK):
        rows = slice(i, i + _BLOCK)
        counts = np.c_[copies[rows] - 1, copies[found[rows]]].cumsum(axis=1).clip(max=k)
        lengths = np.c_[_COPY * distances[rows, 0], distances[rows]].astype(float)
        squares[rows] = (np.diff(counts, prepend=0) * lengths**2).sum(axis=1) / counts[:, -1]
    return -0.5 * np.log(squares.clip(1e-60))


def linked_neighbours(
    found: np.ndarray, distances: np.ndarray, copies: np.ndarray, k: int, radii: np.ndarray
) -> np.ndarray:
    """Return the neighbours that each row is linked to. The row itself fills the empty places.

    These are its ``k`` nearest, copies counted, and any others that are no farther. So a tie is
    never broken. No link crosses a gulf: see :func:`before_gulf`.
    """
    linked = np.empty_like(found)
    for start in range(0, len(found), _BLOCK):
        rows = slice(start, start + _BLOCK)
        near, lengths = found[rows], distances[rows]
        nearer = (copies[rows] - 1)[:, None] + copies[near].cumsum(axis=1) - copies[near]
        reach = np.where(nearer < k, lengths, -1).max(axis=1, keepdims=True, initial=-1)
        is_linked = (lengths <= reach) & before_gulf(lengths, nearer + 1, radii[near])
        linked[rows] = np.where(is_linked, near, np.arange(start, start + len(near))[:, None])
    return linked


def before_gulf(distances: np.ndarray, group_sizes: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Tell which of each row's neighbours come before a gulf.

    A group that is smaller than a neighbourhood has neighbours outside it, however far it lies
    from them. A gulf is a leap in the ``distances``, after a few rows, to a row whose own
    neighbourhood is far smaller than the leap. For each neighbour, ``group_sizes`` counts the rows
    that come before it, and ``radii`` gives the size of its neighbourhood.
    """
    previous = np.pad(distances[:, :-1], [(0, 0), (1, 0)])[:, : distances.shape[1]]
    is_leap = (distances > _LEAP * previous) & (distances > _GULF * radii)
    return (is_leap & (group_sizes >= _LEAST_GROUP)).cumsum(axis=1) == 0


def noise_level(distances: np.ndarray, k: int) -> float:
    """Return the standard error of the log density, 1 / (d sqrt k), for rows in d dimensions.

    d is the intrinsic dimension, as Levina and Bickel (2004) estimate it.
    """
    lengths = np.log(distances[:: 1 + len(distances) // _BLOCK, :k].clip(1e-30).astype(float))
    if lengths.shape[1] < 2:
        return 1.0
    return min(float(np.median(lengths[:, -1] - lengths[:, :-1].mean(axis=1))), 1.0) / np.sqrt(k)
