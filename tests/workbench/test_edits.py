"""What each edit does to a project, that it can be undone, and that it is on disk at once."""

import shutil

import numpy as np
import pytest
from corpus import THINGS, feedback, feedback_map, offline_map
from scipy.sparse import issparse

import dgtext
from dgtext.maps._corpus_map import project_of, results_of, running_of
from dgtext.maps.editing._recoding import Recoder
from dgtext.maps.themes import _reading
from dgtext.passages.preparing._answers import Answers
from dgtext.workbench import _open_project
from dgtext.workbench._open_project import OpenProject
from dgtext.workbench._requests import Fields

TABLE = feedback()


class Desk:
    def __init__(self, path):
        self.path, self.opened = path, OpenProject(path)

    @property
    def results(self):
        return self.opened.view.results

    def id(self, name):
        return self.results.theme_ids[self.results.theme_names.index(name)][0]

    def edit(self, type, **fields):
        [error] = self.opened.edit([Fields({"type": type, **fields})])
        if error:
            raise error

    def undo(self):
        self.opened.undo(self.opened.view.version)

    def texts(self, results=None):
        results = results or self.results
        marks = results.texts_of_themes.toarray()
        return {
            name: {*np.flatnonzero(row)}
            for name, row in zip(results.theme_names, marks, strict=False)
        }

    def sentence(self, word):
        return next(text for text in self.results.sentences.texts if word in text)

    def coding_of(self, sentence):
        results, at = self.results, self.results.sentences.texts.index(sentence)
        themes = results.mentions.themes[results.mentions.sentences == at]
        return {results.theme_names[theme] for theme in themes}, results.sentences.opinions[at]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(_open_project, "_IDLE", 1000)
    feedback_map()[0].save(tmp_path / "p.dgtext", columns=TABLE[["stars", "day", "plan"]])
    desk = Desk(tmp_path / "p.dgtext")
    yield desk
    desk.opened.close()


def rows_with(pattern):
    return {*TABLE.index[TABLE["text"].str.contains(pattern)]}


def test_a_new_name_changes_no_count_and_keeps_the_id(desk):
    before, key = desk.texts(), desk.id("Wifi")
    desk.edit("change", theme=key, name=" Getting  online ", keywords=", ".join(THINGS["Wifi"]))
    assert (desk.texts()["Getting online"], desk.id("Getting online")) == (before["Wifi"], key)


def test_a_merge_is_the_union_with_new_findings_and_a_split_parts_it_again(desk):
    before, key = desk.texts(), desk.id("Parking")
    desk.edit("merge", theme=key, into=desk.id("Wifi"))
    assert desk.texts() == {
        "Food": before["Food"],
        "Staff": before["Staff"],
        "Wifi": before["Wifi"] | before["Parking"],
    }
    complaints = {
        one.name: one.size for one in desk.opened.view.report.answer("complaints").findings
    }
    assert complaints["Wifi"] == (TABLE[["Wifi", "Parking"]] == "complaint").any(axis=1).sum()
    desk.edit("split", theme=key, names="Wifi\nParking")
    assert desk.texts() == before


def test_themes_by_name_by_list_by_keyword_and_by_split(desk):
    desk.edit("add", name="Train")
    assert desk.texts()["Train"] == rows_with("train")
    desk.edit(
        "change", theme=desk.id("Food"), name="Food", keywords="food, soup, salad, bread, train"
    )
    assert desk.texts()["Food"] > rows_with("train")
    desk.edit("split", theme=desk.id("Food"), names="Soup\nSalad\n")
    assert desk.texts()["Soup"] == rows_with("soup")
    desk.edit("paste", list="1. staff\n\n- Baking: bread\nCars\tgarage", replaces=True)
    assert [*desk.texts()] == ["Staff", "Baking", "Cars"]
    assert len(desk.texts()["Baking"] ^ rows_with("bread")) < 3


