"""The vertices and edges of many graphs-of-words, counted on the encoded corpus."""

from typing import NamedTuple

import numpy as np

from dgtext.text._corpus import Corpus


class Graphs(NamedTuple):
    """Text ``i`` has the rows ``ends[i]:ends[i + 1]`` of the edges, numbered within it."""

    vertices: Corpus  # Each text's distinct words, in order of first appearance.
    edges: np.ndarray
    weights: np.ndarray
    ends: np.ndarray


def count_edges(corpus: Corpus, window: int) -> Graphs:
    """Count the n-grams that hold each pair of a text's words, without listing the n-grams."""
    previous, first = _earlier_occurrences(corpus)
    is_first = first == np.arange(len(first))
    vertices_before = np.r_[0, np.cumsum(is_first)]
    vertex_of_token, vertex_ends = vertices_before[first], vertices_before[corpus.ends]
    i, j, counts = _shared_ngrams(corpus, window, previous)

    # The same two vertices may meet at several pairs of positions.
    u, v, base = vertex_of_token[i], vertex_of_token[j], max(len(first), 1)
    codes, edge = np.unique(np.minimum(u, v) * base + np.maximum(u, v), return_inverse=True)
    weights = np.bincount(edge, counts, len(codes)).astype(float)
    edges = np.column_stack(np.divmod(codes, base))
    edge_ends = np.searchsorted(edges[:, 0], vertex_ends)
    edges -= np.repeat(vertex_ends[:-1], np.diff(edge_ends))[:, None]
    vertices = Corpus(corpus.words, corpus.tokens[is_first], vertex_ends)
    return Graphs(vertices, edges.astype(np.int32), weights, edge_ends)


def _earlier_occurrences(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return the position of each token's previous occurrence in its text, and of its first.

    A token with no previous occurrence gets the position just before its text.
    """
    tokens, text = corpus.tokens, corpus.text_numbers()
    order = np.argsort(tokens, kind="stable")
    is_repeat = np.zeros(len(tokens), bool)
    is_repeat[1:] = (np.diff(tokens[order]) == 0) & (np.diff(text[order]) == 0)
    previous, first = corpus.ends[text] - 1, np.empty_like(order)
    previous[order[is_repeat]] = order[np.flatnonzero(is_repeat) - 1]
    first[order] = order[~is_repeat][np.cumsum(~is_repeat) - 1]
    return previous, first


def _shared_ngrams(
    corpus: Corpus, window: int, previous: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return pairs of positions i < j, and how many n-grams each pair counts for.

    A pair counts for the n-grams in which both tokens are their words' first occurrences. So an
    n-gram that holds a word twice adds only 1 to each of that word's edges.
    """
    positions, text = np.arange(len(corpus.tokens)), corpus.text_numbers()
    windows = corpus.lengths.clip(max=min(window, len(positions)))[text]
    text_ends = corpus.ends[text + 1]
    n_partners = np.minimum(windows, text_ends - positions) - 1
    i = np.repeat(positions, n_partners)
    j = i + 1 + np.arange(len(i)) - (np.cumsum(n_partners) - n_partners)[i]
    first_start = np.maximum(np.maximum(previous[i], previous[j]), j - windows[i]) + 1
    last_start = np.minimum(i, (text_ends - windows)[i])
    counts = last_start - first_start + 1
    return i[counts > 0], j[counts > 0], counts[counts > 0]
