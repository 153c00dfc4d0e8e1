"""Typing slips: the widespread word that an unknown one most likely stands for.

A slip is two neighbouring letters swapped or, in a long word, an inner letter missing or extra.
Character n-grams alone make up for little: a swap breaks most of a short word's. Any wider rule
mostly rewrites real words, as a wrong letter turns "storm" into "story".

The *loose* rule is that of 0.2.0, for the models that it fitted. From five letters on, two words
may there be the same once any letter is left out of either or both.
"""

import numpy as np

from dgtext._core._jit import late_kernel, plain_helper
from dgtext.embeddings._keys import MIX, Keyed, find, keyed, letters_of
from dgtext.embeddings._look_alikes import LOOK_ALIKES

_WORDS = 10_000  # A rarer word is less likely than a new one that happens to resemble it.
_SHORTEST, _LONGEST = 3, 24
_LONG, _LOOSELY_LONG = 8, 5  # From this length, a word may be typed with a letter more or less.
_WHOLE, _CUT = np.uint64(1), np.uint64(2)  # The keys of known words, and of those less a letter.


def slip_table(words: list[str], spread: np.ndarray) -> Keyed | None:
    """Index the words that a slip may stand for.

    The ``words`` come with the most widespread first, and ``spread`` counts the stretches that
    hold each. A word seen once may be a slip itself, and is left out.
    """
    rows = [row for row, word in enumerate(words[:_WORDS]) if spread[row] > 1 and _is_spelled(word)]
    keys, ends = _known_keys(*letters_of([words[row] for row in rows]))
    keys, first = np.unique(keys, return_index=True)
    return keyed(keys, np.array(rows, np.int32).repeat(np.diff(ends))[first])


def meant_rows(table: Keyed, words: list[str], loose: bool = False) -> np.ndarray:
    """Return the row of the word that each unknown one stands for, or -1."""
    letters, lengths = letters_of(words)
    keys, ends = _typed_keys(letters, lengths, loose)
    rows = _likeliest(find(table, keys), ends, lengths, table[2])
    if not loose:
        rows[[i for i in np.flatnonzero(rows >= 0).tolist() if words[i] in LOOK_ALIKES]] = -1
    return rows


def _is_spelled(word: str) -> bool:
    """Tell a word of a script with two cases. In Chinese or Arabic, a swap gives another word."""
    return word.replace("'", "").isalpha() and word.upper() != word.lower()


@late_kernel(100_000)
def _known_keys(letters: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List the keys of each word: whole and, if it is long, without each inner letter."""
    keys, ends = np.empty(len(letters), np.uint64), np.zeros(len(lengths) + 1, np.int64)
    start, size = 0, 0
    for w, n in enumerate(lengths):
        if _SHORTEST <= n <= _LONGEST:
            keys[size], size = (_hash(letters, start, n, n, n) + _WHOLE) * MIX, size + 1
        if _LONG <= n <= _LONGEST:
            for i in range(1, n - 1):
                keys[size], size = (_hash(letters, start, n, i, n) + _CUT) * MIX, size + 1
        ends[w + 1], start = size, start + n
    return keys[:size], ends


@late_kernel(15_000)
def _typed_keys(
    letters: np.ndarray, lengths: np.ndarray, loose: bool
) -> tuple[np.ndarray, np.ndarray]:
    """List the keys to look up for each word: swaps, extra letters, and a missing letter."""
    keys, ends = np.empty(3 * len(letters), np.uint64), np.zeros(len(lengths) + 1, np.int64)
    start, size = 0, 0
    for w, n in enumerate(lengths):
        usable = 1 < n <= _LONGEST
        for i in range(start, start + n):
            usable &= not 48 <= letters[i] < 58  # A word with a digit is a code.
        for i in range((n - 1) * usable):
            keys[size], size = (_hash(letters, start, n, n, i) + _WHOLE) * MIX, size + 1
        if usable and loose and n >= _LOOSELY_LONG:
            for i in range(n):
                shortened = _hash(letters, start, n, i, n)
                keys[size], keys[size + 1] = (shortened + _CUT) * MIX, (shortened + _WHOLE) * MIX
                size += 2
        elif usable and n > _LONG:
            for i in range(1, n - 1):
                keys[size], size = (_hash(letters, start, n, i, n) + _WHOLE) * MIX, size + 1
        if usable and n >= _LOOSELY_LONG:
            keys[size], size = (_hash(letters, start, n, n, n) + _CUT) * MIX, size + 1
        ends[w + 1], start = size, start + n
    return keys[:size], ends


@plain_helper
def _hash(letters: np.ndarray, start: int, n: int, left_out: int, swapped: int) -> np.uint64:
    key = np.uint64(1)
    for i in range(n):
        if i != left_out:
            at = np.uint64(start + i + (i == swapped) - (i == swapped + 1))
            key = (key ^ np.uint64(letters[at])) * MIX
    return key


@late_kernel(300_000)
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