def test_a_theme_from_chosen_texts_has_them_and_few_others(desk):
    sentences = desk.results.sentences.texts
    desk.edit(
        "add", name="Mine", sentences=[i for i, text in enumerate(sentences) if "router" in text]
    )
    assert rows_with("router") <= desk.texts()["Mine"] <= rows_with("router|wifi|internet|network")
    assert len(desk.texts()["Mine"]) < 1.3 * len(rows_with("router"))


def test_a_judgement_stands_against_a_keyword_through_a_merge_and_a_codebook(desk):
    sentence = desk.sentence("soup was terrible")
    desk.edit(
        "judge", sentence=sentence, yes=[desk.id("Wifi")], no=[desk.id("Food")], opinion="request"
    )
    assert desk.coding_of(sentence) == ({"Wifi"}, 3)
    desk.edit("merge", theme=desk.id("Wifi"), into=desk.id("Staff"))
    assert desk.coding_of(sentence) == ({"Staff"}, 3)
    found = dgtext.load(desk.path)
    book = found.codebook()
    book.loc[book["theme"] == "Food", ["theme", "description"]] = "Meals", "things to eat"
    assert found.apply_codebook(book).themes_of([sentence]).iloc[0].to_dict() == {
        "Meals": False,
        "Staff": True,
        "Parking": False,
    }


def test_the_coder_learns_from_judgements(desk):
    arrivals = [text for text in desk.results.sentences.texts if "train" in text]
    for sentence in arrivals[:4]:
        desk.edit("judge", sentence=sentence, yes=[desk.id("Parking")])
    assert len(desk.texts()["Parking"] & rows_with("train")) > len(arrivals) / 2 > 8


def test_the_review_moves_on_and_leaves_the_checked_texts_alone(desk):
    first, *_ = desk.opened.view.to_review("", 0)
    assert first["before"] + first["sentence"] + first["after"] in {*TABLE["text"]}
    desk.edit("judge", sentence=first["sentence"], no=[*map(desk.id, THINGS)])
    second, *rest = desk.opened.view.to_review("", 0)
    assert first not in [second, *rest]
    for row in TABLE.index[TABLE["text"].str.contains(second["sentence"])]:
        desk.edit("check", row=int(row), no=[desk.id("Food")])
    assert second not in desk.opened.view.to_review("", 0)


