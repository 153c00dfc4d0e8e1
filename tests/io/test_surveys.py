"""Surveys as the services export them give the result of a clean file."""

import csv
import datetime
import io
import json
import re
import zipfile
from pathlib import Path

import joblib
import openpyxl
import pandas as pd
import pytest
from corpus import labelled, offline_flags, offline_map

from dgtext import read_survey
from dgtext.cli import main

TEXTS, LABELS = labelled(150)
STARS = [1 + i % 2 if label == "sea" else 3 + i % 3 for i, label in enumerate(LABELS)]
TIMES = [datetime.datetime(2024, 1, 1, 21, 5) + datetime.timedelta(2 * i) for i in range(150)]
WORDS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
OPEN, SCORE = "How was it, and why?", "I liked my visit"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def body(form):
    return [[f"{at:{form}}", WORDS[n - 1], t] for at, n, t in zip(TIMES, STARS, TEXTS, strict=True)]


def qualtrics(third_row='{{"ImportId":"{}"}}'):
    head = [["EndDate", "Q1", "Q2"], ["End Date", SCORE, OPEN]]
    head += [[third_row.format(name) for name in ("endDate", "QID1", "QID2")]] * bool(third_row)
    return head + body("%Y-%m-%d %H:%M:%S")


def surveymonkey():
    head = [["Respondent ID", "End Date", SCORE, OPEN], ["", "", "Response", "Open-Ended Response"]]
    return head + [
        [114_000_000_000 + i, *row] for i, row in enumerate(body("%m/%d/%Y %I:%M:%S %p"))
    ]


def google_forms():
    return [["End Date", SCORE, OPEN], *body("%Y/%m/%d %I:%M:%S %p GMT+5:30")]


EXPORTS = {
    "Qualtrics": qualtrics(),
    "Qualtrics, old": qualtrics("{{'ImportId': '{}'}}"),
    "Qualtrics, two rows": qualtrics(""),
    "SurveyMonkey": surveymonkey(),
    "Google Forms": google_forms(),
}


