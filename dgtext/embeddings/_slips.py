"""Typing slips: the widespread word that an unknown one most likely stands for.

Two neighbouring letters may be swapped. From five letters on, the two words may also be the
same once a letter is left out of either or both, which covers a wrong, a missing and an extra
one. Character n-grams alone make up for little: a swap breaks most of a short word's.
"""

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext.embeddings._keys import MIX, Keyed, find, keyed, letters_of

_WORDS = 10_000  # A rarer word is less likely than a new one that happens to resemble it.
_SHORTEST, _LONGEST = 5, 24  # Nearly any shorter word is one letter from another.
_WHOLE, _CUT = np.uint64(1), np.uint64(2)  # The keys of known words, and of those less a letter.


def slip_table(words: list[str]) -> Keyed | None:
    """Index the first ``words``, the most widespread. One with a digit is never guessed."""
    rows = [row for row, word in enumerate(words[:_WORDS]) if word.replace("'", "").isalpha()]
    keys, ends = _slip_keys(*letters_of([words[row] for row in rows]), True)
    keys, first = np.unique(keys, return_index=True)
    return keyed(keys, np.array(rows, np.int32).repeat(np.diff(ends))[first])


def meant_rows(table: Keyed, words: list[str]) -> np.ndarray:
    """Return the row of the word that each unknown one stands for, or -1."""
    letters, lengths = letters_of(words)
    keys, ends = _slip_keys(letters, lengths, False)
    return _likeliest(find(table, keys), ends, lengths, table[2])


@kernel
def _slip_keys(
    letters: np.ndarray, lengths: np.ndarray, known: bool
) -> tuple[np.ndarray, np.ndarray]:
    """List the keys under which ``known`` words stand, or else those to look up, swaps first."""
    keys, ends = np.empty(3 * len(letters), np.uint64), np.zeros(len(lengths) + 1, np.int64)
    start, size = 0, 0
    for w, n in enumerate(lengths):
        usable = 1 < n <= _LONGEST
        for i in range(start, start + n):
            usable &= not 48 <= letters[i] < 58
        if usable and known:
            keys[size], size = (_hash(letters, start, n, n, n) + _WHOLE) * MIX, size + 1
        for i in range((n - 1) * (usable and not known)):
            keys[size], size = (_hash(letters, start, n, n, i) + _WHOLE) * MIX, size + 1
        for i in range(n * (usable and n >= _SHORTEST)):
            own = _hash(letters, start, n, i, n)
            keys[size], size = (own + _CUT) * MIX, size + 1
            if not known:
                keys[size], size = (own + _WHOLE) * MIX, size + 1
        if usable and n >= _SHORTEST and not known:
            keys[size], size = (_hash(letters, start, n, n, n) + _CUT) * MIX, size + 1
        ends[w + 1], start = size, start + n
    return keys[:size], ends


@helper
def _hash(letters: np.ndarray, start: int, n: int, left_out: int, swapped: int) -> np.uint64:
    key = np.uint64(1)
    for i in range(n):
        if i != left_out:
            at = np.uint64(start + i + (i == swapped) - (i == swapped + 1))
            key = (key ^ np.uint64(letters[at])) * MIX
    return key


@kernel
def _likeliest(
    found: np.ndarray, ends: np.ndarray, lengths: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Take the most widespread word that a swap gives, or else that any slip does."""
    best = np.full(len(lengths), -1, np.int32)
    for w in range(len(lengths)):
        for i in range(ends[w], ends[w + 1]):
            if i == ends[w] + lengths[w] - 1 and best[w] >= 0:
                break
            if found[i] >= 0 and not 0 <= best[w] < rows[found[i]]:
                best[w] = rows[found[i]]
    return best
