from pathlib import Path

import pandas as pd
import pytest
from corpus import feedback

from dgtext._core import _limits
from dgtext.cli import main
from dgtext.cli.mapping import _streaming


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    feedback(200).to_csv("old.csv", index=False)
    later = feedback(250, seed=5)
    later.loc[[0, 70], "text"] = "", "N/A"
    later.to_csv("new.csv", index=False)


def run(command):
    return main(f"map {command} --text text -q".split())


@pytest.mark.parametrize("flags", ["", "--passages"])
@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_streamed_table_has_the_rows_of_a_whole_one(monkeypatch, capsys, flags, ending):
    assert run(f"old.csv --no-pretrained --save-model p.dgtext {flags}") == 0
    assert run(f"new.csv --model p.dgtext --keep plan --table whole.{ending}") == 0
    counted = capsys.readouterr().out
    monkeypatch.setattr(_limits, "REPORTED_TEXTS", 100)
    monkeypatch.setattr(_streaming, "_BATCH", 70)
    assert run(f"new.csv --model p.dgtext --keep plan --table streamed.{ending}") == 0
    assert "in batches" not in counted
    assert "250 texts were coded in batches" in capsys.readouterr().out
    read = getattr(pd, f"read_{ending}")
    whole, streamed = read(f"whole.{ending}"), read(f"streamed.{ending}")
    if not flags:
        complains = streamed["themes: complaints"].fillna("").ne("")[1:70]
        truth = feedback(250, seed=5).eq("complaint").any(axis=1)[1:70]
        assert (complains == truth).mean() > 0.9
    assert streamed.pop("duplicate_group").isna().all()
    pd.testing.assert_frame_equal(streamed, whole.drop(columns="duplicate_group"), atol=1e-4)


def test_a_cluster_writes_no_report(capsys):
    assert run("old.csv --no-pretrained --save-model p.dgtext") == 0
    assert run("new.csv --model p.dgtext -o a.html --scheduler tcp://127.0.0.1:1") != 0
    assert "It writes no report" in capsys.readouterr().err
    assert not Path("a.html").exists()
