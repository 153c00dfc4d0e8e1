"""Themes, confidence, small corpora and seeds."""

from pathlib import Path

import joblib
import numpy as np
import pytest
from corpus import labelled
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.neighbors import NearestNeighbors

from dgtext import CorpusMap

TEXTS, LABELS = labelled(300)


@pytest.fixture(scope="module")
def bank(banking77):
    texts, y = banking77[1]
    return CorpusMap(random_state=0).fit(texts), y


def test_themes_group_the_topics_that_lie_close():
    labels = np.repeat(range(6), [90, 80, 70, 60, 50, 40])
    vectors = np.eye(30)[labels] + 0.8 * np.eye(30)[10 + labels % 2]
    vectors += np.random.default_rng(0).normal(0, 0.04, vectors.shape)
    texts = [f"word{label} and number{i}" for i, label in enumerate(labels)]
    found = CorpusMap(n_themes=2, random_state=0).fit(texts, vectors=vectors)
    assert_array_equal(found.labels_, labels)
    assert found.themes_["topics"].tolist() == [[0, 2, 4], [1, 3, 5]]
    assert found.themes_["size"].tolist() == [210, 180]
    assert found.themes_["name"].tolist() == ["word0, word2 and word4", "word1, word3 and word5"]
    assert_array_equal(found.theme_labels_, labels % 2)
    assert_array_equal(found.predict_themes(texts, vectors=vectors + 0.01), labels % 2)


def test_a_theme_of_one_topic_follows_its_name():
    found = CorpusMap(n_topics=3, random_state=0).fit(TEXTS)
    found.rename({0: "Zero"}, themes={1: "Second theme"}).rename({1: "One"})
    assert found.themes_["name"].tolist()[:2] == ["Zero", "Second theme"]
    with pytest.raises(ValueError, match="no theme 7"):
        found.rename(themes={7: "x"})


def test_there_are_ten_themes_and_no_tiny_topic(bank):
    found, _ = bank
    assert (found.themes_["name"] != "Unrelated texts").sum() == 10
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
    assert (themes[nearest] == themes).mean() > 0.8


def test_a_seed_moves_the_points_but_not_the_topics(bank, banking77):
    other = CorpusMap(random_state=1).fit(banking77[1][0])
    assert_array_equal(other.labels_, bank[0].labels_)
    assert not np.allclose(other.points_, bank[0].points_)


def test_texts_that_share_nothing_get_no_made_up_topics():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice([*"bcdfghklmnaeiou"], 9)) for _ in range(600)]
    texts = [" ".join(words[i : i + 4]) for i in range(0, 600, 4)]
    assert CorpusMap().fit(texts).topics_["name"].tolist() == ["Unrelated texts"]


def test_a_few_distinct_texts_get_topics_too():
    subjects = ["water pump", "brake light", "door lock"]
    texts = [f"{subject} {end}" for subject in subjects for end in ("failed", "broke", "is new")]
    found = CorpusMap(random_state=0).fit(texts * 9)
    assert adjusted_rand_score(np.tile(np.repeat(range(3), 3), 9), found.labels_) == 1
    assert sorted(found.topics_["name"]) == sorted(subjects)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("release", ["0.2.0", "0.2.0-later"])
def test_a_map_of_the_second_release_gains_themes(release):
    found = joblib.load(Path(__file__).parents[1] / "saved" / release / "map.joblib")
    assert sorted(found.themes_["topics"].sum()) == [*found.topics_.index]
    assert found.themes_["size"].sum() == found.topics_["size"].sum()
    assert found.to_frame().query("topic >= 0")["confidence"].between(0, 1).all()
