"""Key points on a made-up survey, in which each answer's issue is known."""

import copy
import zipfile

import pandas as pd
import pytest
from corpus import BUSES, ISSUES, town_map, town_survey
from desks import Desk

import dgtext
from dgtext.encoders._model_names import ENGLISH
from dgtext.key_points._demands import demands_in, sides_among
from dgtext.maps._corpus_map import map_report
from dgtext.reports._columns import Roles


@pytest.fixture(autouse=True)
def _model(pretrained):
    pretrained(ENGLISH.address)


@pytest.fixture
def desk(tmp_path):
    town_map()[0].save(tmp_path / "p.dgtext")
    desk = Desk(tmp_path / "p.dgtext")
    yield desk
    desk.opened.close()


def by_issue(found, table):
    """Return the key points by the issue of the answers that they hold. None may hold two."""
    passages = found.passages().dropna(subset="key_point")
    issues = passages.assign(issue=table["issue"].to_numpy()[passages["row"]])
    issues = issues.groupby("key_point")["issue"].unique()
    assert {*map(len, issues)} == {1}
    key_points = found.key_points().reset_index()
    return key_points.set_index(key_points["wording"].map(issues.str[0]))


def sizes_in(desk):
    return {one.name: one.size for one in desk.report.answer("key points").findings}


def test_each_issue_is_one_key_point_in_the_words_of_one_who_raised_it():
    found, table = town_map()
    key_points = by_issue(found, table).drop("verdict")
    assert sorted(key_points.index) == sorted(ISSUES.keys() - {"verdict"})
    for issue, row in key_points.iterrows():
        own = table["text"][table["issue"] == issue]
        assert 0.8 * len(own) <= row["size"] <= len(own)
        assert row["wording"] in {*own.str.rstrip(".!")}
        assert row["low"] < row["share"] == row["size"] / len(table) < row["high"]
    assert key_points["kind"].eq("praise").to_dict() == {
        i: i == "library" for i in key_points.index
    }
    assert key_points["theme"][["potholes", "taxes"]].tolist() == ["Streets", None]


def test_a_verdict_is_counted_and_what_no_theme_holds_may_lead():
    found, table = town_map()
    key_points, report = by_issue(found, table), map_report(found, {}, Roles())
    assert key_points["verdict"].to_numpy().tolist() == [*(key_points.index == "verdict")]
    answer = report.answer("key points")
    leading = "“" + key_points["wording"][["taxes", "more lanes", "potholes", "fewer lanes"]] + "”"
    assert answer.findings[0].name == leading["taxes"]
    assert {one.name for one in answer.findings} == {*leading}
    assert f"in {key_points.loc[['verdict'], 'size'].sum()} texts" in answer.note


def test_with_a_score_the_costliest_is_fixed_first():
    found, table = town_map()
    wording = by_issue(found, table).at["potholes", "wording"]
    effects = found.effects(table["stars"], by="key_point").set_index("wording")
    assert effects["total"].idxmin() == wording
    assert effects.at[wording, "low"] < -2 < effects.at[wording, "high"] < -1
    first = map_report(found, table[["stars"]], Roles("", "stars")).priority
    assert (first.name, "stars fewer than others" in first.detail) == (f"“{wording}”", True)


def test_the_order_of_the_texts_makes_no_difference():
    found, table = town_map()
    again = copy.deepcopy(found).fit(table["text"][::-1])
    pd.testing.assert_frame_equal(again.key_points(), found.key_points())


@pytest.mark.parametrize(
    ("passage", "demands"),
    [
        ("We need more bike lanes.", {"lane": True}),
        ("No more bike lanes!", {"lane": False}),
        ("Do not build more lanes", {"lane": False}),
        ("Taxes are far too high", {"tax": False}),
        ("The lanes are fine.", {}),
    ],
)
def test_which_way_a_demand_goes(passage, demands):
    assert demands_in(passage) == demands


