"""Points without labels: the corpus graph's realization, and grams that follow their words."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.embeddings._counts import Stretches, document_frequency, inverse_frequency, presence
from dgtext.embeddings._products import product, transposed_product
from dgtext.embeddings.unlabelled._bounded_descent import realize_bounded
from dgtext.embeddings.unlabelled._corpus_graph import corpus_graph
from dgtext.embeddings.unlabelled._profiles import PRIOR, TRACE, stretch_sums, word_profiles
from dgtext.geometry._axes import unit_rows

_GRAM = 0.03  # A gram's length, beside the mean of its words. An unseen word has about ten.
_SPELLING = 3.0  # Spelling counts this much more in a known word, whose grams it has helped place.
_SHORT = 12  # Longer texts need spelling less, by the square root of their mean length.


class Realized(NamedTuple):
    """Every word's vector, and the profiles of the first words, weighted as the vectors are."""

    vectors: np.ndarray
    profiles: np.ndarray


def realize_words(
    stretches: Stretches,
    prior: np.ndarray,
    shape: tuple[int, int],
    n_components: int,
    n_steps: int,
    rng: np.random.Generator,
) -> Realized:
    """Profile the most widespread words in a table of ``shape``, and realize their graph."""
    n_realized, width = shape
    rare = len(stretches.corpus.words) > n_realized
    common = stretches.first_words(n_realized) if rare else stretches
    counts = common.counts()
    spread, root_idf = document_frequency(counts), np.sqrt(inverse_frequency(counts))[:, None]
    profiles = word_profiles(common, counts, width, prior[:n_realized], rng)
    problem = corpus_graph(profiles, spread, n_components, rng)
    # Only the direction of a point has proved to be worth keeping.
    points = unit_rows(realize_bounded(problem.graph, problem.start, n_steps))
    alone = (np.diff(counts.indptr) > 1) @ presence(counts) == 0
    _set_apart(points, np.flatnonzero(alone & ~prior[:n_realized].any(axis=1)), rng)
    vectors = points.astype(float) * (problem.weights[:, None] * root_idf)
    vectors /= np.sqrt(np.vdot(vectors, vectors) / len(vectors))
    wide = np.multiply(profiles.vectors, root_idf, out=profiles.vectors)
    return Realized(_with_rare_words(stretches, vectors, rng) if rare else vectors, wide)


def gram_points(
    vectors: np.ndarray, grams: sp.csr_array, spread: np.ndarray, mean_length: float
) -> np.ndarray:
    """Put each gram at a weighted mean of its words, shrunk. ``grams`` has the first words."""
    n, weights = grams.shape[0], np.sqrt(spread[: grams.shape[0], None])
    sums = transposed_product(grams, np.hstack([vectors[:n] * weights, weights]))
    return sums[:, :-1] / (sums[:, -1:] + PRIOR) * (_GRAM / max(mean_length / _SHORT, 1) ** 0.5)


def add_spelling(vectors: np.ndarray, grams: sp.csr_array, points: np.ndarray) -> None:
    """Add the ``points`` of their grams to the first words."""
    vectors[: grams.shape[0]] += _SPELLING * product(grams, points)


def _set_apart(points: np.ndarray, alone: np.ndarray, rng: np.random.Generator) -> None:
    """Words with no context share one profile, yet are unrelated: turn each its own way."""
    width = points.shape[1]
    frames = rng.standard_normal((-(-len(alone) // width), width, width))
    # Any few rows are at right angles.
    points[alone] = np.linalg.qr(frames).Q.reshape(-1, width)[: len(alone)]


def _with_rare_words(
    stretches: Stretches, realized: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Put each further word at the mean of its stretches, shrunk as a profile is."""
    counts = stretches.counts()
    vectors = np.zeros((counts.shape[1], realized.shape[1]), np.float32)
    vectors[: len(realized)] = realized
    vectors = stretch_sums(counts, vectors)
    vectors += TRACE * (rng.random(vectors.shape, np.float32) - 0.5)
    vectors = vectors / (document_frequency(counts) + PRIOR).astype(float)[:, None]
    vectors[: len(realized)] = realized
    return vectors
