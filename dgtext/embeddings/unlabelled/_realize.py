"""Points without labels: the corpus graph's realization, and grams that follow their words."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.embeddings._counts import (
    Stretches,
    document_frequency,
    inverse_frequency,
    presence,
    product,
    transposed_product,
)
from dgtext.embeddings.unlabelled._bounded_descent import BoundedGraph, realize_bounded
from dgtext.embeddings.unlabelled._profiles import (
    PRIOR,
    TRACE,
    Profiles,
    stretch_sums,
    word_profiles,
)
from dgtext.geometry._point_sets import main_axes, unit_rows

_GRAM = 0.03  # A gram's length, beside the mean of its words. An unseen word has about ten.
_SPELLING = 3.0  # Spelling counts this much more in a known word, whose grams it has helped place.
_SHORT = 12  # Longer texts need spelling less, by the square root of their mean length.
_LANDMARKS = 1000  # Edges end at these words only, so cost is linear in the vocabulary.
_NEAR, _FAR = 15, 15  # Exact edges and lower bounds for each word. More gained nothing.
_NEAR_SHARE = 4  # In a tiny vocabulary, at most one landmark in this many is near.
_FADING = 2  # An axis past the K-th is scaled by its share of that one's variance, to this power.
_FADED = 0.1  # An axis that is scaled by less adds next to nothing, and is left out.
# Few dimensions have little room for neighbours, so near squared distances shrink: by
# K / (K + _ROOM), and at most to _SHRUNK.
_ROOM, _SHRUNK = 10, 0.5
_ROWS = 128  # Of cosines at one time, which then stay in a core's cache.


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
    problem = _corpus_graph(profiles, spread, n_components, rng)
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


class CorpusGraph(NamedTuple):
    """The graph, the points to start from, and the weight of each word's point."""

    graph: BoundedGraph
    start: np.ndarray
    weights: np.ndarray


def _corpus_graph(
    profiles: Profiles, frequency: np.ndarray, n_components: int, rng: np.random.Generator
) -> CorpusGraph:
    """Join each word to its nearest landmarks, and keep it away from random ones."""
    mass = _mass(profiles, frequency)
    axes = main_axes(profiles.moments, len(profiles.moments))
    variances = np.diag(axes.T @ profiles.moments @ axes).clip(1e-12)
    # Axes past the K-th fade, so the distances ask for little more than K dimensions can give.
    fading = np.minimum(variances / variances[n_components - 1], 1) ** _FADING
    vectors = profiles.vectors @ (axes * fading)[:, fading >= _FADED].astype(np.float32)
    directions = unit_rows(vectors)

    landmarks = np.argsort(-mass, kind="stable")[:_LANDMARKS]
    n_near = min(_NEAR, len(landmarks) // _NEAR_SHARE) + 1  # A landmark's nearest is itself.
    far = rng.integers(len(landmarks), size=(len(directions), _FAR))
    ends, squared = _edges(directions, directions[landmarks], n_near, far)
    squared[:, :n_near] *= max(_SHRUNK, n_components / (n_components + _ROOM))
    graph = BoundedGraph(landmarks[ends], squared, np.sqrt(mass), n_near)
    start = directions[:, :n_components]
    start = start / np.sqrt(np.sum(start[landmarks] ** 2) / len(landmarks))
    return CorpusGraph(graph, start, np.linalg.norm(vectors[:, :n_components], axis=1))


def _mass(profiles: Profiles, frequency: np.ndarray) -> np.ndarray:
    """Say how much of the texts' vectors each word makes up."""
    squared = np.einsum("ij,ij->i", profiles.vectors, profiles.vectors)
    return frequency * squared / squared.max()


def _edges(
    directions: np.ndarray, targets: np.ndarray, n_near: int, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's nearest targets, then its ``others``, and the squared distances."""
    ends, cosines, columns = [], [], np.ascontiguousarray(targets.T)
    for start in range(0, len(directions), _ROWS):
        similar = directions[start : start + _ROWS] @ columns
        ends.append(np.hstack([_largest(similar, n_near), others[start : start + _ROWS]]))
        cosines.append(np.take_along_axis(similar, ends[-1], axis=1))
    return np.vstack(ends), (2 - 2 * np.vstack(cosines)).clip(0)


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """List the columns of each row's largest values, in falling order."""
    # The column goes in the lowest bits of each value, as NumPy selects values fastest.
    low = np.int32((1 << values.shape[1].bit_length()) - 1)
    keys = (values + np.float32(2)).view(np.int32)  # Cosines become positive, so order holds.
    keys &= ~low
    keys |= np.arange(values.shape[1], dtype=np.int32)
    keys.partition(-count)
    return np.sort(keys[:, -count:])[:, ::-1] & low
