"""What is done to save time gives the results of the long way, or nearly."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import dgtext
from dgtext import CorpusMap, OpinionClassifier
from dgtext._core.working import _parallel
from dgtext.coding.opinions import _second_reader
from dgtext.encoders._model_names import ENGLISH, OF_OPINIONS
from dgtext.encoders._text_model import TextModel, text_model
from dgtext.maps._corpus_map import project_of
from dgtext.passages import _cutting, _passages, _student, _table
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import respelled
from dgtext.passages.vectors._space import OWN
from dgtext.project import _starting
from dgtext.text._words import _words_by_rules, find_words, fold

PARTS = [
    *" \n-'.,/’\xa0\u200bé\u0301东京👍İ",
    *("dont", "IM", "pond's", "3.5", "C++", "www.a.org/b", "<br>", "&amp;lt;", "x" * 30),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_the_words_of_a_texts_pieces_are_those_of_the_whole(text):
    assert find_words(text) == _words_by_rules(text)
    for stop_words in (frozenset(), frozenset(["the"])):
        whole = _words_by_rules(fold(respelled(text, stop_words)))
        assert _cutting._words(text, (0, len(text)), stop_words) == whole


@pytest.fixture
def hotels(data_dir, pretrained):
    pretrained(ENGLISH.address)
    return pd.read_csv(data_dir / "coded-hotels.csv.gz")[:700]


def test_the_second_network_reads_the_doubtful_passages(hotels, monkeypatch):
    texts, read, encode = hotels["text"].tolist(), set(), TextModel.encode

    def noted(model, strings, *arguments):
        read.update(strings if model.name.address == OF_OPINIONS.address else ())
        return encode(model, strings, *arguments)

    monkeypatch.setattr(TextModel, "encode", noted)
    with monkeypatch.context() as patched:
        patched.setattr(_second_reader, "_TAUGHT_PASSAGES", 150)
        quick = OpinionClassifier().fit(texts)
    opinions = quick.mentions(texts)["opinion"]
    assert 150 < len(read) < 0.65 * len(opinions)

    alone = np.vstack([quick.predict_proba([text]) for text in texts[:30]])
    assert_array_equal(alone, quick.predict_proba(texts)[:30])
    assert (opinions == OpinionClassifier().fit(texts).mentions(texts)["opinion"]).mean() > 0.975


def test_a_student_comes_near_to_the_model_on_passages_that_it_has_not_seen(hotels):
    reader, texts = PassageReader.of(True, "en"), hotels["text"].tolist()
    student = _student.TokenStudent.of(reader.model, reader.read(texts[:600], None), reader.encode)
    unseen = texts[600:]
    vectors, truth = student(unseen), reader.encode(unseen)
    assert np.mean((vectors @ truth.T).argmax(axis=1) == np.arange(len(unseen))) > 0.7
    assert_array_equal(student(unseen[::-7]), vectors[::-7])
    assert not student([" "]).any()


def test_the_topics_of_many_long_texts_need_no_model(hotels, monkeypatch, tmp_path):
    monkeypatch.setattr(_starting, "_MOST_CHARACTERS", 1000)
    reviews = hotels.groupby("review")["text"].agg(" ".join).tolist()
    found = CorpusMap(themes=["Staff", "Rooms"], random_state=0).fit(reviews[:-10])
    assert project_of(found).topic_map.space.kind == OWN
    found.save(tmp_path / "hotels.dgtext")
    loaded = dgtext.load(tmp_path / "hotels.dgtext")
    pd.testing.assert_frame_equal(loaded.themes_of(reviews[-10:]), found.themes_of(reviews[-10:]))
    assert len(loaded.update(reviews[-10:]).labels_) == len(reviews)


@pytest.mark.parametrize("model", ["auto", False])
def test_other_processes_cut_and_code_as_this_one_does(hotels, model, monkeypatch):
    monkeypatch.setattr(_starting, "_MOST_CHARACTERS", 1000)
    monkeypatch.setattr(_passages, "_BLOCK", 300)
    monkeypatch.setattr(_second_reader, "_TAUGHT_PASSAGES", 150)
    monkeypatch.setattr(_cutting, "_WORTH_PROCESSES", 1000)
    monkeypatch.setattr(_cutting, "_CHUNK", 10_000)
    ways, in_order = [], _parallel.in_order

    def noted(tasks, n_jobs, prefer, early):
        ways.append(prefer)
        return in_order(tasks, n_jobs, prefer, early)

    monkeypatch.setattr(_parallel, "in_order", noted)
    settings = {"themes": ["Staff", "Rooms"], "pretrained": model, "random_state": 0}
    here = CorpusMap(**settings).fit(hotels["text"]).passages()
    assert "processes" not in ways
    there = CorpusMap(**settings, n_jobs=2).fit(hotels["text"]).passages()
    assert ways.count("processes") == 2
    pd.testing.assert_frame_equal(there, here)
    assert here["opinion"].notna().all()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PARTS, "_", "2", "Theyre"]), max_size=6).map("".join))
def test_no_contraction_is_missed_by_the_quick_test(text):
    plain = _table.plainly_typed(text, False, is_english=False)
    by_pattern = _table._BARE_CONTRACTION.sub(_table._with_apostrophe, plain)
    assert _table.plainly_typed(text, False, is_english=True) == by_pattern


def test_examples_are_read_once_and_again_if_their_file_is_damaged(
    pretrained, monkeypatch, tmp_path
):
    pretrained(ENGLISH.address)
    model, examples = text_model(ENGLISH, False), ["The soup was cold.", "Lovely people."]
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    truth = model.encode(examples, None)
    assert_array_equal(model.encode_examples(examples, None), truth)
    with monkeypatch.context() as patched:
        patched.setattr(model, "encode", None)
        assert_array_equal(model.encode_examples(examples, None), truth)

    [path] = (tmp_path / "examples").iterdir()
    whole = path.read_bytes()
    for damaged in (b"", whole[:100], whole[:500] + bytes(8) + whole[508:]):
        path.write_bytes(damaged)
        assert_array_equal(model.encode_examples(examples, None), truth)
