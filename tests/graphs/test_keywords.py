import gzip
import json

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer

from dgtext import GraphOfWords, KeywordExtractor
from dgtext.graphs._phrases import page_ranks
from dgtext.text._corpus import Corpus


def phrases(text, **settings):
    return [phrase for phrase, _ in KeywordExtractor(**settings).fit_transform([text])[0]]


def test_page_ranks_are_networkxs():
    texts = [own.split() for own in ("a b c a d e f b g", "", "c x y z x w v u c")]
    expected = []
    for words, graph in zip(texts, GraphOfWords(4).fit_transform(texts), strict=True):
        peer, restart = nx.Graph(), dict.fromkeys(words, 0)
        for (u, v), weight in zip(graph.edges, graph.weights, strict=True):
            peer.add_edge(graph.words[u], graph.words[v], weight=weight)
        for place, word in enumerate(words, 1):
            restart[word] += 1 / place
        expected += map(nx.pagerank(peer, personalization=restart).get, words)
    assert_allclose(page_ranks(Corpus.of(texts), 4), expected, atol=1e-4)


def test_phrases_are_spelled_as_in_the_text_and_end_at_a_stop():
    text = "NASA’s Café-Racer uses <b>C++</b>, and 12 well-kept Straße maps.\n\nIce"
    found = phrases(text, n_keywords=99)
    assert {"NASA’s Café-Racer", "C++", "well-kept Straße maps", "Ice"} <= {*found}
    assert all(phrase in text or "C++" in phrase for phrase in found)
    assert not {"and", "12", "b", "maps Ice"} & {*found}


def test_a_word_in_every_text_ranks_last():
    extractor = KeywordExtractor().fit([f"Bank, {word}." for word in ("fee", "card", "loan") * 9])
    assert [phrase for phrase, _ in extractor.transform(["Bank, fee."])[0]] == ["fee", "Bank"]


@pytest.mark.parametrize("text", ["", None, "the of and", "12 34 !!"])
def test_a_text_without_words_has_no_phrases(text):
    assert phrases(text) == []


def test_other_languages():
    assert phrases("Der alte Hund und die Katze", stop_words="german")[0] == "alte Hund"
    assert all(own in "银行卡丢失。银行卡" for own in phrases("银行卡丢失。银行卡") or [None])


def test_inspec(data_dir):
    with gzip.open(data_dir / "keyphrases-inspec.jsonl.gz") as file:
        texts, gold = zip(*(json.loads(line).values() for line in file), strict=True)
    found = KeywordExtractor().fit_transform(texts)
    hits = [
        len({phrase.lower() for phrase, _ in own} & {*map(str.lower, truth)})
        for own, truth in zip(found, gold, strict=True)
    ]
    assert np.mean(2 * np.array(hits) / [10 + len(truth) for truth in gold]) > 0.2


def phrases_of(text):
    return {phrase for phrase, _ in KeywordExtractor(99).fit_transform([text])[0]}


def test_names_with_marks_stay_whole():
    names = {"Vue.js", "AT&T", "R&D", "TCP/IP", "ASP.NET", "max_iter", "Q&A's"}
    assert phrases_of(", ".join(names)) == names
    assert phrases_of("slow.Delivery, cheap/quick, late.but") == {
        *["slow", "Delivery", "cheap", "quick", "late"]
    }


@pytest.mark.parametrize(
    "between", ["\n", "\r\n", "\t", "\n- ", "      ", "\u2028", "<br>", "</li><li>"]
)
def test_no_phrase_spans_two_items(between):
    found = phrases_of(between.join(["goat cheese", "rye bread", "Green tea"]))
    assert {phrase for phrase in found if " " in phrase} == {
        "goat cheese",
        "rye bread",
        "Green tea",
    }


def test_a_phrase_spans_the_lines_of_wrapped_prose():
    lines = [
        "It was in the spring that we first saw the rye",
        "\tbread, and after that it was off to the New",
        "York of our dreams.",
    ]
    assert {"rye bread", "New York"} <= phrases_of("\n".join(lines))


def test_the_idf_is_scikit_learns():
    texts = ["pond ice", "pond beans", "pond ice geese"]
    theirs = TfidfVectorizer().fit(texts)
    expected = dict(zip(theirs.get_feature_names_out(), theirs.idf_, strict=True))
    assert KeywordExtractor().fit(texts).idf_ == pytest.approx(expected)
