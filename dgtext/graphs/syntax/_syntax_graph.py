"""SyntaxGraph: texts to their dependency parses, and those to graphs of words."""

import functools
from collections.abc import Callable, Iterator
from itertools import compress, pairwise
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._optional import require
from dgtext._core._types import Labels, Ragged, StopWords, Texts
from dgtext._core._validation import check_integer, check_texts
from dgtext.graphs._word_graph import WordGraph, unchecked_graph
from dgtext.text._words import normalize
from dgtext.text.languages._languages import stop_list

Parser: TypeAlias = str | Callable[[str], Any]
_CONLLU = "conllu"
ROOT = -1  # The head of a word that has none.
_COLUMNS = 10
Tree = dict[int, list[int]]  # The neighbours of each kept word, by position in the parse.


class SyntaxGraph(RaggedStep):
    """Turn each text into a graph of its dependency parse, for :class:`DGRealizer`.

    It stands where :class:`TextCleaner` and :class:`GraphOfWords` do together. Each distinct word,
    in lower case, is a vertex. Words that are near each other in the parse get an edge, whose
    weight is the number of arcs between them. Punctuation is dropped, and an arc joins the roots
    of successive sentences. Nothing is learned in ``fit``.

    Parameters
    ----------
    parser : spaCy pipeline or str
        A loaded pipeline, or the name of an installed one, such as ``"en_core_web_sm"``. A saved
        estimator holds a loaded pipeline whole, and of a named one only the name. With
        ``"conllu"``, each sample is one or more parsed sentences in the CoNLL-U format.
    reach : int, default=2
        The most arcs between two words that get an edge. 1 gives the parse itself, which is a tree
        and so has no shape of its own.
    stop_words : str, collection of str or None, default=None
        Words to drop, as in :class:`TextCleaner`. Their dependents join the nearest word above.

    Examples
    --------
    >>> rows = ["1 Wild _ _ _ _ 2 amod _ _", "2 geese _ _ _ _ 3 nsubj _ _", "3 fly _ _ _ _ 0 _ _ _"]
    >>> graph = SyntaxGraph("conllu").transform(["\\n".join(rows).replace(" ", "\\t")])[0]
    >>> graph.words, graph.edges.tolist(), graph.weights.tolist()
    (('wild', 'geese', 'fly'), [[0, 1], [0, 2], [1, 2]], [1.0, 2.0, 1.0])
    """

    _gives = "graph"
    _takes_text = True

    def __init__(self, parser: Parser, *, reach: int = 2, stop_words: StopWords = None) -> None:
        self.parser = parser
        self.reach = reach
        self.stop_words = stop_words

    def fit(self, X: Texts, y: Labels = None) -> Self:
        """Check the parameters and the texts ``X``, which are not parsed. ``y`` is ignored."""
        self._check_not_empty(check_texts(X, self._name))
        self.transform([])
        return self

    def transform(self, X: Texts) -> Ragged:
        """Return an object array that holds one :class:`WordGraph` per text."""
        check_integer(self.reach, "reach", 1)
        parsed, stop_words = _parse_function(self.parser), stop_list(self.stop_words)
        graphs = []
        for i, text in enumerate(check_texts(X, self._name)):
            try:
                parse = parsed(text) if text.strip() else Parse([], [])
                graphs.append(_parse_graph(parse, stop_words, self.reach))
            except ValueError as error:
                raise ValueError(f"{self._name} cannot read sample {i}: {error}") from None
        return self._wrap(graphs, X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _shared_params(self) -> dict[str, object]:
        return {"parser": self.parser}


class Parse(NamedTuple):
    """A text's words in order, and the position of each word's head, or ``ROOT``."""

    words: list[str]
    heads: list[int]


def _parse_function(parser: object) -> Callable[[str], Parse]:
    """Check the parameter ``parser``, and return the function from a text to its parse."""
    if isinstance(parser, str) and parser.lower().replace("-", "") == _CONLLU:
        return _from_conllu
    if isinstance(parser, str) and parser:
        parser = _spacy_pipeline(parser)
    if not callable(parser):
        kinds = "a spaCy pipeline, the name of one, or 'conllu'"
        raise ValueError(f"parser must be {kinds}; got {parser!r:.60}.")
    return functools.partial(_from_spacy, parser)


@functools.lru_cache(maxsize=1)
def _spacy_pipeline(name: str) -> Callable[[str], Any]:
    spacy = require("spacy", f"The parser {name!r}")
    try:
        return spacy.load(name, exclude=["ner", "lemmatizer"])
    except OSError:
        raise ValueError(
            f"parser is {name!r}, but spaCy has no such pipeline here. Check the name, and "
            f"install it: python -m spacy download {name}"
        ) from None


def _from_spacy(pipeline: Callable[[str], Any], text: str) -> Parse:
    """Parse one text alone, because a batch's rounding can change a parse."""
    document = pipeline(text)
    if not (hasattr(document, "has_annotation") and document.has_annotation("DEP")):
        raise ValueError("parser gave no dependency parse. Use a spaCy pipeline that has a parser.")
    heads = [ROOT if token.head.i == token.i else token.head.i for token in document]
    return Parse([token.text for token in document], heads)


def _from_conllu(text: str) -> Parse:
    """Read one or more sentences. Contractions give their parts, and empty nodes are skipped."""
    conllu = require("conllu", "CoNLL-U")
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        sentences = conllu.parse(lines)
    except conllu.exceptions.ParseException as error:
        raise ValueError(f"it is not CoNLL-U: {error}") from None
    parse = Parse([], [])
    for sentence in sentences:
        tokens, first = [t for t in sentence if not isinstance(t["id"], tuple)], len(parse.words)
        _check_sentence(tokens)
        parse.words.extend(token["form"] for token in tokens)
        parse.heads.extend(first + t["head"] - 1 if t["head"] else ROOT for t in tokens)
    return parse


def _check_sentence(tokens: list[Any]) -> None:
    for number, token in enumerate(tokens, 1):
        if len(token) != _COLUMNS:
            raise ValueError(f"word {number} has {len(token)} columns, where CoNLL-U has ten.")
        if token["id"] != number:
            raise ValueError(
                f"word {number} has the ID {token['id']}. Put an empty line between sentences."
            )
        if token["head"] is None or not 0 <= token["head"] <= len(tokens):
            raise ValueError(f"word {number}, {token['form']!r:.40}, has no HEAD in its sentence.")


def _parse_graph(parse: Parse, stop_words: frozenset[str], reach: int) -> WordGraph:
    """Join the words that are at most ``reach`` arcs apart. A repeated word is one vertex."""
    spelled = [*map(normalize, parse.words)]
    is_kept = [word not in stop_words and any(map(str.isalnum, word)) for word in spelled]
    tree, tokens = _tree(parse.heads, is_kept), tuple(compress(spelled, is_kept))
    vertex_of = {word: vertex for vertex, word in enumerate(dict.fromkeys(tokens))}
    shortest, n_pairs = dict[tuple[int, int], int](), 0
    for position in tree:
        for other, n_arcs in _within_reach(tree, position, reach):
            u, v = vertex_of[spelled[position]], vertex_of[spelled[other]]
            if u < v:
                shortest[u, v] = min(n_arcs, shortest.get((u, v), n_arcs))
            n_pairs += 1
        what, way_out = "it has at least {} pairs of words in reach", "Split it, or lower reach."
        _limits.check_limit(n_pairs // 2, _limits.SYNTAX_PAIRS, what, way_out)
    edges = sorted(shortest)
    weights = np.array([shortest[edge] for edge in edges], float)
    return unchecked_graph(
        tuple(vertex_of), np.array(edges, np.int32).reshape(-1, 2), weights, tokens
    )


def _tree(heads: list[int], is_kept: list[bool]) -> Tree:
    """Join each kept word to its nearest kept ancestor, and each sentence's root to the next.

    Where a root is dropped, the first word that is left without an ancestor takes its place.
    """
    tree: Tree = {position: [] for position, kept in enumerate(is_kept) if kept}
    ancestors, stand_ins = _kept_ancestors(heads, is_kept), dict[int, int]()
    arcs, roots = [], []
    for position in tree:
        ancestor = ancestors[position]
        if not is_kept[ancestor]:
            ancestor = stand_ins.setdefault(ancestor, position)
        if ancestor == position:
            roots.append(position)
        else:
            arcs.append((position, ancestor))
    for first, second in [*arcs, *pairwise(roots)]:
        tree[first].append(second)
        tree[second].append(first)
    return tree


def _kept_ancestors(heads: list[int], is_kept: list[bool]) -> dict[int, int]:
    """Return each word's nearest kept ancestor or, if it has none, its sentence's root."""
    dependents: list[list[int]] = [[] for _ in heads]
    for position, head in enumerate(heads):
        if head != ROOT:
            dependents[head].append(position)
    ancestors = {position: position for position, head in enumerate(heads) if head == ROOT}
    waiting = list(ancestors)
    while waiting:
        head = waiting.pop()
        for position in dependents[head]:
            ancestors[position] = head if is_kept[head] else ancestors[head]
            waiting.append(position)
    if len(ancestors) < len(heads):
        raise ValueError("its heads go round in a circle, so the parse is not a tree.")
    return ancestors


def _within_reach(tree: Tree, start: int, reach: int) -> Iterator[tuple[int, int]]:
    """Yield each other word that is at most ``reach`` arcs from ``start``, and how many it is."""
    front, n_arcs = [(start, ROOT)], 0  # Each word, and the one from which it was reached.
    while front and n_arcs < reach:
        front = [(far, near) for near, before in front for far in tree[near] if far != before]
        n_arcs += 1
        yield from ((position, n_arcs) for position, _ in front)
