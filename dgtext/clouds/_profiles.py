"""Word profiles: wide vectors whose angles are the distances of the corpus graph.

A profile's length is its reliability: it is long when the word is frequent and its passages
resemble one another. docs/word-vectors.md lists the steps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils.extmath import randomized_svd

from dgtext.clouds._counts import Corpus, document_frequency, inverse_frequency
from dgtext.geometry._axes import unit

_CONTEXTS = 5000  # Co-occurrence is counted with this many words, so cost is linear in the rest.
_BLOCK = 20_000  # Passages held as dense vectors at one time.
_PRIOR = 5  # A profile is a mean over the word's passages and this many empty ones.


class Profiles(NamedTuple):
    """One row per word, with what the start and the graph need to know of the texts."""

    vectors: np.ndarray
    moments: np.ndarray  # The covariance of the texts' vectors. The start is its main axes.
    classes: np.ndarray  # One unit vector per class; no rows without labels.


def word_profiles(corpus: Corpus, width: int, rng: np.random.Generator) -> Profiles:
    """Profile each word by the passages that hold it."""
    counts = corpus.counts(corpus.passage_of_token)
    spread, idf = document_frequency(counts), inverse_frequency(counts)[:, None]
    vectors = unit(_factor_cooccurrence(counts, width))
    vectors = unit(vectors - np.average(vectors, axis=0, weights=np.sqrt(spread)))
    vectors = _mean_passage(counts, vectors * idf) / (spread + _PRIOR)[:, None]

    # Two halves of a passage share a subject, so the directions in which they differ are noise.
    sample = np.sort(rng.permutation(counts.shape[0])[:_BLOCK])
    even = np.arange(len(corpus.word_of_token), dtype=np.int32) % 2 == 0
    first = corpus.counts(corpus.passage_of_token, even.astype(np.float32))[sample]
    weighted = vectors * idf
    halves = unit(first @ weighted), unit((counts[sample] - first) @ weighted)
    noise, axes = np.linalg.eigh(_covariance(halves[0] - halves[1]))
    vectors = vectors @ (axes / np.sqrt(noise.clip(0) + noise.mean() + 1e-12)).astype(np.float32)

    # A trace of its own keeps apart the words that occur only together.
    size = np.sqrt(np.mean(vectors**2))
    vectors = vectors / (size or 1) + 0.02 * (rng.random(vectors.shape, np.float32) - 0.5)
    texts = unit(counts[sample] @ (vectors * np.sqrt(idf)))
    return Profiles(vectors, _covariance(texts), np.empty((0, width), np.float32))


def class_profiles(
    corpus: Corpus, labels: np.ndarray, plain: Profiles, rng: np.random.Generator
) -> Profiles:
    """Put before each ``plain`` profile the word's scores for the classes, numbered from 0."""
    counts = corpus.counts(corpus.text_of_token)
    counts.resize(len(labels), len(corpus.words))
    root_idf = np.sqrt(inverse_frequency(corpus.counts(corpus.passage_of_token)))[:, None]
    members = sp.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
    sizes = members.sum(axis=1)

    # Weigh a word by how far it is from being even among classes (Wang and Manning 2012).
    inside = (members @ counts.sign()).toarray() + 1
    outside = inside.sum(axis=0) - inside - len(sizes) + 2
    ratios = np.log(normalize(inside, "l1") / normalize(outside, "l1"))
    weights = inverse_frequency(counts) * np.sqrt(np.abs(ratios).max(axis=0))
    features = normalize(counts @ sp.diags_array(weights))
    features.indices, features.indptr = features.indices.astype("i"), features.indptr.astype("i")
    seed = int(rng.integers(2**31 - 1))
    model = LinearSVC(C=0.3, fit_intercept=False, dual=True, tol=0.01, random_state=seed)
    scores = model.fit(features, labels).coef_
    scores = np.vstack([-scores, scores]) if len(sizes) == 2 else scores - scores.mean(axis=0)

    sample = np.sort(rng.permutation(len(labels))[:_BLOCK])

    def scaled(part: np.ndarray) -> np.ndarray:
        return part / (np.linalg.norm(counts[sample] @ (part * root_idf), axis=1).mean() or 1)

    scores = ((scores * weights).T / root_idf).astype(np.float32)
    vectors = np.hstack([scaled(scores), 0.3 * scaled(plain.vectors)])
    weighted = vectors * root_idf
    sums = sum(
        members[:, rows] @ unit(counts[rows] @ weighted) for rows in _blocks(len(labels), _BLOCK)
    )
    # Small classes count for more than their size, or the start would have no axis for them.
    moments = _covariance(unit(counts[sample] @ weighted), sizes[labels[sample]] ** -0.5)
    return Profiles(vectors, moments, unit(np.asarray(sums)))


def _factor_cooccurrence(counts: sp.csr_array, width: int) -> np.ndarray:
    """Return the left singular vectors of the co-occurrence graph's PPMI weights."""
    # Without this damping, a passage would weigh as the square of its length.
    damping = sp.diags_array(counts.sum(axis=1).clip(1) ** -0.75)
    by_word, contexts = counts.T.tocsr(), (damping @ counts[:, :_CONTEXTS]).tocsr()
    shares = (counts.sum(axis=1) @ contexts) ** 0.75
    shares /= shares.sum()

    def ppmi(rows: slice) -> sp.csr_array:
        block = by_word[rows] @ contexts
        row = np.repeat(np.arange(block.shape[0], dtype=np.int32), np.diff(block.indptr))
        block.data[block.indices == row + rows.start] = 0
        expected = block.sum(axis=1)[row] * shares[block.indices]
        block.data = np.log(np.maximum(block.data / expected.clip(1e-30), 1))
        block.eliminate_zeros()
        return normalize(block, copy=False)

    blocks = map(ppmi, _blocks(counts.shape[1], _CONTEXTS))
    core = next(blocks)
    emphasis = sp.diags_array(document_frequency(counts)[:_CONTEXTS] ** 0.25)
    # The spectrum is flat, so another probe would give other axes, no better and no worse.
    # A fixed probe keeps the vectors of two seeds comparable.
    rank = min(width, *core.shape)
    _, values, axes = randomized_svd(emphasis @ core, rank, n_iter=2, random_state=0)
    basis = np.zeros((core.shape[1], width), np.float32)
    rank = np.sum(values > 1e-4 * values[0])
    basis[:, :rank] = axes[:rank].T / values[:rank]
    return np.vstack([core @ basis, *(block @ basis for block in blocks)])


def _mean_passage(counts: sp.csr_array, vectors: np.ndarray) -> np.ndarray:
    """For each word, add up the centred unit vectors of the passages that hold it."""
    blocks = [counts[rows] for rows in _blocks(counts.shape[0], _BLOCK)]
    centre = sum(unit(block @ vectors).sum(axis=0) for block in blocks) / counts.shape[0]
    total = np.zeros_like(vectors)
    for block in blocks:
        total += block.sign().T @ unit(unit(block @ vectors) - centre)
    return total


def _covariance(rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    shares = np.ones(len(rows), np.float32) if weights is None else weights
    shares = (shares / shares.sum()).astype(np.float32)
    rows = rows - shares @ rows
    return ((rows.T * shares) @ rows).astype(float)


def _blocks(total: int, size: int) -> Sequence[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
