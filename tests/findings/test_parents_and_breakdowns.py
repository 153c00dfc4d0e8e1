"""Themes rolled up into parents, shares by group, and the periods that a user chooses."""

import functools
import re

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback, offline_map
from numpy.testing import assert_allclose, assert_array_equal
from pptx import Presentation
from scipy.stats import binomtest

from dgtext import CorpusMap, load
from dgtext.cli import main
from dgtext.findings._trends import Periods
from dgtext.maps._corpus_map import map_report, project_of
from dgtext.reports._columns import Roles
from dgtext.workbench._proposals import proposed_roles

PARENTS = {"Food": "Inside > Table", "Staff": "Inside > Table", "Wifi": "Inside", "Parking": None}
FRAME = pd.DataFrame(
    {"name": name, "parent": PARENTS[name], "keywords": ", ".join(own)}
    for name, own in THINGS.items()
)


@functools.cache
def sites():
    """The north complains of its staff. The months are April and May."""
    north = feedback(200, seed=1, complaining={"Staff": 0.7}).assign(site="North")
    rows = pd.concat(
        [north, feedback(500).assign(site=["South", "east ", "East", "West", ""] * 100)]
    )
    rows = rows.reset_index(drop=True)
    days = np.random.default_rng(0).integers(61, size=len(rows))
    rows["day"] = (np.datetime64("2026-04-01") + days).astype(str)
    return offline_map(themes=FRAME, random_state=0).fit(rows["text"]), rows


def report(**roles):
    found, rows = sites()
    return map_report(found, rows[["site", "day", "stars"]], Roles(**roles))


def test_a_parent_has_each_text_of_its_themes_once(tmp_path):
    found, rows = sites()
    assert dict(zip(found.themes_["name"], found.themes_["parent"], strict=True)) == PARENTS
    found.save(tmp_path / "p.dgtext")
    again = load(tmp_path / "p.dgtext")
    for marks in (
        found.themes_of(),
        again.apply_codebook(again.codebook()).themes_of(rows["text"]),
    ):
        assert_array_equal(marks["Inside"], marks[["Food", "Staff", "Wifi"]].any(axis=1))
        assert_array_equal(marks["Inside > Table"], marks[["Food", "Staff"]].any(axis=1))
    passages = found.passages().explode("themes").query("opinion == 'complaint'")
    complaining = passages["row"][passages["themes"].isin(["Food", "Staff", "Wifi"])].nunique()
    shares = report().main_themes.report.shares.set_index(["name", "opinion"])["size"]
    assert shares["Inside", "complaint"] == complaining
    assert (
        shares["Inside", "any"]
        == marks["Inside"].sum()
        < marks[["Food", "Staff", "Wifi"]].sum().sum()
    )
    assert {*found.drivers(rows["stars"], by="parent")["name"]} == {"Inside", "Parking"}


def test_a_check_corrects_a_parent_by_the_texts_that_have_any_of_its_themes(tmp_path):
    found, rows = sites()
    truth = found.themes_of()[[*THINGS]].assign(Wifi=False)  # The person never sees the wifi.
    reported = found._report(None, Roles(), truth.sample(300, random_state=0)).report
    inside = reported.main_themes.report.shares.query("name == 'Inside' and opinion == 'any'").iloc[
        0
    ]
    assert (
        inside["low"]
        < truth[["Food", "Staff"]].any(axis=1).mean()
        < inside["high"]
        < inside["size"] / len(rows)
    )


def test_a_breakdown_has_each_groups_shares_and_marks_the_one_that_differs():
    found, rows = sites()
    table = found.breakdown(rows["site"].sample(frac=1, random_state=0))
    groups, marks = rows["site"].str.strip().str.lower(), found.themes_of()
    for row in table.query("opinion == 'any'").itertuples():
        own = marks[row.theme][groups == row.group.lower()]
        assert (row.size, row.texts) == (own.sum(), len(own))
        assert_allclose(
            [row.low, row.high], binomtest(row.size, len(own)).proportion_ci(method="wilson")
        )
        assert_allclose(
            row.elsewhere, marks[row.theme][~groups.isin([row.group.lower(), ""])].mean()
        )
    above = table.query("significant and opinion == 'complaint' and share > elsewhere")
    assert above[["theme", "group"]].to_numpy().tolist() == [["Staff", "North"]]
    with pytest.raises(ValueError, match="two groups or more"):
        found.breakdown(["one"] * len(rows))


@pytest.mark.parametrize("n_groups", [2, 12, 300])
def test_shuffled_groups_are_seldom_marked(n_groups):
    found, rows = sites()
    rng, sizes = np.random.default_rng(0), 1 / np.arange(1, n_groups + 1)
    draws = (rng.choice(n_groups, len(rows), p=sizes / sizes.sum()) for _ in range(60))
    assert sum(found.breakdown([f"g{i}" for i in draw])["significant"].any() for draw in draws) <= 3


def test_a_group_that_only_writes_more_is_not_marked():
    texts = feedback(900)["text"].tolist()
    long = [" ".join(texts[i : i + 3]) for i in range(0, 450, 3)]
    mixed = long[:120] + texts[450:510] + long[120:] + texts[510:]
    found = offline_map(themes=FRAME, random_state=0).fit(mixed)
    table = found.breakdown(["talkative"] * 180 + ["terse"] * (len(mixed) - 180))
    assert table["significant"].sum() >= 8 > 4 * table["remains"].sum()


