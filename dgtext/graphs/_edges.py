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
    tokens, ends, lengths = corpus.tokens, corpus.ends, corpus.lengths
    text = np.repeat(np.arange(corpus.n_texts), lengths)
    # Find each token's previous occurrence in its text, and its first.
    order = np.argsort(tokens, kind="stable")
    again = np.zeros(len(tokens), bool)
    again[1:] = (np.diff(tokens[order]) == 0) & (np.diff(text[order]) == 0)
    previous, first = ends[text] - 1, np.empty_like(order)
    previous[order[again]] = order[np.flatnonzero(again) - 1]
    first[order] = order[~again][np.cumsum(~again) - 1]
    is_first = first == np.arange(len(tokens))
    before = np.r_[0, np.cumsum(is_first)]
    vertex, vertex_ends = before[first], before[ends]

    # Positions i < j count for the n-grams in which each is its word's first occurrence.
    windows = lengths.clip(max=min(window, len(tokens)))[text]
    partners = np.minimum(windows, ends[text + 1] - np.arange(len(tokens))) - 1
    i = np.repeat(np.arange(len(tokens)), partners)
    j = i + 1 + np.arange(len(i)) - (np.cumsum(partners) - partners)[i]
    first_start = np.maximum(np.maximum(previous[i], previous[j]), j - windows[i]) + 1
    counts = np.minimum(i, (ends[text + 1] - windows)[i]) - first_start + 1
    u, v, counts = vertex[i[counts > 0]], vertex[j[counts > 0]], counts[counts > 0]

    base = max(len(tokens), 1)
    codes, edge = np.unique(np.minimum(u, v) * base + np.maximum(u, v), return_inverse=True)
    edges = np.column_stack(np.divmod(codes, base))
    edge_ends = np.searchsorted(edges[:, 0], vertex_ends)
    edges -= np.repeat(vertex_ends[:-1], np.diff(edge_ends))[:, None]
    weights = np.bincount(edge, counts, len(codes)).astype(float)
    vertices = Corpus(corpus.words, tokens[is_first], vertex_ends)
    return Graphs(vertices, edges.astype(np.int32), weights, edge_ends)
