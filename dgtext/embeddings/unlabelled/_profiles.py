"""Word profiles: wide vectors whose angles are the distances of the corpus graph.

A profile's length is its reliability: it is long when the word is frequent and its stretches
resemble one another. docs/word-vectors.md lists the steps.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn.utils.extmath import row_norms

from dgtext._core._jit import kernel
from dgtext._core._lanes import aligned_zeros
from dgtext.embeddings._counts import (
    Stretches,
    aligned,
    document_frequency,
    inverse_frequency,
    presence,
    product,
    sparse_rows,
    transposed_product,
)
from dgtext.geometry._point_sets import unit_rows

_BLOCK = 20_000  # Rows held as dense vectors at one time, and enough to estimate a covariance.
PRIOR = 5  # A profile is a mean over the word's stretches and this many empty ones.
TRACE = 0.02  # Of a typical coordinate. It keeps apart the words that occur only together.
_PRETRAINED = 0.8  # A pretrained vector's length, beside that of a typical token's profile.
_CONTEXTS = 5000  # Co-occurrence is counted with this many words, so cost is linear in the rest.
_DAMPING = 0.75  # Undamped, a stretch would weigh as the square of its length.
_SMOOTHING = 0.75  # Lifts rare contexts, which PMI overrates (Levy, Goldberg and Dagan 2015).
_EMPHASIS = 0.5  # The axes fit a word's row as closely as its spread, to this power.
# Of the randomized SVD (Halko, Martinsson and Tropp 2011). The spectrum is so flat that more
# passes, and oversampling, changed no score.
_PASSES = 2
_NEGLIGIBLE = 1e-10  # A variance below this share of the largest is float32's rounding.
_CROWDED = 60  # A word in more stretches meets so many contexts that listing them does not pay.
_FEW_PAIRS = 300_000  # Of words in one stretch. SciPy counts so many in some milliseconds.
_ROWS = 1000  # Of PPMI at one time, beyond the contexts' own.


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


def cooccurrence_vectors(counts: sp.csr_array, width: int) -> np.ndarray:
    """Return the direction of each word in the left singular vectors of the PPMI weights."""
    contexts, lengths = counts[:, :_CONTEXTS], counts.sum(axis=1).clip(1)
    damping = (lengths**-_DAMPING).astype(np.float32)
    shares = ((lengths * damping) @ contexts) ** _SMOOTHING
    by_word, shares = counts.T.tocsr(), shares / shares.sum()
    tables = *sparse_rows(by_word), *sparse_rows(contexts), damping, shares
    is_small = np.sum(np.diff(counts.indptr) ** 2.0) <= _FEW_PAIRS
    n_words, n_contexts = counts.shape[1], contexts.shape[1]

    def ppmi(start: int, stop: int) -> sp.csr_array:
        if is_small:
            return _small_ppmi(by_word[start:stop], start, contexts, damping, shares)
        ratios, columns, ends = _ratios(start, stop, *tables)
        return sp.csr_array((np.log(ratios, out=ratios), columns, ends), (stop - start, n_contexts))

    core = ppmi(0, n_contexts)
    emphasis = document_frequency(contexts) ** _EMPHASIS / row_norms(core, squared=True).clip(1e-9)
    # The spectrum is flat, so another probe would give other axes, no better and no worse.
    # A fixed probe keeps the vectors of two seeds comparable.
    basis = np.random.default_rng(0).standard_normal((n_contexts, width), "f")
    for _ in range(_PASSES):
        basis = transposed_product(core, emphasis[:, None] * product(core, basis))
        basis = basis @ _whitening(basis)
    images = product(core, basis)
    turn = _whitening(images * np.sqrt(emphasis)[:, None])
    turn = np.pad(turn, [(0, 0), (0, width - turn.shape[1])])
    basis, starts = aligned(basis @ turn), range(n_contexts, n_words, _ROWS)
    rest = (product(ppmi(start, min(start + _ROWS, n_words)), basis) for start in starts)
    return unit_rows(np.vstack([images @ turn, *rest]))


def _small_ppmi(
    words: sp.csr_array, start: int, contexts: sp.csr_array, damping: np.ndarray, shares: np.ndarray
) -> sp.csr_array:
    """Do the work of ``_ratios`` with SciPy, which is slower but compiles nothing.

    ``words`` counts the words from number ``start`` on, in each stretch.
    """
    met = sp.coo_array(sp.csr_array(words * damping) @ contexts)
    met.data[met.row + start == met.col] = 0
    ratios = met.data / (met.sum(axis=1).clip(1e-20)[met.row] * shares[met.col])
    kept = ratios > 1
    entries = np.log(ratios[kept]), (met.row[kept], met.col[kept])
    return sp.csr_array(entries, met.shape, np.float32)


def _whitening(columns: np.ndarray) -> np.ndarray:
    """Return the matrix that turns ``columns`` into their left singular vectors, largest first."""
    wide = columns.astype(float)
    squares, axes = np.linalg.eigh(wide.T @ wide)
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares.max(initial=1e-30))[::-1]
    return (axes[:, kept] / np.sqrt(squares[kept])).astype(np.float32)


@partial(kernel, fastmath=True)
def _ratios(
    start: int,
    stop: int,
    word_counts: np.ndarray,
    stretches: np.ndarray,
    word_ends: np.ndarray,
    counts: np.ndarray,
    contexts: np.ndarray,
    stretch_ends: np.ndarray,
    damping: np.ndarray,
    shares: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For some words, list each context that occurs with them more than expected, and how many
    times more. The words' stretches, and the stretches' contexts, are sparse rows."""
    n, one = len(shares), np.uint64(1)
    most = (stop - start) * n + 1
    ratios, columns = np.empty(most, np.float32), np.empty(most, np.int32)
    ends, row, size = np.zeros(stop - start + 1, np.int32), np.zeros(n, np.float32), np.uint64(0)
    met = np.empty(n + 1, np.uint32)
    for word in range(start, stop):
        crowded = word_ends[word + 1] - word_ends[word] > _CROWDED
        n_met, mass = np.uint64(n if crowded else 0), np.float32(0)
        for i in range(n_met):
            met[i] = i
        for entry in range(word_ends[word], word_ends[word + 1]):
            stretch = stretches[entry]
            weight = word_counts[entry] * damping[stretch]
            first, last = stretch_ends[stretch], stretch_ends[stretch + one]
            if crowded:
                for other in range(first, last):
                    row[contexts[other]] += weight * counts[other]
                continue
            for other in range(first, last):
                context = met[n_met] = contexts[other]
                n_met += np.uint64(row[context] == 0)
                row[context] += weight * counts[other]
        if word < n:
            row[word] = 0
        for i in range(n_met):
            mass += row[met[i]]
        for i in range(n_met):
            context = met[i]
            ratio = row[context] / (max(mass, np.float32(1e-20)) * shares[context])
            ratios[size], columns[size], row[context] = ratio, context, 0
            size += np.uint64(ratio > 1)
        ends[word - start + 1] = size
    return ratios[:size], columns[:size], ends
