"""Which rows are respondents, and tables that come as several files or as nested objects."""

import json
from pathlib import Path

import pandas as pd
import pytest
from corpus import feedback

from dgtext import read_survey
from dgtext.cli import main
from dgtext.workbench._requests import FileOptions
from dgtext.workbench._upload import Upload

TABLE = feedback(60)[["text", "stars", "day"]]
SAME = {"text": "The locker ate my coin.", "stars": 1.0, "day": "2024-08-15"}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*flags):
    return main(["map", "-q", "--no-pretrained", *flags])


@pytest.mark.parametrize("marks", [["IP Address", "Survey Preview", "Survey Test"], [0, 1, 2]])
def test_previews_and_tests_are_no_respondents(marks, capsys):
    rows = [[marks[i] if i < 3 else marks[0], text] for i, text in enumerate(TABLE["text"])]
    head = [["Response Type", "Why?"], ['{"ImportId":"status"}', '{"ImportId":"QID1"}']]
    pd.DataFrame(head + rows, columns=["Status", "Q1"]).to_csv("in.csv", index=False)
    expected = TABLE["text"].drop([1, 2]).tolist()
    assert read_survey("in.csv", "Q1")["Why?"].tolist() == expected
    assert Upload.read(Path("in.csv"), FileOptions()).columns["Why?"] == expected
    assert run("in.csv", "--text=Q1", "--passages", "--table=t.csv") == 0
    assert "previews and tests: 2 rows, the first at line 5" in capsys.readouterr().out
    assert pd.read_csv("t.csv")["row"].unique().tolist() == [0, *range(3, 60)]


def test_a_row_of_totals_is_no_respondent_but_an_average_rating_is():
    rows = [["Good", 4, "Fine"], ["Average", 3, ""], ["Total", 7, ""], ["Average", 3.5, ""]]
    pd.DataFrame(rows, columns=["grade", "stars", "text"], dtype=object).to_csv(
        "in.csv", index=False
    )
    survey = read_survey("in.csv")
    assert survey["stars"].tolist() == [4, 3]
    assert survey.attrs["notes"][0] == "Left out as totals: 2 rows, the first at line 4."


def test_a_status_of_the_users_own_is_left_alone():
    TABLE.assign(Status=[0, 1, 2] * 20).to_csv("in.csv", index=False)
    assert len(read_survey("in.csv")) == 60


@pytest.mark.parametrize("form", ["csv", "parquet", "json"])
@pytest.mark.parametrize(
    ("name", "spelling"),
    [("id", "A{}"), ("Response", "R_{}x"), ("sent", "2024-08-15 10:{:02}:30")],
)
def test_a_row_that_is_repeated_with_its_id_counts_once(name, spelling, form, capsys):
    table = TABLE.assign(**{name: [spelling.format(i) for i in range(60)]})
    table = pd.concat([table, *[table.tail(1)] * 13])
    flags = {"json": {"orient": "records"}}.get(form, {"index": False})
    getattr(table, f"to_{form}")(f"in.{form}", **flags)
    assert run(f"in.{form}", "--table=t.csv") == 0
    assert "and every other cell: 13 rows" in capsys.readouterr().out
    assert pd.read_csv("t.csv")["text"].tolist() == TABLE["text"].tolist()


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"id": range(74)},
        {"store_id": [*range(30), *range(30), *[7] * 14]},
        {"title": [*(f"Visit {i} to us" for i in range(60)), *["Bad"] * 14]},
        {"id": [*range(60), *[""] * 14]},
    ],
    ids=["no id", "their own ids", "a shop's id", "a title", "empty ids"],
)
def test_people_who_give_the_same_answer_all_count(others):
    pd.concat([TABLE, pd.DataFrame([SAME] * 14)]).assign(**others).to_csv("in.csv", index=False)
    survey = read_survey("in.csv")
    assert (len(survey), survey.attrs["notes"]) == (74, [])


def test_a_folder_of_monthly_files_is_one_table():
    table = TABLE.assign(id=range(60))
    Path("in").mkdir()
    table[:20].to_csv("in/month 9.csv", index=False, encoding="utf-16")
    table[15:45].iloc[:, ::-1].rename(columns=str.title).to_csv("in/month 10.csv", index=False)
    table[45:].to_excel("in/month 11.xlsx", index=False)
    Path("in/notes.txt").write_text("Exported on Monday.")
    with pytest.warns(UserWarning, match="no tables: .'notes.txt'."):
        survey = read_survey("in", keep="stars")
    assert survey.to_dict("list") == TABLE[["text", "stars"]].to_dict("list")


def test_a_month_that_lacks_the_score_is_named(capsys):
    Path("in").mkdir()
    TABLE[:30].to_csv("in/1.csv")
    TABLE[30:].drop(columns="stars").to_csv("in/2.csv")
    assert run("in", "--label=stars") == 1
    assert "2.csv: there is no column 'stars'" in capsys.readouterr().err


def test_nested_keys_can_be_named():
    tickets = [
        {"id": 1, "rating": None},
        {"id": 2, "rating": {"score": "good", "why": {"text": "Quick help"}}},
        {"id": 3, "rating": {"score": "offered"}},
        {"id": 4},
        {"id": 5, "rating": {"score": "bad", "why": {"text": "No reply"}}},
    ]
    Path("in.json").write_text(json.dumps({"tickets": tickets}))
    survey = read_survey("in.json", "rating.why.text", keep="rating.score").fillna(0)
    assert survey["rating.why.text"].tolist() == ["", "Quick help", "", "", "No reply"]
    assert survey["rating.score"].tolist() == [0, 2, 0, 0, 1]
