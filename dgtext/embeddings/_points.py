"""From tokens to points: a word's own or that of its spelling, plus that of the pair it ends."""

from typing import NamedTuple

import numpy as np

from dgtext._core._jit import kernel
from dgtext.embeddings._keys import Keyed, find, gram_keys, pair_keys
from dgtext.embeddings._slips import meant_rows
from dgtext.text._corpus import NO_RUNS, Located

_NO_PAIRS = np.empty((0, 0), np.float32)


class Points(NamedTuple):
    """All that a fit has learned. The vectors of pairs have the first axes only."""

    words: np.ndarray
    grams: Keyed | None = None
    pairs: Keyed | None = None
    slips: Keyed | None = None
    loose_slips: bool = False

    def spelled(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the points of words by their spelling alone, and whether each has one."""
        width = self.words.shape[1]
        if self.grams is None or not words:
            return np.zeros((len(words), width)), np.zeros(len(words), bool)
        keys, ends, scales = gram_keys(words)
        return _spell(find(self.grams, keys), ends, scales, self.grams[2], width)

    def means(self, texts: Located, unit: bool) -> np.ndarray:
        """Return the mean of each text's points; with ``unit``, its direction."""
        tokens = self._as_meant(texts)
        return _means(tokens, texts.ends, *self._tables(tokens, texts), unit)

    def each(self, texts: Located) -> tuple[np.ndarray, np.ndarray]:
        """Return each token's point, and whether anything is known of it. If not, it is zero."""
        tokens = self._as_meant(texts)
        tables = self._tables(tokens, texts)
        points = _means(tokens, np.arange(len(tokens) + 1), *tables, False)
        known = tokens < len(self.words)
        known[~known] = tables[2][tokens[~known] - len(self.words)]
        return points, known

    def each_pair(self, text: Located) -> tuple[np.ndarray, np.ndarray]:
        """Return the positions of the two words of each of one text's known pairs, and its point.

        A pair reaches over unknown words.
        """
        tokens = self._as_meant(text)
        if self.pairs is None:
            return np.empty((0, 2), int), np.empty((0, self.words.shape[1]))
        rows = find(self.pairs, pair_keys(tokens, text.ends, len(self.words)))
        known = np.flatnonzero(tokens < len(self.words))
        positions = np.column_stack([known[:-1], known[1:]])
        positions = positions[rows[positions[:, 1]] >= 0]
        vectors = self.pairs[2][rows[positions[:, 1]]]
        points = np.zeros((len(positions), self.words.shape[1]))
        points[:, : vectors.shape[1]] = vectors
        return positions, points

    def _as_meant(self, texts: Located) -> np.ndarray:
        if self.slips is None or not texts.unknown:
            return texts.tokens
        meant = meant_rows(self.slips, texts.unknown, self.loose_slips)
        return _replaced(texts.tokens, len(self.words), meant)

    def _tables(
        self, tokens: np.ndarray, texts: Located
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        rows, vectors = NO_RUNS, _NO_PAIRS
        if self.pairs is not None:
            rows = find(self.pairs, pair_keys(tokens, texts.ends, len(self.words)))
            vectors = self.pairs[2]
        return np.ascontiguousarray(self.words, float), *self.spelled(texts.unknown), rows, vectors


@kernel
def _replaced(tokens: np.ndarray, n_words: int, meant: np.ndarray) -> np.ndarray:
    tokens = tokens.copy()
    for i, token in enumerate(tokens):
        if n_words <= token < n_words + len(meant) and meant[token - n_words] >= 0:
            tokens[i] = meant[token - n_words]
    return tokens


@kernel
def _spell(
    rows: np.ndarray, ends: np.ndarray, scales: np.ndarray, vectors: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    points, known = np.zeros((len(scales), width)), np.zeros(len(scales), np.bool_)
    for w in range(len(scales)):
        for row in rows[ends[w] : ends[w + 1]]:
            if row >= 0:
                known[w] = True
                for k in range(np.uint64(min(width, vectors.shape[1]))):
                    points[w, k] += scales[w] * vectors[np.uint32(row), k]
    return points, known


@kernel
def _means(
    rows: np.ndarray,
    ends: np.ndarray,
    words: np.ndarray,
    spelled: np.ndarray,
    known: np.ndarray,
    pair_rows: np.ndarray,
    pairs: np.ndarray,
    unit: bool,
) -> np.ndarray:
    table, width = np.zeros((len(ends) - 1, words.shape[1])), np.uint64(words.shape[1])
    for t in range(len(table)):
        count, squared, total = ends[t + 1] - ends[t], 0.0, table[t]
        for row in rows[ends[t] : ends[t + 1]]:
            if row < len(words):
                for k in range(width):
                    total[k] += words[np.uint32(row), k]
            elif row < len(words) + len(spelled):
                count -= not known[row - len(words)]
                for k in range(width):
                    total[k] += spelled[row - len(words), k]
            else:
                raise ValueError("vocabulary_ names a row that embedding_ does not have.")
        for row in pair_rows[ends[t] : ends[t + 1]]:
            for k in range(min(width, np.uint64(pairs.shape[1] * (row >= 0)))):
                total[k] += pairs[np.uint32(row), k]
        for k in range(width):
            table[t, k] /= max(count, 1)
            squared += table[t, k] * table[t, k]
        for k in range(width):
            table[t, k] /= max(np.sqrt(squared), 1e-30) if unit else 1.0
    return table
