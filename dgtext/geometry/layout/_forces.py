"""A neighbour graph realized in K dimensions, with a lower bound between all other pairs.

An edge of weight w pulls with the force w d / (1 + d^2 / s^2), which lets go of an edge that K
dimensions cannot keep short. Any two points nearer than the bound L push, with a force that falls
to zero at L. Each step tries a random sample of the pairs, and moves every point at once, by Adam.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from joblib import effective_n_jobs
from tqdm import tqdm

from dgtext._core._jit import kernel, plain_helper
from dgtext.geometry._step_rules import MEMORY, adam_step, bias_corrections

_TILE = 256  # Points that are moved side by side. They meet runs of as many others.
_CROWD = 2**15  # The most points that partners are drawn from in a step. They fit the cache.
_BOUND = 40.0
_FAR = 0.09  # The part of a push that reaches far, and parts whole groups. The rest parts points.
# From the first step to the last: groups form while pulls reach far, and then they open.
_REACH, _PUSH, _RATE = (3.0, 1.0), (60.0, 150.0), (1.0, 0.025)
_MOMENTUM, _EPSILON, _ONE = 0.8, np.float32(1e-7), np.float32(1)
_START_SPREAD = 10.0
_THREAD_TILES = 16  # Fewer are done before another thread would wake.


class Effort(NamedTuple):
    """How long a layout runs: its steps, and the partners that each point tries in a step."""

    n_steps: int = 300
    n_partners: int = 256


def edge_weights(found: np.ndarray) -> sp.csr_array:
    """Join each row to its ``found`` neighbours. Near ranks weigh more, and mutual pairs most."""
    n, count = found.shape
    weights = np.tile(np.arange(1, count + 1, dtype=np.float32) ** -0.5, n)
    ends = np.arange(n + 1) * count
    graph = sp.csr_array((weights, found.ravel(), ends), (n, n))
    back = graph.T.tocsr()
    graph = graph.maximum(back) + 2 * graph.minimum(back)
    graph.data *= n / max(graph.data.sum(dtype=float), 1)
    return graph


def lay_out(
    found: np.ndarray,
    start: np.ndarray,
    order: np.ndarray,
    seed: int,
    n_jobs: int | None,
    verbose: bool,
    effort: Effort,
) -> np.ndarray:
    """Return a point for each row of ``start``, given its neighbours in ``found``.

    The points are held in ``order``. It is quickest if that keeps neighbours together.
    """
    n, rng = len(start), np.random.default_rng(seed)
    positions = np.argsort(order).astype(np.int32)
    graph = edge_weights(positions[found[order]])
    edges = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32), graph.data
    old = _first_points(start, order, rng)
    new, moments = old.copy(), np.zeros((2, *old.shape), np.float32)
    shuffled, n_tiles = rng.permutation(n), math.ceil(n / _TILE)
    shares = _thread_shares(n_tiles, n_jobs)
    with ThreadPoolExecutor(len(shares)) as pool:
        for i, step in enumerate(
            tqdm(_schedule(effort), "Laying out", disable=not verbose, leave=False)
        ):
            partners = old.take(_crowd(shuffled, i), axis=1)
            runs = rng.integers(min(n, _CROWD), size=(n_tiles, effort.n_partners), dtype=np.uint32)
            arguments = old, new, moments, *edges, partners, runs, step
            others = [pool.submit(_move, *share, *arguments) for share in shares[1:]]
            _move(*shares[0], *arguments)
            for future in others:
                future.result()
            old, new = new, old
    points = old[:, positions].T.astype(float, order="C")
    return points - points.mean(axis=0)


def _first_points(start: np.ndarray, order: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Scale and shake the start. Return it with a row for each coordinate, and a spare tile."""
    points = start[order] * (_START_SPREAD / (start[:, 0].std() or 1))
    points += rng.normal(0, 0.01, points.shape)  # Points that coincide would never part.
    return np.ascontiguousarray(np.pad(points, [(0, _TILE), (0, 0)]).T, np.float32)


