"""A corpus as sparse tables of stretches, or texts, by words; and their products with vectors.

A fit spends most of its time on those products.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext._core._jit import kernel, late_kernel
from dgtext._core._lanes import aligned_zeros, broadcast, fetch, store
from dgtext.text._corpus import Corpus, smoothed_idf, span_numbers

_STRETCH_TOKENS = 256  # Two words co-occur when they share a stretch of at most this length.
_SMALL = 2**23  # SciPy does so many multiplications in a few milliseconds, and compiles nothing.
_BAND = 48  # Columns at one time: three vector instructions.


class Stretches(NamedTuple):
    """A corpus of the kept words, the most widespread first, and where its stretches end."""

    corpus: Corpus
    ends: np.ndarray

    def counts(self) -> sp.csr_array:
        """Count the words of each stretch."""
        return count_table(self.corpus.tokens, self.ends, len(self.corpus.words))

    def alternate_counts(self) -> sp.csr_array:
        """Count every other token of each stretch."""
        tokens = np.ascontiguousarray(self.corpus.tokens[::2])
        return count_table(tokens, (self.ends + 1) // 2, len(self.corpus.words))

    def first_words(self, count: int) -> "Stretches":
        """Leave out all but the ``count`` most widespread words."""
        numbers = np.arange(len(self.corpus.words))
        return self.renumbered(self.corpus.words[:count], np.where(numbers < count, numbers, -1))

    def renumbered(self, words: list[str], new: np.ndarray) -> "Stretches":
        """Keep only ``words``. Word ``i`` gets the number ``new[i]``, or is dropped for -1."""
        ends = self.corpus._replace(ends=self.ends).renumbered(new)[1]
        return Stretches(Corpus(words, *self.corpus.renumbered(new)), ends)


def read_stretches(corpus: Corpus, min_df: int | None, few: int) -> Stretches:
    """Keep the words that ``min_df`` stretches hold. None is 2, or 1 if ``few`` words recur."""
    whole = Stretches(corpus, _stretch_ends(corpus))
    spread = document_frequency(whole.counts())
    if min_df is None:
        min_df = 2 if np.sum(spread > 1) > few else 1
    kept = sorted(np.flatnonzero(spread >= min_df).tolist(), key=corpus.words.__getitem__)
    order = np.array(kept, int)[np.argsort(-spread[kept], kind="stable")]
    new = np.full(len(spread), -1, np.int32)
    new[order] = np.arange(len(order))
    return whole.renumbered([*map(corpus.words.__getitem__, order.tolist())], new)


def _stretch_ends(corpus: Corpus) -> np.ndarray:
    """Cut each long text into stretches of equal length, and return where all stretches end."""
    n_parts = np.ceil(corpus.lengths / _STRETCH_TOKENS).astype(int)
    text = np.repeat(np.arange(corpus.n_texts), n_parts)
    part = (
        np.arange(1, len(text) + 1) - (np.cumsum(n_parts) - n_parts)[text]
    )  # From 1, in its text.
    tokens_so_far = (part * corpus.lengths[text] + n_parts[text] - 1) // n_parts[text]
    return np.r_[0, corpus.ends[text] + tokens_so_far]


def count_table(tokens: np.ndarray, ends: np.ndarray, n_words: int) -> sp.csr_array:
    """Count each word between two ``ends``. A row's words are in order of first appearance."""
    counts, words, row_ends = _count(tokens, ends, n_words)
    small = row_ends.astype(np.int32) if len(words) < 2**31 else row_ends
    return sp.csr_array((counts, words, small), (len(ends) - 1, n_words))


def presence(counts: sp.csr_array) -> sp.csr_array:
    """Put 1 in place of each count."""
    return sp.csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)


def document_frequency(counts: sp.csr_array) -> np.ndarray:
    """Count the rows that hold each word."""
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float32)


def inverse_frequency(counts: sp.csr_array) -> np.ndarray:
    """Return each word's smoothed idf, as in scikit-learn."""
    return smoothed_idf(counts.shape[0], document_frequency(counts))


