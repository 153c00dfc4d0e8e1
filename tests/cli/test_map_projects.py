"""What ``dgtext map`` keeps in a project, and what it takes from one."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from corpus import THINGS, feedback
from desks import Desk
from pptx import Presentation

import dgtext
from dgtext.cli import main
from dgtext.cli.mapping import _run
from dgtext.io._drafts import replacing

COLUMNS = ["text", "stars", "day", "plan"]
UPDATE = "july.csv --model p.dgtext --save-model p.dgtext"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def printed(command):
        assert main(["map", "-q", *command.split()]) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    feedback(300)[COLUMNS].assign(email="ann@shop.example").to_csv("june.csv", index=False)
    feedback(200, seed=1, complaining={"Staff": 0.8})[COLUMNS].to_csv("july.csv", index=False)
    pd.DataFrame({"name": [*THINGS], "keywords": [*map(",".join, THINGS.values())]}).to_csv("t.csv")
    printed(
        "june.csv --label stars --date day --compare plan --no-pretrained --themes t.csv "
        "--save-model p.dgtext"
    )
    return printed


def words_on_slides(path):
    shapes = (shape for slide in Presentation(path).slides for shape in slide.shapes)
    return " ".join(shape.text_frame.text for shape in shapes if shape.has_text_frame)


def test_a_later_file_takes_the_projects_roles_and_is_what_the_project_then_compares(run):
    assert "Fell: stars" in run(UPDATE)
    dgtext.load("p.dgtext").to_slides("p.pptx")
    words = words_on_slides("p.pptx")
    assert [part in words for part in ("in july.csv", "stars", "plan is")] == [True, True, False]


def test_a_later_file_that_lacks_the_score_says_so(run):
    pd.read_csv("july.csv").drop(columns="stars").to_csv("july.csv", index=False)
    assert "nothing under 'stars', the project's score" in run(UPDATE)


def test_every_column_is_kept_and_only_the_chosen_are_shown(run):
    found = dgtext.load("p.dgtext")
    assert [*found.columns_] == ["stars", "day", "plan", "email"]
    run("p.dgtext --table shown.csv")
    run("p.dgtext --table more.csv --keep EMAIL")
    assert ["email" in pd.read_csv(name) for name in ("shown.csv", "more.csv")] == [False, True]


@pytest.mark.parametrize("given", ["june.csv --model p.dgtext", "p.dgtext"])
def test_a_checked_sample_is_saved(run, given):
    run(f"{given} --save-sample sample.xlsx")
    sheet = pd.read_excel("sample.xlsx")
    sheet = sheet.assign(Food=sheet["text"].str.contains("food|salad").map({True: "x", False: ""}))
    sheet.to_excel("checked.xlsx", index=False)
    [line] = [
        one
        for one in run(f"{given} --checked checked.xlsx --save-model p.dgtext").splitlines()
        if "Failed its check: Food" in one
    ]
    assert line in run("p.dgtext -o p.html")
    run(UPDATE)
    assert "Failed its check: Food" not in run(
        "p.dgtext -o p.html"
    )  # It is no sample of both files.


def test_an_update_holds_the_lock_while_it_works(run, monkeypatch):
    def read_input(*given):
        other = [sys.executable, "-c", "import dgtext; dgtext.load('p.dgtext').save('p.dgtext')"]
        refusals.append(subprocess.run(other, capture_output=True, text=True).stderr)
        return original(*given)

    refusals, original = [], _run.read_input
    monkeypatch.setattr(_run, "read_input", read_input)
    run(UPDATE)
    assert "Another dgtext has it open" in refusals[0]


def test_python_does_not_save_over_work_that_it_has_not_seen(run):
    found, desk = dgtext.load("p.dgtext"), Desk(Path("p.dgtext"))
    desk.edit("add", name="Train")
    desk.opened.close()
    with pytest.raises(OSError, match="changed since this map was loaded"):
        found.save("p.dgtext")
    found = dgtext.load("p.dgtext")
    found.save("p.dgtext")
    found.rename(themes={"Train": "Rail"}).save("p.dgtext")
    assert "Rail" in dgtext.load("p.dgtext").themes_of()


def test_the_draft_of_a_killed_process_is_removed_and_a_live_one_is_not(tmp_path):
    code = (
        "import sys, time; from dgtext.io._drafts import replacing\n"
        "with replacing(sys.argv[1]) as draft:\n"
        "    draft.write_text('texts'); print(flush=True); time.sleep(99)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code, tmp_path / "a.csv"], stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with replacing(tmp_path / "b.csv"):
            pass
        assert len([*tmp_path.glob(".*.csv")]) == 1
        other.kill()
    with replacing(tmp_path / "b.csv"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["b.csv"]
