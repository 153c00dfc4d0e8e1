"""Themes, confidence, small corpora and seeds."""

import copy
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from corpus import SUBJECTS, labelled, offline_map
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.neighbors import NearestNeighbors

from dgtext import CorpusMap
from dgtext.encoders._model_names import ENGLISH

TEXTS, LABELS = labelled(300)


@pytest.fixture(scope="module")
def bank(banking77):
    texts, y = banking77[1]
    return offline_map(random_state=0).fit(texts), y


@pytest.fixture(scope="module")
def lounges(data_dir, pretrained):
    pretrained(ENGLISH.address)
    reviews = pd.read_csv(data_dir / "lounge-reviews.csv.gz")["content"].sample(
        frac=1, random_state=0
    )
    return CorpusMap(random_state=0).fit(reviews[:1000]), reviews


def test_by_default_the_themes_are_the_things_that_people_speak_of(lounges):
    themes = lounges[0].themes_
    for subject in ("Food", "Drinks", "Staff", "Wifi", "Bathroom", "Seat", "General remarks"):
        assert themes["name"].str.contains(subject).any(), subject
    assert not themes["name"].str.contains(r"[\d(]|[Ll]ounge").any()
    assert themes["size"].is_monotonic_decreasing


def test_a_text_has_all_of_its_themes_and_their_opinions(lounges):
    found, reviews = lounges
    marks = found.themes_of()
    assert marks.index.equals(reviews.index[:1000])
    assert marks.sum().tolist() == found.themes_["size"].tolist()
    assert marks.sum(axis=1).mean() > 3
    has_theme = found.theme_labels_ >= 0
    assert marks.to_numpy()[has_theme, found.theme_labels_[has_theme]].all()
    batch = ["The food was awful. The staff were lovely. Please add more showers."]
    before = found.themes_.set_index("name")[["complaints", "praise", "requests"]]
    after = copy.copy(found).update(batch).themes_.set_index("name")[before.columns]
    added = (after - before).stack()
    assert {(name[:4], kind) for name, kind in added[added > 0].index} == {
        ("Food", "complaints"),
        ("Staf", "praise"),
        ("Bath", "requests"),
    }


def test_one_rule_counts_the_fitted_texts_and_later_ones(lounges):
    found, reviews = lounges
    pd.testing.assert_frame_equal(found.themes_of(reviews[:200]), found.themes_of()[:200])
    assert_array_equal(found.predict_themes(reviews[:200]), found.theme_labels_[:200])
    fitted, later = found.themes_of().mean(), found.themes_of(reviews[1000:1400]).mean()
    assert (
        (later - fitted).abs() < 3.3 * np.sqrt(fitted * (1 - fitted) * (1 / 1000 + 1 / 400))
    ).all()


def test_the_order_of_the_rows_changes_no_theme_and_no_count(lounges):
    found, reviews = lounges
    other = CorpusMap(random_state=0).fit(reviews[:1000].sort_index())
    pd.testing.assert_frame_equal(other.themes_of(), found.themes_of().sort_index())


def test_a_topics_theme_is_its_commonest_or_none():
    found = offline_map(n_topics=3, themes={"Boats": SUBJECTS["sea"].split()}).fit(TEXTS)
    sea = found.labels_[LABELS.index("sea")]
    assert found.topics_["theme"].to_dict() == {t: 0 if t == sea else -1 for t in range(3)}
    assert found.themes_[["name", "size", "topics"]].to_numpy().tolist() == [["Boats", 100, [sea]]]
    assert {*found.to_frame()["theme_name"]} == {"Boats", "No theme"}


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_n_themes_gives_that_many(count):
    assert len(offline_map(n_themes=count).fit(TEXTS).themes_) == count


def test_coded_texts_name_and_teach_the_themes():
    coded = pd.get_dummies(LABELS)[100:160]
    found = offline_map(unit="passage").fit(pd.Series(TEXTS), coded=coded)
    assert (found.to_frame()["theme_name"] == LABELS).mean() > 0.97
    with pytest.raises(ValueError, match="n_themes asks for a draft"):
        offline_map(n_themes=2).fit(TEXTS, coded=LABELS)


def test_a_new_name_changes_no_count():
    found = offline_map(random_state=0).fit(TEXTS)
    before = found.themes_of()
    found.rename(themes={0: "Zero"}).apply_codebook(found.codebook())
    assert_array_equal(found.themes_of(), before)
    assert found.themes_of(TEXTS[:3]).columns[0] == "Zero"
    with pytest.raises(ValueError, match="no theme 77"):
        found.rename(themes={77: "x"})


def test_no_topic_is_tiny_or_has_a_long_name(bank):
    found, _ = bank
    assert found.topics_["size"].min() >= 3
    assert found.topics_["name"].str.split().str.len().median() <= 6


def test_confidence_ranks_the_wrongly_placed_low(bank):
    found, y = bank
    frame = found.to_frame().assign(label=y).query("topic >= 0")
    commonest = frame.groupby("topic")["label"].transform(lambda labels: labels.mode()[0])
    assert frame["confidence"].between(0, 1).all()
    assert roc_auc_score(frame["label"] == commonest, frame["confidence"]) > 0.65


def test_the_map_keeps_topics_and_themes_together(bank):
    found, _ = bank
    near = NearestNeighbors(n_neighbors=10).fit(found.points_).kneighbors()[1]
    assert (found.labels_[near] == found.labels_[:, None]).mean() > 0.95
    centres = found.to_frame().query("topic >= 0").groupby("topic")[["x", "y"]].mean()
    nearest = NearestNeighbors(n_neighbors=1).fit(centres).kneighbors()[1][:, 0]
    themes = found.topics_["theme"].to_numpy()
    assert (themes[nearest] == themes)[themes >= 0].mean() > 0.6


def test_a_seed_moves_the_points_but_not_the_topics(bank, banking77):
    other = offline_map(random_state=1).fit(banking77[1][0])
    assert_array_equal(other.labels_, bank[0].labels_)
    assert not np.allclose(other.points_, bank[0].points_)


def test_texts_that_share_nothing_get_no_made_up_topics():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice([*"bcdfghklmnaeiou"], 9)) for _ in range(600)]
    texts = [" ".join(words[i : i + 4]) for i in range(0, 600, 4)]
    assert offline_map().fit(texts).topics_["name"].tolist() == ["Unrelated texts"]


def test_a_few_distinct_texts_get_topics_too():
    subjects = ["water pump", "brake light", "door lock"]
    texts = [f"{subject} {end}" for subject in subjects for end in ("failed", "broke", "is new")]
    found = offline_map(random_state=0).fit(texts * 9)
    assert adjusted_rand_score(np.tile(np.repeat(range(3), 3), 9), found.labels_) == 1
    assert sorted(found.topics_["name"]) == sorted(subjects)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("release", ["0.2.0", "0.2.0-later"])
def test_a_map_of_the_second_release_gains_themes(release):
    found = joblib.load(Path(__file__).parents[1] / "saved" / release / "map.joblib")
    assert sorted(found.themes_["topics"].sum()) == [*found.topics_.index]
    assert found.themes_["size"].sum() == found.topics_["size"].sum()
    assert found.to_frame().query("topic >= 0")["confidence"].between(0, 1).all()
