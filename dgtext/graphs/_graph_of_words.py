"""GraphOfWords: tokens to graphs."""

import functools
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._validation import check_integer, check_tokens
from dgtext.graphs._word_graph import WordGraph, unchecked_graph


class GraphOfWords(RaggedStep):
    """Turn each token list into its graph-of-words (Liberti 2020, section 4.2).

    Each distinct word is a vertex. An edge's weight is the number of n-grams that hold both
    its words. A text shorter than the window is one n-gram. Nothing is learned in ``fit``.

    Parameters
    ----------
    window : int, default=3
        Words per n-gram.

    Examples
    --------
    >>> graph = GraphOfWords().transform([["a", "b", "a", "b", "c"]])[0]
    >>> graph.words, graph.edges.tolist(), graph.weights.tolist()
    (('a', 'b', 'c'), [[0, 1], [0, 2], [1, 2]], [3.0, 1.0, 1.0])
    """

    _gives = "graph"

    def __init__(self, window: int = 3) -> None:
        self.window = window

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the window and the token lists ``X``. ``y`` is ignored."""
        self._check_not_empty(self._check(X))
        return self

    def transform(self, X: Any) -> Any:
        """Return an object array that holds one :class:`WordGraph` per token list."""
        return self._wrap([_graph(tokens, self.window) for tokens in self._check(X)], X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _check(self, X: Any) -> list[list[str]]:
        check_integer(self.window, "window", 2)
        samples = check_tokens(X, self._name)
        if samples:
            i = int(np.argmax([len(tokens) for tokens in samples]))
            length = len(samples[i])
            _limits.check_limit(
                length * (min(self.window, length) - 1),
                _limits.GRAPH_EDGES,
                f"Sample {i} has {{}} pairs of tokens within the window",
                "Split the text, or use a smaller window.",
            )
        return samples


def _graph(tokens: list[str], window: int) -> WordGraph:
    vertex: dict[str, int] = {}
    pattern = tuple([vertex.setdefault(token, len(vertex)) for token in tokens])
    # Most sentences repeat no word, so a few patterns serve a whole book.
    count = _cached_edges if len(pattern) * window <= 256 else _edges
    return unchecked_graph(tuple(vertex), *count(pattern, window), tuple(tokens))


def _edges(pattern: tuple[int, ...], window: int) -> tuple[np.ndarray, np.ndarray]:
    """Count the n-grams that hold each pair of vertices, without listing the n-grams."""
    vertex = np.array(pattern, dtype=np.int64)
    length = len(vertex)
    window = min(window, length)
    order = np.argsort(vertex, kind="stable")
    repeats = vertex[order[1:]] == vertex[order[:-1]]
    previous = np.full(length, -1)
    previous[order[1:][repeats]] = order[:-1][repeats]

    # Positions i < j count for the n-grams in which each is its word's first occurrence.
    i, gap = np.nonzero(np.arange(length)[:, None] + np.arange(1, window) < length)
    j = i + gap + 1
    first_start = np.maximum(np.maximum(previous[i], previous[j]), j - window) + 1
    counts = np.minimum(i, length - window) - first_start + 1
    u, v, counts = vertex[i[counts > 0]], vertex[j[counts > 0]], counts[counts > 0]

    codes, edge = np.unique(np.minimum(u, v) * length + np.maximum(u, v), return_inverse=True)
    edges = np.column_stack(np.divmod(codes, max(length, 1))).astype(np.int32)
    return edges, np.bincount(edge, counts, len(codes)).astype(float)


_cached_edges = functools.lru_cache(maxsize=4096)(_edges)
