"""Word profiles: wide vectors whose angles are the distances of the corpus graph.

A profile's length is its reliability: it is long when the word is frequent and its stretches
resemble one another. docs/word-vectors.md lists the steps.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext._core._lanes import aligned_zeros
from dgtext.embeddings._counts import Stretches, document_frequency, inverse_frequency, presence
from dgtext.embeddings._products import product, transposed_product
from dgtext.embeddings.unlabelled._cooccurrence import cooccurrence_vectors
from dgtext.geometry._axes import unit_rows

_BLOCK = 20_000  # Rows held as dense vectors at one time, and enough to estimate a covariance.
PRIOR = 5  # A profile is a mean over the word's stretches and this many empty ones.
TRACE = 0.02  # Of a typical coordinate. It keeps apart the words that occur only together.
_PRETRAINED = 0.8  # A pretrained vector's length, beside that of a typical token's profile.


class Profiles(NamedTuple):
    """One row per word, with what the start and the graph need to know of the texts."""

    vectors: np.ndarray
    moments: np.ndarray  # The covariance of the texts' vectors. The start is its main axes.


def word_profiles(
    stretches: Stretches,
    counts: sp.csr_array,
    width: int,
    prior: np.ndarray,
    rng: np.random.Generator,
) -> Profiles:
    """Profile each word by the stretches that hold it. ``counts`` is that of ``stretches``.

    ``prior`` has a pretrained vector, or zeros, for each word. It may have no column.
    """
    spread, idf = document_frequency(counts), inverse_frequency(counts)[:, None]
    vectors = cooccurrence_vectors(counts, width)
    vectors = unit_rows(vectors - np.sqrt(spread) @ vectors / np.sqrt(spread).sum())
    vectors = stretch_sums(counts, vectors * idf) / (spread + PRIOR)[:, None]

    sample = _sample(counts.shape[0], rng)
    halves, wholes = stretches.alternate_counts()[sample], counts[sample]
    vectors = vectors @ _noise_filter(halves, wholes, vectors * idf)

    vectors /= np.sqrt(np.vdot(vectors, vectors) / vectors.size) or 1
    vectors += TRACE * (rng.random(vectors.shape, np.float32) - 0.5)
    if prior.size:
        size = np.sqrt(spread @ np.sum(vectors**2, axis=1) / spread.sum())
        vectors = np.hstack([vectors, _PRETRAINED * size * prior], dtype=np.float32)
    texts = unit_rows(product(wholes, vectors * np.sqrt(idf)))
    return Profiles(vectors, _covariance(texts))


def stretch_sums(counts: sp.csr_array, vectors: np.ndarray) -> np.ndarray:
    """For each word, add up the centred unit vectors of the stretches that hold it."""
    step = -(-counts.shape[0] // _BLOCK)
    stretches = unit_rows(product(counts[::step], vectors))
    centre, total = stretches.mean(axis=0), aligned_zeros(vectors.shape[0], vectors.shape[1])
    for rows in _blocks(counts):
        block = counts[rows]
        stretches = stretches if step == 1 else unit_rows(product(block, vectors))
        transposed_product(presence(block), unit_rows(stretches - centre), total)
    return total


def _noise_filter(halves: sp.csr_array, wholes: sp.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Return a matrix that shrinks the noisy directions of the words' ``vectors``.

    Two halves of a stretch share a subject, so the directions in which they differ are noise.
    """
    half, whole = product(halves, vectors), product(wholes, vectors)
    noise, axes = np.linalg.eigh(_covariance(unit_rows(half) - unit_rows(whole - half)))
    return (axes / np.sqrt(noise.clip(0) + noise.mean() + 1e-12)).astype(np.float32)


def _sample(n_rows: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.permutation(n_rows)[:_BLOCK])


def _covariance(rows: np.ndarray) -> np.ndarray:
    rows = rows - rows.mean(axis=0)
    return (rows.T @ rows).astype(float) / len(rows)


def _blocks(table: sp.csr_array) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, table.shape[0], _BLOCK)]
