"""Later texts are counted as the fitted ones are, once each, and only a new subject is new."""

import copy
import pickle
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from corpus import labelled, offline_flags, offline_map
from numpy.testing import assert_array_equal

import dgtext
from dgtext.cli import main
from dgtext.topics.growing._known import known_rows
from dgtext.topics.growing._voting import HeldOut, Vote

SHORT_ANSWERS = ["Too dear", "Parking", "", "good", "More seats"]


@pytest.fixture(scope="module")
def reviews(data_dir):
    texts = pd.read_csv(data_dir / "lounge-reviews.csv.gz")["content"].to_numpy(object)
    return np.random.default_rng(0).permutation(texts).tolist()


@pytest.fixture(scope="module")
def lounge_map(reviews):
    return offline_map(random_state=0).fit(reviews[:1000])


def largest_gap(fitted, later):
    shares = pd.concat(
        [pd.Series(labels).value_counts(normalize=True) for labels in (fitted, later)], axis=1
    )
    return shares.fillna(0).diff(axis=1).abs().max().max()


def test_unseen_texts_fall_into_the_topics_as_the_fitted_ones_did(lounge_map, reviews):
    assert largest_gap(lounge_map.labels_, lounge_map.predict(reviews[1000:])) < 0.05


def test_so_they_do_into_the_topics_of_a_codebook(lounge_map, reviews):
    found = copy.deepcopy(lounge_map)
    book = found.codebook()
    book.loc[0, "action"] = "split"
    book.loc[len(book), ["name", "examples"]] = "Dirt", "Dirty tables.\nThe toilets were filthy."
    found.apply_codebook(book)
    assert largest_gap(found.labels_, found.predict(reviews[1000:])) < 0.05


def test_an_update_with_more_of_the_same_makes_no_trend(lounge_map, reviews):
    with warnings.catch_warnings(action="ignore"):
        found = copy.deepcopy(lounge_map).update(reviews[1000:])
    days = ["2024-01-15"] * 1000 + ["2024-02-15"] * (len(found.labels_) - 1000)
    for by in ("theme", "topic"):
        assert {*found.trends(days, by, period="month")["trend"]} == {""}


