import base64
import os
import re
import sys
from pathlib import Path

import joblib
import pandas as pd
import pytest
from corpus import labelled, offline_flags, offline_map
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

import dgtext
from dgtext.cli import main
from dgtext.io import _output

TEXTS, LABELS = labelled(150)
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ids = [f"{i:03}" for i in range(150)]
    pd.DataFrame({"ID": ids, "text": TEXTS, "Topic": LABELS}).to_csv("in.csv", index=False)


def run(command):
    return main(["map", *offline_flags(command.split())])


def test_the_tables_are_the_librarys(capsys, monkeypatch):
    monkeypatch.setattr(_output, "_ROWS", 40)
    found = offline_map(n_topics=3, random_state=4).fit(TEXTS)
    marks = found.themes_of()
    for name in ("t.csv", "t.parquet"):
        assert (
            run(f"in.csv -o m.html --table {name} --topics 3 --seed 4 --keep id --label topic") == 0
        )
    for table in (pd.read_csv("t.csv", dtype={"ID": str}), pd.read_parquet("t.parquet")):
        assert (table.pop("ID")[7], table.pop("input_Topic").tolist()) == ("007", LABELS)
        assert table.pop("themes").fillna("").tolist() == [
            "; ".join(marks.columns[row]) for row in marks.to_numpy()
        ]
        by_opinion = [f"themes: {opinion}" for opinion in ("complaints", "praise", "requests")]
        table = table.drop(columns=by_opinion)
        pd.testing.assert_frame_equal(table, found.to_frame(), check_dtype=False)
    printed = capsys.readouterr()
    assert all(name in printed.out for name in found.themes_["name"])
    assert "Laying out" in printed.err


def test_the_same_command_writes_the_same_page():
    assert run("in.csv -o a.html --jobs 1") == run("in.csv -o b.html --jobs 2") == 0
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_a_saved_map_places_new_texts_under_its_names():
    assert run("in.csv --save-model m.joblib --topics 3") == 0
    found, new = joblib.load("m.joblib").rename({0: "=Mine"}), [*labelled(9, seed=1)[0], "the"]
    joblib.dump(found, "m.joblib")
    Path("new.txt").write_text("\n".join(new))
    assert run("new.txt --lines --model m.joblib -o m.html --table t.csv") == 0
    table = pd.read_csv("t.csv")
    assert table["topic"].tolist() == found.predict(new).tolist()
    assert_allclose(table[["x", "y"]], found.transform(new))
    assert {"'=Mine", "No topic"} < {*table["topic_name"]}


