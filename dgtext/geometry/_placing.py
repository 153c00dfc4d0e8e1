"""Moving many small clouds onto their anchors, eight at a time in the lanes of one instruction.

For centred points P and anchors A, the best rotation is U V', where U S V' is the SVD of P' A.
LAPACK spends longer on its own set-up than on so small a matrix. Here the rows of P' A are turned
in pairs until they are at right angles (one-sided Jacobi), and P's axes are turned with them. The
rows are then S V', and the axes P U.

A lane's result does not depend on the other lanes. Every table here has the eight clouds on its
last axis.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext._core._lanes import LANES, broadcast, fetch, get, if_above, put, root, store, total
from dgtext._core.working._parallel import map_chunks
from dgtext.geometry._point_sets import procrustes

_SMALL = 2048  # Numbers in a cloud. A larger one is left to LAPACK.
_CHUNK_NUMBERS = 50_000
_RIGHT_ANGLE = 1e-26  # Two rows are left alone once their squared cosine is below this.
_NOTHING = 1e-140  # A squared length below this, at unit scale, has no direction.
_MAX_SWEEPS = 30


class Anchors(NamedTuple):
    """Sample ``i`` has the anchors ``points[rows[starts[i] + j]]``, for each of its vertices j."""

    points: np.ndarray
    rows: np.ndarray
    starts: np.ndarray


def place(
    shapes: list[np.ndarray], shape_of: np.ndarray, anchors: Anchors, n_jobs: int | None
) -> list[np.ndarray]:
    """Return for each sample ``i`` the cloud ``shapes[shape_of[i]]``, moved onto its anchors."""
    if not shapes:
        return []
    sizes = np.diff(anchors.starts)
    order = np.argsort(sizes, kind="stable")  # Clouds of one size are moved together.
    first_rows = np.cumsum([0, *map(len, shapes)])[shape_of]
    placed = map_chunks(
        _place_some,
        order,
        *(np.concatenate(shapes), first_rows, anchors),
        costs=sizes[order] * anchors.points.shape[1] + 1,
        chunk_cost=_CHUNK_NUMBERS,
        n_jobs=n_jobs,
    )
    return [placed[i] for i in np.argsort(order).tolist()]


def _place_some(
    samples: np.ndarray, points: np.ndarray, first_rows: np.ndarray, anchors: Anchors
) -> list[np.ndarray]:
    """Place some samples, which come in order of size. LAPACK takes what the lanes leave."""
    first_rows, starts = first_rows[samples], anchors.starts[samples]
    ends = np.r_[0, np.cumsum(anchors.starts[samples + 1] - starts)]
    out = np.empty((ends[-1], points.shape[1]))
    is_placed = _place_small(points, first_rows, anchors.points, anchors.rows, starts, ends, out)
    clouds = [out[start:stop] for start, stop in pairwise(ends.tolist())]
    for i in np.flatnonzero(~is_placed & (np.diff(ends) > 0)):
        n = len(clouds[i])
        targets = anchors.points[anchors.rows[starts[i] : starts[i] + n]]
        clouds[i][:] = procrustes(points[first_rows[i] : first_rows[i] + n], targets)
    return clouds


@kernel
def _place_small(
    points: np.ndarray,
    first_rows: np.ndarray,
    anchors: np.ndarray,
    anchor_rows: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    out: np.ndarray,
) -> np.ndarray:
    """Write the small clouds to ``out``, and say which those are."""
    is_placed, width, first = np.zeros(len(starts), np.bool_), points.shape[1], 0
    while first < len(starts):
        n, stop = ends[first + 1] - ends[first], first + 1
        if n * width > _SMALL:
            break
        while stop < min(first + LANES, len(starts)) and ends[stop + 1] - ends[stop] == n:
            stop += 1
        clouds, targets = np.zeros((n, width, LANES)), np.zeros((n, width, LANES))
        for c in range(first, stop):
            for i in range(n):
                row = anchor_rows[starts[c] + i]
                for k in range(width):
                    clouds[i, k, c - first] = points[first_rows[c] + i, k]
                    targets[i, k, c - first] = anchors[row, k]
        faults = _move(clouds, targets) if n else np.zeros(LANES)
        for c in range(first, stop):
            is_placed[c] = faults[c - first] == 0.0
            for i in range(n):
                for k in range(width):
                    out[ends[c] + i, k] = clouds[i, k, c - first]
        first = stop
    return is_placed


@helper
def _move(clouds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Move ``clouds`` onto ``targets``. Return a number above 0 for each lane that has failed."""
    n, width, _ = clouds.shape
    centres, faults = _centre(targets), np.zeros(LANES)
    _shrink(targets)
    size = _shrink(clouds)
    flat = _in_few_axes(clouds) if n <= width else clouds
    _centre(flat)
    rows = _products_and_axes(flat, targets)
    unsettled = _turn_to_right_angles(rows, width)
    store(faults, 0, unsettled + _scale_to_unit_length(rows, width))
    for i in range(n):
        for k in range(width):
            offset = broadcast(0.0)
            for a in range(len(rows)):
                offset = offset + get(rows, a, width + i) * get(rows, a, k)
            put(clouds, i, k, get(centres, 0, k) + size * offset)
    return faults


