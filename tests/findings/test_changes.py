"""Before and after: two files, two periods and two groups."""

import re

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback, feedback_map, offline_flags, offline_map, results_of

from dgtext.cli import main
from dgtext.findings._changes import Baseline, contrast_of
from dgtext.findings._results import counted_opinions
from dgtext.io.values._given_columns import given_column

WORSE = feedback(400, seed=1, complaining={"Staff": 0.6})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    themes = pd.DataFrame({"name": [*THINGS], "keywords": [*map(",".join, THINGS.values())]})
    themes.to_csv("themes.csv", index=False)

    def run(table, *flags, status=0):
        table.to_csv("in.csv", index=False)
        own = [] if any("--model" in flag for flag in flags) else ["--themes=themes.csv"]
        assert main(["map", "in.csv", "-q", *offline_flags([*flags, *own])]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_table_has_both_shares_and_accounts_for_the_fall():
    found, table = feedback_map()
    changes = found.changes(WORSE["text"], scores=WORSE["stars"], earlier_scores=table["stars"])
    assert [*changes][:7] == ["name", "opinion", "before", "after", "low", "high", "significant"]
    score, rows = changes.iloc[0], changes.set_index(["name", "opinion"])
    assert [score["before"], score["after"]] == pytest.approx(
        [table["stars"].mean(), WORSE["stars"].mean()]
    )
    staff = rows.loc["Staff", "complaint"]
    shares = [(part["Staff"] == "complaint").mean() for part in (table, WORSE)]
    assert [staff["before"], staff["after"]] == pytest.approx(shares)
    assert staff["low"] < 0.35 < staff["high"]
    assert staff["accounts_for"] == pytest.approx(-1.5 * staff["change"], rel=0.1)
    assert score["accounts_for"] == pytest.approx(score["change"], abs=0.08)
    assert {*changes.query("significant")["name"]} == {"stars", "Staff"}


def test_texts_that_the_map_has_give_no_change():
    found, table = feedback_map()
    assert found.changes(table["text"]).empty


def test_a_later_file_with_a_lower_rating_says_so(run):
    run(feedback(), "--label=stars", "--save-model=p.dgtext")
    printed = run(
        WORSE.rename(columns=str.title), "--label=stars", "--model=p.dgtext", "--table=t.xlsx"
    )
    before, after = feedback()["stars"].mean(), WORSE["stars"].mean()
    assert (
        f"Fell: Stars. The average rating is {after:.2f} in this file, against {before:.2f}"
        in printed
    )
    assert "most of all Complaints about Staff (−0." in printed
    assert re.findall(r"^(?:Grew|Shrank): ([^“]*?)\. ", printed, re.M) == ["Complaints about Staff"]
    row = pd.read_excel("t.xlsx", "changes").query("name == 'Staff' and opinion == 'complaint'")
    after, size, before = row[["after", "size", "before"]].iloc[0]
    assert (
        f"{after:.0%} of the texts in this file ({size:.0f} texts), against {before:.0%}" in printed
    )


def test_a_project_without_the_score_says_that_it_is_not_compared(run):
    run(feedback(), "--save-model=p.dgtext")
    assert "Fell: stars" in run(WORSE, "--label=stars", "--model=p.dgtext")
    run(feedback().drop(columns="stars"), "--save-model=p.dgtext")
    assert "no scores like those of 'stars'" in run(WORSE, "--label=stars", "--model=p.dgtext")


def test_a_new_subject_has_its_row(run):
    run(feedback(), "--save-model=p.dgtext")
    things, colours = ["clay", "pot", "fire", "jug", "cup"], ["blue", "red", "matt", "thin", "wet"]
    kilns = pd.DataFrame({"text": [f"Kiln {a} glaze {b}" for a in things for b in colours]})
    printed = run(pd.concat([feedback(200, 2), kilns]), "--model=p.dgtext", "--table=t.xlsx")
    new = pd.read_excel("t.xlsx", "changes").query("significant and kind != 'key_point'")
    assert new[["kind", "size", "before"]].to_numpy().tolist() == [
        ["new", pytest.approx(25, abs=1), 0]
    ]
    assert f"New: {new['name'].item()}. It has {new['size'].item()} texts in this file." in printed


def test_two_groups_and_two_periods(run):
    both = pd.concat([feedback().assign(plan="old"), WORSE.assign(plan="new", day="2024-09-15")])
    by_plan = run(both, "--label=stars", "--compare=Plan")
    assert "More: Complaints about Staff" in by_plan
    assert re.search(
        r"Lower: stars\. .* is \S+ where plan is new, against \S+ where plan is old", by_plan
    )
    assert "Less: Complaints about Staff" in run(both, "--compare=plan=OLD")
    assert "Rising: Complaints about Staff" in run(both, "--date=day")
    assert "Rising: Complaints about Staff" in run(both, "--compare=day")


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("Food", "two values|has 3"),
        ("stars", 'pass "stars='),
        ("plan=gold", "some rows whose 'plan' is 'gold'"),
        ("region", "no column 'region' for --compare"),
    ],
)
def test_a_comparison_that_cannot_be_made(run, flag, cause):
    table = feedback(60).replace({"Food": {"": "none"}})
    assert re.search(cause, run(table, f"--compare={flag}", status=1))


