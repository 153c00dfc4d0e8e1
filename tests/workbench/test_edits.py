"""What each edit does to a project, that it can be undone, and that it is on disk at once."""

import shutil

import numpy as np
import pytest
from corpus import THINGS, feedback, feedback_map, offline_map, results_of
from desks import Desk
from scipy.sparse import issparse

import dgtext
from dgtext.io import _drafts
from dgtext.maps._corpus_map import project_of
from dgtext.passages import _passages
from dgtext.project.sheets._codebook_edits import with_codebook_rows
from dgtext.project.sheets._codebook_rows import read_codebook
from dgtext.workbench import _open_project

TABLE = feedback()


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
    complaints = {one.name: one.size for one in desk.report.answer("complaints").findings}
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
    food = desk.texts()["Food"]
    desk.edit("split", theme=desk.id("Food"), names="Soup\nSalad\n")
    assert rows_with("soup") <= desk.texts()["Soup"] < food
    desk.edit("paste", lines="1. staff\n\n- Baking: bread\nCars\tgarage", replaces=True)
    assert [*desk.texts()] == ["Staff", "Baking", "Cars"]
    assert len(desk.texts()["Baking"] ^ rows_with("bread")) < 3


def test_a_theme_from_chosen_texts_has_them_and_few_others(desk):
    sentences = desk.results.passages.wordings
    desk.edit(
        "add", name="Mine", passages=[i for i, text in enumerate(sentences) if "router" in text]
    )
    assert rows_with("router") <= desk.texts()["Mine"] <= rows_with("router|wifi|internet|network")
    assert len(desk.texts()["Mine"]) < 1.3 * len(rows_with("router"))


def test_a_theme_from_two_texts_does_not_spread(desk):
    sentences = desk.results.passages.wordings
    chosen = [i for i, text in enumerate(sentences) if "router" in text][:2]
    desk.edit("add", name="Router trouble", passages=chosen)
    assert len(desk.texts()["Router trouble"]) == 2


def test_a_split_divides_its_theme_and_changes_no_other(desk):
    before = desk.texts()
    desk.edit("split", theme=desk.id("Staff"), names="Waiter\nManager")
    after = desk.texts()
    assert after.pop("Waiter") | after.pop("Manager") == before.pop("Staff")
    assert after == before
    assert desk.texts()["Waiter"] >= rows_with("waiter")
    assert not desk.texts()["Waiter"] & rows_with("manager")


