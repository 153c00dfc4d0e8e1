"""A score is that of all who gave one, and a longer text is not taken for a larger share."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from corpus import THINGS, TOWNS, feedback, feedback_map, offline_map
from scipy.stats import chi2

from dgtext import load, read_survey
from dgtext.cli import main
from dgtext.findings.statistics._lengths import LengthGap
from dgtext.maps._corpus_map import map_report, project_of
from dgtext.reports._columns import Roles


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("themes.csv").write_text(
        "name,keywords\n" + "".join(f'{name},"{",".join(own)}"\n' for name, own in THINGS.items())
    )

    def run(table, *flags, status=0):
        table.to_csv("in.csv", index=False)
        fitting = [] if "--model" in flags else ["--no-pretrained", "--themes=themes.csv"]
        assert main(["map", "in.csv", "-q", *fitting, *flags]) == status
        return "".join(capsys.readouterr())

    return run


def two_months():
    """The writers' score rises from 0 to 50, while that of the silent falls from 100 to -100."""
    wrote = pd.DataFrame({"text": feedback(120)["text"], "month": [1] * 60 + [2] * 60})
    wrote["nps"] = [10, 3] * 30 + [10, 10, 10, 3] * 15
    silent = pd.DataFrame({"text": "", "month": [1] * 90 + [2] * 90, "nps": [9] * 90 + [0] * 90})
    return pd.concat([wrote, silent]).assign(day=lambda t: [f"2024-0{m}-15" for m in t["month"]])


@pytest.mark.parametrize("way", ["--compare=month", "--date=day", "files"])
def test_a_scores_change_is_that_of_all_who_gave_one(way, printed):
    table, flags = two_months(), ["--label=nps", "--scale=nps"]
    if way == "files":
        printed(table.query("month == 1"), *flags, "--save-model=1.dgtext")
        report = printed(table.query("month == 2"), *flags, "--model", "1.dgtext")
    else:
        report = printed(table, *flags, way)
        assert "The average is 10, among all 300 who gave a score" in report
    assert re.search(r"(Fell|Lower): Net Promoter Score\. .* is −40 .*, against 60 ", report)
    assert "wrote something it differs by +50 points, and among the rest by −200 points" in report


def test_a_month_in_which_nobody_wrote_has_its_score(printed):
    table = two_months().query("month == 1 or text == ''")
    report = printed(table, "--label=nps", "--scale=nps", "--compare=month")
    assert "is −100 where month is 2, against 60" in report


def test_the_writers_are_said_to_differ_only_if_they_do(printed):
    table = feedback(300)[["text", "stars"]]
    alike, glad = table.assign(text=""), table.assign(text="", stars=5)
    assert "differ from the rest" not in printed(pd.concat([table, alike]), "--label=stars")
    expected = f"their average is {table['stars'].mean():.2f}, against 5.00"
    assert expected in printed(pd.concat([table, glad]), "--label=stars")


def test_a_later_file_that_lacks_a_level_is_numbered_as_the_first(printed):
    words = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    printed(feedback(100).assign(q=words * 20), "--label=q", "--save-model=1.dgtext")
    later = feedback(100, seed=1).assign(q=(words[:2] + words[3:]) * 25)
    report = printed(later, "--label=q", "--model", "1.dgtext")
    assert "Agree = 4" in report
    assert "is 3.00 in this file, against 3.00 before" in report


def test_a_label_of_unknown_order_names_the_flag(printed):
    table = feedback(100).assign(q=["Rubbish", "Fair", "Good", "Excellent", "Later"] * 20)
    assert re.search(
        "order of 'Rubbish', 'Later' is unknown.* --scale", printed(table, "--label=q")
    )
    flags = "--label=q", "--scale=rubbish,fair,good,excellent"
    assert "lacks: ['Later']. Add them to it" in printed(table, *flags, status=1)
    for way_out in ("--missing=later", "--where=q!=Later"):
        assert "The average is 2.50" in printed(table, *flags, way_out)


def rated(levels, codes=()):
    """Cut the stars into levels, and give the codes to a tenth of the rows each."""
    found, table = feedback_map()
    ratings = pd.qcut(table["stars"].rank(method="first"), levels, labels=False) + 1
    for i, code in enumerate(codes):
        ratings[i::10] = code
    return found, ratings.rename("rating")


