"""``dgtext map``: findings, workbooks, codebooks, batches, parts of a file, and messy texts."""

from pathlib import Path

import joblib
import openpyxl
import pandas as pd
import pytest
from corpus import SUBJECTS, labelled, offline_flags, rated_map

from dgtext.cli import main

TEXTS, LABELS = labelled(300)


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame({"text": TEXTS, "subject": LABELS, **rated_map()[1]})
    table.to_csv("in.csv", index=False)
    return table


def run(*flags):
    return main(["map", "-q", *offline_flags(flags)])


def test_the_answer_comes_first(capsys):
    keywords = [words.replace(" ", ",") for words in SUBJECTS.values()]
    pd.DataFrame({"name": [*SUBJECTS], "keywords": keywords}).to_csv("themes.csv", index=False)
    assert run("in.csv", "--label=stars", "--date=day", "--themes=themes.csv") == 0
    lines = capsys.readouterr().out.splitlines()
    assert "report is of their themes alone" in lines[0]
    assert "Rising" in {line.partition(":")[0] for line in lines}
    cost = lines.index("What costs most") + 2
    assert lines[cost].startswith("sea. 33% speak of it (100 texts). They give 1.")
    assert LABELS[TEXTS.index(lines[cost + 1].strip(' "'))] == "sea"


def test_a_workbook_has_every_sheet_and_no_formula(table):
    table.loc[:1, "text"] = "=1+1 tide wave", "#N/A\x07 tide\nwave _x0041_"
    table.assign(code="007").to_csv("in.csv", index=False)
    assert run("in.csv", "--label=stars", "--date=day", "--keep=code", "--table=t.xlsx") == 0
    book = openpyxl.load_workbook("t.xlsx")
    assert book.sheetnames == [
        "texts",
        "themes",
        "topics",
        "drivers",
        "trends",
        "findings",
        "effects",
        "changes",
    ]
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    first = [cell.value for cell in book["texts"][2][:4]]
    assert first == ["007", 1, pd.Timestamp("2024-02-15"), "=1+1 tide wave"]
    assert pd.read_excel("t.xlsx", engine="calamine")["text"][1] == table["text"][1]
    drivers = pd.read_excel("t.xlsx", "drivers").query("level == 'topic'")
    means = pd.read_excel("t.xlsx").groupby("topic_name")["stars"].mean()
    assert drivers["mean"].tolist() == pytest.approx(means[drivers["name"]].tolist())


@pytest.mark.parametrize(
    ("conditions", "query"),
    [
        (["STARS <= 2"], "stars <= 2"),
        (["subject=Sea", "stars!=1"], "subject == 'sea' and stars != 1"),
        (["day>=2024-04-01"], "day >= '2024-04-01'"),
    ],
)
def test_where(table, conditions, query):
    assert run("in.csv", "--keep=id", "--table=t.csv", *(f"--where={c}" for c in conditions)) == 0
    written = pd.read_csv("t.csv")
    assert written["id"].tolist() == table.query(query)["id"].tolist()
    assert "stars" not in written


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--where=stars", "a comparison such as"),
        ("--where=stars<=2 or 1", "give --where twice"),
        ("--where=subject<sea", "needs numbers or dates"),
        ("--where=day>2024", "as 2024-03-31"),
        ("--where=subject=__import__('os')", "None of the 300 texts"),
        ("--where=rating<2", "no column 'rating'"),
        ("--date=subject", "does not hold dates"),
        ("--codebook=in.csv", "a column 'name'"),
        ("--save-codebook=b.txt", ".csv or .xlsx"),
    ],
)
def test_errors(flag, cause, capsys):
    assert run("in.csv", flag) == 1
    assert cause in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_a_codebook_as_a_spreadsheet_saves_it(capsys):
    assert run("in.csv", "--save-codebook=b.csv") == 0
    book = pd.read_csv("b.csv").assign(theme="Nature").rename(columns=str.title)
    book.to_csv("b.csv", sep=";", index=False, encoding="cp1252")
    assert run("in.csv", "--codebook=b.csv", "--table=t.csv") == 0
    assert {*pd.read_csv("t.csv")["theme_name"]} - {"No theme"} == {"Nature"}
    book.assign(Name=["a", "", "c", *[""] * (len(book) - 3)]).to_excel("b.xlsx", index=False)
    assert run("in.csv", "--codebook=b.xlsx") == 1
    assert "row 3: it has no name" in capsys.readouterr().err


def test_a_saved_map_says_what_is_new_and_what_grew(capsys):
    assert run("in.csv", "--save-model=june.joblib") == 0
    texts, labels = labelled(240, seed=1)
    july = [text for i, text in enumerate(texts) if labels[i] == "sea" or i < 30]
    kilns = [
        f"Kiln {a} glaze {b}"
        for a in ("clay", "pot", "fire", "jug", "cup")
        for b in ["blue", "red", "matt", "thin", "wet"]
    ]
    Path("july.txt").write_text("\n".join([*july, *kilns]))
    capsys.readouterr()
    assert (
        run(
            "july.txt",
            "--lines",
            "--model=june.joblib",
            "--save-model=july.joblib",
            "--table=t.csv",
        )
        == 0
    )
    printed = capsys.readouterr().out
    assert "Grew: " in printed
    assert "It has 25 texts in this file." in printed
    assert pd.read_csv("t.csv")["topic"].tolist()[-25:] == [3] * 25
    assert len(joblib.load("july.joblib").labels_) == 300 + len(july) + 25


def test_passages_come_with_their_texts_row_and_columns(table, capsys):
    table.assign(text=[" ".join(TEXTS[i : i + 6]) for i in range(300)]).to_csv(
        "in.csv", index=False
    )
    assert run("in.csv") == 0
    assert "--passages" in capsys.readouterr().out
    assert run("in.csv", "--passages", "--keep=id", "--where=stars=1", "--table=t.csv") == 0
    written = pd.read_csv("t.csv")
    assert written["id"].tolist() == table["id"][written["row"]].tolist()
    assert written["passage"].tolist()[:6] == TEXTS[:6]


def test_the_summary_tells_of_boilerplate_and_languages(capsys):
    german = [
        f"Ich weiß nicht, warum die {thing} nicht mehr geht."
        for thing in ["Karte", "Lampe", "Uhr", "Tür", "Heizung", "Kasse"]
    ]
    Path("in.txt").write_text(
        "\n".join([f"{text} Sent from my phone." for text in TEXTS] + german), "utf-8"
    )
    assert run("in.txt", "--lines") == 0
    printed = capsys.readouterr().out
    assert 'boilerplate: "sent from my phone" (300)' in printed
    assert "2% in German. Pass --language en,de" in printed
