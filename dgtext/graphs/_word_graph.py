"""WordGraph: an immutable weighted graph on words."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Self

import numpy as np
import scipy.sparse as sp

from dgtext._core._validation import as_samples, wrong_kind
from dgtext.geometry.liberti._graph import check_graph

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class WordGraph:
    """An immutable graph-of-words. :class:`GraphOfWords` makes them; so can you.

    Parameters
    ----------
    words : tuple of str
        The vertices, distinct, in order of first appearance.
    edges : ndarray of shape (n_edges, 2)
        Pairs ``i < j`` of positions in ``words``.
    weights : ndarray of shape (n_edges,)
        Each edge's weight, which :class:`DGRealizer` reads as a distance.
    tokens : tuple of str, default=words
        The text's words in order, with repeats.

    Examples
    --------
    >>> WordGraph(["ice", "pond"], [(0, 1)], [2.0]).to_scipy().toarray()
    array([[0., 2.],
           [2., 0.]])
    """

    words: tuple[str, ...]
    edges: np.ndarray
    weights: np.ndarray
    tokens: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        words = tuple(self.words)
        if not all(isinstance(word, str) for word in words) or len(set(words)) < len(words):
            raise ValueError("The words of a WordGraph must be distinct strings.")
        tokens = tuple(self.tokens) or words
        if not set(tokens) <= set(words):
            raise ValueError("Every token of a WordGraph must be one of its words.")
        _, edges, weights = check_graph(self.edges, self.weights, len(words))
        if len(np.unique(edges, axis=0)) < len(edges):
            raise ValueError("A WordGraph holds each edge once; one is repeated.")
        checked = unchecked_graph(words, edges, weights, tokens)
        for field in fields(self):
            object.__setattr__(self, field.name, getattr(checked, field.name))

    @classmethod
    def from_networkx(cls, graph: "nx.Graph", weight: str = "weight") -> Self:
        """Take any NetworkX graph, such as a parse. Each node's word is ``str(node)``.

        An edge with no ``weight`` has 1. Directions and loops are dropped, and of several edges
        between two nodes the lightest is kept.
        """
        if not hasattr(graph, "nodes"):
            raise ValueError(f"from_networkx takes a NetworkX graph; got {type(graph).__name__}.")
        if weight != "weight" and {w for *_, w in graph.edges(data=weight)} == {None}:
            raise ValueError(f"No edge of the graph has the attribute {weight!r}.")
        numbers = {node: i for i, node in enumerate(graph.nodes)}
        rows = [
            (numbers[u], numbers[v], w) for u, v, w in graph.edges(data=weight, default=1) if u != v
        ]
        _, edges, weights = check_graph([row[:2] for row in rows], [row[2] for row in rows])
        order = np.argsort(weights, kind="stable")
        edges, first = np.unique(edges[order], axis=0, return_index=True)
        return cls(tuple(map(str, numbers)), edges, weights[order[first]])

    def to_scipy(self) -> sp.csr_array:
        """Return the symmetric sparse matrix of weights."""
        i, j = self.edges.T
        entries = (np.tile(self.weights, 2), (np.r_[i, j], np.r_[j, i]))
        return sp.csr_array(entries, shape=(len(self.words),) * 2)

    def to_networkx(self) -> "nx.Graph":
        """Return a ``networkx.Graph`` on the words, with ``weight`` on each edge.

        This needs NetworkX: ``pip install networkx``.
        """
        import networkx as nx

        return nx.relabel_nodes(
            nx.from_scipy_sparse_array(self.to_scipy()), dict(enumerate(self.words))
        )

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, WordGraph)
            and (self.words, self.tokens) == (other.words, other.tokens)
            and np.array_equal(self.edges, other.edges)
            and np.array_equal(self.weights, other.weights)
        )

    def __hash__(self) -> int:
        return hash(self.tokens)

    def __repr__(self) -> str:
        shown = " ".join(self.words[:6]) + (" ..." if len(self.words) > 6 else "")
        return f"<WordGraph of {len(self.words)} words and {len(self.edges)} edges: {shown}>"

    def __reduce__(self) -> tuple[object, ...]:
        edges, weights = np.asarray(self.edges, "<i4"), np.asarray(self.weights, "<f8")
        return graph_from_bytes, (self.words, edges.tobytes(), weights.tobytes(), self.tokens)


def graph_from_bytes(
    words: tuple[str, ...], edges: bytes, weights: bytes, tokens: tuple[str, ...]
) -> WordGraph:
    """Open a pickled graph. Bytes are pickled several times as fast as small arrays."""
    pairs = np.ndarray((len(edges) // 8, 2), "<i4", edges)
    return frozen_graph(words, pairs, np.frombuffer(weights, "<f8"), tokens)


def unchecked_graph(
    words: tuple[str, ...], edges: np.ndarray, weights: np.ndarray, tokens: tuple[str, ...]
) -> WordGraph:
    """Build a WordGraph from fields that are known to be right. Old pickles name this function."""
    edges.setflags(write=False)
    weights.setflags(write=False)
    return frozen_graph(words, edges, weights, tokens)


def frozen_graph(
    words: tuple[str, ...], edges: np.ndarray, weights: np.ndarray, tokens: tuple[str, ...]
) -> WordGraph:
    """Likewise, from arrays that are already read-only."""
    graph, fill = object.__new__(WordGraph), object.__setattr__
    fill(graph, "words", words)
    fill(graph, "edges", edges)
    fill(graph, "weights", weights)
    fill(graph, "tokens", tokens)
    return graph


def check_graphs(X: object, owner: str) -> list[WordGraph]:
    """Return the graphs of ``X``."""
    graphs = as_samples(X, owner)
    for i, graph in enumerate(graphs):
        if not isinstance(graph, WordGraph):
            raise wrong_kind(graph, i, "graphs", owner)
    return graphs
