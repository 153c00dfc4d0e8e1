import os
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpus import LABELS, TEXTS
from numpy.testing import assert_array_equal

import dgtext
from dgtext import streaming
from dgtext.cli import main
from dgtext.io._drafts import replacing


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    pd.DataFrame({"text": TEXTS, "label": LABELS}).to_csv("in.csv", index=False)


def run(command):
    return main(command.split())


def test_version():
    printed = subprocess.check_output([sys.executable, "-m", "dgtext", "--version"], text=True)
    assert printed.strip() == f"dgtext {dgtext.__version__}"


def test_each_output_holds_the_librarys_vectors(monkeypatch, capsys):
    monkeypatch.setattr(streaming, "_BATCH_CHARACTERS", 1000)
    expected = dgtext.DGVectorizer(3, random_state=5).fit_transform(TEXTS)
    for name in ("out.npy", "out.csv", "out.parquet"):
        assert run(f"embed in.csv -o {name} -k 3 --seed 5") == 0
    assert_array_equal(np.load("out.npy"), expected)
    assert_array_equal(np.loadtxt("out.csv", delimiter=",", skiprows=1), expected)
    assert_array_equal(pd.read_parquet("out.parquet"), expected)
    printed = capsys.readouterr()
    assert (printed.out, "Fitting on 90 texts" in printed.err) == ("", True)


@pytest.mark.parametrize(
    ("flags", "width"),
    [
        ("--vectors words.vec", 10),
        ("--method sdp --max-words 12", 120),
        ("--method qrt -k 2 --vectors words.vec", 18),
        ("--method signature", 100),
    ],
)
def test_a_saved_model_gives_the_same_vectors(flags, width):
    dgtext.DGVectorizer().fit(TEXTS).realizer_.save_word2vec("words.vec")
    assert run(f"embed in.csv -o first.npy --save-model model.joblib {flags}") == 0
    Path("words.vec").unlink()
    assert run("embed in.csv -o second.npy --model model.joblib --jobs 2") == 0
    assert np.load("first.npy").shape == (90, width)
    assert_array_equal(np.load("first.npy"), np.load("second.npy"))


def test_texts_stay_text_in_csv():
    Path("in.txt").write_text("=1+1\n@ice\n-2 degrees\nplain\n")
    assert run("embed in.txt --lines -o out.csv --with-text") == 0
    assert list(pd.read_csv("out.csv")["text"]) == ["'=1+1", "'@ice", "'-2 degrees", "plain"]


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl", "in.xlsx", "in.parquet"])
def test_kept_columns_are_unchanged(name):
    ids = ["007", "-5", "+1.5e3", "-2+3", "NA", " a ", "1.50", "12345678901234567890"]
    frame = pd.DataFrame({"=Id": ids, "text": TEXTS[:8], "label": LABELS[:8]})
    frame.to_csv("in.csv", index=False)
    frame.to_json("in.jsonl", orient="records", lines=True)
    frame.rename(columns={"=Id": " =Id"}).to_excel("in.xlsx", index=False)
    frame.to_parquet("in.parquet")
    for output in ("out.csv", "out.parquet"):
        assert run(f"embed {name} -o {output} -k 1 --keep label --keep =id --with-text") == 0
    found = pd.read_parquet("out.parquet")
    assert list(found) == ["label", "=Id", "text", "x0"]
    assert (list(found["=Id"]), list(found["label"])) == (ids, LABELS[:8])
    found = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    assert list(found["'=Id"]) == [own.replace("-2+3", "'-2+3") for own in ids]


def test_parquet_columns_keep_their_types():
    kept = {
        "id": pa.array([None, 2**62 + 1, 3]),
        "when": pa.array([None, 1, 2], pa.timestamp("ns", "UTC")),
        "tags": pa.array([None, ["a"], []]),
    }
    kind = pa.array(["a", "b", "a"]).dictionary_encode()
    pq.write_table(pa.table({"text": TEXTS[:3], "kind": kind, **kept}), "in.parquet")
    flags = "--keep id --keep when --keep tags --keep kind"
    assert (
        run(f"embed in.parquet -o out.parquet {flags}")
        == run(f"embed in.parquet -o out.csv {flags}")
        == 0
    )
    found = pq.read_table("out.parquet")
    assert found.select(list(kept)) == pq.read_table("in.parquet").select(list(kept))
    assert found["kind"].to_pylist() == ["a", "b", "a"]
    assert pd.read_csv("out.csv", dtype=str)["id"][1] == str(2**62 + 1)


def test_a_folders_files_keep_their_paths():
    Path("notes/sea").mkdir(parents=True)
    for name, text in zip(("notes/a.txt", "notes/sea/b.txt"), TEXTS, strict=False):
        Path(name).write_text(text, "utf-8")
    assert run("embed notes -o out.csv --keep file") == 0
    assert list(pd.read_csv("out.csv")["file"]) == ["a.txt", "sea/b.txt"]
    Path("notes/c.txt").symlink_to("../out.csv")
    assert run("embed notes -o out.csv") == 1


