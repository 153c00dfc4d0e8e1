"""Projects that people worked on under 0.4.0, against what that release said of them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from corpus import feedback
from desks import Desk
from make_saved_projects import contents

import dgtext

SAVED = Path(__file__).parents[1] / "saved" / "0.4.0-later"
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def copied(folder, *names):
    copies = [Path(shutil.copy(SAVED / name, folder)) for name in names]
    return copies[0]


@pytest.mark.parametrize("name", ["reviewed", "questions"])
def test_a_project_opens_as_it_was_and_stays_so_in_the_new_format(name, tmp_path):
    path, expected = copied(tmp_path, f"{name}.dgtext"), (SAVED / f"{name}.csv").read_text("utf-8")
    assert contents(path) == expected
    dgtext.load(path).save(path)
    assert contents(path) == expected


def test_a_journal_is_applied(tmp_path):
    path = copied(tmp_path, "reviewed.dgtext", "reviewed.dgtext.edits")
    with pytest.warns(UserWarning, match="coded anew"):
        themes = dgtext.load(path).themes_
    expected = pd.read_csv(SAVED / "journal.csv", nrows=len(themes))
    assert themes["name"].tolist() == expected["name"].tolist()
    assert themes["size"].tolist() == pytest.approx(expected["size"].tolist(), rel=0.05)


def test_checks_judgements_and_merges_come_along(tmp_path):
    desk = Desk(copied(tmp_path, "reviewed.dgtext"))
    bench = desk.view.coding()["bench"]
    assert (bench["nChecked"], bench["nReviewed"], bench["latestFile"]) == (40, 3, "july.csv")
    assert (bench["roles"]["score"], bench["roles"]["date"]) == ("stars", "day")
    assert desk.report.audit["sample"].tolist() == [40] * 3
    with pytest.warns(UserWarning, match="coded anew"):
        desk.edit("split", theme=desk.id("Wifi"), names="Wifi\nParking")
    desk.restart()
    assert desk.report.audit["sample"].tolist() == [40] * 4
    for passage in desk.view.project.codebook.opinions:
        themes, opinion = desk.coding_of(passage)
        assert ("Food" in themes, "Staff" in themes, opinion) == (True, False, 3)
    desk.opened.close()


def test_its_own_codebook_changes_nothing_and_a_later_file_keeps_its_places():
    found, saved = (dgtext.load(SAVED / "questions.dgtext") for _ in range(2))
    pd.testing.assert_frame_equal(
        found.apply_codebook(SAVED / "codebook.csv").themes_, saved.themes_
    )
    later = pd.DataFrame(
        {name: feedback(30, seed=s)["text"] for s, name in [(8, "liked"), (9, "disliked")]}
    )
    with pytest.warns(UserWarning, match="coded anew"):
        found.update(later)
    assert (found.points_[:120] == saved.points_).all()
    assert (found.themes_of()[:120].to_numpy() == saved.themes_of().to_numpy()).all()
