import unicodedata
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from dgtext import GraphOfWords, NgramIncidence, TextCleaner, WordGraph, split_sentences


def clean(text, **settings):
    return TextCleaner(**settings).fit_transform([text])[0]


def test_sentences_end_at_blank_lines_and_not_at_abbreviations():
    text = "Green Winter Pond\r\n\r\nMr. Hale cut\r\nthick ice. “Geese flew south,” he said. It is."
    assert split_sentences(text) == [
        "Green Winter Pond",
        "Mr. Hale cut thick ice.",
        '"Geese flew south," he said.',
    ]
    assert split_sentences(text, min_words=0)[-1] == "It is."


@pytest.mark.parametrize("text", ["привет мир", "καλημέρα κόσμε", "नमस्ते दुनिया", "café naïve"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_stay_whole_in_any_script_and_form(text, form):
    assert clean(unicodedata.normalize(form, text)) == text.split()


def test_negations_are_kept():
    assert clean("It is not, and never was; no, I don’t.") == ["not", "never", "no", "don't"]


def test_cleaner_options():
    text = "The Geese were running"
    assert clean(text, stop_words=None) == ["the", "geese", "were", "running"]
    assert clean(text, stop_words=["GEESE"], lowercase=False) == ["The", "were", "running"]
    assert clean(text, stemmer="porter") == ["gees", "run"]
    assert clean("x-ray film", tokenizer=str.split) == ["x-ray", "film"]
    with pytest.raises(ValueError, match="on sample 0"):
        clean(text, tokenizer=str.upper)


def test_common_words_are_learned_in_fit():
    cleaner = TextCleaner(drop_most_common=1).fit(["ice ice pond", "ice bean"])
    assert cleaner.transform(["bean bean bean ice"])[0] == ["bean"] * 3


@given(st.lists(st.sampled_from("abcdef"), max_size=30), st.integers(2, 8))
def test_weights_count_ngrams(tokens, window):
    ngrams = [tokens[i : i + window] for i in range(max(1, len(tokens) - window + 1))]
    expected = Counter(frozenset(pair) for ngram in ngrams for pair in combinations(set(ngram), 2))
    graph = GraphOfWords(window).transform([tokens])[0]
    pairs = [frozenset(graph.words[i] for i in edge) for edge in graph.edges]
    assert dict(zip(pairs, graph.weights, strict=True)) == expected
    assert graph.words == tuple(dict.fromkeys(tokens))
    assert all(i < j for i, j in graph.edges)


def test_graph_converters_and_immutability():
    graph = GraphOfWords().transform([list("abcde")])[0]
    assert graph.to_networkx()["b"]["c"]["weight"] == graph.to_scipy()[2, 1] == 2
    with pytest.raises(ValueError, match="read-only"):
        graph.weights[0] = 5
    with pytest.raises(AttributeError):
        graph.words = ()
    with pytest.raises(ValueError, match="negative"):
        WordGraph(["a", "b"], [(0, 1)], [-1])


def test_incidence_equals_count_vectorizer():
    texts = ["ice pond ice pond ice pond", "deep green pond ice pond"]
    reference, ours = CountVectorizer(ngram_range=(3, 3), binary=True), NgramIncidence()
    table = ours.fit_transform([text.split() for text in texts])
    assert (table != reference.fit_transform(texts)).nnz == 0
    assert list(ours.get_feature_names_out()) == list(reference.get_feature_names_out())


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("english", ["He took his Ph.D. in Oslo.", "Wait for tram no. 7 at the gate."]),
        ("en", ['"Is it cold?" he asked.', "It was 2.50 below."]),
        ("german", ["Am 3. Mai kam der Frost.", "Es schneite."]),
        ("hindi", ["यह घर है।", "वह पेड़ है।"]),
    ],
)
def test_sentences_by_language(language, sentences):
    assert split_sentences(" ".join(sentences), 0, language=language) == sentences


def test_a_long_paragraph_is_split_as_a_short_one():
    sentences = ['Dr. Lee said "Go. Now." to us.', "Geese flew south."] * 3000
    assert split_sentences(" ".join(sentences), 0) == sentences
    assert split_sentences("ice " * 30_000 + "melts. Geese flew.", 0)[1] == "Geese flew."


def test_a_sentence_keeps_a_broken_word_whole():
    assert split_sentences("We har-\nvested green beans.") == ["We harvested green beans."]


def test_turkish_capital_i():
    assert clean("İzmir I\u0307zmir izmir") == ["izmir"] * 3


def test_a_stem_does_not_depend_on_the_words_before():
    words = ["الكتاب", "يكتبون", "فسيكتبونها", "المعلمات", "كتبتم", "بالقلم", "والمدرسة", "سيذهبون"]
    cleaner = TextCleaner(None, stemmer="arabic").fit(words)
    assert list(cleaner.transform(words)) == [cleaner.transform([word])[0] for word in words]


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=9)), st.integers(2, 5))
def test_graphs_counted_together_equal_those_counted_alone(samples, window):
    step = GraphOfWords(window)
    assert list(step.transform(samples)) == [step.transform([tokens])[0] for tokens in samples]


@given(st.lists(st.sampled_from([*"aB1 .?\"'()东。é👍", "Dr. ", "! No"]), max_size=60).map("".join))
def test_sentences_lose_no_character(text):
    assert "".join("".join(split_sentences(text, 0)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "sentences",
    [
        ["Late again :( I rang.", "Nobody came.", "Then it worked :-) Thanks."],
        ['My 27" screen died.', "I sent it back.", 'The 24" one is fine.'],
        ['A ¾" pipe leaks.', 'A ½" one holds.', "Good."],
        ['He said "I want the 27" screen. It is big" and left.', "Good."],
        ["It cost < 5 euros.", "It came late.", "It weighs > 2 kg."],
        ["I <3 it.", "It is good.", "Go to Help -> About."],
        ["The '90s were fun.", "I left.", "The dogs' bowls stayed."],
        ["It broke (again.", "I rang.", "See item 3] below."],
        ['He said "Go. Now go" and left.', "It was late (very late. Too late) then."],
        ['She asked "is it 27" and left.', "It was.", 'He said "no" twice.'],
    ],
)
def test_only_marks_that_pair_hold_sentences_together(sentences):
    assert split_sentences(" ".join(sentences), min_words=0) == sentences
