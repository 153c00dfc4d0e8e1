"""Writing, editing and applying a codebook."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpus import SUBJECTS, labelled, offline_map
from numpy.testing import assert_array_equal
from sklearn.metrics import f1_score

import dgtext
from dgtext.reports.files._tables import write_codebook

TEXTS, LABELS = labelled(300)


@pytest.fixture(scope="module")
def fitted(banking77):
    return offline_map(random_state=0).fit([*banking77[1][0], *["N/A"] * 9])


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


@pytest.mark.parametrize("column", ["map", "theme", "examples", "description", "action", "texts"])
def test_deleting_a_column_changes_nothing(found, fitted, column):
    book = found.codebook()
    if column == "theme":
        book = book.dropna(subset="topic")
    assert_same(found.apply_codebook(book.drop(columns=column)), fitted)


def test_the_topics_rows_alone_delete_no_theme():
    found = offline_map(themes=[*SUBJECTS, "Parking"], random_state=0).fit(TEXTS)
    book = found.codebook().dropna(subset="topic")
    assert_same(copy.copy(found).apply_codebook(book), found)


def test_a_new_name_can_be_applied_twice_without_the_stamps(found):
    book, before = found.codebook().drop(columns="map"), found.themes_of()
    book.loc[book["topic"].isna() & (book["theme"] == before.columns[0]), "theme"] = "Renamed"
    assert_array_equal(found.apply_codebook(book).apply_codebook(book).themes_of(), before)


def test_every_edit_at_once_and_then_again(found, fitted, banking77):
    texts, y = banking77[1]
    book, before = found.codebook(), fitted.labels_
    book.loc[[1, 4], "name"] = "Both", " both"
    book.loc[2, "theme"] = "Elsewhere"
    book.loc[3, "action"], book.loc[0, "action"] = "Noise", "split"
    examples = [t for t, c in zip(*banking77[0], strict=True) if c == "age_limit"][:5]
    book = with_row(book, theme="Ages", examples=examples)
    frame, topics, marks = found.apply_codebook(book).to_frame(), found.topics_, found.themes_of()
    assert {*frame["topic"][np.isin(before, [1, 4])]} == {1}
    assert not {0, 4} & {*topics.index}
    assert_array_equal(marks["Elsewhere"], before == 2)
    assert not marks[before == 3].any(axis=None)
    assert 3 not in found.drivers(np.arange(len(frame)), by="topic").index
    parts = frame["topic"][before == 0].unique()
    assert len(parts) > 1
    assert parts.min() >= len(fitted.topics_)
    assert f1_score(y == "age_limit", marks["Ages"][: len(y)]) > 0.6
    assert_array_equal(found.points_, fitted.points_)
    assert (found.predict([text + " " for text in texts]) == found.labels_[: len(y)]).mean() > 0.97
    assert found.themes_of(["How old do I need to be to open an account?"])["Ages"].all()
    for again in (book, found.codebook()):
        assert_same(pickle.loads(pickle.dumps(found)).apply_codebook(again), found)
    assert_same(copy.copy(fitted).apply_codebook(found.codebook()), found)  # As in a later run.


def test_themes_are_renamed_merged_and_deleted_by_their_rows(found):
    book, before = found.codebook(), found.themes_of()
    first, second, third, fourth = before.columns[:4]
    book["theme"] = book["theme"].replace({first: "Mine", second: "Mine"})
    book.loc[book["topic"].isna() & (book["theme"] == third), "theme"] = "Renamed"
    marks = found.apply_codebook(book).themes_of()
    assert marks.columns.tolist() == ["Mine", "Renamed", *before.columns[3:]]
    assert_array_equal(marks["Mine"], before[first] | before[second])
    assert_array_equal(marks.iloc[:, 1:], before.iloc[:, 2:])
    without = book[book["topic"].notna() | (book["theme"] != fourth)]
    assert fourth not in found.apply_codebook(without).apply_codebook(without).themes_of()


def test_a_moved_topic_leaves_its_theme(found):
    topic = found.topics_.query("theme == 0").index[0]
    book, (old, new), inside = found.codebook(), found.themes_["name"][:2], found.labels_ == topic
    book.loc[topic, "theme"] = new
    before, after = found.themes_of(), found.apply_codebook(book).themes_of()
    assert (after[new][inside].all(), after[old][inside].any()) == (True, False)
    assert_array_equal(after[~inside], before[~inside])


def test_edits_can_be_taken_back(found, fitted):
    book = found.codebook().replace(found.topics_["name"][1], found.topics_["name"][0])
    found.apply_codebook(with_row(book, name="Mine", examples="change my pin"))
    assert (len(found.topics_), found.themes_["name"].iloc[-1]) == (len(fitted.topics_) - 1, "Mine")
    assert_same(found.apply_codebook(fitted.codebook()), fitted)


def test_some_rows_change_only_what_they_name(found, fitted):
    found.apply_codebook(pd.DataFrame({"topic": [2, None], "name": ["Two", "Ages"]}))
    assert found.themes_["name"].tolist() == [*fitted.themes_["name"], "Ages"]
    assert found.topics_["name"][2] == "Two"


def test_on_another_map_the_themes_apply_and_the_topics_do_not(fitted):
    book = offline_map(random_state=0).fit(TEXTS, coded=LABELS).codebook()
    book["keywords"] = book["theme"].map(SUBJECTS).str.replace(" ", ",")
    book.loc[:2, ["name", "action"]] = "Renamed", "noise"
    texts, labels = labelled(200, seed=5)
    other = offline_map(n_topics=5, random_state=0).fit(texts)
    names = other.topics_["name"].tolist()
    with pytest.warns(UserWarning, match="from another map"):
        other.apply_codebook(book)
    assert other.to_frame()["theme_name"].tolist() == labels
    assert (other.topics_["name"].tolist(), other.topics_["aside"].any()) == (names, False)


@pytest.mark.filterwarnings("ignore:The codebook is from another map")
@pytest.mark.parametrize("seed", [0, 5], ids=["the same texts", "other texts"])
def test_a_codebook_of_the_third_release_gives_its_themes(seed):
    first = offline_map(random_state=0).fit(TEXTS)
    book = first.codebook().loc[:2, :"texts"]
    subjects = [LABELS[first.labels_.tolist().index(topic)] for topic in range(3)]
    book["theme"] = ["Sea" if subject == "sea" else "Rest" for subject in subjects]
    texts, labels = labelled(300, seed)
    marks = offline_map(random_state=0).fit(texts).apply_codebook(book).themes_of()
    assert {*marks} == {"Sea", "Rest"}
    assert f1_score(np.array(labels) == "sea", marks["Sea"]) > 0.9


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_map_of_the_third_release_keeps_its_themes_and_takes_new_ones():
    path = Path(__file__).parents[2] / "saved/0.3.0/edited_map.joblib"
    found, saved = dgtext.load(path), dgtext.load(path)
    assert_same(found.apply_codebook(found.codebook()), saved)
    with pytest.warns(UserWarning, match="coded anew"):
        found.apply_codebook(with_row(found.codebook(), theme="Cafés", keywords="café"))
    marks = found.themes_of()
    assert_array_equal(marks.pop("Cafés"), found.to_frame()["text"].str.contains("café"))
    pd.testing.assert_frame_equal(marks, saved.themes_of())


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"topic": 2, "name": "Twice"}, "topic 2 is in row 2 too"),
        ({"topic": 999, "name": "Lost"}, "no topic 999"),
        ({"topic": "two", "name": "Odd"}, "'two'"),
        ({"examples": "lost card"}, "no name"),
        ({"name": "Odd", "examples": "lost card", "action": "delete"}, "noise, split or empty"),
        ({"name": "Odd", "keywords": "$$"}, "no word"),
    ],
)
def test_a_mistake_names_its_row_and_changes_nothing(found, fitted, cells, cause):
    book = with_row(found.codebook().assign(theme="One"), **cells)
    with pytest.raises(ValueError, match=f"row {len(book) - 1}.*{cause}"):
        found.apply_codebook(book)
    assert_same(found, fitted)