def test_the_command_invents_no_change_and_finds_a_doubling(reviews, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def findings(texts, flag):
        pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
        assert main(["map", "in.csv", "-q", "--table=t.csv", *offline_flags([flag])]) == 0
        lines = capsys.readouterr().out.splitlines()
        return [line for line in lines if line.startswith(("Grew", "Shrank", "New"))]

    findings(reviews[:1000], "--save-model=m.joblib")
    assert findings(reviews[1000:], "--model=m.joblib") == []
    later = pd.read_csv("t.csv")
    marks = later["themes"].str.get_dummies("; ")
    name = (marks.mean() - 0.1).abs().idxmin()
    inside, outside = later["text"][marks[name] == 1], later["text"][marks[name] == 0]
    n_inside = 2 * dgtext.load("m.joblib").themes_of()[name].sum()
    drawn = inside.sample(n_inside, replace=True, random_state=0)
    doubled = [*drawn, *outside[: 1000 - n_inside]]
    assert findings(doubled, "--model=m.joblib")[0].startswith("Grew: ")
    assert any(name in line for line in findings(doubled, "--model=m.joblib"))


def test_weights_give_each_topic_its_count():
    """With equal weights, topic 0 would win many of the rows of topic 1."""
    topics, rng = np.repeat([0, 1], 500), np.random.default_rng(0)
    pull = np.where(topics == 0, 0.75, 0.45)[:, None]
    found = rng.integers(500, size=(1000, 15)) + 500 * (rng.random((1000, 15)) > pull)
    equal = Vote(topics, np.ones(2), 0.0)
    balanced = Vote.balanced(topics, HeldOut(np.arange(1000), found, np.arange(1000)))
    assert np.sum(equal(found) == 0) > 620
    assert abs(np.sum(balanced(found) == 0) - 500) <= 5
    assert balanced.bias == pytest.approx((np.sum(equal(found) == 0) - 500) ** 2 / 250)


def test_weights_match_texts_and_not_passages():
    """Topic 1 has twenty passages of two texts, and would win those of twenty others."""
    topics, texts = np.repeat([0, 1], [980, 20]), np.r_[np.arange(980), 980 + np.arange(20) % 2]
    found = np.zeros((1000, 15), int)
    found[:20, :6] = 999
    held_out = HeldOut(np.arange(1000), found, texts)
    assert np.sum(Vote(topics, np.ones(2), 0.0)(found) == 1) == 20
    assert np.sum(Vote.balanced(topics, held_out)(found) == 1) < 20


def test_a_saved_map_need_not_learn_again(monkeypatch):
    found, later = offline_map(random_state=0).fit(labelled(300)[0]), labelled(60, seed=1)[0]
    loaded = pickle.loads(pickle.dumps(found))
    monkeypatch.setattr("dgtext.DGVectorizer.fit", None)
    assert_array_equal(loaded.predict(later), found.predict(later))


def month(seed, n=200):
    """Each third row is a short answer, which other months have too."""
    rng = np.random.default_rng(seed)
    texts = [f"{text} {rng.integers(10**6)}" for text in labelled(n, seed)[0]]
    return [str(rng.choice(SHORT_ANSWERS)) if i % 3 == 1 else text for i, text in enumerate(texts)]


def test_the_rows_that_a_map_has_are_known():
    may, june, july = month(0), month(1), month(2)
    for batch, known in [
        (july, []),
        (june, range(200)),
        (may + june + july, range(400)),
        (july + june + may, range(200, 600)),
        (june[150:] + july, range(50)),
        (june[:4], range(4)),
    ]:
        assert np.flatnonzero(known_rows(may + june, batch)).tolist() == [*known]


def test_in_another_order_as_many_of_each_are_known():
    june, july = month(1), month(2)
    batch = np.random.default_rng(0).permutation(np.array(june + july, object)).tolist()
    assert sorted(np.array(batch, object)[~known_rows(june, batch)]) == sorted(july)


@pytest.mark.parametrize("n_distinct", [3, 40, 400, 4000])
def test_people_who_say_the_same_still_count(n_distinct):
    rng = np.random.default_rng(0)
    answers = np.array([f"This is what many people say, number {i}." for i in range(n_distinct)])
    june, july = rng.choice(answers, (2, 300)).tolist()
    assert not known_rows(june, july).any()
    assert n_distinct == 3 or known_rows(june, june + july).tolist() == [True] * 300 + [False] * 300


def test_update_takes_in_only_the_new_rows():
    export = pd.DataFrame({"text": month(1) + month(2), "stars": np.arange(400) % 5})
    found = offline_map(random_state=0).fit(export["text"][:200])
    with pytest.warns(UserWarning, match="200 of 400 texts were on the map already"):
        found.update(export["text"])
    with pytest.warns(UserWarning, match="200 of 200 texts"):
        found.update(month(2))
    assert found.to_frame()["text"].to_dict() == export["text"].to_dict()


def test_the_command_compares_and_takes_in_only_the_new_rows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sea = [text for text, label in zip(*labelled(300, seed=1), strict=True) if label == "sea"]
    for name, texts in {"june": labelled(300)[0], "both": labelled(300)[0] + sea}.items():
        pd.DataFrame({"text": texts}).to_csv(f"{name}.csv", index=False)
    assert main(["map", "june.csv", "-q", "--save-model=a.joblib", "--no-pretrained"]) == 0
    assert main(["map", "both.csv", "-q", "--model=a.joblib", "--save-model=b.joblib"]) == 0
    printed = capsys.readouterr().out
    assert re.search(
        r"Grew: .* (9\d|100)% of the texts in the new rows .*, against 3\d% before", printed
    )
    assert "300 of 400 texts were on the map already" in printed
    assert main(["map", "both.csv", "-q", "--model=b.joblib", "--table=t.csv"]) == 0
    assert "The map has all of these texts already" in capsys.readouterr().out
    assert len(pd.read_csv("t.csv")) == 400


def sentences(starts, ends):
    return [f"{start} {end}." for start in starts.split("|") for end in ends.split("|")]


@pytest.mark.parametrize(
    ("planted", "is_new"),
    [
        (
            sentences(
                "Thanks to Marisela, who|I must say Marisela|Marisela|Today Marisela",
                "was friendly|looked after us|was helpful|was wonderful|gave great service",
            ),
            False,
        ),
        (
            sentences(
                "The wifi|Free wifi|Their wifi|Lounge wifi",
                "kept dropping|was too slow|would not connect|is very weak|worked well",
            ),
            False,
        ),
        (
            sentences(
                "The kennel for pets|A pets kennel|Our puppy's kennel|Their kennel",
                "had no leash|was full of barking|lacked kibble|smelled of puppy|needs a vet",
            ),
            True,
        ),
    ],
    ids=["a person", "an old subject", "a new subject"],
)
def test_only_a_subject_that_nothing_covers_is_new(lounge_map, reviews, planted, is_new):
    assert len(lounge_map.emerging([*planted, *reviews[1000:1300]])) == is_new


def test_a_made_theme_does_not_swallow_a_new_subject():
    found = offline_map(random_state=0).fit(labelled(300)[0])
    book = found.codebook()
    made = pd.DataFrame({"name": ["A", "B", "C"], "examples": book["examples"][:3]})
    found.apply_codebook(made)
    kilns = sentences("small kiln|old kiln|kiln near|found kiln", "glaze|clay|jug|urn|vase")
    batch = [*labelled(90, seed=1)[0], *kilns]
    assert found.emerging(batch)["size"].tolist() == [20]
    assert "kiln" in found.update(batch).to_frame()["topic_name"].iloc[-1]
    assert found.predict(["kiln vase glaze"]) == found.labels_[-1]