def test_a_judgement_stands_against_a_keyword_through_a_merge_and_a_codebook(desk):
    sentence = desk.sentence("soup was terrible")
    desk.edit(
        "judge", passage=sentence, yes=[desk.id("Wifi")], no=[desk.id("Food")], opinion="request"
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
    arrivals = [text for text in desk.results.passages.wordings if "train" in text]
    for sentence in arrivals[:4]:
        desk.edit("judge", passage=sentence, yes=[desk.id("Parking")])
    assert len(desk.texts()["Parking"] & rows_with("train")) > len(arrivals) / 2 > 8


def test_the_review_moves_on_and_leaves_the_checked_texts_alone(desk):
    first, *_ = desk.view.to_review("", 0)
    assert first["before"] + first["passage"] + first["after"] in {*TABLE["text"]}
    desk.edit("judge", passage=first["passage"], no=[*map(desk.id, THINGS)])
    second, *rest = desk.view.to_review("", 0)
    assert first not in [second, *rest]
    for row in TABLE.index[TABLE["text"].str.contains(second["passage"])]:
        desk.edit("check", row=int(row), no=[desk.id("Food")])
    assert second not in desk.view.to_review("", 0)


def test_checks_correct_the_shares_and_teach_nothing(desk):
    before = desk.texts()
    desk.check(120)
    food = desk.report.audit.loc[desk.results.theme_names.index("Food")]
    assert food["low"] < len(rows_with("food|salad|bread")) / 600 < food["high"]
    assert (food["sample"], food["recall"], desk.texts()) == (120, 1, before)
    assert food["precision"] == pytest.approx(0.75, abs=0.1)


def test_an_added_file_is_compared_and_needs_its_part_of_the_sample(desk):
    desk.check(40)
    july = feedback(300, seed=1, complaining={"Staff": 0.7}).rename(columns={"stars": "Rating"})
    july.to_csv(desk.path.parent / "july.csv")
    desk.edit("roles", score="stars", compare="plan")
    desk.add_file(desk.path.parent / "july.csv", texts=("text",), score="Rating")
    findings = desk.report.answer("changes").findings
    assert [(one.heading, one.name) for one in findings] == [
        ("Fell", "stars"),
        ("Grew", "Complaints about Staff"),
    ]
    assert desk.report.audit.empty
    desk.check(20)
    assert desk.report.audit["sample"].min() >= 40
    for _ in range(21):
        desk.undo()
    assert len(dgtext.load(desk.path).labels_) == 600


def test_each_edit_is_on_disk_at_once_and_can_be_undone(desk, tmp_path):
    states, sentence = [desk.texts()], desk.sentence("garage")
    for type, fields in [
        ("add", lambda: {"name": "Train"}),
        ("judge", lambda: {"passage": sentence, "yes": [desk.id("Train")], "opinion": "neutral"}),
        ("merge", lambda: {"theme": desk.id("Food"), "into": desk.id("Wifi")}),
        *[("delete", lambda: {"theme": desk.results.theme_ids[0]})] * 4,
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
        ({"type": "add", "name": 7}, "Expected `str`"),
        ({"type": "add", "name": "x", "passages": [-1]}, "no longer has those texts"),
        ({"type": "delete", "theme": "c0"}, "no longer there"),
        ({"type": "paste", "lines": " \n"}, "one theme on each line"),
        ({"type": "judge", "passage": "Not ours."}, "no such passage"),
        ({"type": "check", "row": 600}, "no longer has that text"),
        ({"type": "roles", "date": "plan"}, "does not hold dates"),
        ({"type": "save", "path": "/tmp/x"}, "Invalid value 'save'"),
    ],
)
def test_a_refused_edit_changes_nothing_and_costs_its_fellows_nothing(desk, fields, cause):
    errors = desk.opened.edit([fields, {"type": "add", "name": "Train"}])
    assert (cause in str(errors[0]), errors[1]) == (True, None)
    assert [*desk.texts()] == [*THINGS, "Train"]


