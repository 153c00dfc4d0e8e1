"""Outputs that cannot be written, and cells that a program or a spreadsheet would trip over."""

import csv
import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpus import LABELS, TEXTS

from dgtext.cli import main
from dgtext.io._safe_text import as_text


@pytest.fixture(autouse=True)
def _input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)


def test_an_output_that_is_open_elsewhere_is_refused_before_the_work(monkeypatch, capsys):
    Path("out.csv").write_text("old")
    real_open = Path.open

    def locked(path, mode="r", *more, **settings):
        if path.name == "out.csv" and mode != "r":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(path, mode, *more, **settings)

    monkeypatch.setattr(Path, "open", locked)
    assert main(["map", "absent.csv", "--table", "out.csv"]) == 1
    assert "out.csv: Close the program" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["map.html", "out.csv"])
def test_an_output_that_is_opened_during_the_work_is_kept_beside_it(monkeypatch, capsys, name):
    spare, real_replace = name.replace(".", "-3."), os.replace
    Path(name.replace(".", "-2.")).write_text("another")

    def locked(draft, target):
        if Path(target).name == name:
            raise PermissionError(errno.EACCES, "Access is denied")
        real_replace(draft, target)

    monkeypatch.setattr(os, "replace", locked)
    assert main(["map", "in.csv", "-q", "-o", "map.html", "--table", "out.csv"]) == 1
    assert re.search(f"Cannot write {name}.* result is in .*{spare}", capsys.readouterr().err)
    written = {"map.html", "out.csv", spare} - {name}
    assert {*os.listdir()} == {"in.csv", name.replace(".", "-2."), *written}
    assert all(len(Path(path).read_bytes()) > 5000 for path in written)


@pytest.mark.skipif(sys.platform == "win32", reason="The limit on files is POSIX's.")
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("map -o map.html --table out.csv", "map.html"),
        ("embed -k 99 -o out.parquet", "out.parquet"),
        ("embed -k 99 -o out.npy --save-model model", "model"),
    ],
)
def test_a_full_disk_names_the_file(command, name):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, 15_000))"
    program = f"{limit}; from dgtext.__main__ import run; run()"
    arguments = [sys.executable, "-B", "-c", program, *command.split(), "in.csv", "-q"]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.stderr == f"dgtext: error: {name}: File too large\n"
    assert os.listdir() == ["in.csv"]


@pytest.mark.parametrize(("value", "form"), [(1e10, "[h]:mm:ss"), (-1e300, "yyyy-mm-dd hh:mm")])
def test_a_huge_duration_in_a_workbook_names_its_row(capsys, value, form):
    book = openpyxl.Workbook()
    for row in [("text", "time"), ("ice", 1), ("snow", value)]:
        book.active.append(row)
    book.active["B3"].number_format = form
    book.save("in.xlsx")
    assert main(["embed", "in.xlsx", "-o", "out.npy"]) == 1
    assert "row 3 has a number that is too large" in capsys.readouterr().err


@pytest.mark.parametrize("kind", [pa.date32(), pa.timestamp("ms"), pa.duration("s")])
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_a_far_date_in_parquet_is_kept(kind, output):
    far = 3_000_000 if kind == pa.date32() else 3 * 10**14
    pq.write_table(pa.table({"text": TEXTS, "when": pa.array([far] + [1] * 89, kind)}), "in.pq")
    assert main(["map", "in.pq", "-q", "--keep", "when", "-o", "m.html", "--table", output]) == 0
    if output == "out.csv":
        assert re.match("10183-|11476-|3000", pd.read_csv(output, dtype=str)["when"][0])
    else:
        assert pq.read_table(output)["when"] == pq.read_table("in.pq")["when"]


def test_a_partitions_null_is_no_class(capsys):
    table = pa.table({"text": TEXTS, "label": [None, *LABELS[1:]]})
    pq.write_to_dataset(table, "parts", ["label"])
    assert main(["embed", "parts", "-q", "--supervised", "--keep", "label", "-o", "out.csv"]) == 0
    assert "label" in capsys.readouterr().err
    assert {*pd.read_csv("out.csv")["label"].fillna("")} == {"", *LABELS}


def test_no_part_of_a_cell_is_a_formula_where_semicolons_split():
    cells = ["a;=1+1", "a; @SUM(1)", 'a;"=1"', "a\n=1", "a\t+1+1", "a;-cmd|x!A0", "=1;=2"]
    pd.DataFrame({"text": cells}).to_csv("in.csv", index=False)
    assert main(["embed", "in.csv", "-q", "--with-text", "-o", "out.csv"]) == 0
    for part in re.split(r"[;\t\n]", Path("out.csv").read_text("utf-8-sig")):
        assert not re.match(r'[ "]*[-+=@]', part)
    for plain in ("a; b", "To do:\n- milk\n- bread", "Bye\n--\nAnn"):
        assert as_text(plain) == plain


def test_a_cell_too_long_for_excel_gets_a_warning(capsys):
    pd.DataFrame({"text": [*TEXTS, "tide " * 7000]}).to_csv("in.csv", index=False)
    assert main(["embed", "in.csv", "-q", "--with-text", "-o", "out.csv"]) == 0
    assert "'text' has a cell of over 32,767 characters" in capsys.readouterr().err
    assert len(pd.read_csv("out.csv")["text"].iloc[-1]) == 35_000


def test_excel_counts_an_emoji_as_two_characters(capsys):
    pd.DataFrame({"text": [*TEXTS, "tide" + "👍" * 20_000]}).to_csv("in.csv", index=False)
    assert main(["map", "in.csv", "-q", "--table", "out.xlsx"]) == 0
    assert "is cut to Excel's" in capsys.readouterr().err
    assert pd.read_excel("out.xlsx")["text"].iloc[-1] == "tide" + "👍" * 16_381


def test_single_quotes_are_read_with_the_flag_that_the_error_names(capsys):
    texts = [text + "; it's late" * (i % 5 == 0) for i, text in enumerate(TEXTS)]
    with open("in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";", quotechar="'").writerows(zip(LABELS, texts, strict=True))
    command = ["embed", "in.csv", "--text", "2", "--separator", ";", "--with-text", "-o", "o.csv"]
    assert main(command) == 1
    assert "--quote-char" in capsys.readouterr().err
    assert main([*command, "--quote-char", "'"]) == 0
    assert np.array_equal(pd.read_csv("o.csv")["text"], texts)


def test_columns_whose_names_differ_by_a_digit_each_get_their_warning(capsys):
    dates = ["unknown"] + ["2026-01-15"] * 89
    pd.DataFrame({"text": TEXTS, "d1": dates, "d2": dates}).to_csv("in.csv", index=False)
    assert main(["map", "in.csv", "-q", "--keep", "d1", "--keep", "d2", "-o", "map.html"]) == 0
    assert capsys.readouterr().err.count("is read as dates") == 2


def test_a_file_that_a_scanner_holds_for_a_moment_is_replaced(monkeypatch):
    refusals, real_replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, os.replace

    def held(draft, target):
        if refusals:
            raise refusals.pop()
        real_replace(draft, target)

    monkeypatch.setattr(os, "replace", held)
    assert main(["map", "in.csv", "-q", "--no-pretrained", "-o", "map.html"]) == 0
    assert {*os.listdir()} == {"in.csv", "map.html"}