@pytest.mark.parametrize("codes", [[6], [6, 7], [9], [0]])
def test_a_code_for_no_answer_is_pointed_out_and_can_be_left_out(codes):
    found, ratings = rated(5, codes)
    notes = " ".join(map_report(found, ratings, Roles("", "rating")).notes)
    assert f"pass --missing {','.join(map(str, codes))}." in notes
    expected = found.effects(ratings.mask(ratings.isin(codes)))
    with pytest.warns(UserWarning, match="Counted as missing"):
        pd.testing.assert_frame_equal(found.effects(ratings, missing=codes), expected)
    assert "--missing" not in " ".join(
        map_report(found, ratings, Roles("", "rating", missing=codes)).notes
    )


@pytest.mark.parametrize("levels", [5, 6, 7, 10])
def test_a_true_level_is_not_taken_for_a_code(levels):
    assert map_report(*rated(levels), Roles("", "rating")).notes == []


def test_the_codes_are_saved_with_a_project_and_can_be_given_by_column(printed):
    table = feedback(100).assign(a=[1, 2, 5, 6] * 25, b=[1, 2, 5, 6] * 25)
    assert "The average is 2.67" in printed(
        table, "--label=a", "--missing=6", "--save-model=p.dgtext"
    )
    assert np.nanmax(project_of(load("p.dgtext")).columns.kept().score.values) == 5
    assert read_survey("in.csv", missing={"A": [6]})[["a", "b"]].max().tolist() == [5, 6]


def two_sites():
    """North writes three times as much. In a sentence, only its wifi is named more often."""
    rng, rows = np.random.default_rng(0), []
    for site, usual, wifi in (("South", 1.5, 0.03), ("North", 4.5, 0.2)) * 600:
        things = rng.choice(
            ["soup", "wifi", "train"], 1 + rng.poisson(usual - 1), p=[0.1, wifi, 0.9 - wifi]
        )
        text = " ".join(f"The {thing} was awful in {rng.choice(TOWNS)}." for thing in things)
        rows.append({"text": text, "site": site})
    return pd.DataFrame(rows)


def test_a_group_that_writes_more_is_compared_at_equal_length(printed):
    report = printed(two_sites(), "--compare=site").partition("What differs")[2]
    assert "the median is 24 words where site is North, against 6 where" in report
    assert re.search(r"More: Complaints about Wifi\. .*: at equal length \d+% against", report)
    assert not re.search("More: .*Food", report)
    assert "no longer clear: Complaints about Food (" in report


def test_so_is_a_category(printed):
    report = printed(two_sites(), "--label=site")
    assert "Stands out: Wifi" in report
    assert "Stands out: Food" not in report
    assert "Only what remains at equal length is listed" in report


def test_so_is_a_later_file():
    table = two_sites()
    south, north = (table["text"][table["site"] == site].tolist() for site in ("South", "North"))
    changes = offline_map(themes=THINGS).fit(south).changes(north).query("kind == 'theme'")
    changes = changes.query("opinion == 'any'").set_index("name").loc[["Food", "Wifi"]]
    assert changes[["significant", "remains"]].to_numpy().tolist() == [[True, False], [True, True]]


def test_equal_length_is_mantel_and_haenszels_test():
    """Two strata of 100: 8 of 20 against 16 of 80, and 48 of 80 against 8 of 20."""
    is_after = np.repeat([True, False, True, False], [20, 80, 80, 20])
    marks = np.concatenate([np.arange(n) < k for k, n in [(8, 20), (16, 80), (48, 80), (8, 20)]])
    equal = LengthGap(np.repeat([5, 18], 100), is_after).at_equal_length(
        sp.csr_array(1 * marks[None])
    )
    excess = 8 - 20 * 24 / 100 + 48 - 80 * 56 / 100
    variance = 20 * 80 * (24 * 76 + 56 * 44) / (100**2 * 99)
    assert np.r_[equal.before, equal.after] == pytest.approx([0.3, 0.5])
    assert equal.chances[0] == pytest.approx(chi2.sf((excess - 0.5) ** 2 / variance, 1))
