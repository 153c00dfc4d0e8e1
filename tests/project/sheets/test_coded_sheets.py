"""Spreadsheets of coded texts, as people keep them."""

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback, offline_map
from numpy.testing import assert_array_equal

from dgtext import load
from dgtext.cli import main
from dgtext.project._coded_texts import CodedTextCells, agreement_lines
from dgtext.project.sheets._coded import given_themes

TEXTS = ["Cold soup", "Rude waiter", "Rude cook and cold chips", "Stale bread", "Raw fish"]
CELLS = [[1, 0], [0, 1], [1, 1], [1, 0], [1, 0]]
FRAME = [{"code": "01", "name": "Meal > Food"}, {"code": 12, "name": "Staff"}]


def read(tmp_path, columns, text=(), themes=None, name="coded.xlsx"):
    table, path = pd.DataFrame({"ID": 7, "Text": TEXTS} | columns), tmp_path / name
    if name.endswith(".csv"):
        table.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-8-sig")
    else:
        table.to_excel(path, index=False)
    return names_and_cells(given_themes(themes, path, None, [], text))


def names_and_cells(codebook):
    return [*codebook.groups], CodedTextCells.of(codebook, codebook.shown).of_texts(TEXTS)


@pytest.mark.parametrize(
    "columns",
    [
        {"Food": ["✓", "", "X", "x", "1"], "Staff": ["", "✔", "✔", "", ""]},
        {"Food": ["Yes", "no", "yes", "yes", "yes"], "Staff": [0, 1, 1, 0, 0]},
        {"Food": [1, None, 1, 1, 1], "Staff": [None, 1, 1, None, None]},
        {"Food": ["Negative", "", "neg", "c", "mixed"], "Staff": ["", "positive", "p", "", ""]},
        {"Food": ["−1", 0, -1, "+1", 1], "Staff": [0, -1, 1, 0, 0]},
        {"Food": [-1, "", 0, 1, 1], "Staff": ["", 0, 1, "", ""]},
        {"Themes": ["Food", "Staff", "Staff, Food", "Food", "Food"]},
        {"Code 1": ["Food", "Staff", "Staff", "Food", "Food"], "Code 2": ["", "", "Food", "", ""]},
        {"Text": [*TEXTS, TEXTS[2]], "Code": ["Food", "Staff", "Staff", "Food", "food", "Food"]},
    ],
)
@pytest.mark.parametrize(
    ("text", "name"), [((), "c.csv"), (["Text"], "c.xlsx"), (["other"], "c.csv")]
)
def test_each_layout_gives_the_same_judgements(tmp_path, columns, text, name):
    names, cells = read(tmp_path, columns, text, name=name)
    assert names == ["Food", "Staff"]
    assert_array_equal(cells, CELLS)