def test_an_edit_that_cannot_be_written_is_not_shown(desk, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    monkeypatch.setattr(_open_project, "write_journal", fail)
    with pytest.raises(OSError, match="full"):
        desk.edit("add", name="Train")
    assert ([*desk.texts()], desk.opened.to_undo) == ([*THINGS], None)


def test_undo_and_redo_name_their_edit(desk):
    desk.edit("add", name="Train")
    mine = desk.opened.to_undo.number
    desk.edit("add", name="Soup")
    with pytest.raises(ValueError, match="no longer the last edit"):
        desk.opened.undo(mine)
    theirs = desk.opened.to_undo.number
    desk.undo()
    desk.edit("add", name="Bread")  # It stands where theirs stood, and is another edit.
    for step in (desk.opened.undo, desk.opened.redo):
        with pytest.raises(ValueError, match="Another tab"):
            step(theirs)
    assert [*desk.texts()] == [*THINGS, "Train", "Bread"]


def test_undo_survives_a_restart_and_can_be_redone(desk):
    feedback(80, seed=1).to_csv(desk.path.parent / "july.csv")
    states = [desk.texts()]
    for change in (
        lambda: desk.edit("merge", theme=desk.id("Food"), into=desk.id("Wifi")),
        lambda: desk.add_file(desk.path.parent / "july.csv", texts=("text",)),
        lambda: desk.edit("add", name="Train"),
    ):
        change()
        states.append(desk.texts())
    desk.restart()
    for state in states[-2::-1]:
        desk.undo()
        assert desk.texts() == state == desk.texts(results_of(dgtext.load(desk.path)))
    for state in states[1:]:
        desk.redo()
        assert desk.texts() == state == desk.texts(results_of(dgtext.load(desk.path)))


def test_a_stale_card_or_dialog_overwrites_nothing(desk):
    [card, other, *_], food, seen = desk.view.to_review("", 0), desk.id("Food"), desk.view.version
    desk.edit("judge", passage=card["passage"], yes=[food], seen=seen)
    desk.edit("change", theme=food, name="Meals", keywords="soup", seen=seen)
    with pytest.raises(ValueError, match="changed meanwhile"):
        desk.edit("judge", passage=card["passage"], no=[food], seen=card["seen"])
    with pytest.raises(ValueError, match="changed meanwhile"):
        desk.edit("change", theme=food, name="Food", keywords="bread", seen=seen)
    desk.edit("judge", passage=other["passage"], yes=[food], seen=other["seen"])
    assert "Meals" in desk.coding_of(card["passage"])[0] & desk.coding_of(other["passage"])[0]


def test_a_merge_and_a_split_lose_no_answer(desk):
    desk.check(60)
    sentence = desk.sentence("soup was terrible")
    desk.edit("judge", passage=sentence, yes=[desk.id("Parking")], no=[desk.id("Wifi")])
    before, audit = desk.texts(), desk.report.audit.set_axis([*desk.texts()]).sort_index()
    desk.edit("merge", theme=desk.id("Parking"), into=desk.id("Wifi"))
    assert desk.report.audit["sample"].tolist() == [60] * 3
    desk.edit("split", theme=desk.id("Wifi"), names="Wifi\nParking")
    assert desk.texts() == before
    assert desk.report.audit.set_axis([*desk.texts()]).sort_index().equals(audit)


def test_a_yes_that_a_split_outdates_is_kept_and_asked_again(desk):
    desk.edit("merge", theme=desk.id("Parking"), into=desk.id("Wifi"))
    both, sentence = desk.id("Wifi"), desk.sentence("train")
    desk.edit("judge", passage=sentence, yes=[both])
    rows = [item["row"] for item in desk.view.to_check()[:2]]
    desk.edit("check", row=rows[0], yes=[both], no=[desk.id("Food"), desk.id("Staff")])
    desk.edit("check", row=rows[1], no=[both, desk.id("Food"), desk.id("Staff")])
    desk.edit("split", theme=both, names="Wifi\nParking")
    asked = {item["row"]: item["asked"] for item in desk.view.to_check()}
    assert (asked[rows[0]], rows[1] in asked) == ([desk.id("Wifi"), desk.id("Parking")], False)
    assert desk.view.to_review("", 0)[0]["passage"] == sentence
    desk.edit("merge", theme=desk.id("Parking"), into=desk.id("Wifi"))
    assert "Wifi" in desk.coding_of(sentence)[0]
    assert rows[0] not in [item["row"] for item in desk.view.to_check()]


def test_a_new_theme_is_checked_by_itself(desk):
    desk.check(40)
    before = desk.report.audit
    desk.edit("add", name="Train")
    assert desk.view.coding()["bench"]["nChecked"] == 40
    assert {(*item["asked"],) for item in desk.view.to_check()} == {(desk.id("Train"),)}
    desk.check(40)
    assert desk.report.audit["n_true"].tolist()[:-1] == before["n_true"].tolist()
    assert desk.report.audit["sample"].tolist() == [40] * 5


@pytest.mark.filterwarnings("ignore:The codebook is from another map")
def test_the_codebook_carries_the_review_to_another_project(desk, tmp_path):
    arrivals = [text for text in desk.results.passages.wordings if "train" in text]
    for sentence in arrivals[:4]:
        desk.edit("judge", passage=sentence, yes=[desk.id("Parking")], opinion="praise")
    desk.edit("change", theme=desk.id("Parking"), name="Getting here", keywords="garage")
    (tmp_path / "book.xlsx").write_bytes(desk.view.download("codebook")[1])
    later = feedback(400, seed=3)["text"]
    offline_map(random_state=0).fit(later).save(tmp_path / "other.dgtext")
    other, rows = Desk(tmp_path / "other.dgtext"), read_codebook(tmp_path / "book.xlsx")
    other.opened.change(lambda project: with_codebook_rows(project, rows))
    by_train = {*later.index[later.str.contains("train")]}
    assert len(other.texts()["Getting here"] & by_train) > len(by_train) / 2 > 5
    assert [*other.view.project.codebook.opinions.values()] == ["praise"] * len({*arrivals[:4]})
    other.opened.close()

    desk.edit("judge", passage=arrivals[0], no=[desk.id("Getting here")])  # The book is older.
    desk.opened.change(lambda project: with_codebook_rows(project, rows))
    assert "Getting here" not in desk.coding_of(arrivals[0])[0]


def test_a_project_that_cannot_be_written_opens_for_reading(desk, monkeypatch):
    desk.opened.close()
    before = sorted(desk.path.parent.iterdir())
    monkeypatch.setattr(_open_project.os, "access", lambda *_: False)
    reader = Desk(desk.path)
    assert reader.view.download("slides")[1].startswith(b"PK")
    with pytest.raises(ValueError, match="read-only.*open a copy"):
        reader.edit("add", name="Train")
    assert sorted(desk.path.parent.iterdir()) == before


def test_a_failed_replacement_leaves_no_copy_and_keeps_the_journal(desk, monkeypatch):
    def refuse(draft, target):
        if target == desk.path:
            raise PermissionError(13, "Access is denied")
        draft.replace(target)

    desk.edit("add", name="Train")
    monkeypatch.setattr(_drafts, "_replace_patiently", refuse)
    desk.opened.close()
    names = {path.name for path in desk.path.parent.iterdir() if path.suffix != ".lock"}
    assert names == {"p.dgtext", "p.dgtext.edits"}
    assert "Train" in dgtext.load(desk.path).themes_of()


def test_a_damaged_journal_names_the_way_out(desk):
    desk.edit("add", name="Train")
    journal = desk.path.with_name("p.dgtext.edits")
    journal.write_bytes(journal.read_bytes()[:300])
    with pytest.raises(ValueError, match=r"p.dgtext.edits is damaged.*Delete it or move it away"):
        dgtext.load(desk.path)
    journal.unlink()
    assert [*dgtext.load(desk.path).themes_of()] == [*THINGS]


def test_later_blocks_are_kept_sparse_and_coded_alike(monkeypatch):
    monkeypatch.setattr(_passages, "_BLOCK", 400)
    monkeypatch.setattr(_passages, "_DENSE", 150)
    project = project_of(offline_map(themes=THINGS, random_state=0).fit(TABLE["text"]))
    project.passages.keeps_blocks = True
    again = project.coder.code(project.passages)
    assert [issparse(block.table.vectors) for block in project.passages.blocks()][:2] == [
        False,
        True,
    ]
    assert again.opinions.tolist() == project.coding.opinions.tolist()
    assert np.allclose(again.mentions, project.found, atol=1e-5)


def test_correcting_the_checked_texts_leaves_the_audit_as_it_was(desk):
    desk.check(120)
    figures = ["precision", "recall", "share", "low", "high", "sample"]
    before, n_texts = desk.report.audit[figures], len(desk.texts()["Food"])
    checked = desk.view.project.codebook.said_in_checks
    for sentence, row in zip(
        desk.results.passages.wordings, desk.results.passages.rows, strict=True
    ):
        if row in checked and " soup " in sentence:
            desk.edit("judge", passage=sentence, no=[desk.id("Food")])
    assert len(desk.texts()["Food"]) < n_texts - 10
    np.testing.assert_allclose(desk.report.audit[figures], before)
