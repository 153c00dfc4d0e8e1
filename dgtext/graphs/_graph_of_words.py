"""GraphOfWords: tokens to graphs."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Self

from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import RaggedStep, unprinted
from dgtext._core._types import Labels, Ragged, TokenLists
from dgtext._core._validation import check_integer, iter_tokens
from dgtext._core.working._parallel import spans
from dgtext.graphs._edges import count_edges
from dgtext.graphs._related import Related, enriched, relations
from dgtext.graphs._word_graph import WordGraph, frozen_graph
from dgtext.text._corpus import Corpus

_PAIRS = 2**14  # Of tokens, counted at one time.


class GraphOfWords(RaggedStep):
    """Turn each token list into its graph-of-words (Liberti 2020, section 4.2).

    Each distinct word is a vertex. An edge's weight is the number of n-grams that hold both
    its words. A text shorter than the window is one n-gram. Nothing is learned in ``fit``.

    Parameters
    ----------
    window : int, default=3
        Words per n-gram.
    related : mapping or callable, default=None
        It gives, for a word, the words that are related to it: see
        :func:`dgtext.datasets.load_wordnet`. Two words of a text get an edge of weight 1 if either
        is related to the other, unless they have an edge already.

    Examples
    --------
    >>> graph = GraphOfWords().transform([["a", "b", "a", "b", "c"]])[0]
    >>> graph.words, graph.edges.tolist(), graph.weights.tolist()
    (('a', 'b', 'c'), [[0, 1], [0, 2], [1, 2]], [3.0, 1.0, 1.0])
    """

    _gives = "graph"

    def __init__(self, window: int = 3, *, related: Related | None = None) -> None:
        self.window = window
        self.related = related

    def fit(self, X: TokenLists, y: Labels = None) -> Self:
        """Check the window and the token lists ``X``. ``y`` is ignored."""
        self._check_not_empty(self._encoded(X).n_texts)
        return self

    def fit_transform(self, X: TokenLists, y: Labels = None) -> Ragged:
        """Transform ``X``, which must hold a sample."""
        graphs = self.transform(X)
        self._check_not_empty(len(graphs))
        return graphs

    def transform(self, X: TokenLists) -> Ragged:
        """Return an object array that holds one :class:`WordGraph` per token list."""
        corpus = self._encoded(X)
        parts = (
            corpus.part(*span)
            for span in spans(
                corpus.lengths * corpus.lengths.clip(max=min(self.window, _PAIRS)), _PAIRS
            )
        )
        graphs = [graph for part in parts for graph in _graphs(part, self.window)]
        if self.related is not None:
            graphs = enriched(graphs, relations(self.related, corpus.words))
        return self._wrap(graphs, X)

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters. A large dict comes as a view that prints only its size."""
        return super().get_params(deep) | {"related": unprinted(self.related)}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _shared_params(self) -> dict[str, object]:
        return {"related": self.related}

    def _encoded(self, X: TokenLists) -> Corpus:
        check_integer(self.window, "window", 2)
        if not (
            self.related is None or isinstance(self.related, Mapping) or callable(self.related)
        ):
            raise ValueError(f"related must be a mapping or a function; got {self.related!r:.40}.")
        corpus = Corpus.of(iter_tokens(X, self._name))
        if length := int(corpus.lengths.max(initial=0)):
            _limits.check_limit(
                length * (min(self.window, length) - 1),
                _limits.GRAPH_EDGES,
                f"Sample {corpus.lengths.argmax()} has {{}} pairs of tokens within the window",
                "Split the text, or use a smaller window.",
            )
        return corpus


def _graphs(corpus: Corpus, window: int) -> Iterator[WordGraph]:
    vertices, edges, weights, edge_ends = count_edges(corpus, window)
    edges.setflags(write=False)
    weights.setflags(write=False)
    rows = zip(
        corpus.tuples(), vertices.lengths.tolist(), pairwise(edge_ends.tolist()), strict=True
    )
    for tokens, n_words, (start, stop) in rows:
        # Most sentences repeat no word, and then one tuple serves as both.
        words = tokens if n_words == len(tokens) else tuple(dict.fromkeys(tokens))
        yield frozen_graph(words, edges[start:stop], weights[start:stop], tokens)
