"""The answers in words: their counts, their quotes, and how far to trust them."""

import gzip
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from corpus import THINGS, TOWNS, feedback, feedback_map, offline_map, results_of
from pptx import Presentation

from dgtext.cli import main
from dgtext.findings._results import OPINION_NAMES
from dgtext.findings.answers._quotes import selected_passages
from dgtext.findings.answers._report import percent
from dgtext.maps._corpus_map import map_report
from dgtext.reports._columns import Roles


@pytest.fixture(scope="module")
def report():
    found, table = feedback_map()
    return map_report(found, table[["stars", "day"]], Roles("", "stars", "day"))


def test_the_commonest_complaint_is_not_the_one_to_fix_first(report):
    counts = (feedback_map()[1][[*THINGS]] == "complaint").sum().sort_values(ascending=False)
    complaints = report.answer("complaints").findings
    assert [(finding.name, finding.size) for finding in complaints] == [*counts.items()]
    assert (complaints[0].name, report.priority.name) == ("Food", "Staff")
    assert "stars fewer than others" in report.priority.detail
    assert sum("not what causes what" in answer.note for answer in report.answers) == 1
    assert "unchecked" in report.answer("trust").note


def test_each_number_is_that_of_its_selection_and_each_quote_is_from_it():
    table, quotes = feedback(), []
    table["text"] = table["text"].str.replace(r" in \w+", "", regex=True)  # No name is quoted.
    found = offline_map(themes=THINGS, random_state=0).fit(table["text"])
    results, report = results_of(found), map_report(found, table[["stars"]], Roles("", "stars"))
    findings = [one for answer in report.answers for one in answer.findings if one.selection]
    for counted in [*findings, *(own for one in findings for own in one.key_points)]:
        rows = results.passages.rows[selected_passages(results, counted.selection)]
        assert len({*rows}) == counted.size
    for finding in (one for one in findings if one.selection.theme >= 0):
        [row, *_] = table.index[table["text"].str.contains(finding.quote, regex=False)]
        theme = results.theme_names[finding.selection.theme]
        assert any(thing in finding.quote for thing in THINGS[theme])
        assert table[theme][row] == OPINION_NAMES[finding.selection.opinion]
        quotes.append(finding.quote)
    assert len({*quotes}) == len(quotes) > 8


