"""First vectors for the words: a factorization of their positive pointwise mutual information."""

from functools import partial

import numpy as np
import scipy.sparse as sp
from sklearn.utils.extmath import row_norms

from dgtext._core._jit import kernel
from dgtext.embeddings._counts import document_frequency
from dgtext.embeddings._products import aligned, product, sparse_rows, transposed_product
from dgtext.geometry._axes import unit_rows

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