def as_csv(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue()


def saved(rows, way):
    path = Path(f"in.{way if way in ('xlsx', 'zip', 'tsv') else 'csv'}")
    if way == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif way == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("Survey.csv", as_csv(rows))
    elif way == "tsv":
        path.write_bytes(as_csv(rows, "\t").encode("utf-16"))
    elif way == "windows":
        path.write_bytes(as_csv([["Visitors, 2024"], [], *rows], ";").encode("cp1252"))
    else:
        path.write_bytes(as_csv(rows).encode())
    return path


@pytest.mark.filterwarnings("ignore:Skipped a title", "ignore:Reading as cp1252")
@pytest.mark.parametrize("n_rows", [2, 150])
@pytest.mark.parametrize("way", ["csv", "tsv", "xlsx", "zip", "windows"])
@pytest.mark.parametrize("service", EXPORTS)
def test_every_export_gives_the_same_table(service, way, n_rows):
    rows = EXPORTS[service]
    rows = rows[:-150] + rows[-n_rows:]
    table = read_survey(saved(rows, way), OPEN.upper())
    assert table[OPEN].tolist() == TEXTS[-n_rows:]
    assert table["End Date"].tolist() == TIMES[-n_rows:]
    assert table[SCORE].tolist() == STARS[-n_rows:]


def run(*flags):
    return main(["map", "-q", *offline_flags(flags)])


def test_the_report_has_a_clean_files_findings_under_the_wording(capsys):
    clean = [["day", SCORE, OPEN], *zip(map(str, TIMES), STARS, TEXTS, strict=True)]
    assert (
        run(saved(clean, "csv"), "--text", OPEN, "--label", SCORE, "--date=day", "-o=a.html") == 0
    )
    expected = capsys.readouterr().out
    flags = "--text=Q2", "--label=Q1", "--date=EndDate", "-o=a.html"
    assert run(saved(qualtrics(), "csv"), *flags) == 0
    note, rest = capsys.readouterr().out.split("\n", 1)
    assert note.startswith(f"How {SCORE!r} is read: Strongly disagree = 1, Disagree = 2,")
    assert rest.strip() == expected.strip()
    assert f"Their {SCORE} is " in rest


def two_questions():
    """The second answer is on the next subject, and every fifth respondent skips it."""
    head = [["Respondent ID", "Name two things", ""], ["", "First", "Second"]]
    return head + [[i, text, TEXTS[(i + 1) % 150] * bool(i % 5)] for i, text in enumerate(TEXTS)]


def test_a_respondent_with_two_answers_is_one_row_and_counts_once():
    path = saved(two_questions(), "csv")
    assert run(path, "--text=Name two things", "--table=t.csv", "--save-model=m.joblib") == 0
    table, found = pd.read_csv("t.csv"), joblib.load("m.joblib")
    assert table["text"][1] == f"{TEXTS[1]}\n\n{TEXTS[2]}"
    assert table["topic_name: Name two things - Second"].count() == 120
    assert (len(table), found.topics_["size"].tolist()) == (150, [90] * 3)
    by_question = found.mentions().groupby("question")["passage"].agg(list)
    assert by_question["Name two things - First"] == TEXTS

    survey = read_survey(path, ["First", "Second"])
    in_python = offline_map(random_state=0).fit(survey[survey.attrs["text"]])
    assert in_python.mentions().equals(found.mentions())
    same_subject = pd.DataFrame({"a": ["tide reef gull"], "b": ["mast keel sail"]})
    assert found.update(same_subject).topics_["size"].sum() == 271
    assert found.mentions()["question"].tolist()[-2:] == ["a", "b"]


def test_passages_know_their_question_and_where_chooses_one():
    path, flags = saved(two_questions(), "csv"), ["--text=First", "--text=Second", "--table=t.csv"]
    assert run(path, *flags, "--passages") == 0
    assert pd.read_csv("t.csv")["question"].value_counts().tolist() == [150, 120]
    assert run(path, *flags, "--where=question=second") == 0
    assert pd.read_csv("t.csv")["text"].count() == 120


def test_a_saved_map_wants_the_same_questions_in_any_order(capsys):
    path = saved(two_questions(), "csv")
    assert run(path, "--text=First", "--text=Second", "--save-model=m.joblib") == 0
    assert run(path, "--text=Second", "--text=First", "--model=m.joblib") == 0
    assert "150 of 150 texts were on the map already" in capsys.readouterr().out
    assert run(path, "--text=First", "--model=m.joblib") == 1
    assert "was fitted on the questions" in capsys.readouterr().err


def test_embed_reads_a_score_as_map_does():
    for name, scores in {"words": ["-99", *WORDS[1:]], "clean": ["", 2, 3, 4, 5]}.items():
        pd.DataFrame({"text": TEXTS, "label": scores * 30}).to_csv(f"{name}.csv", index=False)
        flags = "-q", "--supervised", "--target-type=continuous", f"-o={name}.npy"
        assert main(["embed", f"{name}.csv", *flags]) == 0
    assert Path("words.npy").read_bytes() == Path("clean.npy").read_bytes()


def test_every_column_can_be_reached():
    rows = [["Note", "Note", "Rate (1 = poor)"], *zip(TEXTS, TEXTS[::-1], STARS, strict=True)]
    path = saved(rows, "csv")
    assert read_survey(path, "Note").attrs["text"] == ["Note (1)", "Note (2)"]
    assert run(path, "--text=Note (2)", "--where=Rate (1 = poor)<=2", "--table=t.csv") == 0
    assert pd.read_csv("t.csv")["text"].tolist() == [row[1] for row in rows[1:] if row[2] <= 2]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_under_one_key(indent):
    tickets = [{"body": text, "tags": ["a"]} for text in TEXTS[:3]]
    Path("in.json").write_text(json.dumps({"count": 3, "tickets": tickets}, indent=indent))
    assert read_survey("in.json")["body"].tolist() == TEXTS[:3]
    Path("in.json").write_text(json.dumps({"tickets": tickets, "users": tickets}, indent=indent))
    with pytest.raises(ValueError, match="arrays under the keys .'tickets', 'users'."):
        read_survey("in.json")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--label=x", "no column 'x' for --label"),
        ("--date=x", "no column 'x' for --date"),
        ("--where=x=1", "no column 'x' for --where"),
        ("--keep=x", "no column 'x' for --keep"),
        ("--label=empty", "'empty' has no values.* --label"),
        ("--label=ticket", "'ticket' holds ids.* --scale numbers"),
        ("--date=either", "day or the month first.* --date-format"),
        ("--date=serial", "a spreadsheet's numbers for days"),
        ("--date=short", "The year is missing"),
        ("--date=short --date-format=%b%d", "--date-format must have a year"),
        ("--label=mood --scale=sad,glad", "--scale lacks: .'so-so'"),
        ("--label=stars --scale=sad,glad", "--scale lacks"),
        ("--label=ticket --scale=nps", "from 0 to 10"),
        ("--label=stars --scale=nps", "has another scale"),
        ("--scale=nps", "is for the column of --label"),
    ],
)
def test_an_error_names_the_flag(flags, cause, capsys):
    columns = {
        "empty": "",
        "serial": 45_300,
        "stars": STARS,
        "ticket": [100, *range(100, 249)],
        "either": "3/4/2024",
        "short": "Mar 10",
    }
    pd.DataFrame({"text": TEXTS, "mood": ["sad", "so-so", "glad"] * 50, **columns}).to_csv("in.csv")
    assert run("in.csv", *flags.split()) == 1
    assert re.search(cause, capsys.readouterr().err)