def test_a_refusal_is_never_counted_with_the_wish_that_it_refuses():
    wishes = ["Be a sanctuary city", "We should be a sanctuary city.", "Stay a sanctuary city"]
    refusals = ["Stop being a sanctuary city", "Don't be a sanctuary city", "End sanctuary status"]
    passages = [*wishes, *refusals, "We are not a sanctuary city"]
    held = [[*filter(side.admits, passages)] for side in sides_among(passages)]
    assert held == [wishes, passages[3:]]
    [side] = sides_among([*refusals, wishes[0]])
    assert not side.admits(wishes[0])


def test_a_later_file_is_counted_by_the_same_rule_and_adds_what_is_new():
    found, table = town_map()
    before, found = by_issue(found, table), copy.deepcopy(found)
    later = town_survey(ISSUES | BUSES | {"potholes": (90, ISSUES["potholes"][1])}, seed=1)
    changes = found.changes(later["text"]).query("kind == 'key_point'").set_index("name")
    assert changes.at[before.at["potholes", "wording"], "significant"]
    assert not changes.at[before.at["more lanes", "wording"], "significant"]

    earlier = found.passages()
    found.update(later["text"].tolist())
    passages = found.passages()
    assert passages["key_point"][: len(earlier)].equals(earlier["key_point"])
    assert passages.groupby("passage")["key_point"].nunique(dropna=False).max() == 1
    assert by_issue(found, pd.concat([table, later])).at["buses", "size"] >= 20


def test_a_project_without_its_model_folder_keeps_its_key_points(tmp_path):
    found, _ = town_map()
    found.save(tmp_path / "whole.dgtext")
    with (
        zipfile.ZipFile(tmp_path / "whole.dgtext") as whole,
        zipfile.ZipFile(tmp_path / "bare.dgtext", "w") as bare,
    ):
        for name in (name for name in whole.namelist() if not name.startswith("model/")):
            bare.writestr(name, whole.read(name))
    loaded = dgtext.load(tmp_path / "bare.dgtext")
    pd.testing.assert_frame_equal(loaded.key_points(), found.key_points())
    loaded.update(["Property taxes are really too high, I say."])
    assert loaded.passages()["key_point"].iloc[-1] == found.key_points()["wording"].iloc[0]


def test_rewording_merging_and_hiding_last_and_can_be_undone(desk):
    rows, first = by_issue(*town_map()), sizes_in(desk)
    more, fewer, taxes = (rows.loc[issue] for issue in ("more lanes", "fewer lanes", "taxes"))
    desk.edit("reword", number=int(more["key_point"]), wording=" Bike  lanes ")
    desk.edit("merge key points", number=int(fewer["key_point"]), into=int(more["key_point"]))
    desk.edit("hide", number=int(taxes["key_point"]))
    desk.restart()
    assert sizes_in(desk) == {
        "Bike lanes": more["size"] + fewer["size"],
        f"“{rows.at['potholes', 'wording']}”": rows.at["potholes", "size"],
    }
    with pytest.raises(ValueError, match="same kind"):
        desk.edit(
            "merge key points",
            number=int(more["key_point"]),
            into=int(rows.at["library", "key_point"]),
        )
    for _ in range(3):
        desk.undo()
    assert sizes_in(desk) == first


def test_undoing_a_later_file_takes_its_key_points_back(desk, tmp_path):
    first = sizes_in(desk)
    town_survey(ISSUES | BUSES, seed=1)[["text"]].to_csv(tmp_path / "later.csv", index=False)
    desk.add_file(tmp_path / "later.csv", texts=["text"])
    grown = sizes_in(desk)
    assert len(grown) == len(first) + 1
    desk.undo()
    assert sizes_in(desk) == first
    desk.redo()
    assert sizes_in(desk) == grown


def test_a_swapped_quote_is_in_no_later_report(desk):
    finding = next(one for one in desk.report.answer("key points").findings if one.spare_quotes)
    desk.edit("swap", quote=finding.quote)
    desk.restart()
    findings = [one for answer in desk.report.answers for one in answer.findings]
    assert finding.quote not in {q for one in findings for q in (one.quote, *one.spare_quotes)}
    assert next(one for one in findings if one.name == finding.name).quote
