"""A corpus as word numbers, and as a sparse table of passages by words."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

PASSAGE_TOKENS = 256  # Two words co-occur when they share a passage of at most this length.
_SMALL_VOCABULARY = 2000


class Corpus(NamedTuple):
    """The kept words, the most widespread first, and where each of their tokens stands."""

    words: list[str]
    word_of_token: np.ndarray
    text_of_token: np.ndarray
    passage_of_token: np.ndarray

    def counts(self, row_of_token: np.ndarray, values: np.ndarray | None = None) -> sp.csr_array:
        """Add up each token's value, 1 by default, in a table of rows by words."""
        values = np.ones(len(row_of_token), np.float32) if values is None else values
        shape = (row_of_token.max(initial=0) + 1, len(self.words))
        return sp.csr_array((values, (row_of_token, self.word_of_token)), shape)


def read_corpus(samples: Sequence[Sequence[str]], min_df: int | None) -> Corpus:
    """Number the words that ``min_df`` passages hold. None is 2, or 1 in a small corpus."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    lengths = np.array([len(tokens) for tokens in samples])
    word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(samples)), np.int32)
    text = np.repeat(np.arange(len(samples), dtype=np.int32), lengths)
    # A long text is cut into passages of equal length.
    parts = -(-lengths // PASSAGE_TOKENS)
    position = np.arange(len(word)) - (np.cumsum(lengths) - lengths)[text]
    passage = (np.cumsum(parts) - parts)[text] + position * parts[text] // lengths[text]
    corpus = Corpus(list(numbers), word, text, passage.astype(np.int32))

    spread = document_frequency(corpus.counts(corpus.passage_of_token))
    if min_df is None:
        min_df = 2 if np.sum(spread > 1) > _SMALL_VOCABULARY else 1
    kept = sorted(np.flatnonzero(spread >= min_df).tolist(), key=corpus.words.__getitem__)
    order = np.array(kept, int)[np.argsort(-spread[kept], kind="stable")]
    renumbered = np.full(len(spread), -1, np.int32)
    renumbered[order] = np.arange(len(order))
    known = renumbered[word] >= 0
    words = [str(corpus.words[i]) for i in order.tolist()]
    return Corpus(words, renumbered[word[known]], text[known], corpus.passage_of_token[known])


def document_frequency(counts: sp.csr_array) -> np.ndarray:
    """Count the rows that hold each word."""
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float32)


def inverse_frequency(counts: sp.csr_array) -> np.ndarray:
    """Return each word's smoothed idf, as in scikit-learn."""
    return np.log((1 + counts.shape[0]) / (1 + document_frequency(counts))) + 1
