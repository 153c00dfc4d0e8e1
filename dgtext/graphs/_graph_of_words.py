"""GraphOfWords: tokens to graphs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Self

import numpy as np
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import RaggedStep, unprinted
from dgtext._core._types import Labels, Ragged, TokenLists
from dgtext._core._validation import check_integer, iter_tokens
from dgtext._core.working._parallel import spans
from dgtext.graphs._edges import count_edges
from dgtext.graphs._word_graph import WordGraph, frozen_graph, unchecked_graph
from dgtext.text._corpus import Corpus
from dgtext.text._wordnet import WordNet

_PAIRS = 2**14  # Of tokens, counted at one time.
Related = Mapping[str, Iterable[str]] | Callable[[str], Iterable[str]]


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


def relations(related: Related, words: list[str]) -> dict[str, set[str]]:
    """Ask once for each word's relatives, and keep those that are among ``words``."""
    ask, spellings = related.get if isinstance(related, Mapping) else related, defaultdict(list)
    for word in words:  # WordNet answers in base forms.
        for form in related.forms(word) if isinstance(related, WordNet) else [word]:
            spellings[form].append(word)
    found = {}
    for word in words:
        answer = ask(word)
        answer = [answer] if isinstance(answer, str) else [] if answer is None else answer
        if not isinstance(answer, Iterable):
            raise ValueError(f"related must give words; for {word!r} it gave {answer!r:.40}.")
        found[word] = {spelling for form in answer for spelling in spellings.get(form, ())} - {word}
    return found


def enriched(graphs: list[WordGraph], relatives: dict[str, set[str]]) -> list[WordGraph]:
    """Return the graphs with an edge of weight 1 for each related pair that has none."""
    return [_enriched(graph, relatives, i) for i, graph in enumerate(graphs)]


def _enriched(graph: WordGraph, relatives: dict[str, set[str]], sample: int) -> WordGraph:
    n, vertex_of = len(graph.words), {word: i for i, word in enumerate(graph.words)}
    present, codes = {*vertex_of}, list[int]()
    what = f"Sample {sample} has at least {{}} related pairs"
    for i, word in enumerate(graph.words):
        others = map(vertex_of.__getitem__, relatives[word] & present)
        codes += (i * n + j if i < j else j * n + i for j in others)
        _limits.check_limit(len(codes), _limits.GRAPH_EDGES, what, "Split the text.")
    if not codes:
        return graph
    weights = np.r_[graph.weights, np.ones(len(codes))]
    pairs, first = np.unique(np.r_[graph.edges @ np.array([n, 1]), codes], return_index=True)
    edges = np.column_stack(np.divmod(pairs, n)).astype(np.int32)
    return unchecked_graph(graph.words, edges, weights[first], graph.tokens)
