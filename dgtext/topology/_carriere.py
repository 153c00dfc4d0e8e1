"""The vector of Carrière et al. 2015, which Michel et al. 2017 use as a signature.

For each pair of bars, take the least of: their distance in the max norm, and half the length
of each. Sort these values, largest first; cut or pad with zeros.
"""

import heapq

import numpy as np

from dgtext._core._jit import kernel


@kernel
def signatures(intervals: np.ndarray, ends: np.ndarray, width: int) -> np.ndarray:
    """Return one row for each diagram ``intervals[ends[c]:ends[c + 1]]``."""
    table = np.zeros((len(ends) - 1, width))
    for c in range(len(table)):
        bars = intervals[ends[c] : ends[c + 1]]
        largest = [0.0] * min(width, len(bars) * (len(bars) - 1) // 2)
        for i in range(len(bars)):
            for j in range(i):
                apart = max(abs(bars[i, 0] - bars[j, 0]), abs(bars[i, 1] - bars[j, 1]))
                shorter = min(bars[i, 1] - bars[i, 0], bars[j, 1] - bars[j, 0])
                value = min(apart, 0.5 * shorter)
                if value > largest[0]:
                    heapq.heapreplace(largest, value)
        for column in range(len(largest) - 1, -1, -1):
            table[c, column] = heapq.heappop(largest)
    return table