def test_a_draft_is_made_beside_its_target_and_is_as_private():
    Path("in.csv").chmod(0o600)
    with replacing("in.csv") as draft:
        assert (draft.parent, draft.stat().st_mode & 0o777) == (Path.cwd(), 0o600)


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt, 130), (ValueError("x"), 1)])
def test_a_failure_leaves_earlier_files_whole(monkeypatch, failure, status):
    transform = dgtext.DGVectorizer.transform

    def fail_on_the_second_batch(self, texts):
        if len(texts) > 1:
            raise failure
        return transform(self, texts)

    assert run("embed in.csv -k 2 -o out.csv --save-model model.joblib") == 0
    earlier = {name: Path(name).read_bytes() for name in ("out.csv", "model.joblib")}
    monkeypatch.setattr(dgtext.DGVectorizer, "transform", fail_on_the_second_batch)
    assert run("embed in.csv -o out.csv --save-model model.joblib") == status
    assert {name: Path(name).read_bytes() for name in earlier} == earlier
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("embed absent.txt -o no/out.npy", "Cannot write no/out.npy"),
        ("compare absent.csv --html no/page.html", "Cannot write no/page.html"),
        ("embed absent.txt -o out.npy", "absent.txt: No such file"),
        ("embed in.csv -o in.csv", "given twice"),
        ("embed ~/in.csv --output=~/in.csv", "given twice"),
        ("embed in.csv -o link.csv", "given twice"),
        ("embed . -o out.npy", "inside the input folder"),
        ("embed in.csv -o out.npy --keep label", "--keep needs .csv or .parquet"),
        ("embed in.csv -o out.csv --keep id -q", "no column 'id' for --keep"),
        ("embed in.csv -o out.csv --keep text --with-text -q", "column 'text' of its own"),
        ("embed in.csv -o out.npy --language klingon", "--language must name a language"),
        ("embed in.csv -o out.npy --model m --stemmer porter", "--stemmer has no effect"),
        ("embed in.csv -o out.txt", "must end in"),
        ("embed in.csv -o out.npy --text body", "no column 'body'"),
        ("embed in.csv -o out.npy --encoding klingon", "not a known text encoding"),
        ("embed in.csv -o out.npy --model m --seed 0", "--seed has no effect"),
        ("embed in.csv -o out.npy --model other.joblib", "not a transformer"),
        ("embed other.joblib -o out.npy --model in.csv", "not a saved pipeline"),
        ("compare in.csv --folds 31", "'garden' has 30"),
    ],
)
def test_errors_are_one_line(capsys, command, message):
    joblib.dump([1], "other.joblib")
    os.link("in.csv", "link.csv")
    assert run(command) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("dgtext: error: ")
    assert message in line


def test_a_wrong_flag_is_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        run("embed in.csv -o out.npy -k 0")
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize(
    ("command", "row"), [("compare --folds 2", "TF-IDF + LSA"), ("cross-eval", "predict the mean")]
)
def test_experiments_print_and_save(capsys, command, row):
    if command == "cross-eval":
        pytest.importorskip("skorch")
    assert run(f"{command} in.csv --html page.html --csv table.csv") == 0
    assert row in capsys.readouterr().out
    assert row in Path("page.html").read_text("utf-8")
    assert row in pd.read_csv("table.csv", index_col=0).index


@pytest.mark.parametrize("arguments", ["", "in.csv", "one.txt"])
def test_demo(capsys, arguments):
    Path("one.txt").write_text("Geese flew south early.")
    assert run(f"demo {arguments}") == 0
    printed = capsys.readouterr().out
    assert printed.index("DGRealizer") < printed.index("Nearest words") < printed.index("feedback")
    assert Path(printed.split("dgtext open ")[1].strip()).is_file()
    assert ("Fix first: “Late delivery" in printed and "Fell: stars" in printed) == (not arguments)
    assert Path("dgtext-demo.png").read_bytes().startswith(b"\x89PNG")
    assert "<canvas" in Path("dgtext-demo.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--language German", "3 mai hunde bellten laut"),
        ("--language de --stemmer german", "3 mai hund bellt laut"),
        ("--language de --stop-words none", "am 3 mai die hunde bellten laut"),
        ("--language de --stop-words stop.txt --method qrt", "3 mai hunde bellten"),
    ],
)
def test_language_flags(flags, words):
    Path("in.txt").write_text("Am 3. Mai bellten die Hunde laut.")
    Path("stop.txt").write_text("Am\r\ndie, laut\r\n", "utf-16")
    assert run(f"embed in.txt -o out.npy --save-model model {flags}") == 0
    model = joblib.load("model")
    table = model["dgrealizer"].anchors_ if "qrt" in flags else model
    assert (len(np.load("out.npy")), {*table.vocabulary_}) == (1, {*words.split()})


def test_threads_stream_in_order_and_pass_warnings_on(monkeypatch, capsys):
    monkeypatch.setattr(streaming, "_BATCH_CHARACTERS", 700)
    Path("in.txt").write_text("\n".join(["bean hoe", *TEXTS]), "utf-8")
    assert run("embed in.txt --lines -o one.npy --method sdp --max-words 3 --save-model model") == 0
    capsys.readouterr()
    assert run("embed in.txt --lines -o two.npy --model model --jobs 2") == 0
    assert_array_equal(np.load("two.npy"), np.load("one.npy"))
    assert "StackPad cut" in capsys.readouterr().err