@pytest.mark.parametrize(
    ("roles", "before", "after", "first"),
    [
        ({}, "in 2026-04", "in 2026-05", "2026-05-01"),
        ({"period": "week"}, "before", "in the week of 2026-05-25", "2026-05-25"),
        ({"since": "2026-04-20"}, "before", "since 2026-04-20", "2026-04-20"),
        ({"since": "2026-05", "by": "site"}, "before", "since 2026-05", "2026-05-01"),
        ({"since": "20 May 2026"}, "before", "since 2026-05-20", "2026-05-20"),
    ],
)
def test_the_sides_are_those_that_a_person_would_choose_or_has_chosen(roles, before, after, first):
    baseline = report(date="day", **roles).baseline
    assert (baseline.before, baseline.after) == (before, after)
    assert_array_equal(baseline.is_after, sites()[1]["day"] >= first)


@pytest.mark.parametrize(
    ("roles", "problem"),
    [
        ({"period": "month"}, "is for the column of `date`"),
        ({"since": "2026-05-01"}, "is for the column of `date`"),
        ({"date": "day", "since": "2027"}, "run from 2026-04-01 to 2026-05-31"),
        ({"date": "day", "since": "05/04/2026"}, "as 2024-03-31"),
        ({"date": "day", "since": "2026-05", "compare": "site=North"}, "only one of them"),
    ],
)
def test_sides_that_cannot_be_meant_are_refused(roles, problem):
    with pytest.raises(ValueError, match=problem):
        report(**roles)


def test_quarters_are_those_of_pandas():
    dates = pd.date_range("1969-02-11", "1971-11-30", freq="13D")
    periods = Periods.of(dates.to_numpy("datetime64[D]").astype(float), "quarter")
    assert [periods.names[i] for i in periods.of_text] == [*dates.to_period("Q").strftime("%Y Q%q")]


def test_one_command_takes_a_frame_and_a_coded_sheet_to_a_monthly_deck(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    _, rows = sites()
    rows[["text", "site", "day", "stars"]].replace({"West": "=1+1"}).to_csv("in.csv", index=False)
    FRAME.to_excel("frame.xlsx", index=False)
    rows[["text", *THINGS]].to_csv("coded.csv", index=False)
    flags = "in.csv --themes frame.xlsx --coded coded.csv --label stars --date day --by site"
    outputs = (
        "--period month --slides s.pptx --table t.xlsx --save-model p.dgtext --no-pretrained -q"
    )
    assert main(["map", *flags.split(), *outputs.split()]) == 0
    printed = capsys.readouterr().out
    assert "More in North: Complaints about Staff" in printed
    assert "What has changed" in printed
    assert re.search(r"\d  Inside\n.*\d    Inside > Table\n.*\d      (Food|Staff)\n", printed)

    north = rows.query("site == 'North' and day >= '2026-05'")
    share = (north["Staff"] == "complaint").mean()
    slides = {slide.shapes.title.text: slide for slide in Presentation("s.pptx").slides}
    slide = slides[f"North: Complaints about Staff lead in 2026-05, with {share:.0%}"]
    [table] = (shape.table for shape in slide.shapes if shape.has_table)
    assert table.cell(0, 2).text == f"2026-05\n{len(north)} texts"
    sheets = pd.read_excel("t.xlsx", None, engine="calamine")
    monthly = sheets["breakdown over time"].set_index(["theme", "opinion", "group", "period"])
    assert_allclose(monthly["share"]["Staff", "complaint", "North", "2026-05"], share)
    assert "=1+1" in {*sheets["breakdown, by parent"]["group"]}
    inside = (rows[["Food", "Staff", "Wifi"]] != "").any(axis=1).sum()
    assert (
        sheets["texts"]["Inside"].sum()
        == sheets["parents"].set_index("name")["size"]["Inside"]
        == inside
    )

    assert main(["map", "p.dgtext", "-o", "again.html", "-q"]) == 0
    assert "More in North" in capsys.readouterr().out


@pytest.mark.parametrize("years", [["2016", "2017"], [2016, 2017], [2016.0, 2017.0, None]])
def test_a_column_of_years_can_be_the_date(years, tmp_path, capsys):
    rows = feedback(120)[["text"]].assign(year=np.resize(np.array(years, object), 120))
    rows.to_csv(path := tmp_path / "years.csv", index=False)
    assert main(["map", str(path), "--date", "year", "--no-pretrained", "-o", f"{path}.html"]) == 0
    assert "The texts in 2017 are set against those" in capsys.readouterr().out
    cells = {name: [*map(str, rows[name].fillna(""))] for name in rows}
    assert proposed_roles(cells) == {"year": "date", "text": "texts"}


def test_an_edit_finds_a_parent_that_is_typed_with_a_full_stop():
    book = project_of(CorpusMap(themes=FRAME, pretrained=False).fit(feedback(80)["text"])).codebook
    [parking] = (theme for theme in book.shown if theme.name == "Parking")
    assert {path[0] for path in book.with_parent(parking, ("inside.",)).parents} == {"Inside"}
