"""Writing, editing and applying a codebook."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from corpus import labelled
from numpy.testing import assert_array_equal
from sklearn.metrics import f1_score

from dgtext import CorpusMap
from dgtext.cli.mapping._writing import write_codebook

TEXTS, LABELS = labelled(300)


@pytest.fixture(scope="module")
def fitted(banking77):
    return CorpusMap(random_state=0).fit([*banking77[1][0], *["N/A"] * 9])


@pytest.fixture
def found(fitted):
    return copy.copy(fitted)


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.to_frame(), other.to_frame())
    pd.testing.assert_frame_equal(one.topics_, other.topics_)
    pd.testing.assert_frame_equal(one.themes_, other.themes_)


def with_row(book, **cells):
    return pd.concat([book, pd.DataFrame([cells])], ignore_index=True)


@pytest.mark.parametrize("name", ["book.csv", "book.xlsx"])
def test_an_unedited_codebook_changes_nothing(found, name, tmp_path):
    found.rename({0: "=cost; -5", 1: "N/A"})
    write_codebook(tmp_path / name, found.codebook())
    assert_same(copy.copy(found).apply_codebook(tmp_path / name), found)


def test_every_edit_at_once_and_then_again(found, fitted, banking77):
    texts, y = banking77[1]
    book, before = found.codebook(), fitted.labels_
    book.loc[[1, 4], "name"] = "Both", " both"
    book.loc[2, "theme"] = "Elsewhere"
    book.loc[3, "action"], book.loc[0, "action"] = "Noise", "split"
    book = with_row(
        book,
        theme="Ages",
        examples=[t for t, c in zip(*banking77[0], strict=True) if c == "age_limit"][:5],
    )
    frame, topics = found.apply_codebook(book).to_frame(), found.topics_
    is_free = frame["topic_name"] != "Ages"
    assert {*frame["topic"][np.isin(before, [1, 4]) & is_free]} == {1}
    assert not {0, 4} & {*topics.index}
    assert found.themes_["name"][topics["theme"][[2, 3]]].tolist() == ["Elsewhere", "Noise"]
    assert 3 not in found.drivers(np.arange(len(frame)), by="topic").index
    parts = frame["topic"][(before == 0) & is_free].unique()
    assert len(parts) > 1
    assert parts.min() >= len(fitted.topics_)
    assert f1_score(y == "age_limit", ~is_free[: len(y)]) > 0.6
    assert_array_equal(found.points_, fitted.points_)
    assert (found.predict([text + " " for text in texts]) == found.labels_[: len(y)]).mean() > 0.97
    assert (
        found.predict(["Is there a minimum age for children?"])[0]
        == frame["topic"][~is_free].iloc[0]
    )
    for again in (book, found.codebook()):
        assert_same(pickle.loads(pickle.dumps(found)).apply_codebook(again), found)


def test_a_merge_and_a_made_theme_can_be_taken_back(found, fitted):
    book = with_row(
        found.codebook().replace(found.topics_["name"][1], found.topics_["name"][0]),
        name="Mine",
        examples="change my pin",
    )
    assert len(found.apply_codebook(book).topics_) == len(fitted.topics_)
    assert found.topics_["name"].iloc[-1] == "Mine"
    assert_array_equal(found.apply_codebook(fitted.codebook()).labels_, fitted.labels_)


def test_a_codebook_applies_to_a_map_of_another_file():
    first = CorpusMap(random_state=0).fit(TEXTS)
    book = first.codebook().assign(
        name=[LABELS[first.labels_.tolist().index(t)] for t in range(3)], theme="All"
    )
    texts, labels = labelled(200, seed=5)
    other = CorpusMap(n_topics=5, random_state=0).fit(texts).apply_codebook(book)
    assert other.to_frame()["topic_name"].tolist() == labels
    assert other.themes_["name"].tolist() == ["All"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"topic": 2, "name": "Twice"}, "topic 2 is in row 2 too"),
        ({"topic": 999, "name": "Lost"}, "no topic 999"),
        ({"topic": "two", "name": "Odd"}, "'two'"),
        ({"name": "Bare"}, "neither"),
        ({"examples": "lost card"}, "no name"),
        ({"name": "Odd", "examples": "lost card", "action": "delete"}, "noise, split or empty"),
        ({"name": "Odd", "examples": "qqq zzz"}, "no word"),
    ],
)
def test_a_mistake_names_its_row_and_changes_nothing(found, fitted, cells, cause):
    book = with_row(found.codebook().assign(theme="One"), **cells)
    with pytest.raises(ValueError, match=f"row {len(book) - 1}: .*{cause}"):
        found.apply_codebook(book)
    assert_same(found, fitted)
