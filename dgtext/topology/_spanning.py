"""Minimum spanning trees of distance matrices, by Prim's algorithm."""

import numpy as np

from dgtext._core._jit import helper, kernel


@kernel
def spanning_bars(
    values: np.ndarray, starts: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the bars (0, edge length) of matrices laid end to end, and the cloud of each."""
    bars, owners, count = np.zeros((sizes.sum(), 2)), np.empty(sizes.sum(), np.int64), 0
    for c in range(len(sizes)):
        for length in _prim(values[starts[c] :], sizes[c], np.arange(sizes[c])):
            bars[count, 1], owners[count], count = length, c, count + 1
    return bars[:count], owners[:count]


@kernel
def tree_lengths(matrix: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Return the total length of the tree on each row of ``samples``."""
    totals = np.empty(len(samples))
    for s in range(len(samples)):
        totals[s] = _prim(matrix.reshape(matrix.size), len(matrix), samples[s]).sum()
    return totals


@helper
def _prim(values: np.ndarray, n: int, members: np.ndarray) -> np.ndarray:
    outside = members[1:].astype(np.uint64)
    lengths, gaps = np.empty(len(outside)), np.full(len(outside), np.inf)
    newest = np.int64(members[0]) if len(members) else 0
    for left in range(len(outside), 0, -1):
        row, best, least = values[newest * n :], 0, np.inf
        for i in range(left):
            gaps[i] = gap = min(gaps[i], row[outside[i]])
            if gap < least:
                best, least = i, gap
        lengths[len(outside) - left], newest = least, np.int64(outside[best])
        outside[best], gaps[best] = outside[left - 1], gaps[left - 1]
    return lengths
