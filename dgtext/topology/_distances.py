"""From clouds to distance matrices: drop repeats, thin, measure."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext.geometry._point_sets import farthest_first

WHOLE, THINNED, NOT_FINITE = 0, 1, 2
METRICS = "euclidean", "angular", "cosine", "precomputed"
_ANGULAR, _COSINE = 1, 2


class Matrices(NamedTuple):
    """Square distance matrices laid end to end, with what became of each cloud."""

    values: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray
    status: np.ndarray
    rows: Sequence[np.ndarray]  # For each matrix, the rows of its cloud that it measures.
    sequence: bool = False

    def matrix(self, i: int) -> np.ndarray:
        """Return the matrix of cloud ``i``."""
        start, n = self.starts[i], self.sizes[i]
        return self.values[start : start + n * n].reshape(n, n)


def distance_matrices(
    clouds: Sequence[np.ndarray], metric: str, max_points: int, sequence: bool = False
) -> Matrices:
    """Measure at most ``max_points`` distinct points of each cloud, in float64.

    A ``sequence`` keeps its repeats, and each point is at distance 0 from the next (Zhu 2013).
    """
    if metric == "precomputed":
        matrices = _as_given(clouds, max_points)
    else:
        points, ends = np.concatenate(clouds), np.cumsum([0, *map(len, clouds)])
        points = np.ascontiguousarray(points, points.dtype.char)
        bits, settings = points.view(f"u{points.itemsize}"), (int(max_points), bool(sequence))
        values, starts, sizes, status, rows = _measure(
            points, bits, ends, METRICS.index(metric), *settings
        )
        spans = zip(ends.tolist(), sizes.tolist(), strict=False)
        matrices = Matrices(values, starts, sizes, status, [rows[i : i + n] for i, n in spans])
    for matrix in map(matrices.matrix, range(len(clouds) if sequence else 0)):
        np.fill_diagonal(matrix[1:], 0)
        np.fill_diagonal(matrix[:, 1:], 0)
    return matrices._replace(sequence=sequence)


def _as_given(matrices: Sequence[np.ndarray], max_points: int) -> Matrices:
    """Thin precomputed distances, and make each matrix symmetric from its upper triangle."""
    rows, parts = [_farthest_rows(matrix, max_points) for matrix in matrices], []
    for matrix, kept in zip(matrices, rows, strict=True):
        upper = np.triu(matrix[np.ix_(kept, kept)], 1).clip(0)
        parts.append((upper + upper.T).ravel())
    sizes = np.array([len(kept) for kept in rows])
    status = np.array([THINNED if len(matrix) > max_points else WHOLE for matrix in matrices])
    return Matrices(np.concatenate(parts), np.r_[0, np.cumsum(sizes**2)], sizes, status, rows)


def _farthest_rows(matrix: np.ndarray, count: int) -> np.ndarray:
    if len(matrix) <= count:
        return np.arange(len(matrix))
    return np.sort(farthest_first(matrix.__getitem__, int(matrix.max(axis=1).argmax()), count))


@kernel
def _measure(
    points: np.ndarray,
    bits: np.ndarray,
    ends: np.ndarray,
    metric: int,
    max_points: int,
    repeats: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    count, rows = len(ends) - 1, np.empty(len(points), np.int64)
    distinct = [
        np.arange(ends[c + 1] - ends[c]) if repeats else _distinct(bits[ends[c] : ends[c + 1]])
        for c in range(count)
    ]
    starts = np.zeros(count + 1, np.int64)
    for c in range(count):
        starts[c + 1] = starts[c] + min(len(distinct[c]), max_points) ** 2
    values = np.empty(starts[count])
    sizes, status = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for c in range(count):
        x, scale = _gather(points[ends[c] : ends[c + 1]], distinct[c], metric > 0)
        if not scale < np.inf:
            status[c] = NOT_FINITE
            continue
        if len(x) > max_points:
            status[c] = THINNED
            _move_farthest_first(x, distinct[c], max_points)
        n = sizes[c] = min(len(x), max_points)
        out = values[starts[c] :]
        for i in range(n):
            out[i * n + i], rows[ends[c] + i] = 0.0, distinct[c][i]
            for j in range(i):
                d = _squared(x, i, j)
                d = 0.5 * d if metric == _COSINE else np.sqrt(d) * scale
                d = 2.0 * np.arcsin(min(0.5 * d, 1.0)) if metric == _ANGULAR else d
                out[i * n + j] = out[j * n + i] = d
    return values, starts, sizes, status, rows


@helper
def _distinct(bits: np.ndarray) -> np.ndarray:
    """List the rows that repeat no earlier one, through a hash table."""
    slots = np.full(2 * len(bits) + 1, -1)
    rows, count = np.empty(len(bits), np.int64), 0
    for i in range(len(bits)):
        key = np.uint64(0)
        for k in range(bits.shape[1]):
            word = np.uint64(bits[i, k])
            key += ((word >> np.uint64(32)) ^ word) * np.uint64(2654435761 * (2 * k + 1))
        slot = np.int64((key ^ (key >> np.uint64(29))) % np.uint64(len(slots)))
        while slots[slot] >= 0:
            differences = 0
            for k in range(bits.shape[1]):
                differences += bits[i, k] != bits[slots[slot], k]
            if differences == 0:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], rows[count], count = i, i, count + 1
    return rows[:count]


@helper
def _gather(points: np.ndarray, rows: np.ndarray, angular: bool) -> tuple[np.ndarray, float]:
    """Copy ``rows``, in a unit in which squares neither overflow nor vanish. Return that unit.

    For angles, points are scaled to length 1. One at the origin is left out, of ``rows`` too.
    """
    x = np.empty((len(rows), points.shape[1]))
    lengths, total = np.zeros(len(rows)), 0.0
    for i in range(len(rows)):
        length = 0.0
        for k in range(x.shape[1]):
            x[i, k] = points[rows[i], k]
            length += abs(x[i, k])
        lengths[i], total = length, total + length
    if not total < np.inf:
        return x, total
    if not angular:
        scale = 2.0 ** np.floor(np.log2(max(total, 1e-300)))
        for i in range(len(x)):
            for k in range(x.shape[1]):
                x[i, k] /= scale
        return x, scale
    count = 0
    for i in range(len(x)):
        if lengths[i] > 1e-300:
            squared = 0.0
            for k in range(x.shape[1]):
                x[count, k] = x[i, k] / lengths[i]
                squared += x[count, k] * x[count, k]
            for k in range(x.shape[1]):
                x[count, k] /= np.sqrt(squared)
            rows[count], count = rows[i], count + 1
    return x[:count], 1.0


@helper
def _move_farthest_first(x: np.ndarray, rows: np.ndarray, count: int) -> None:
    """Farthest-point sampling. It begins farthest from the centre, whatever the pose or order."""
    gaps = np.zeros(len(x))
    for k in range(x.shape[1]):
        mean = 0.0
        for i in range(len(x)):
            mean += x[i, k] / len(x)
        for i in range(len(x)):
            gaps[i] += (x[i, k] - mean) ** 2
    for slot in range(count):
        best = slot
        for i in range(slot, len(x)):
            if gaps[i] > gaps[best]:
                best = i
        gaps[best], rows[slot], rows[best] = gaps[slot], rows[best], rows[slot]
        for k in range(x.shape[1]):
            x[slot, k], x[best, k] = x[best, k], x[slot, k]
        for i in range(slot + 1, len(x)):
            squared = _squared(x, i, slot)
            gaps[i] = min(gaps[i], squared) if slot else squared


@partial(helper, fastmath={"reassoc"})  # No solver follows, so this sum may be vectorised.
def _squared(x: np.ndarray, i: int, j: int) -> float:
    total = 0.0
    for k in range(x.shape[1]):
        total += (x[i, k] - x[j, k]) * (x[i, k] - x[j, k])
    return total