@pytest.mark.parametrize(
    "columns",
    [
        {"Code 1": [1, 12, 12, 1, 1], "Code 2": [None, None, 1, None, None]},
        {"Codes": ["01", "12 Staff", "1 12", "Meal > Food", "Meal; Food"]},
        {"1": [1, 0, 1, 1, 1], "12": [0, 1, 1, 0, 0], "Meal (net)": [1, 0, 1, 1, 1]},
    ],
)
@pytest.mark.parametrize("name", ["c.csv", "c.xlsx"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_a_frame_explains_numbers_and_paths(tmp_path, columns, name):
    assert_array_equal(read(tmp_path, columns, themes=FRAME, name=name)[1], CELLS)


@pytest.mark.parametrize(
    ("columns", "themes", "problem"),
    [
        (
            {"Food": ["yes", "no", "?", "yes", "yes"]},
            None,
            r"xlsx, .*4: the column 'Food' has '\?'",
        ),
        ({"Code": [22, 12, 12, 22, 22]}, None, "'22', which is only a number. Give a frame"),
        ({"Code": [1, 12, 13, 1, 1]}, FRAME, "row 4 has '13', which is no theme"),
        ({"Code": [1, 12, "Meal", 1, 1]}, FRAME, "row 4 has only the parent 'Meal'"),
        ({"Notes": "read twice"}, FRAME, "no column of a theme"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, columns, themes, problem):
    with pytest.raises(ValueError, match=problem):
        read(tmp_path, columns, themes=themes)


def test_a_code_with_no_text_is_not_lost_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="a code and no text are left out, such as .*row 3"):
        read(tmp_path, {"Text": ["Cold soup", ""], "Code": ["Food", "Staff"]})


@pytest.mark.parametrize("cells", [[True, False, True, True, True], ["yes", "no", *["yes"] * 3]])
def test_a_series_of_yes_and_no_names_its_theme(cells):
    coded = pd.Series(cells, name="Food")
    names, judged = names_and_cells(given_themes(None, coded, TEXTS, TEXTS, ()))
    assert names == ["Food"]
    assert_array_equal(judged, np.array(CELLS)[:, :1])


@pytest.fixture
def two_coders(tmp_path):
    """Bea misses the staff in the third text, and sees them in the fourth."""
    ann, bea = (
        ["Food", "Staff", "Food|Staff", "Food", "Food"],
        ["Food", "Staff", "Food", "Food|Staff", "Food"],
    )
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        pd.DataFrame({"Said": TEXTS}).to_excel(book, sheet_name="Answers")
        for name, codes in (("Ann", ann), ("Bea", bea)):
            pd.DataFrame({"Said": TEXTS, "Codes": codes}).to_excel(
                book, sheet_name=name, index=False
            )
    both = pd.DataFrame({"text": TEXTS * 2, "coder": ["Ann"] * 5 + ["Bea"] * 5, "codes": ann + bea})
    both.to_csv(tmp_path / "two.csv", index=False)
    return path


@pytest.mark.parametrize("ending", [".xlsx", ".csv"])
def test_two_coders_teach_what_they_agree_on(two_coders, ending):
    codebook = given_themes(None, two_coders.with_suffix(ending), None, [], ["Said"])
    assert_array_equal(
        names_and_cells(codebook)[1], [[1, 0], [0, 1], [1, np.nan], [1, np.nan], [1, 0]]
    )
    # Of 10 cells 8 agree, where chance gives 0.6 * 0.6 + 0.4 * 0.4. Of the staff's 5, 3 do.
    assert agreement_lines(codebook) == [
        "Ann and Bea both coded 5 texts, and gave 3 of them the same codes (Cohen's kappa 0.58). "
        "They differ most on Staff, in 2 texts (kappa 0.17). Only what they agree on is taught."
    ]


def test_one_sheet_of_a_workbook_can_be_chosen(two_coders, capsys):
    codebook = given_themes(None, f"{two_coders}:ann", None, [], ["Said"])
    assert_array_equal(names_and_cells(codebook)[1], CELLS)
    with pytest.raises(
        ValueError, match=r"no sheet 'Cy'. Its sheets are \['Answers', 'Ann', 'Bea'\]"
    ):
        given_themes(None, f"{two_coders}:Cy", None, [], ["Said"])
    flags = [str(two_coders), "--text", "Said", "--coded", str(two_coders), "--no-pretrained", "-q"]
    for sheet, are_both in (("Ann", False), ("Answers", True)):
        assert main(["map", *flags, "--sheet", sheet]) == 0
        assert ("Ann and Bea both coded" in capsys.readouterr().out) == are_both


@pytest.mark.parametrize("is_long", [False, True])
def test_a_coded_text_has_exactly_its_codes_and_opinions(tmp_path, is_long):
    """The codes are drawn at random, so that no reader of the texts could find them."""
    texts = pd.Series([*dict.fromkeys([*feedback(80)["text"], "N/A", "Great!"])], name="text")
    signs = np.random.default_rng(0).choice([-1, 0, 1], (len(texts), len(THINGS)))
    signs[~signs.any(axis=1), 0] = -1
    sheet = pd.DataFrame(signs, columns=[*THINGS]).assign(text=texts)
    if is_long:
        sheet = sheet.melt("text", var_name="code", value_name="sentiment").query("sentiment != 0")
    sheet.to_csv(tmp_path / "coded.csv", index=False)
    offline_map(random_state=0).fit(texts, coded=tmp_path / "coded.csv").save(tmp_path / "p.dgtext")
    found = load(tmp_path / "p.dgtext")
    for table in (found.themes_of(), found.themes_of(texts)):
        assert_array_equal(table[[*THINGS]], signs != 0)
    counts = found.themes_.set_index("name").loc[[*THINGS], ["complaints", "praise", "requests"]]
    assert_array_equal(counts.T, [(signs == sign).sum(axis=0) for sign in (-1, 1, 2)])


def test_a_topic_that_is_moved_leaves_the_texts_of_a_sheet_as_they_were_coded(tmp_path):
    rows = feedback(160).drop_duplicates("text")
    truth = rows[[*THINGS]] != ""
    truth[:60].astype(int).assign(text=rows["text"]).to_csv(path := tmp_path / "c.csv", index=False)
    found = offline_map(themes=THINGS, random_state=0).fit(rows["text"], coded=path)
    before, book = found.themes_of()[[*THINGS]], found.codebook()
    book.loc[(book["theme"] == "Food").idxmax(), "theme"] = "Staff"
    after = found.apply_codebook(book).themes_of()[[*THINGS]]
    assert_array_equal(after[:60], truth[:60])
    assert after[60:]["Food"].sum() < before[60:]["Food"].sum()