def test_hostile_text_stays_text(capsys):
    rows = {"text": ["=cmd|x \x1b[2J pond", "@ice pond"], "=name": ["+a", "-5"]}
    pd.DataFrame(rows).to_csv("bad.csv", index=False)
    assert run("bad.csv --table t.csv --keep =name") == 0
    table = pd.read_csv("t.csv")
    assert (table["'=name"].tolist(), table["text"][1]) == (["'+a", "-5"], "'@ice pond")
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("given", ["tide,Comet", "stop.txt"])
def test_more_stop_words(given):
    Path("stop.txt").write_text("tide\nComet\n")
    assert run(f"in.csv --save-model m.joblib --stop-words {given}") == 0
    words = joblib.load("m.joblib").encoder_.realizer_.vocabulary_
    assert [word in words for word in ("tide", "comet", "the", "wave")] == [False] * 3 + [True]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--pretrained --encoder any", "only one"),
        ("--model m.joblib --pretrained", "--pretrained has no effect"),
        ("-o m.csv", "must end in .html"),
        ("--table in.csv", "given twice"),
        ("--table t.npy", ".csv or .parquet or .xlsx"),
        ("-o m.html --label stars", "no column 'stars'"),
        ("-o m.html --model m.joblib --topics 3", "--topics has no effect"),
        ("-o m.html --model other.joblib", "not a fitted map"),
        ("-o m.html --language klingon", "--language"),
        ("-o m.html --stop-words missing.txt", "missing.txt"),
        ("-o m.html --encoder any", "[encoder]"),
    ],
)
def test_errors_name_their_cause_and_write_nothing(flags, cause, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    joblib.dump(offline_map(), "other.joblib")
    assert run(f"in.csv -q {flags}") == 1
    assert cause in capsys.readouterr().err
    assert sorted(os.listdir()) == ["in.csv", "other.joblib"]


def test_minilm_is_saved_by_name(pretrained):
    pretrained(MINILM)
    assert run(f"in.csv --encoder {MINILM} --topics 3 --table t.csv --save-model m.joblib") == 0
    assert adjusted_rand_score(LABELS, pd.read_csv("t.csv")["topic"]) > 0.9
    assert Path("m.joblib").stat().st_size < 2e6
    found = joblib.load("m.joblib")
    unseen = ["Telescopes show Saturn.", "Boats rock on the ocean.", "Plant tomatoes.", " "]
    assert found.predict(unseen).tolist() == [*found.labels_[[2, 1, 0]], -1]


def test_without_an_output_the_page_goes_beside_the_file_and_over_no_other(capsys):
    Path("data").mkdir()
    pd.read_csv("in.csv").to_csv("data/june.csv.gz", index=False)
    Path("data/june.html").write_text("mine")
    assert run("data/june.csv.gz -q --topics 3 --themes 2") == 0
    assert Path("data/june.html").read_text() == "mine"
    assert Path("data/june-2.html").stat().st_size > 10_000
    lines = capsys.readouterr().out.splitlines()
    header = lines.index("   Texts  Share  Theme")
    sizes = [int(line.split()[0]) for line in lines[header + 1 : header + 4]]
    assert sizes == pytest.approx([50] * 3, abs=2)
    assert lines[header + 3].endswith("No theme")
    assert lines[header + 5].startswith("No theme holds these topics")
    assert sum("--pretrained" in line for line in lines) == 1
    assert "too little" not in "".join(lines)


def test_the_summary_says_when_there_is_too_little(capsys):
    Path("few.txt").write_text("\n".join(TEXTS[:40]))
    assert run("few.txt --lines -q") == 0
    assert "too little to go on" in capsys.readouterr().out


def test_a_users_column_does_not_take_the_name_of_one_of_ours():
    pd.DataFrame({"text": TEXTS, "theme": LABELS}).to_csv("themed.csv", index=False)
    assert run("themed.csv -q --keep theme --table t.csv") == 0
    table = pd.read_csv("t.csv")
    assert table["input_theme"].tolist() == LABELS
    assert adjusted_rand_score(LABELS, table["theme"]) > 0.9


def test_a_project_is_saved_over_itself_with_its_columns():
    pd.DataFrame({"ID": "later", "text": labelled(60, seed=1)[0]}).to_csv("new.csv", index=False)
    assert run("in.csv -q --keep id --keep topic --save-model p.dgtext") == 0
    assert run("new.csv -q --keep id --model p.dgtext --save-model p.dgtext") == 0
    columns = dgtext.load("p.dgtext").columns_
    assert columns["ID"].tolist() == [f"{i:03}" for i in range(150)] + ["later"] * 60
    assert columns["Topic"].tolist() == LABELS + [""] * 60


def test_the_users_list_codes_alone(capsys):
    Path("ours.csv").write_text("Name;Keywords\nBoats;sail, mast, keel\nSky;moon, comet\n")
    assert run("in.csv -q --themes ours.csv --table t.csv") == 0
    table = pd.read_csv("t.csv", keep_default_na=False)
    assert {*table["themes"]} == {"Boats", "Sky", ""}
    assert table["themes"][table["text"].str.contains("sail|mast|keel")].eq("Boats").all()
    assert "No theme holds these topics" in capsys.readouterr().out


@pytest.mark.parametrize("form", ["marks", "yes and no", "names"])
def test_a_spreadsheet_of_coded_texts_names_and_teaches_the_themes(form):
    texts, labels = labelled(90, seed=3)
    marks = pd.get_dummies(labels)
    columns = {
        "marks": marks.map({True: "x", False: ""}.get),
        "yes and no": marks.map({True: "Yes", False: "no"}.get),
        "names": pd.DataFrame({"Themes": labels}),
    }[form]
    columns.assign(id=range(90), text=texts, note="seen").to_excel("coded.xlsx", index=False)
    assert run("in.csv -q --coded coded.xlsx --table t.csv") == 0
    assert (pd.read_csv("t.csv")["themes"] == LABELS).mean() > 0.95


def test_without_its_model_the_map_goes_on_and_says_so(monkeypatch, capsys):
    def refuse(name, verbose):
        raise ValueError("No connection.")

    monkeypatch.setattr("dgtext.project._starting.text_model", refuse)
    assert main(["map", "in.csv", "-q", "-o", "m.html", "--save-model", "p.dgtext"]) == 0
    printed = capsys.readouterr()
    assert "model was not used" in printed.out
    assert "No connection" in printed.err
    packed = re.search(r'type="text/plain">(.*?)<', Path("m.html").read_text("utf-8"))[1]
    assert b"model was not used" in base64.b64decode(packed)
    assert run("in.csv -q --pretrained --table t.csv") == 1
    monkeypatch.setattr("dgtext.passages._reader.text_model", None)  # The map keeps to no model.
    assert dgtext.load("p.dgtext").themes_of(["A new tide and wave"]).any(axis=None)