def check(desk, count):
    """The person's Food is the coder's, less the soup."""
    for _ in range(count // 20):
        edits = []
        for item in desk.opened.view.to_check():
            assert {*item} == {"row", "text"}
            has = {
                name: any(f" {w} " in item["text"] for w in own if w != "soup")
                for name, own in THINGS.items()
            }
            answers = {
                key: [desk.id(n) for n in has if has[n] == (key == "yes")] for key in ("yes", "no")
            }
            edits.append(Fields({"type": "check", "row": int(item["row"]), **answers}))
        desk.opened.edit(edits)


def test_checks_correct_the_shares_and_teach_nothing(desk):
    before = desk.texts()
    check(desk, 120)
    food = desk.opened.view.report.audit.loc[desk.results.theme_names.index("Food")]
    assert food["low"] < len(rows_with("food|salad|bread")) / 600 < food["high"]
    assert (food["sample"], food["recall"], desk.texts()) == (120, 1, before)
    assert food["precision"] == pytest.approx(0.75, abs=0.1)


def test_an_added_file_is_compared_and_needs_its_part_of_the_sample(desk):
    check(desk, 40)
    july = feedback(300, seed=1, complaining={"Staff": 0.7})
    given = (
        "july.csv",
        Answers.of(july["text"]),
        {"Stars": [*july["stars"].astype(str)]},
        desk.opened.running,
    )
    desk.edit("roles", label="stars")
    desk.opened.add_file("july.csv", lambda project: project.with_file(*given), lambda: None)
    findings = desk.opened.view.report.answer("changes").findings
    assert [(one.heading, one.name) for one in findings] == [
        ("Fell", "stars"),
        ("Grew", "Complaints about Staff"),
    ]
    assert desk.opened.view.report.audit.empty
    check(desk, 20)
    assert desk.opened.view.report.audit["sample"].min() >= 40
    for _ in range(21):
        desk.undo()
    assert len(dgtext.load(desk.path).labels_) == 600


def test_each_edit_is_on_disk_at_once_and_can_be_undone(desk, tmp_path):
    states, sentence = [desk.texts()], desk.sentence("garage")
    for type, fields in [
        ("add", lambda: {"name": "Train"}),
        ("judge", lambda: {"sentence": sentence, "yes": [desk.id("Train")], "opinion": "neutral"}),
        ("merge", lambda: {"theme": desk.id("Food"), "into": desk.id("Wifi")}),
        *[("delete", lambda: {"theme": desk.results.theme_ids[0][0]})] * 4,
        ("add", lambda: {"name": "Soup"}),
    ]:
        desk.edit(type, **fields())
        states.append(desk.texts())
        assert states[-2] != states[-1] == desk.texts(results_of(dgtext.load(desk.path)))
    while states.pop() is not None and states:
        desk.undo()
        assert desk.texts() == states[-1]
    desk.edit("add", name="Train")
    desk.opened.close()
    assert "Train" in [
        *dgtext.load(shutil.copy(desk.path, tmp_path / "copy.dgtext")).themes_["name"]
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "add", "name": "FOOD"}, "already"),
        ({"type": "add", "name": "No theme"}, "needs a name"),
        ({"type": "add", "name": 7}, "not of type str"),
        ({"type": "add", "name": "x", "sentences": [-1]}, "no longer has those texts"),
        ({"type": "delete", "theme": "c0"}, "no longer there"),
        ({"type": "paste", "list": " \n"}, "one theme on each line"),
        ({"type": "judge", "sentence": "Not ours."}, "no such passage"),
        ({"type": "check", "row": 600}, "out of range"),
        ({"type": "roles", "date": "plan"}, "does not hold dates"),
        ({"type": "save", "path": "/tmp/x"}, "no edit"),
    ],
)
def test_a_refused_edit_changes_nothing_and_costs_its_fellows_nothing(desk, fields, cause):
    errors = desk.opened.edit([Fields(fields), Fields({"type": "add", "name": "Train"})])
    assert (cause in str(errors[0]), errors[1]) == (True, None)
    assert [*desk.texts()] == [*THINGS, "Train"]


def test_an_edit_that_cannot_be_written_is_not_shown(desk, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    monkeypatch.setattr(_open_project, "write_journal", fail)
    with pytest.raises(OSError, match="full"):
        desk.edit("add", name="Train")
    assert ([*desk.texts()], desk.opened.last_edit) == ([*THINGS], "")


def test_undo_takes_back_only_what_its_tab_has_seen(desk):
    seen = desk.opened.view.version
    desk.edit("add", name="Train")
    with pytest.raises(ValueError, match="another tab"):
        desk.opened.undo(seen)


def test_later_blocks_are_kept_sparse_and_coded_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(_reading, "_BLOCK", 400)
    monkeypatch.setattr(_reading, "_DENSE", 150)
    found = offline_map(themes=THINGS, random_state=0).fit(TABLE["text"])
    recoder = Recoder(project_of(found), running_of(found))
    theming = recoder.project.fitted.theming
    again = theming.coder.code(recoder.read)
    assert [issparse(block.table.vectors) for block in recoder.read.blocks()][:2] == [False, True]
    assert again.sentences.opinions.tolist() == theming.coded.sentences.opinions.tolist()
    assert np.allclose(again.mentions, theming.coded.mentions, atol=1e-5)


def test_correcting_the_checked_texts_leaves_the_audit_as_it_was(desk):
    check(desk, 120)
    figures = ["precision", "recall", "share", "low", "high", "sample"]
    before, n_texts = desk.opened.view.report.audit[figures], len(desk.texts()["Food"])
    checked = desk.opened.view.plan.reviews.checks[desk.id("Food")]
    for sentence, row in zip(desk.results.sentences.texts, desk.results.sentence_rows, strict=True):
        if row in checked and " soup " in sentence:
            desk.edit("judge", sentence=sentence, no=[desk.id("Food")])
    assert len(desk.texts()["Food"]) < n_texts - 10
    np.testing.assert_allclose(desk.opened.view.report.audit[figures], before)
