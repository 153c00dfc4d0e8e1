"""Label columns as people fill them in."""

import joblib
import numpy as np
import pandas as pd
import pytest
from corpus import LABELS, TEXTS
from numpy.testing import assert_array_equal

from dgtext import DGVectorizer
from dgtext.cli import main
from dgtext.io.reading._source import Record
from dgtext.io.values._labels import labels_of

pytestmark = pytest.mark.filterwarnings("ignore:Reading the", "ignore:Texts have no")


def read(cells, kind="auto"):
    return labels_of([Record("", cell, f"line {i}") for i, cell in enumerate(cells, 2)], kind)


@pytest.mark.parametrize(
    ("cells", "kind", "labels", "found"),
    [
        (["Good", "good", "", "NA"], "auto", ["Good", "Good", None, "NA"], "multiclass"),
        (["1", "-1", "a,b"], "auto", ["1", "-1", "a,b"], "multiclass"),
        (["1", "5"], "auto", ["1", "5"], "multiclass"),
        (["1", "5", "N/A"], "continuous", [1, 5, None], "continuous"),
        (["1.5", "2", "", "NaN"], "auto", [1.5, 2, None, None], "continuous"),
        (["1,5", "2,125"], "auto", [1.5, 2.125], "continuous"),
        (["1.1", "1.10"], "multiclass", ["1.1", "1.10"], "multiclass"),
        (
            ["a, b", "B;c|a", "[]", ""],
            "multilabel",
            [["a", "b"], ["b", "c", "a"], [], None],
            "multilabel",
        ),
        (
            ["['a, b', \"c's\"]", "[1, 2]"],
            "multilabel",
            [["a, b", "c's"], ["1", "2"]],
            "multilabel",
        ),
        ([("a", "b"), (), "a"], "auto", [["a", "b"], [], ["a"]], "multilabel"),
    ],
)
def test_cells(cells, kind, labels, found):
    assert read(cells, kind) == (labels, found)


@pytest.mark.parametrize(
    ("cells", "kind", "message"),
    [
        (["1", "good"], "continuous", "'good' at line 3"),
        (["1,250", "900"], "auto", "decimals or thousands"),
        ([("a",), "b"], "multiclass", "line 2 holds a list"),
    ],
)
def test_doubtful_cells(cells, kind, message):
    with pytest.raises(ValueError, match=message):
        read(cells, kind)


def test_an_empty_cell_is_told():
    with pytest.warns(UserWarning, match="no label.*line 3"):
        read(["a", "", "b"])


SEVERAL = [[y, *["old"] * ("old" in text)] for text, y in zip(TEXTS, LABELS, strict=True)]


@pytest.mark.parametrize(
    ("name", "cells", "y", "kind"),
    [
        ("in.csv", [None, *LABELS[1:]], [None, *LABELS[1:]], "auto"),
        ("in.csv", [*map(len, TEXTS)], [*map(len, TEXTS)], "continuous"),
        ("in.csv", [*map("; ".join, SEVERAL)], SEVERAL, "multilabel"),
        ("in.parquet", SEVERAL, SEVERAL, "auto"),
    ],
)
def test_embed_writes_cross_fitted_rows(tmp_path, monkeypatch, name, cells, y, kind):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"text": TEXTS, "label": cells})
    frame.to_csv(name, index=False) if name == "in.csv" else frame.to_parquet(name)
    flags = f"--supervised --target-type {kind} --save-model model.joblib"
    assert main(f"embed {name} -o out.npy {flags}".split()) == 0
    model = DGVectorizer(10, True, 0, target_type=kind)
    assert_array_equal(np.load("out.npy"), model.fit_transform(TEXTS, y))
    assert_array_equal(joblib.load("model.joblib").transform(TEXTS), model.transform(TEXTS))
