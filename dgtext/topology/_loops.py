"""The bars of H1, by cohomology with apparent pairs, as in Bauer 2021.

Edges are numbered from the shortest. A triangle enters with its longest edge, and triangles that
share that edge enter in the order of their third vertex, which is here called their *apex*. Nearly
every edge either joins two clusters or has an apex, and so starts no loop.

Each of the few others starts a set of edges, a cochain. Its loop ends at the first triangle that
holds an odd number of the set's edges, once every triangle that is spoken for has been made even.
Only a count of odd triangles is kept for each edge, so no triangle is stored.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext._core.working._interrupts import stop_flag

_LONGEST = float(np.finfo(float).max)  # An infinite distance is no edge.


class _Cochain(NamedTuple):
    """A set of one cloud's edges. It is empty again after each loop."""

    edges: np.ndarray  # The two ends of each edge, the shortest first.
    numbers: np.ndarray  # The number of each pair's edge. A pair with none has ``len(edges)``.
    holds: np.ndarray  # 1 for each pair whose edge is in the set.
    n_odd: np.ndarray  # Of the triangles that enter with each edge.


def loop_bars(
    values: np.ndarray, starts: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the bars of distance matrices laid end to end, and the cloud of each."""
    edges, lengths, ends = _short_edges(values, starts, sizes)
    # NumPy sorts several times as fast as numba.
    orders = [start + lengths[start:stop].argsort() for start, stop in pairwise(ends.tolist())]
    order = np.concatenate(orders)
    found = _all_loops(edges.take(order, axis=0), ends, sizes, stop_flag())
    return lengths[order[found[:, :2]]], found[:, 2]


@kernel
def _short_edges(
    values: np.ndarray, starts: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """List the edges up to the length at which one point reaches all, so that no hole is left."""
    edges, lengths = np.empty((len(values) // 2 + 1, 2), np.uint16), np.empty(len(values) // 2 + 1)
    ends, count = np.zeros(len(sizes) + 1, np.int64), 0
    for c, n in enumerate(sizes):
        matrix, radius = values[starts[c] : starts[c] + n * n].reshape(n, n), _LONGEST
        for i in range(n):
            reach = 0.0
            for j in range(n):
                reach = max(reach, matrix[i, j])
            radius = min(radius, reach)
        for i in range(n):
            for j in range(i):
                edges[count, 0], edges[count, 1], lengths[count] = i, j, matrix[i, j]
                count += matrix[i, j] <= radius
        ends[c + 1] = count
    return edges[:count], lengths[:count], ends


@kernel
def _all_loops(
    edges: np.ndarray, ends: np.ndarray, sizes: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """Return a row for each loop: the edge that starts it, the edge that ends it, and its cloud."""
    found = [(0, 0, 0)][:0]  # This is how numba learns the type of an empty list.
    for c, n in enumerate(sizes):
        for birth, death in _loops(_empty_cochain(edges[ends[c] : ends[c + 1]], n), stop):
            found.append((ends[c] + birth, ends[c] + death, c))
    table = np.empty((len(found), 3), np.int64)
    for row, (birth, death, c) in enumerate(found):
        table[row, 0], table[row, 1], table[row, 2] = birth, death, c
    return table


@helper
def _empty_cochain(edges: np.ndarray, n: int) -> _Cochain:
    numbers = np.full((n, n), len(edges), np.uint32)
    for e in range(len(edges)):
        numbers[edges[e, 0], edges[e, 1]] = numbers[edges[e, 1], edges[e, 0]] = e
    return _Cochain(edges, numbers, np.zeros((n, n), np.uint8), np.zeros(len(edges) + 1, np.int16))


@helper
def _loops(cochain: _Cochain, stop: np.ndarray) -> list[tuple[int, int]]:
    """Return the first and last edge of each loop that ends. The latest loops are settled first."""
    n, n_edges = len(cochain.numbers), len(cochain.edges)
    loops, members = [(0, 0)][:0], [0][:0]
    owners = {-1: (0, 0)}  # For a triangle that ends a loop, where in ``members`` its cochain is.
    for birth in _births(cochain)[::-1]:
        flipped = [birth]
        _flip(cochain, birth)
        death, apex = _extend(cochain, flipped, owners, members, stop)
        if stop[0]:
            break
        start = len(members)
        _empty_into(members, cochain, flipped)
        if death < n_edges:
            owners[death * n + apex] = start, len(members)
            loops.append((birth, death))
    return loops


@helper
def _extend(
    cochain: _Cochain,
    flipped: list[int],
    owners: dict[int, tuple[int, int]],
    members: list[int],
    stop: np.ndarray,
) -> tuple[int, int]:
    """Flip edges until the first odd triangle is nobody's. Return its edge and its apex."""
    edge, n_edges = flipped[0], len(cochain.edges)
    while not stop[0]:
        edge = _next_odd(cochain.n_odd, edge)
        if edge == n_edges:
            break
        apex, is_first = _odd_apex(cochain, edge)
        triangle, n_flipped = edge * len(cochain.numbers) + apex, len(flipped)
        if is_first:  # An edge's first triangle is its own.
            flipped.append(edge)
        elif triangle in owners:
            flipped.extend(members[owners[triangle][0] : owners[triangle][1]])
        else:
            return edge, apex
        for i in range(n_flipped, len(flipped)):
            _flip(cochain, flipped[i])
    return n_edges, 0


@helper
def _births(cochain: _Cochain) -> list[int]:
    """List the edges that have no apex, and whose ends shorter edges have already connected."""
    edges, numbers = cochain.edges, cochain.numbers
    births, cluster = [0][:0], np.arange(len(numbers))
    last_apex = np.zeros(len(numbers), np.uint32)  # A vertex's last apex often serves again.
    for e in range(len(edges)):
        i, j = edges[e, 0], edges[e, 1]
        if numbers[j, last_apex[i]] < e and numbers[i, last_apex[i]] < e:
            continue
        for k in range(len(numbers)):
            if max(numbers[i, k], numbers[j, k]) < e:
                last_apex[i] = k
                break
        else:
            one, other = cluster[i], cluster[j]
            if one == other:
                births.append(e)
                continue
            for k in range(len(cluster)):
                cluster[k] = other if cluster[k] == one else cluster[k]
    return births


@helper
def _flip(cochain: _Cochain, edge: int) -> None:
    """Put an edge in the set, or take it out. That changes the parity of each triangle on it."""
    edges, numbers, holds, n_odd = cochain
    i, j = edges[edge, 0], edges[edge, 1]
    held = holds[i, j] = holds[j, i] = holds[i, j] ^ 1
    own = numbers[i, j]
    for k in range(len(numbers)):
        longest = max(own, max(numbers[i, k], numbers[j, k]))
        n_odd[longest] += 2 * (held ^ holds[i, k] ^ holds[j, k]) - 1


@helper
def _next_odd(n_odd: np.ndarray, start: int) -> int:
    """Return the first edge from ``start`` on that has an odd triangle, or the number of edges."""
    later = n_odd[start:-1]
    for i in range(len(later)):
        if later[i]:
            return start + i
    return len(n_odd) - 1


@helper
def _odd_apex(cochain: _Cochain, edge: int) -> tuple[int, bool]:
    """Return the apex of an edge's first odd triangle, and whether that is its first of all."""
    edges, numbers, holds, _ = cochain
    i, j, is_first = edges[edge, 0], edges[edge, 1], True
    for k in range(len(numbers)):
        if max(numbers[i, k], numbers[j, k]) < edge:
            if holds[i, j] ^ holds[i, k] ^ holds[j, k]:
                break
            is_first = False
    return k, is_first


@helper
def _empty_into(members: list[int], cochain: _Cochain, flipped: list[int]) -> None:
    """Move the set's edges, which are among the ``flipped``, to the end of ``members``."""
    for edge in flipped:
        if cochain.holds[cochain.edges[edge, 0], cochain.edges[edge, 1]]:
            members.append(edge)
            _flip(cochain, edge)
