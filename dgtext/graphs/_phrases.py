"""Each text's phrases, weighed by PageRank on its graph-of-words."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.graphs._edges import Graphs, count_edges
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
    """Return, for each token, the PageRank of its word in its text's graph-of-words.

    The random walk restarts more often at words that come early in the text.
    """
    graphs, text = count_edges(corpus, window), corpus.text_numbers()
    vertex = _vertex_of_tokens(corpus, graphs.vertices)
    vertex_texts = graphs.vertices.text_numbers()
    position = np.arange(len(text)) - corpus.ends[text] + 1
    restart = np.bincount(vertex, 1 / position, len(vertex_texts))
    restart = restart / np.bincount(vertex_texts, restart)[vertex_texts]
    walk, ranks = _damped_walk(graphs), restart
    for _ in range(_SWEEPS):
        ranks = walk @ ranks + (1 - _DAMPING) * restart
    return ranks[vertex]


def find_phrases(corpus: Corpus, idf: np.ndarray, window: int, longest: int) -> Phrases:
    """List the phrases of up to ``longest`` words. Each text ends in a stop, which is -1.

    Phrases grow one word at a time, from every start whose next token is no stop.
    """
    tokens, is_word, text = corpus.tokens, corpus.tokens >= 0, corpus.text_numbers()
    token_weights = _token_weights(corpus, idf, window)
    starts, tables, n_shorter = np.flatnonzero(is_word), [], 0
    numbers, weights = np.zeros(len(starts), np.int64), np.zeros(len(starts))
    for length in range(1, longest + 1):
        last = starts + length - 1
        distinct, numbers = np.unique(numbers * len(idf) + tokens[last], return_inverse=True)
        weights = weights + token_weights[last]
        goes_on = is_word[last + 1]
        is_whole_run = ~is_word[starts - 1] & ~goes_on

        # A phrase gets one row in each text that holds it.
        in_text = text[starts] * len(distinct) + numbers
        _, first, row = np.unique(in_text, return_index=True, return_inverse=True)
        table = Phrases(
            texts=text[starts[first]],
            numbers=n_shorter + numbers[first],
            starts=starts[first],
            lengths=np.full(len(first), length),
            counts=np.bincount(row),
            runs=np.bincount(row, is_whole_run),
            weights=weights[first],
        )
        tables.append(table)
        starts, numbers, weights = starts[goes_on], numbers[goes_on], weights[goes_on]
        n_shorter += len(distinct)
    return Phrases(*map(np.concatenate, zip(*tables, strict=True)))


def document_counts(corpus: Corpus) -> np.ndarray:
    """Count the texts that hold each word."""
    _, words = corpus.distinct_words()
    return np.bincount(words, minlength=len(corpus.words))


def _token_weights(corpus: Corpus, idf: np.ndarray, window: int) -> np.ndarray:
    """Weigh each token by its word's PageRank and idf. A stop weighs nothing."""
    is_word = corpus.tokens >= 0
    words = Corpus(corpus.words, corpus.tokens[is_word], np.r_[0, is_word.cumsum()][corpus.ends])
    weights = np.zeros(len(corpus.tokens))
    weights[is_word] = page_ranks(words, window) * idf[words.tokens]
    return weights


def _vertex_of_tokens(corpus: Corpus, vertices: Corpus) -> np.ndarray:
    """Find each token's word among the ``vertices`` of its text, numbered across all texts."""
    vertex_codes = vertices.text_numbers() * len(corpus.words) + vertices.tokens
    token_codes = corpus.text_numbers() * len(corpus.words) + corpus.tokens
    order = np.argsort(vertex_codes)
    return order[np.searchsorted(vertex_codes, token_codes, sorter=order)]


def _damped_walk(graphs: Graphs) -> sp.csr_array:
    """Return the chance of each step along an edge, for all the texts' graphs in one matrix."""
    n = len(graphs.vertices.tokens)
    offsets = np.repeat(graphs.vertices.ends[:-1], np.diff(graphs.ends))
    u, v = (graphs.edges + offsets[:, None]).T
    walk = sp.csr_array((np.tile(graphs.weights, 2), (np.r_[u, v], np.r_[v, u])), (n, n))
    degrees = walk @ np.ones(n)
    walk.data *= _DAMPING / degrees[walk.indices]
    return walk
