"""Edges between related words, which Liberti 2020 proposes in section 4.2."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from dgtext._core import _limits
from dgtext.graphs._word_graph import WordGraph, unchecked_graph
from dgtext.text._wordnet import WordNet

Related = Mapping[str, Iterable[str]] | Callable[[str], Iterable[str]]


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