@helper
def _centre(points: np.ndarray) -> np.ndarray:
    """Move the mean to the origin, and return it as a table of one row."""
    means = np.empty((1, points.shape[1], LANES))
    for k in range(points.shape[1]):
        mean = broadcast(0.0)
        for i in range(len(points)):
            mean = mean + get(points, i, k)
        mean = mean / broadcast(float(len(points)))
        put(means, 0, k, mean)
        for i in range(len(points)):
            put(points, i, k, get(points, i, k) - mean)
    return means


@helper
def _shrink(points: np.ndarray) -> Any:
    """Divide by the largest coordinate, so that squares neither overflow nor vanish. Return it."""
    zero, largest = broadcast(0.0), broadcast(1e-300)
    for at in range(0, points.size, LANES):
        size = if_above(fetch(points, at), zero, fetch(points, at), zero - fetch(points, at))
        largest = if_above(size, largest, size, largest)
    factor = broadcast(1.0) / largest
    for at in range(0, points.size, LANES):
        store(points, at, fetch(points, at) * factor)
    return largest


@helper
def _in_few_axes(points: np.ndarray) -> np.ndarray:
    """Return n points in the n - 1 axes that they span, by modified Gram-Schmidt."""
    n, width, _ = points.shape
    flat = np.zeros((n, n - 1, LANES))
    for i in range(1, n):
        _subtract(points, i, broadcast(1.0), 0)
    for a in range(1, n):
        squared = _dot(points, a, a, 0, width)
        inverse = _inverse_root(squared)
        put(flat, a, a - 1, squared * inverse)
        for i in range(a + 1, n):
            along = _dot(points, i, a, 0, width) * inverse
            put(flat, i, a - 1, along)
            _subtract(points, i, along * inverse, a)
    return flat


@helper
def _products_and_axes(points: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return a row for each axis of P: its row of P' A, and then the points' coordinates on it."""
    n, width, _ = targets.shape
    rows = np.empty((points.shape[1], width + n, LANES))
    for a in range(len(rows)):
        for k in range(width):
            product = broadcast(0.0)
            for i in range(n):
                product = product + get(points, i, a) * get(targets, i, k)
            put(rows, a, k, product)
        for i in range(n):
            put(rows, a, width + i, get(points, i, a))
    return rows


@helper
def _turn_to_right_angles(rows: np.ndarray, width: int) -> Any:
    """Make the rows' first ``width`` columns orthogonal. Return the turns of the last sweep."""
    zero, one = broadcast(0.0), broadcast(1.0)
    for _ in range(_MAX_SWEEPS):
        n_turns = zero
        for a in range(len(rows)):
            for b in range(a + 1, len(rows)):
                aa = bb = ab = zero
                for k in range(width):
                    x, y = get(rows, a, k), get(rows, b, k)
                    aa, bb, ab = aa + x * x, bb + y * y, ab + x * y
                least = broadcast(_RIGHT_ANGLE) * aa * bb + broadcast(_NOTHING**2)
                is_skew = if_above(ab * ab, least, one, zero)
                if total(is_skew) > 0.0:
                    n_turns = n_turns + is_skew
                    _turn(rows, a, b, if_above(is_skew, zero, _tangent(bb - aa, ab + ab), zero))
        if total(n_turns) == 0.0:
            break
    return n_turns


@helper
def _tangent(side: Any, opposite: Any) -> Any:
    """Return the tangent of half the smaller angle whose tangent is ``opposite / side``."""
    hypotenuse = root(side * side + opposite * opposite)
    return opposite / if_above(side, broadcast(0.0), side + hypotenuse, side - hypotenuse)


@helper
def _turn(rows: np.ndarray, a: int, b: int, tangent: Any) -> None:
    cosine = broadcast(1.0) / root(broadcast(1.0) + tangent * tangent)
    sine = cosine * tangent
    for k in range(rows.shape[1]):
        x, y = get(rows, a, k), get(rows, b, k)
        put(rows, a, k, cosine * x - sine * y)
        put(rows, b, k, sine * x + cosine * y)


@helper
def _scale_to_unit_length(rows: np.ndarray, width: int) -> Any:
    """Turn S V' into V'. Return how many of the points' axes the anchors give no direction."""
    n_lost, zero, one = broadcast(0.0), broadcast(0.0), broadcast(1.0)
    for a in range(len(rows)):
        inverse = _inverse_root(_dot(rows, a, a, 0, width))
        for k in range(width):
            put(rows, a, k, get(rows, a, k) * inverse)
        extent = _dot(rows, a, a, width, rows.shape[1])
        is_used = if_above(extent, broadcast(_RIGHT_ANGLE), one, zero)
        n_lost = n_lost + if_above(inverse, zero, zero, is_used)
    return n_lost


@helper
def _inverse_root(squared: Any) -> Any:
    """Return one over a length, or 0 if there is no length to speak of."""
    return if_above(squared, broadcast(_NOTHING), broadcast(1.0) / root(squared), broadcast(0.0))


@helper
def _dot(table: np.ndarray, a: int, b: int, start: int, stop: int) -> Any:
    product = broadcast(0.0)
    for k in range(start, stop):
        product = product + get(table, a, k) * get(table, b, k)
    return product


@helper
def _subtract(table: np.ndarray, row: int, factor: Any, other: int) -> None:
    for k in range(table.shape[1]):
        put(table, row, k, get(table, row, k) - factor * get(table, other, k))