def _count_by_numpy(
    tokens: np.ndarray, ends: np.ndarray, n_words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tokens = tokens[ends[0] : ends[-1]]
    rows = span_numbers(ends)
    _, first, counts = np.unique(rows * n_words + tokens, return_index=True, return_counts=True)
    order = np.argsort(first)
    row_ends = np.searchsorted(first[order], ends - ends[0]).astype(ends.dtype)
    return counts[order].astype(np.float32), tokens[first[order]].astype(np.int32), row_ends


@late_kernel(3_000_000, stand_in=_count_by_numpy)
def _count(
    tokens: np.ndarray, ends: np.ndarray, n_words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts, words = np.zeros(len(tokens), np.float32), np.empty(len(tokens), np.int32)
    row_ends, entry, size = np.zeros_like(ends), np.full(n_words, -1), 0
    for row in range(len(ends) - 1):
        for word in tokens[ends[row] : ends[row + 1]]:
            if entry[word] < row_ends[row]:
                entry[word], words[size], size = size, word, size + 1
            counts[entry[word]] += 1
        row_ends[row + 1] = size
    return counts[:size], words[:size], row_ends


def aligned(dense: np.ndarray) -> np.ndarray:
    """Return ``dense`` in the form that :func:`product` reads fastest."""
    if dense.dtype == np.float32 and dense.flags.c_contiguous and not dense.ctypes.data % 64:
        return dense
    copy = aligned_zeros(dense.shape[0], dense.shape[1])
    copy[:] = dense
    return copy


def product(table: sp.csr_array, dense: np.ndarray) -> np.ndarray:
    """Return ``table @ dense`` in float32. SciPy's own product uses no wide vector instruction."""
    if _is_small(table, dense):
        return table.astype("f", copy=False) @ dense.astype("f", copy=False)
    out = aligned_zeros(table.shape[0], dense.shape[1])
    _accumulate(*sparse_rows(table), aligned(dense), out, False)
    return out


def transposed_product(
    table: sp.csr_array, dense: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    """Return ``table.T @ dense`` in float32, added to ``out`` if that is given."""
    out = aligned_zeros(table.shape[1], dense.shape[1]) if out is None else out
    if _is_small(table, dense):
        out += table.astype("f", copy=False).T @ dense.astype("f", copy=False)
        return out
    _accumulate(*sparse_rows(table), np.ascontiguousarray(dense, np.float32), out, True)
    return out


def sparse_rows(table: sp.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the values, columns and row ends, in the types that the kernels take."""
    values, columns = table.data.astype("f", copy=False), table.indices.astype("i", copy=False)
    return values, columns.view(np.uint32), table.indptr.astype(np.uint64)


def _is_small(table: sp.csr_array, dense: np.ndarray) -> bool:
    return table.nnz * dense.shape[1] <= _SMALL


@partial(kernel, fastmath=True)  # Only fit runs these, so rounding changes no saved output.
def _accumulate(
    values: np.ndarray,
    columns: np.ndarray,
    ends: np.ndarray,
    dense: np.ndarray,
    out: np.ndarray,
    transposed: bool,
) -> None:
    width, zero = dense.shape[1], broadcast(np.float32(0))
    whole = width - width % _BAND
    for row in range(len(ends) - 1):
        start, stop = ends[row], ends[row + 1]
        for k in range(0, whole, _BAND):  # The row's own numbers stay in registers.
            at_row = row * width + k
            if transposed:
                a, b, c = fetch(dense, at_row), fetch(dense, at_row + 16), fetch(dense, at_row + 32)
                for entry in range(start, stop):
                    at, value = columns[entry] * width + k, broadcast(values[entry])
                    store(out, at, fetch(out, at) + value * a)
                    store(out, at + 16, fetch(out, at + 16) + value * b)
                    store(out, at + 32, fetch(out, at + 32) + value * c)
            else:
                a = b = c = zero
                for entry in range(start, stop):
                    at, value = columns[entry] * width + k, broadcast(values[entry])
                    a = a + value * fetch(dense, at)
                    b = b + value * fetch(dense, at + 16)
                    c = c + value * fetch(dense, at + 32)
                store(out, at_row, a)
                store(out, at_row + 16, b)
                store(out, at_row + 32, c)
        for entry in range(start, stop if whole < width else start):
            other = np.int64(columns[entry])
            target, source = (other, row) if transposed else (row, other)
            for k in range(np.uint64(whole), np.uint64(width)):
                out[np.uint64(target), k] += values[entry] * dense[np.uint64(source), k]
