import pickle

import networkx as nx
import pytest
from sklearn.base import clone

from dgtext import DGRealizer, GraphOfWords, WordGraph, datasets


def edges_of(graph):
    return {frozenset(own): weight for *own, weight in graph.to_networkx().edges(data="weight")}


@pytest.mark.parametrize("form", [dict, lambda table: table.get])
def test_related_words_gain_edges_and_no_other_changes(form):
    related = {"e": ["a", "e", "zebra"], "a": "e", "b": {"c"}, "zebra": ["b", "e"]}
    texts = [[*"abcde"], [], ["a"], ["e", "e"], ["zebra"]]
    plain, rich = (GraphOfWords(related=own).transform(texts) for own in (None, form(related)))
    assert edges_of(rich[0]) == edges_of(plain[0]) | {frozenset("ae"): 1}
    assert edges_of(rich[0])[frozenset("bc")] == 2
    assert [*rich[1:]] == [*plain[1:]]


def test_wordnet_joins_synonyms_and_kinds_in_any_form(data_dir):
    step = clone(GraphOfWords(2, related=datasets.load_wordnet()))
    text = ["cars", "the", "oaks", "of", "automobile", "qzx", "trees"]
    rich = pickle.loads(pickle.dumps(step)).transform([text])[0]
    added = edges_of(rich).keys() - edges_of(GraphOfWords(2).transform([text])[0])
    assert added == {frozenset(["cars", "automobile"]), frozenset(["oaks", "trees"])}


def test_a_missing_or_damaged_wordnet_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="download=True"):
        datasets.load_wordnet(data_home=tmp_path)
    (tmp_path / "wordnet.zip").write_text("no")
    with pytest.raises(ValueError, match="damaged"):
        datasets.load_wordnet(data_home=tmp_path)


def test_from_networkx():
    graph = GraphOfWords().transform([[*"abcde"]])[0]
    assert WordGraph.from_networkx(graph.to_networkx()) == graph
    parse = nx.MultiDiGraph([("flew", "geese"), ("flew", 3), (3, 3)])
    parse.add_edge(3, "flew", weight=0.5)
    parse.add_node("alone")
    graphs = [*map(WordGraph.from_networkx, (parse, nx.Graph(), nx.empty_graph(1)))]
    assert edges_of(graphs[0]) == {frozenset(["flew", "geese"]): 1, frozenset(["flew", "3"]): 0.5}
    for unfold in (False, True):
        report = DGRealizer(2, random_state=0, unfold=unfold).fit(graphs).report(graphs)
        assert report["n_words"].tolist() == [4, 0, 1]
        assert report["lde"].max() < 1e-3
    with pytest.raises(ValueError, match="attribute 'length'"):
        WordGraph.from_networkx(parse, weight="length")
    with pytest.raises(ValueError, match="distinct"):
        WordGraph.from_networkx(nx.Graph([(1, "1")]))