def test_shuffled_groups_seldom_differ():
    found, table = feedback_map()
    results, rng, alarms = results_of(found), np.random.default_rng(0), []
    score, opinions = given_column(table["stars"], 600, "stars"), counted_opinions(results)
    for _ in range(100):
        is_after = rng.random(600) < 0.3
        baseline = Baseline("groups", "a", "b", ~is_after, is_after)
        alarms.append(contrast_of(results, baseline, opinions, score).table["significant"].any())
    assert np.mean(alarms) <= 0.03


def whole_stars(table):
    return (table["stars"] + 0.7).round().clip(1, 5)


@pytest.mark.parametrize("doubled", [slice(-100, None), slice(100)])
def test_scores_out_of_5_are_not_compared_with_scores_out_of_10(run, doubled):
    table = feedback(400).sort_values("day").assign(stars=whole_stars)
    flags = "--text=text", "--label=stars", "--date=day"
    assert "Not comparable" not in run(table.assign(stars=2 * table["stars"]), *flags)
    table.loc[table.index[doubled], "stars"] *= 2
    printed = run(table, *flags)
    assert "Not comparable: stars" in printed
    assert not re.search("Rose|Fell", printed)


def test_a_later_file_on_a_longer_scale_has_no_clear_change_of_score():
    found, table = feedback_map()
    scores = {"scores": 2 * whole_stars(WORSE), "earlier_scores": whole_stars(table)}
    changes = found.changes(WORSE["text"], **scores)
    assert changes.loc[0, "change"] > 2
    assert not changes.loc[0, "significant"]


@pytest.mark.parametrize("is_dated", [True, False])
def test_a_change_of_scale_among_the_earlier_texts_is_seen(run, is_dated, capsys):
    """With dates, the first file holds both scales. With none, the second brings the change."""
    table = feedback(600).assign(stars=whole_stars)
    table.loc[table["day"] >= "2024-05", "stars"] *= 2
    flags = ["--text=text", "--label=stars", *["--date=day"] * is_dated]
    run(table[: 450 if is_dated else 300], *flags, "--save-model=p.dgtext")
    if not is_dated:
        run(table[300:450], *flags, "--model=p.dgtext", "--save-model=p.dgtext")
    printed = run(table[450:], *flags, "--model=p.dgtext", "--save-model=p.dgtext")
    assert "Not comparable: stars" in printed
    assert main(["map", "p.dgtext", "-q"]) == 0
    assert "Not comparable: stars" in capsys.readouterr().out


def test_a_topic_that_has_grown_by_a_new_subject_is_not_listed_beside_it():
    found = offline_map(themes={"Wifi": THINGS["Wifi"]}, random_state=0).fit(feedback()["text"])
    results, rng = results_of(found), np.random.default_rng(0)
    unheld = found.labels_[results.theme_of_topic[found.labels_] < 0]
    is_in_topic = found.labels_ == np.bincount(unheld[unheld >= 0]).argmax()
    is_after, members = rng.random(len(is_in_topic)) < 0.25, np.flatnonzero(is_in_topic)
    is_after[members] = np.arange(len(members)) < 0.8 * len(members)

    def kinds_listed(n_new):
        new = pd.DataFrame({"name": ["soup"], "size": [n_new], "members": [members[:n_new]]})
        baseline = Baseline("periods", "before", "now", ~is_after, is_after, new=new)
        table = contrast_of(results, baseline, []).table
        return sorted(table["kind"][table["significant"]])

    assert kinds_listed(int(0.2 * len(members))) == ["new", "topic"]
    assert kinds_listed(int(0.48 * len(members))) == ["new"]
