"""No output destroys a file of the user's, and none holds a text that its reader is not shown."""

import base64
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import joblib
import pandas as pd
import pytest
from corpus import TEXTS, labelled, offline_map

from dgtext.cli import main
from dgtext.cli.mapping import _run
from dgtext.io._drafts import free_name

COMMANDS = [
    "map in.csv -o m.html",
    "map in.csv --table t.csv",
    "map in.csv --table t.xlsx",
    "map in.csv --slides s.pptx",
    "map in.csv --save-sample s.xlsx",
    "map in.csv --save-codebook b.csv",
    "map in.csv --save-model july.csv",
    "embed in.csv -o v.npy",
    "embed in.csv -o v.parquet",
    "realize edges.csv -o p.csv",
]


@pytest.fixture(autouse=True)
def _input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    Path("edges.csv").write_text("u,v,distance\na,b,1\nb,c,1\n")


def run(command):
    return main([*command.split(), "-q"])


@pytest.mark.parametrize("command", COMMANDS)
def test_only_our_own_output_is_replaced(command, capsys):
    path = Path(command.split()[-1])
    path.write_text("id,text\n1,Mine\n")
    assert run(command) == 1
    assert f"Cannot write {path}: It exists" in capsys.readouterr().err
    assert path.read_text() == "id,text\n1,Mine\n"
    path.unlink()
    assert run(command) == run(f"{command} --seed 1") == 0
    assert {*os.listdir()} == {"in.csv", "edges.csv", path.name}


@pytest.mark.parametrize("keeps_time", [False, True])
def test_an_edited_codebook_is_kept(keeps_time):
    assert run("map in.csv --save-codebook b.csv") == 0
    path, times = Path("b.csv"), os.stat("b.csv")
    path.write_bytes(edited := path.read_bytes().replace(b"\n0,", b"\n0,My ", 1))
    if keeps_time:
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert run("map in.csv --save-codebook b.csv") == 1
    assert path.read_bytes() == edited


def test_an_edit_during_the_work_is_kept_too(monkeypatch, capsys):
    assert run("map in.csv --save-codebook b.csv") == 0
    read_input = _run.read_input
    monkeypatch.setattr(
        _run, "read_input", lambda *given: Path("b.csv").write_text("Mine") and read_input(*given)
    )
    assert run("map in.csv --save-codebook b.csv") == 1
    assert Path("b.csv").read_text() == "Mine"
    assert "b-2.csv" in capsys.readouterr().err


def test_a_copy_of_a_model_is_ours_but_a_users_pickle_or_page_is_not():
    assert run("map in.csv -o a.html --save-model a.joblib") == 0
    shutil.copy("a.joblib", "b.joblib")
    assert run("map in.csv --save-model b.joblib") == 0
    Path("a.html").write_bytes(Path("a.html").read_bytes().replace(b"<title>", b"<title>My "))
    assert run("map in.csv -o a.html") == 1
    joblib.dump(joblib.load("a.joblib").rename({0: "Mine"}), "mine.joblib")
    assert run("map in.csv --save-model mine.joblib") == 1


def test_two_runs_at_once_take_two_names(monkeypatch):
    read_input = _run.read_input

    def with_another_run(*given):
        monkeypatch.setattr(_run, "read_input", read_input)
        assert run("map in.csv --title Second") == 0
        return read_input(*given)

    monkeypatch.setattr(_run, "read_input", with_another_run)
    assert run("map in.csv --title First") == 0
    assert "<title>First" in Path("in.html").read_text("utf-8")
    assert "<title>Second" in Path("in-2.html").read_text("utf-8")
    with free_name(Path("in.html")) as name:
        assert name == Path("in-3.html")
    assert not name.exists()


def page_data(html):
    return base64.b64decode(re.search(r'id="data"[^>]*>([^<]*)', html)[1]).decode()


def test_the_outputs_for_july_hold_nothing_of_june():
    june, july = labelled(300)[0], labelled(30, seed=1)[0]
    found = offline_map(random_state=0).fit(
        pd.Series(june, [f"ida{i}@example.org" for i in range(300)])
    )
    book = found.codebook()
    book.loc[len(book), ["name", "examples"]] = "Made", "\n".join(june[:9:3])
    joblib.dump(found.apply_codebook(book), "june.joblib")
    pd.DataFrame({"text": july}).to_csv("july.csv", index=False)
    assert (
        run("map july.csv --model june.joblib -o july.html --table july.xlsx --slides july.pptx")
        == 0
    )
    data = page_data(Path("july.html").read_text("utf-8"))
    with zipfile.ZipFile("july.xlsx") as workbook:
        cells = "".join(workbook.read(name).decode() for name in workbook.namelist())
    with zipfile.ZipFile("july.pptx") as deck:
        slides = b"".join(map(deck.read, deck.namelist())).decode(errors="replace")
    assert [text for text in june if text in slides] == []
    for content in (json.dumps(json.loads(data), ensure_ascii=False), cells):
        assert july[0] in content
        assert [text for text in [*june, "example.org"] if text in content] == []


def test_a_page_of_a_sample_holds_no_other_text(monkeypatch):
    monkeypatch.setattr("dgtext._core._limits.PAGE_POINTS", 20)
    with pytest.warns(UserWarning, match="a random 20"):
        offline_map(random_state=0).fit(TEXTS).to_html("map.html")
    data = json.loads(page_data(Path("map.html").read_text("utf-8")))
    findings = [one for answer in data["coding"]["report"]["answers"] for one in answer["findings"]]
    shown = {*data["texts"]["texts"], *(finding["quote"] for finding in findings)}
    assert {text for text in TEXTS if text in json.dumps(data, ensure_ascii=False)} == shown