def test_a_second_value_of_a_flag_is_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        run("in.csv", "--label=a", "--label=b")
    assert "--label: it takes one value, but was given twice" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("condition", "least"),
    [
        ("Q1>=Agree", 4),
        ("Q1>3", 4),
        ("Q1=strongly agree", 5),
        ("Q1>=Neutral", 3),
        ("Q1>=Meh", None),
    ],
)
def test_where_compares_words_in_their_order(condition, least):
    status = run(saved(qualtrics(), "csv"), "--text=Q2", f"--where={condition}", "--table=t.csv")
    if least is None:  # The scale has no such level.
        assert status == 1
    else:
        assert len(pd.read_csv("t.csv")) == sum(stars >= least for stars in STARS)


def test_net_promoter_score_and_a_scale_of_the_users():
    found = offline_map(random_state=0).fit(TEXTS, coded=LABELS)
    scores = pd.Series(
        [(7 * i) % 11 if label == "sea" else 8 + i % 3 for i, label in enumerate(LABELS)]
    )
    expected = (100 * (scores >= 9) - 100 * (scores <= 6)).groupby(found.theme_labels_).mean()
    assert found.drivers(scores, scale="nps")["mean"].sort_index().tolist() == pytest.approx(
        [*expected]
    )
    assert {*found.drivers(STARS, scale="categories")["value"]} == {*map(str, STARS)}
    words = ["meh", "so-so", "fine", "nice", "wow"]
    moods, expected = [words[stars - 1] for stars in STARS], found.drivers(STARS)
    assert found.drivers(moods, scale=",".join(words)).equals(expected)
    assert found.drivers(pd.Series(pd.Categorical(moods, words, ordered=True))).equals(expected)


def test_the_workbook_has_each_cell_in_its_type():
    columns = {
        "v": ["2.10", "2.9", "3.0"] * 50,
        "phone": "+447700900000",
        "long": [str(10**17 + i) for i in range(150)],
        "when": [f"{at:%d.%m.%Y %H:%M}" for at in TIMES],
        "price": "$10.50",
    }
    pd.DataFrame({"text": TEXTS, **columns}).to_csv("in.csv", index=False)
    assert run("in.csv", *(f"--keep={name}" for name in columns), "--table=t.xlsx") == 0
    cells = [cell.value for cell in openpyxl.load_workbook("t.xlsx")["texts"][2][:5]]
    assert cells == ["2.10", "+447700900000", str(10**17), TIMES[0], 10.5]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Очень медленно", "cp1251"),
        ("nie działa", "cp1250"),
        ("çalışmıyor", "cp1254"),
        ("遅すぎる", "cp932"),
        ("Le café était très froid, et le service trop pressé.", "mac-roman"),
        ("It’s £5 at the café", "cp1252"),
    ],
)
def test_a_code_page_is_read_and_named(text, encoding):
    Path("in.csv").write_bytes(f'text\nGood\n"{text}"\n'.encode(encoding))
    with pytest.warns(UserWarning, match=f"Reading as {encoding}, which gives"):
        assert read_survey("in.csv")["text"].tolist() == ["Good", text]


def test_a_stray_byte_in_utf8_is_refused(capsys):
    Path("in.csv").write_bytes("text\ncafé\n".encode() + b"caf\xe9\n")
    assert run("in.csv") == 1
    assert re.search("line 3 is not utf-8.*--encoding", capsys.readouterr().err)
