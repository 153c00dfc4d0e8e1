"""Each text's phrases, weighed by PageRank on its graph-of-words."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.graphs._edges import count_edges
from dgtext.text._corpus import Corpus

_DAMPING, _SWEEPS = 0.85, 30


class Phrases(NamedTuple):
    """One row for each distinct phrase of each text. A run is the words between two stops."""

    texts: np.ndarray
    numbers: np.ndarray  # The same for one phrase in all texts.
    starts: np.ndarray  # The token at which it first occurs.
    lengths: np.ndarray
    counts: np.ndarray
    runs: np.ndarray  # How often it is a whole run.
    weights: np.ndarray  # The sum of its words'.


def page_ranks(corpus: Corpus, window: int) -> np.ndarray:
    """Give each token its word's PageRank in its text. Restarts favour early words."""
    graphs, text = count_edges(corpus, window), np.repeat(range(corpus.n_texts), corpus.lengths)
    vertices, n = graphs.vertices, len(graphs.vertices.tokens)
    owners = np.repeat(range(corpus.n_texts), vertices.lengths)
    codes = owners * len(corpus.words) + vertices.tokens
    order = np.argsort(codes)
    vertex = order[np.searchsorted(codes, text * len(corpus.words) + corpus.tokens, sorter=order)]
    restart = np.bincount(vertex, 1 / (np.arange(len(text)) - corpus.ends[text] + 1), n)
    restart = restart / np.bincount(owners, restart)[owners]

    u, v = (graphs.edges + np.repeat(vertices.ends[:-1], np.diff(graphs.ends))[:, None]).T
    graph = sp.csr_array((np.tile(graphs.weights, 2), (np.r_[u, v], np.r_[v, u])), (n, n))
    graph.data *= _DAMPING / (graph @ np.ones(n))[graph.indices]
    ranks = restart
    for _ in range(_SWEEPS):
        ranks = graph @ ranks + (1 - _DAMPING) * restart
    return ranks[vertex]


def find_phrases(corpus: Corpus, idf: np.ndarray, window: int, longest: int) -> Phrases:
    """List the phrases of up to ``longest`` words. Each text ends in a stop, which is -1."""
    tokens, is_word = corpus.tokens, corpus.tokens >= 0
    text = np.repeat(range(corpus.n_texts), corpus.lengths)
    words = Corpus(corpus.words, tokens[is_word], np.r_[0, is_word.cumsum()][corpus.ends])
    own = np.zeros(len(tokens))
    own[is_word] = page_ranks(words, window) * idf[words.tokens]

    starts, parts, taken = np.flatnonzero(is_word), [], 0
    numbers, weights = np.zeros(len(starts), np.int64), np.zeros(len(starts))
    for length in range(1, longest + 1):
        last = starts + length - 1
        distinct, numbers = np.unique(numbers * len(idf) + tokens[last], return_inverse=True)
        weights = weights + own[last]
        codes = text[starts] * len(distinct) + numbers
        _, first, same = np.unique(codes, return_index=True, return_inverse=True)
        goes_on = is_word[last + 1]
        whole = ~is_word[starts - 1] & ~goes_on
        at = starts[first]
        counts = np.bincount(same), np.bincount(same, whole)
        size = np.full(len(at), length)
        parts.append((text[at], taken + numbers[first], at, size, *counts, weights[first]))
        starts, numbers, weights = starts[goes_on], numbers[goes_on], weights[goes_on]
        taken += len(distinct)
    return Phrases(*map(np.concatenate, zip(*parts, strict=True)))


def document_counts(corpus: Corpus) -> np.ndarray:
    """Count the texts that hold each word."""
    codes = np.repeat(range(corpus.n_texts), corpus.lengths) * len(corpus.words) + corpus.tokens
    codes = np.unique(codes[corpus.tokens >= 0])
    return np.bincount(codes % max(len(corpus.words), 1), minlength=len(corpus.words))
