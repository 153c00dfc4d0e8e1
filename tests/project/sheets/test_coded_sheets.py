"""Spreadsheets of coded texts, as people keep them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from dgtext.project._coder import judged_text_cells
from dgtext.project.sheets._coded import CodedSheet, given_themes

TEXTS = ["Cold soup", "Rude waiter", "Rude cook and cold chips", "Stale bread", "Raw fish"]
CELLS = [[1, 0], [0, 1], [1, 1], [1, 0], [1, 0]]


def read(tmp_path, columns, text=()):
    pd.DataFrame({"ID": range(1, 6), "Text": TEXTS} | columns).to_excel(
        tmp_path / "coded.xlsx", index=False
    )
    sheet = CodedSheet.read(str(tmp_path / "coded.xlsx"), text)
    return names_and_cells(given_themes(None, sheet, None, []))


def names_and_cells(codebook):
    return [*codebook.groups], judged_text_cells(codebook, codebook.shown)[1]


@pytest.mark.parametrize(
    "columns",
    [
        {"Food": ["✓", "", "X", "x", "1"], "Staff": ["", "✔", "✔", "", ""]},
        {"Food": ["Yes", "no", "yes", "yes", "yes"], "Staff": [0, 1, 1, 0, 0]},
        {"Themes": ["Food", "Staff", "Staff, Food", "Food", "Food"]},
        {"Code 1": ["Food", "Staff", "Staff", "Food", "Food"], "Code 2": ["", "", "Food", "", ""]},
    ],
)
@pytest.mark.parametrize("text", [(), ["Text"], ["content"]])
def test_each_layout_gives_the_same_judgements(tmp_path, columns, text):
    names, cells = read(tmp_path, columns, text)
    assert names == ["Food", "Staff"]
    assert_array_equal(cells, CELLS)


def test_one_odd_cell_is_named_and_loses_no_theme(tmp_path):
    with pytest.raises(ValueError, match=r"coded.xlsx, .*4: the column 'Food' has '\?'"):
        read(tmp_path, {"Food": ["yes", "no", "?", "yes", "yes"], "Staff": [0, 1, 1, 0, 0]})


@pytest.mark.parametrize("cells", [[True, False, True, True, True], ["yes", "no", *["yes"] * 3]])
def test_a_series_of_yes_and_no_names_its_theme(cells):
    names, judged = names_and_cells(given_themes(None, pd.Series(cells, name="Food"), TEXTS, TEXTS))
    assert names == ["Food"]
    assert_array_equal(judged, np.array(CELLS)[:, :1])
