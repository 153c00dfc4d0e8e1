"""Character n-grams and word pairs: their 64-bit keys, and tables of counts or vectors by key.

Saved models hold the keys, so the way in which they are made must never change.
"""

from typing import TypeAlias

import numpy as np
import scipy.sparse as sp

from dgtext._core._jit import kernel, late_kernel
from dgtext.embeddings._counts import count_table, document_frequency
from dgtext.text._corpus import NO_RUNS, Corpus, expand

MIX = np.uint64(0x9E3779B97F4A7C15)  # Odd, so a product with it loses nothing.
_LETTERS = 40  # A longer word is spelled by its beginning.
_EDGE = 0x110000  # Stands before and after a word, and is no character.
_USUAL_GRAMS = 8  # A word of this many grams has their plain sum.
# The sorted keys; where those with each value of the highest bits begin; and a value for each.
# It is a plain tuple so that a saved model names no private class.
Keyed: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]
_PAIRS, _GRAMS = 2**18, 2**17  # At most.
_NUMBERS = 2**24  # In either table, so that wide vectors go to fewer of them.


def keyed(keys: np.ndarray, values: np.ndarray) -> Keyed | None:
    """Build a table of the distinct ``keys``, if there are any."""
    if not len(keys):
        return None
    order, bits = np.argsort(keys), len(keys).bit_length()
    sizes = np.bincount((keys >> np.uint64(64 - bits)).astype(np.int64), minlength=2**bits)
    return keys[order], np.r_[0, sizes.cumsum()].astype(np.uint32), values[order]


def find(table: Keyed, keys: np.ndarray) -> np.ndarray:
    """Return each key's row of the table, or -1."""
    return _find(table[0], table[1], 64 - len(table[0]).bit_length(), keys)


def gram_keys(words: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the keys of the words' 3- and 4-grams, where each word's end, and its scale.

    A word's spelling is the sum of its grams' vectors times the scale, which evens out length.
    """
    return _gram_keys(*letters_of(words))


def letters_of(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the code points of the words, end to end, and their lengths."""
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    return letters, np.fromiter(map(len, words), np.int64, len(words))


@kernel
def pair_keys(rows: np.ndarray, ends: np.ndarray, n_words: int) -> np.ndarray:
    """Return the key of the pair that each token ends, or 0.

    Rows from ``n_words`` on are unknown words, over which a pair reaches.
    """
    keys = np.zeros(len(rows), np.uint64)
    for t in range(len(ends) - 1):
        before = np.uint64(0)
        for i in range(ends[t], ends[t + 1]):
            if rows[i] < n_words:
                word = np.uint64(rows[i] + 1)
                keys[i] = ((before << np.uint64(32)) | word) * MIX if before else 0
                before = word
    return keys


@late_kernel(120_000)
def _gram_keys(
    letters: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    keys, ends = np.empty(2 * len(letters), np.uint64), np.zeros(len(lengths) + 1, np.int64)
    scales, start, size, shift = np.empty(len(lengths)), 0, 0, np.uint64(21)
    for w in range(len(lengths)):
        length = min(lengths[w], _LETTERS)
        three = np.uint64(_EDGE + 1)  # The last three characters, in 21 bits each.
        for i in range(length + 1):
            letter = np.uint64((letters[start + i] if i < length else _EDGE) + 1)
            if i > 1:
                keys[size], size = ((three * MIX) ^ letter) * MIX, size + 1
            three = ((three << shift) | letter) & np.uint64(2**63 - 1)
            if i > 0:
                keys[size], size = three * MIX, size + 1
        scales[w] = np.sqrt(_USUAL_GRAMS / max(size - ends[w], 1))
        ends[w + 1], start = size, start + lengths[w]
    return keys[:size], ends, scales


def _find_by_numpy(known: np.ndarray, _: np.ndarray, __: int, keys: np.ndarray) -> np.ndarray:
    rows = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[rows] == keys, rows, -1).astype(np.int32)


@late_kernel(2_000_000, lambda known, starts, shift, keys: len(keys), _find_by_numpy)
def _find(known: np.ndarray, starts: np.ndarray, shift: int, keys: np.ndarray) -> np.ndarray:
    rows = np.full(len(keys), -1, np.int32)
    for i in range(len(keys)):
        bucket = keys[i] >> np.uint64(shift)
        for row in range(starts[bucket], starts[bucket + np.uint64(1)]):
            if known[row] == keys[i]:
                rows[i] = row
    return rows


def pair_table(corpus: Corpus, width: int) -> tuple[sp.csr_array, np.ndarray]:
    """Count each text's pairs of neighbouring words. Return the table, and its columns' keys."""
    keys = pair_keys(corpus.tokens, corpus.ends, len(corpus.words))
    return _widespread(keys, corpus.ends, 1, min(_PAIRS, _NUMBERS // width))


def gram_table(words: list[str], width: int) -> tuple[sp.csr_array, np.ndarray]:
    """Return each word's share of the grams that two words hold, and the columns' keys."""
    keys, ends, scales = gram_keys(words)
    table, keys = _widespread(keys, ends, 2, min(_GRAMS, _NUMBERS // width))
    table.data *= scales.astype(np.float32).repeat(np.diff(table.indptr))
    return table, keys


def _widespread(
    keys: np.ndarray, ends: np.ndarray, least: int, most: int
) -> tuple[sp.csr_array, np.ndarray]:
    """Count the keys that ``least`` rows hold, or more if over ``most`` keys would be left."""
    import pandas as pd

    codes, keys = pd.factorize(keys)
    codes = codes.astype(np.int32)
    spread = document_frequency(count_table(codes, ends, len(keys))) * (keys != 0)
    if len(keys) > most:
        least = max(least, np.partition(spread, -most - 1)[-most - 1] + 1)
    kept = np.flatnonzero(spread >= least)
    # In falling order, the solver's loops have lengths that a processor foresees.
    kept = kept[np.argsort(-spread[kept].clip(max=2**15 - 1).astype(np.int16), kind="stable")]
    new = np.full(len(keys), -1, np.int32)
    new[kept] = np.arange(len(kept))
    return count_table(*expand(codes, ends, new, NO_RUNS), len(kept)), keys[kept]
