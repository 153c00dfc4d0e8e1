"""Starting points: random ones, and Barvinok's projection of an SDP solution.

Each graph draws from a stream of its own (SplitMix64), so its points do not depend on the
rest of the batch, and no global generator is touched.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from dgtext._core._jit import kernel
from dgtext.geometry.liberti._graph import PackedGraphs, Relaxation


def random_streams(seed: int, names: Iterable[bytes]) -> np.ndarray:
    """Start one stream per name, alike in every process and on every machine."""
    seeded, digests = hashlib.blake2b(b"%d:" % seed, digest_size=8), []
    for name in names:
        (hasher := seeded.copy()).update(name)
        digests.append(hasher.digest())
    return np.frombuffer(b"".join(digests), ">u8").astype(np.uint64)


def random_start(batch: PackedGraphs, n_components: int, streams: np.ndarray) -> np.ndarray:
    """Draw Gaussian points about one unit apart. This advances ``streams``, one per graph."""
    return gaussian(batch.vertex_ends, n_components, streams) / np.sqrt(2 * n_components)


def project(
    batch: PackedGraphs, relaxed: list[Relaxation], n_components: int, streams: np.ndarray
) -> np.ndarray:
    """Return Y y for each factor Y, with y Gaussian of variance 1 / K (section 3.2, step 2).

    With no relaxations, as for the method qrt, the start is random.
    """
    if not (factors := [relaxation.factor for relaxation in relaxed]):
        return random_start(batch, n_components, streams)
    rank_ends = np.concatenate([[0], np.cumsum([factor.shape[1] for factor in factors])])
    gaussians = gaussian(rank_ends, n_components, streams) / np.sqrt(n_components)
    flat = np.concatenate([factor.ravel() for factor in factors])
    return _multiply(flat, gaussians, batch.vertex_ends, rank_ends)


@kernel
def _multiply(
    factors: np.ndarray, gaussians: np.ndarray, vertex_ends: np.ndarray, rank_ends: np.ndarray
) -> np.ndarray:
    points = np.zeros((vertex_ends[-1], gaussians.shape[1]))
    entry = 0
    for g in range(len(vertex_ends) - 1):
        for i in range(vertex_ends[g], vertex_ends[g + 1]):
            for r in range(rank_ends[g], rank_ends[g + 1]):
                for k in range(points.shape[1]):
                    points[i, k] += factors[entry] * gaussians[r, k]
                entry += 1
    return points


@kernel
def gaussian(row_ends: np.ndarray, width: int, streams: np.ndarray) -> np.ndarray:
    """Draw standard normal rows by Marsaglia's polar method."""
    out = np.empty(row_ends[-1] * width)
    for g in range(len(streams)):
        i, stop = row_ends[g] * width, row_ends[g + 1] * width
        state = streams[g]
        while i < stop:
            state += np.uint64(0x9E3779B97F4A7C15)
            z = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            z ^= z >> np.uint64(31)
            a = (z >> np.uint64(32)) / 2.0**31 - 1.0
            b = (z & np.uint64(0xFFFFFFFF)) / 2.0**31 - 1.0
            radius = a * a + b * b
            if 0.0 < radius < 1.0:
                factor = np.sqrt(-2.0 * np.log(radius) / radius)
                out[i] = a * factor
                if i + 1 < stop:
                    out[i + 1] = b * factor
                i += 2
        streams[g] = state
    return out.reshape(row_ends[-1], width)