def _thread_shares(n_tiles: int, n_jobs: int | None) -> list[tuple[int, int]]:
    """Return the first tile of each thread, and the one after its last."""
    n_threads = max(1, min(effective_n_jobs(n_jobs), n_tiles // _THREAD_TILES))
    return [*pairwise(np.linspace(0, n_tiles, n_threads + 1).astype(int).tolist())]


def _schedule(effort: Effort) -> np.ndarray:
    """Return a row for each step: the pulls' reach, the push, the rate and the step's number."""
    count = effort.n_steps
    reaches, pushes = np.geomspace(*_REACH, count), np.geomspace(*_PUSH, count) / effort.n_partners
    return np.column_stack([reaches, pushes, np.linspace(*_RATE, count), np.arange(1, count + 1)])


def _crowd(shuffled: np.ndarray, step: int) -> np.ndarray:
    """List the points from which a step draws its partners.

    Any run of them is a random sample. The first tile comes again at the end, so that a run may
    begin anywhere.
    """
    size = min(len(shuffled), _CROWD)
    offsets = np.arange(size + _TILE) % size
    return shuffled[(step * size + offsets) % len(shuffled)]


@kernel
def _move(
    first: int,
    last: int,
    old: np.ndarray,
    new: np.ndarray,
    moments: np.ndarray,
    ends: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    partners: np.ndarray,
    runs: np.ndarray,
    step: np.ndarray,
) -> None:
    """Take one step for some tiles. Coordinates are rows here, to keep loops over points flat."""
    width, n = len(old), len(ends) - 1
    softness, push = np.float32(step[0] ** -2), np.float32(step[1])
    first_rate, correction = bias_corrections(step[2], step[3], _MOMENTUM)
    rate = np.float32(first_rate / np.sqrt(correction))  # So no point needs the correction.
    force, gap = np.empty((width, _TILE), np.float32), np.empty(max(width, _TILE), np.float32)
    for tile in range(first, last):
        at, size = tile * _TILE, min(_TILE, n - tile * _TILE)
        force[:] = 0
        if width == 2:
            _push_plane(old[0, at:], old[1, at:], partners, runs[tile], force[0], force[1])
        else:
            _push(old, at, partners, runs[tile], force, gap)
        for i in range(size):
            point = np.uint64(at + i)
            if width == 2:
                x, y, fx, fy = old[0, point], old[1, point], force[0, i] * push, force[1, i] * push
                for e in range(np.uint64(ends[point]), np.uint64(ends[at + i + 1])):
                    dx, dy = old[0, others[e]] - x, old[1, others[e]] - y
                    pull = weights[e] / (_ONE + (dx * dx + dy * dy) * softness)
                    fx, fy = fx + pull * dx, fy + pull * dy
                force[0, i], force[1, i] = fx, fy
                continue
            for k in range(width):
                force[k, i] *= push
            for e in range(np.uint64(ends[point]), np.uint64(ends[at + i + 1])):
                squared = np.float32(0)
                for k in range(width):
                    gap[k] = old[k, others[e]] - old[k, point]
                    squared += gap[k] * gap[k]
                for k in range(width):
                    force[k, i] += weights[e] / (_ONE + squared * softness) * gap[k]
        for k in range(width):
            mean, square = moments[0, k, at:], moments[1, k, at:]
            here, there = old[k, at:], new[k, at:]
            for i in range(size):
                mean[i] += np.float32(1 - _MOMENTUM) * (force[k, i] - mean[i])
                square[i] += np.float32(1 - MEMORY) * (force[k, i] * force[k, i] - square[i])
                there[i] = here[i] + adam_step(mean[i], square[i], rate, _ONE, _EPSILON)


@plain_helper
def _strength(squared: np.float32) -> np.float32:
    near = _ONE / (_ONE + squared)
    broken = max(_ONE - squared * np.float32(_BOUND**-2), np.float32(0))
    return broken * near * (np.float32(_FAR) + np.float32(1 - _FAR) * near)


@plain_helper
def _push_plane(
    x: np.ndarray,
    y: np.ndarray,
    partners: np.ndarray,
    runs: np.ndarray,
    fx: np.ndarray,
    fy: np.ndarray,
) -> None:
    other_x, other_y = partners[0], partners[1]
    for run in runs:
        for i in range(_TILE):
            other = np.uint64(run + i)
            dx, dy = x[i] - other_x[other], y[i] - other_y[other]
            strength = _strength(dx * dx + dy * dy)
            fx[i] += strength * dx
            fy[i] += strength * dy


@plain_helper
def _push(
    old: np.ndarray,
    at: int,
    partners: np.ndarray,
    runs: np.ndarray,
    force: np.ndarray,
    gap: np.ndarray,
) -> None:
    for run in runs:
        gap[:] = 0
        for k in range(len(old)):
            for i in range(_TILE):
                d = old[k, np.uint64(at + i)] - partners[k, np.uint64(run + i)]
                gap[i] += d * d
        for i in range(_TILE):
            gap[i] = _strength(gap[i])
        for k in range(len(old)):
            for i in range(_TILE):
                force[k, i] += gap[i] * (
                    old[k, np.uint64(at + i)] - partners[k, np.uint64(run + i)]
                )