def test_weeks_with_too_few_texts_are_drawn_as_months():
    found, table = feedback_map()
    days = pd.Timestamp("2024-01-10") + pd.to_timedelta(np.arange(600) * 42 // 600, "D")
    columns = table[["stars"]].assign(day=days.where(np.arange(600) % 8 == 0))
    report = map_report(found, columns, Roles("", "stars", "day"))
    means = columns.groupby(columns["day"].dt.month)["stars"].mean()
    assert report.score_timeline.series[0].values == pytest.approx(means.to_numpy())
    assert report.span == "From 2024-01-10 to 2024-02-20"


def test_a_score_that_is_worse_when_higher_keeps_the_same_priority():
    found, table = feedback_map()
    report = map_report(found, {"wait": 10 - table["stars"]}, Roles("", "wait"))
    assert report.priority.name == "Staff"
    assert "Their wait is 1.5" in report.priority.detail
    assert "more wait is worse" in report.answer("costs").note


def test_without_a_score_or_dates_those_parts_are_left_out():
    report = map_report(feedback_map()[0], {}, Roles())
    assert [answer.key for answer in report.answers] == [
        "complaints",
        "requests",
        "praise",
        "trust",
    ]
    assert (report.priority.name, report.timeline) == ("Food", None)


def test_news_gets_its_themes_alone(data_dir):
    with gzip.open(data_dir / "generated-text.jsonl.gz") as file:
        news = [row["human"] for row in map(json.loads, file) if row["domain"] == "news"][:150]
    report = map_report(offline_map().fit(news), {}, Roles())
    assert ([answer.key for answer in report.answers], report.priority) == (
        ["themes", "trust"],
        None,
    )


class TestChecking:
    @pytest.fixture(autouse=True)
    def _sample(self, tmp_path, monkeypatch):
        """The person's Food is the coder's, less the soup."""
        monkeypatch.chdir(tmp_path)
        found, self.table = feedback_map()
        found.save("p.dgtext")
        self.table.to_csv("in.csv", index=False)
        assert self.run("--save-sample=s.xlsx") == 0
        self.sample = pd.read_excel("s.xlsx").astype(object)
        self.truth = {name: "|".join(words).replace("soup|", "") for name, words in THINGS.items()}

    def run(self, *flags):
        return main(["map", "in.csv", "--model=p.dgtext", "-q", *flags])

    def coded(self, yes, no):
        texts = self.sample["text"]
        marks = {
            name: np.where(texts.str.contains(own), yes, no) for name, own in self.truth.items()
        }
        return self.sample.assign(**marks)

    def themes(self, sheet, **writing):
        sheet.to_csv("checked.csv", index=False, **writing)
        assert self.run("--checked=checked.csv", "--table=t.xlsx") == 0
        return pd.read_excel("t.xlsx", "themes").set_index("name")

    def test_the_sample_is_random_and_blind(self):
        assert self.sample["text"].tolist() == self.table["text"][[*self.sample["row"]]].tolist()
        assert (self.sample["row"].nunique(), self.sample["row"].max() > 500) == (200, True)
        assert self.sample[[*THINGS]].isna().all(axis=None)
        assert openpyxl.load_workbook("s.xlsx").active["B2"].alignment.wrap_text

    def test_the_shares_are_corrected_wherever_they_stand(self, capsys):
        food = self.themes(self.coded("x", "")).loc["Food"]
        true_share = self.table["text"].str.contains(self.truth["Food"]).mean()
        assert food["low"] < true_share < food["high"] < food["size"] / 600
        assert (food["recall"], food["precision"]) == pytest.approx((1, 0.75), abs=0.08)
        printed = capsys.readouterr().out
        assert f"{food['size']:8,}{food['share']:7.0%}" in printed
        assert "checked on a random sample of" in printed

    def test_one_corrected_share_stands_in_the_costs_and_on_the_slides(self, capsys):
        self.coded("x", "").to_csv("checked.csv", index=False)
        flags = "--label=stars", "--table=t.xlsx", "--slides=s.pptx"
        assert self.run("--checked=checked.csv", *flags) == 0
        sheets = pd.read_excel("t.xlsx", None)
        listed, of_cost = (
            sheets[name].query("name == 'Food' and opinion == 'complaint'")["share"].item()
            for name in ("opinions", "effects")
        )
        as_coded = (self.table["Food"] == "complaint").mean()
        assert listed == pytest.approx(of_cost)
        assert listed < 0.85 * as_coded
        said = re.findall(r"Food\. (\d+%) complain", capsys.readouterr().out)
        assert said == [percent(listed)] * 2

    def test_a_theme_that_fails_is_marked_everywhere_and_leads_nothing(self, capsys):
        self.truth["Staff"] = "waiter"
        self.coded("x", "").to_csv("checked.csv", index=False)
        flags = "--label=stars", "--date=day", "--slides=s.pptx"
        assert self.run("--checked=checked.csv", *flags) == 0
        printed = capsys.readouterr().out
        unmarked = re.findall(r"(?<!Failed its check: )Staff(?! \(failed its check\))", printed)
        assert (unmarked, "Failed its check: Staff" in printed) == ([], True)
        assert "Staff" not in printed.splitlines()[0]
        assert not any("Staff" in one.shapes.title.text for one in Presentation("s.pptx").slides)

    def test_checked_opinions_correct_their_own_shares(self):
        """To this person, whatever is said of Wifi is a complaint."""
        sheet = self.coded("x", "")
        self.themes(sheet.assign(Wifi=sheet["Wifi"].replace("x", "C")))
        shares = pd.read_excel("t.xlsx", "opinions").query("name == 'Wifi'").set_index("opinion")
        low, high = shares.loc["complaint", ["low", "high"]]
        assert (self.table["Wifi"] == "complaint").mean() < low
        assert low < (self.table["Wifi"] != "").mean() < high
        assert shares.at["praise", "share"] < 0.02

    def test_any_way_to_mark_it_gives_the_same(self):
        expected = self.themes(self.coded("yes", "no"))
        shuffled = (
            self.coded("TRUE", "FALSE").sample(frac=1, random_state=0).rename(columns=str.lower)
        )
        assert self.themes(shuffled, sep=";", encoding="utf-16").equals(expected)
        assert np.allclose(self.themes(self.coded("X", ""))["share"], expected["share"], atol=0.005)

    def test_a_sample_that_is_coded_in_part(self):
        sheet = self.coded("yes", "no").assign(Wifi="")
        sheet.loc[50:, [*THINGS]] = ""
        samples = self.themes(sheet)["sample"]
        assert (samples["Food"], np.isnan(samples["Wifi"])) == (50, True)

    def test_a_sample_that_cannot_be_used(self, capsys):
        mixed = self.coded("yes", "")
        mixed.loc[0, "Food"] = "no"
        for sheet, cause in [
            (self.sample, "Only 0 texts are checked"),
            (mixed, "has some noes, and more empty cells"),
            (self.coded("x", "").assign(text=feedback(200, 5)["text"]), "not in the input"),
            (self.sample[["text"]].assign(Price="x"), "no column of a theme"),
        ]:
            sheet.to_csv("checked.csv", index=False)
            assert self.run("--checked=checked.csv") == 1
            assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("part", "shown"), [(66, "17%"), (70, "18%"), (5, "1.3%"), (0, "0%")])
def test_a_half_goes_up_as_on_the_page(part, shown):
    assert percent(part / 400) == shown


@pytest.mark.parametrize(
    ("n_on_soup", "n_on_wifi", "headline"),
    [
        (12, 11, "People complain most of Food"),
        (4, 3, "People complain most of Food (4 texts)"),
        (12, 12, "What people complain of: 2 themes share the lead"),
        (4, 4, "What people complain of: 2 themes share the lead (4 texts each)"),
    ],
)
def test_a_headline_shows_a_tie_and_a_small_count(n_on_soup, n_on_wifi, headline):
    said = ["soup was awful"] * n_on_soup + ["wifi was awful"] * n_on_wifi
    said += ["waiter was lovely"] * 30
    texts = [f"The {words} in {town}." for words, town in zip(said, TOWNS, strict=False)]
    found = offline_map(themes=THINGS, random_state=0).fit(texts)
    report = map_report(found, None, Roles())
    assert report.answer("complaints").headline == headline
    assert ("as many complaints as any" in report.priority.detail) == (n_on_soup == n_on_wifi)
