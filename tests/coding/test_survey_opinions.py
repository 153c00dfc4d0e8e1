"""Opinions in the light of a survey: its questions, its rivals, its languages and its size."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpus import feedback
from numpy.testing import assert_allclose
from sklearn.metrics import f1_score

import dgtext
from dgtext import CorpusMap, OpinionClassifier
from dgtext.cli import main
from dgtext.coding._seeds import OPINIONS
from dgtext.coding.opinions._asked import ANYTHING, SurveyQuestion
from dgtext.coding.opinions._second_reader import SecondReader, learned_weights
from dgtext.encoders._model_names import ENGLISH, MULTILINGUAL, OF_OPINIONS
from dgtext.maps._corpus_map import project_of
from dgtext.passages._reader import PassageReader
from dgtext.project import _starting

THINGS = [
    f"{kind} {thing}"
    for kind, thing in itertools.product(
        ["Better", "Clean", "Nicer", "Modern"], ["lockers", "towels", "classes", "showers", "mats"]
    )
]
IMPROVE, LIKED = "How could the gym improve?", "What do you like best about the gym?"


@pytest.fixture(autouse=True)
def _models(pretrained, tmp_path, monkeypatch):
    for name in (ENGLISH, OF_OPINIONS, MULTILINGUAL):
        pretrained(name.address)
    monkeypatch.chdir(tmp_path)


def test_the_shipped_weights_are_those_that_the_seeds_teach():
    shipped = SecondReader.beside(PassageReader.of(True, "en")).weights
    for ours, learned in zip(shipped, learned_weights(), strict=True):
        assert np.corrcoef(ours, learned)[0, 1] > 0.995, "Run tests/make_second_reader.py."


@pytest.mark.parametrize(
    ("wording", "wanted"),
    [
        (IMPROVE, "request"),
        ("what_would_you_change", "request"),
        (LIKED, "praise"),
        ("What annoyed you?", "complaint"),
        ("Review body", None),
        ("Tell us about your visit", None),
        ("", None),
    ],
)
def test_a_questions_wording_tells_what_it_asks_for(wording, wanted):
    found = SurveyQuestion.of(wording, PassageReader.of(True, "en")).wanted
    assert found == (OPINIONS.index(wanted) if wanted else ANYTHING)


def test_the_shares_of_a_survey_are_recovered():
    """The reading is calibrated for the presumed shares, and the answers have other shares."""
    rng, shares = np.random.default_rng(0), np.array([0.4, 0.3, 0.04, 0.26])
    signals = 2 * np.eye(4)[rng.choice(4, 20_000, p=shares)] + rng.normal(size=(20_000, 4))
    read = np.exp(2 * signals) * [0.2, 0.25, 0.35, 0.2]
    read /= read.sum(axis=1, keepdims=True)
    is_thing = np.zeros(len(read))
    asked = SurveyQuestion("", ANYTHING, np.ones(4)).with_answers(read, is_thing)
    assert read.mean(axis=0)[2] > 0.13
    assert_allclose(asked.weighed(read, is_thing).mean(axis=0), shares, atol=0.04)


@pytest.mark.parametrize(("question", "opinion"), [(IMPROVE, "request"), (LIKED, "praise")])
def test_a_thing_that_is_only_named_takes_its_opinion_from_the_question(question, opinion):
    assert {*OpinionClassifier(question=question).fit(THINGS).predict(THINGS)} == {opinion}
    assert {*OpinionClassifier().fit(pd.Series(THINGS, name=question)).predict(THINGS)} == {opinion}


def test_an_answer_that_says_something_keeps_its_opinion():
    said = ["Nothing, I love this gym", "The sauna was filthy"]
    said += ["Membership costs have become ridiculous", "Car parking near the entrance is a joke"]
    found = OpinionClassifier(question=IMPROVE).fit(THINGS + said).predict(said)
    assert found.tolist() == ["praise"] + ["complaint"] * 3


def test_a_list_of_wishes_is_known_without_its_question():
    verbs, things = ("Please fix", "You should replace", "We need"), ("lockers", "mats", "taps")
    wishes = [
        f"{verb} the {thing} on floor {i}" for verb in verbs for thing in things for i in "12"
    ]
    texts = [*wishes, *(wish.replace("floor", "level") for wish in wishes), "Clean towels"]
    assert OpinionClassifier().fit(texts).predict(["Clean towels"]).tolist() == ["request"]


def opinions_by_command(table, *flags):
    table.to_csv("in.csv", index=False)
    flags = ["--themes=themes.txt", "--save-model=p.dgtext", "-q", *flags]
    with open("themes.txt", "w", encoding="utf-8") as file:
        file.write("Lockers\nTowels\n")
    assert main(["map", "in.csv", *flags]) == 0
    return dgtext.load("p.dgtext").passages()["opinion"].tolist()


@pytest.mark.parametrize(
    ("title", "flags"), [(IMPROVE, []), ("Q4", [f"--question={IMPROVE}"])], ids=["title", "flag"]
)
def test_the_command_knows_the_question(title, flags):
    table = pd.DataFrame({title: THINGS})
    assert {*opinions_by_command(table, "--text", title, *flags)} == {"request"}


def test_each_row_may_name_its_question_and_a_later_file_does_too():
    table = pd.DataFrame({"asked": np.repeat([IMPROVE, LIKED], 20), "answer": THINGS * 2})
    expected = ["request"] * 20 + ["praise"] * 20
    assert opinions_by_command(table, "--text=answer", "--question-column=asked") == expected
    later = pd.DataFrame({"asked": [LIKED, IMPROVE], "answer": ["Modern bikes", "Modern weights"]})
    later.to_csv("later.csv", index=False)
    assert main(["map", "later.csv", "--model=p.dgtext", "--save-model=p.dgtext", "-q"]) == 0
    assert dgtext.load("p.dgtext").passages()["opinion"].tolist()[40:] == ["praise", "request"]


def test_that_a_rival_is_better_is_a_complaint_and_that_we_are_is_praise():
    bad = ["It keeps crashing.", "Terrible update.", "I hate the adverts.", "Awful search."]
    good = ["I love it.", "Wonderful playlists.", "Great sound.", "Excellent app."]
    texts = [f"{one} Honestly, Spotify is better." for one in bad]
    texts += [f"{one} Really, Tunefox is better than Spotify." for one in good]
    texts += [f"{one} For me, Tunefox is the best." for one in good]
    probes = ["Spotify is much better", "Tunefox is much better"]
    assert OpinionClassifier().fit(texts).predict(probes).tolist() == ["complaint", "praise"]


def test_reviews_keep_their_neutral_remarks_and_their_few_requests():
    said = ["We arrived on Tuesday at nine.", "Please add more benches."]
    texts = [*feedback()["text"], *said]
    assert OpinionClassifier().fit(texts).predict(said).tolist() == ["neutral", "request"]


def test_a_denial_of_enough_or_of_a_fault_is_praise():
    said = ["I can't thank the midwife enough", "We cannot praise our guide highly enough"]
    said += ["There was hardly any wait at the pharmacy"]
    assert {*OpinionClassifier().fit(said).predict(said)} == {"praise"}


@pytest.mark.parametrize(
    ("text", "opinions"),
    [
        ("I loved the pool but I hated the changing rooms", ["praise", "complaint"]),
        ("The coach was excellent and the car park was awful", ["praise", "complaint"]),
        ("The lockers are broken, please buy new ones", ["complaint", "request"]),
        ("The water was too cold. Please heat it.", ["complaint", "request"]),
        ("The coach was friendly and helpful", ["praise"]),
    ],
)
def test_two_opinions_are_two_passages(text, opinions):
    assert OpinionClassifier().fit([text]).mentions([text])["opinion"].tolist() == opinions


def test_a_foreign_file_gets_its_model_unasked_and_without_torch(data_dir):
    rows = pd.read_csv(data_dir / "opinions-by-language.csv.gz").query("language == 'es'")
    rows = rows.sample(400, random_state=0)
    rows[["text"]].to_csv("in.csv", index=False)
    for name in ("torch", "sentence_transformers"):  # The current folder comes first on the path.
        Path(f"{name}.py").write_text("raise ImportError")
    command = [sys.executable, "-m", "dgtext", "map", "in.csv", "--save-model=p.dgtext", "-q"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Most texts are in Spanish" in result.stdout + result.stderr
    found = dgtext.load("p.dgtext")
    assert not {"De", "El", "La", "Que"} & {*found.themes_["name"]}
    firsts = found.passages().drop_duplicates("row", keep=False)
    truth = rows["opinion"].to_numpy()[firsts["row"]]
    labels = ["praise", "complaint"]
    assert f1_score(truth, firsts["opinion"], labels=labels, average="macro") > 0.8


def test_a_very_large_corpus_is_taught_from_a_sample(monkeypatch):
    monkeypatch.setattr(_starting, "_MOST_CHARACTERS", 1000)
    table, themes = feedback(), ["Food", "Staff", "Wifi", "Parking"]
    described = ["soup, bread, salad", "waiter, receptionist", "router, network", "garage"]
    found = CorpusMap(themes=dict(zip(themes, described, strict=True)), random_state=0)
    assert project_of(found.fit(table["text"])).passages.vectors.student is not None
    marks = found.themes_of()[themes]
    assert (marks == (table[themes] != "")).mean().min() > 0.85
    complaints = found.themes_.set_index("name")["complaints"][themes]
    assert_allclose(complaints, (table[themes] == "complaint").sum(), rtol=0.3)
    found.save("p.dgtext")
    later = dgtext.load("p.dgtext").themes_of(table["text"][:50])
    pd.testing.assert_frame_equal(later[themes], marks[:50])
