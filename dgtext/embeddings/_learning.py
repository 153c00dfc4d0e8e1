"""From an encoded corpus to a vector for each word."""

import numpy as np

from dgtext._core import _limits
from dgtext.embeddings._corpus_graph import class_problem, word_problem
from dgtext.embeddings._counts import Passages, document_frequency, inverse_frequency, read_passages
from dgtext.embeddings._profiles import PRIOR, TRACE, class_profiles, passage_sums, word_profiles
from dgtext.geometry._axes import unit
from dgtext.geometry._bounds import realize_bounded
from dgtext.text._corpus import Corpus

_PROFILE_WIDTH = 96  # Many more than the usual K, and whole vector instructions.
# Rarer words get no profile and no vertex, each of which takes a kilobyte. They are placed after.
_REALIZED_WORDS = 100_000


def learn_words(
    corpus: Corpus,
    labels: np.ndarray | None,
    n_components: int,
    min_df: int | None,
    n_steps: int,
    rng: np.random.Generator,
) -> tuple[list[str], np.ndarray]:
    """Return the kept words, the most widespread first, and their vectors."""
    passages = read_passages(corpus, min_df)
    words = passages.corpus.words
    if not words:
        return words, np.empty((0, n_components))
    n_classes = 0 if labels is None else labels.max() + 1
    _limits.check_limit(n_classes, _limits.CLASSES, "y has {} classes", "Merge the rare ones.")
    way_out = "Raise min_df, or lower n_components."
    _limits.check_dense(len(words), n_components + 1, way_out)
    width = max(_PROFILE_WIDTH, n_components)
    _limits.check_dense(min(len(words), _REALIZED_WORDS), width + n_classes, way_out)

    common = passages.first_words(_REALIZED_WORDS) if len(words) > _REALIZED_WORDS else passages
    vectors = _realized(common, labels, n_components, width, n_steps, rng)
    vectors /= np.sqrt(np.vdot(vectors, vectors) / len(vectors))
    return words, vectors if common is passages else _with_rare_words(passages, vectors, rng)


def _realized(
    passages: Passages,
    labels: np.ndarray | None,
    n_components: int,
    width: int,
    n_steps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    counts = passages.counts()
    spread, root_idf = document_frequency(counts), np.sqrt(inverse_frequency(counts))[:, None]
    profiles = word_profiles(passages, counts, width, rng)
    if labels is None:
        problem = word_problem(profiles, spread, n_components, rng)
    else:
        profiles = class_profiles(passages.text_counts(), root_idf, labels, profiles, rng)
        problem = class_problem(profiles, spread, n_components)
    points = realize_bounded(problem.graph, problem.start, n_steps)[: len(spread)]
    if labels is None:  # Here only the direction of a point has proved to be worth keeping.
        points = unit(points)
    return points.astype(float) * (problem.weights[:, None] * root_idf)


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
