"""Points without labels: the corpus graph's realization, and grams that follow their words."""

import numpy as np
import scipy.sparse as sp

from dgtext.embeddings._corpus_graph import word_problem
from dgtext.embeddings._counts import Passages, document_frequency, inverse_frequency
from dgtext.embeddings._descent import P
from dgtext.embeddings._products import product, transposed_product
from dgtext.embeddings._profiles import PRIOR, TRACE, passage_sums, word_profiles
from dgtext.geometry._axes import main_axes, unit
from dgtext.geometry._bounds import realize_bounded


def realized_words(
    passages: Passages,
    n_components: int,
    width: int,
    n_realized: int,
    prior: np.ndarray,
    n_steps: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return every word's vector, and the profiles of the first ``n_realized``, weighted."""
    rare = len(passages.corpus.words) > n_realized
    common = passages.first_words(n_realized) if rare else passages
    counts = common.counts()
    spread, root_idf = document_frequency(counts), np.sqrt(inverse_frequency(counts))[:, None]
    profiles = word_profiles(common, counts, width, prior[:n_realized], rng)
    problem = word_problem(profiles, spread, n_components, rng)
    # Only the direction of a point has proved to be worth keeping.
    points = unit(realize_bounded(problem.graph, problem.start, n_steps))
    vectors = points.astype(float) * (problem.weights[:, None] * root_idf)
    vectors /= np.sqrt(np.vdot(vectors, vectors) / len(vectors))
    wide = np.multiply(profiles.vectors, root_idf, out=profiles.vectors)
    return _with_rare_words(passages, vectors, rng) if rare else vectors, wide


def _with_rare_words(
    passages: Passages, realized: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Put each further word at the mean of its passages, shrunk as a profile is."""
    counts = passages.counts()
    vectors = np.zeros((counts.shape[1], realized.shape[1]), np.float32)
    vectors[: len(realized)] = realized
    vectors = passage_sums(counts, vectors)
    vectors += TRACE * (rng.random(vectors.shape, np.float32) - 0.5)
    vectors = vectors / (document_frequency(counts) + PRIOR).astype(float)[:, None]
    vectors[: len(realized)] = realized
    return vectors


def with_spelling(
    vectors: np.ndarray, grams: sp.csr_array, spread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the words' vectors with their spelling added, and the grams' vectors.

    ``grams`` has a row for each of the first words. A gram is a weighted mean of its words.
    """
    n = grams.shape[0]
    weights = (spread[:n] ** P("GP", .5))[:, None]
    sums = transposed_product(grams, np.hstack([vectors[:n] * weights, weights]))
    points = P("GA", .15) * sums[:, :-1] / (sums[:, -1:] + P("GS", 1))
    vectors = vectors.copy()
    vectors[:n] += P("GK", .5) * product(grams, points) / spread[:n, None] ** P("GD", 0)
    return vectors, points


def linear_map(sources: np.ndarray, goals: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the matrix that takes ``sources`` nearest to ``goals``, by weighted ridge regression."""
    weighted = sources.T * weights
    moments = (weighted @ sources).astype(float)
    ridge = P("RIDGE", .01) * moments.trace() / max(len(moments), 1) + 1e-30
    return np.linalg.solve(moments + ridge * np.eye(len(moments)), weighted @ goals)
