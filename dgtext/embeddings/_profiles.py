"""Word profiles: wide vectors whose angles are the distances of the corpus graph.

A profile's length is its reliability: it is long when the word is frequent and its passages
resemble one another. docs/word-vectors.md lists the steps.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext._core._lanes import aligned_zeros
from dgtext.embeddings._cooccurrence import cooccurrence_vectors
from dgtext.embeddings._counts import Passages, document_frequency, inverse_frequency, presence
from dgtext.embeddings._products import product, transposed_product
from dgtext.geometry._axes import unit

_BLOCK = 20_000  # Rows held as dense vectors at one time, and enough to estimate a covariance.
PRIOR = 5  # A profile is a mean over the word's passages and this many empty ones.
TRACE = 0.02  # Of a typical coordinate. It keeps apart the words that occur only together.
_SVM_C = 0.3  # More regularised than scikit-learn's default, as its weights become geometry.
_SVM_TOLERANCE = 0.01  # A closer fit changed no score on validation data.
_PLAIN_SHARE = 0.3  # Beside its class scores, a word's plain profile counts for this much.
_CLASS_BALANCE = 0.5  # A text weighs as its class's size to minus this: small classes get an axis.


class Profiles(NamedTuple):
    """One row per word, with what the start and the graph need to know of the texts."""

    vectors: np.ndarray
    moments: np.ndarray  # The covariance of the texts' vectors. The start is its main axes.
    classes: np.ndarray  # One unit vector per class; no rows without labels.


def word_profiles(
    passages: Passages, counts: sp.csr_array, width: int, rng: np.random.Generator
) -> Profiles:
    """Profile each word by the passages that hold it. ``counts`` is that of ``passages``."""
    spread, idf = document_frequency(counts), inverse_frequency(counts)[:, None]
    vectors = cooccurrence_vectors(counts, width)
    vectors = unit(vectors - np.sqrt(spread) @ vectors / np.sqrt(spread).sum())
    vectors = passage_sums(counts, vectors * idf) / (spread + PRIOR)[:, None]

    # Two halves of a passage share a subject, so the directions in which they differ are noise.
    sample = _sample(counts.shape[0], rng)
    weighted = vectors * idf
    half, whole = (product(own[sample], weighted) for own in (passages.alternate_counts(), counts))
    noise, axes = np.linalg.eigh(_covariance(unit(half) - unit(whole - half)))
    vectors = vectors @ (axes / np.sqrt(noise.clip(0) + noise.mean() + 1e-12)).astype(np.float32)

    vectors /= np.sqrt(np.vdot(vectors, vectors) / vectors.size) or 1
    vectors += TRACE * (rng.random(vectors.shape, np.float32) - 0.5)
    texts = unit(product(counts[sample], vectors * np.sqrt(idf)))
    return Profiles(vectors, _covariance(texts), np.empty((0, width), np.float32))


def class_profiles(
    counts: sp.csr_array,
    root_idf: np.ndarray,
    labels: np.ndarray,
    plain: Profiles,
    rng: np.random.Generator,
) -> Profiles:
    """Put before each ``plain`` profile the word's scores for the classes, numbered from 0.

    ``counts`` has a row for each text, and ``root_idf`` is a column.
    """
    from sklearn.preprocessing import normalize
    from sklearn.svm import LinearSVC

    members = sp.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
    sizes = members.sum(axis=1)

    # Weigh a word by how far it is from being even among classes (Wang and Manning 2012).
    inside = (members @ presence(counts)).toarray() + 1
    outside = inside.sum(axis=0) - inside - len(sizes) + 2
    ratios = np.log(normalize(inside, "l1") / normalize(outside, "l1"))
    weights = inverse_frequency(counts) * np.sqrt(np.abs(ratios).max(axis=0))
    features = normalize(counts @ sp.diags_array(weights))
    features.indices, features.indptr = features.indices.astype("i"), features.indptr.astype("i")
    seed = int(rng.integers(2**31 - 1))
    model = LinearSVC(
        C=_SVM_C, fit_intercept=False, dual=True, tol=_SVM_TOLERANCE, random_state=seed
    )
    scores = model.fit(features, labels).coef_
    scores = np.vstack([-scores, scores]) if len(sizes) == 2 else scores - scores.mean(axis=0)

    sample = _sample(len(labels), rng)
    sampled = counts[sample]

    def scaled(part: np.ndarray) -> np.ndarray:
        return part / (np.linalg.norm(product(sampled, part * root_idf), axis=1).mean() or 1)

    scores = ((scores * weights).T / root_idf).astype(np.float32)
    vectors = np.hstack([scaled(scores), _PLAIN_SHARE * scaled(plain.vectors)])
    weighted = vectors * root_idf
    sums = sum(members[:, rows] @ unit(product(counts[rows], weighted)) for rows in _blocks(counts))
    shares = sizes[labels[sample]] ** -_CLASS_BALANCE
    moments = _covariance(unit(product(sampled, weighted)), shares)
    return Profiles(vectors, moments, unit(np.asarray(sums)))


def passage_sums(counts: sp.csr_array, vectors: np.ndarray) -> np.ndarray:
    """For each word, add up the centred unit vectors of the passages that hold it."""
    step = -(-counts.shape[0] // _BLOCK)
    passages = unit(product(counts[::step], vectors))
    centre, total = passages.mean(axis=0), aligned_zeros(vectors.shape[0], vectors.shape[1])
    for rows in _blocks(counts):
        block = counts[rows]
        passages = passages if step == 1 else unit(product(block, vectors))
        transposed_product(presence(block), unit(passages - centre), total)
    return total


def _sample(n_rows: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.permutation(n_rows)[:_BLOCK])


def _covariance(rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    shares = np.ones(len(rows), np.float32) if weights is None else weights
    shares = (shares / shares.sum()).astype(np.float32)
    rows = rows - shares @ rows
    return ((rows.T * shares) @ rows).astype(float)


def _blocks(table: sp.csr_array) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, table.shape[0], _BLOCK)]
