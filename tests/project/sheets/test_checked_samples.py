"""A sample's sheet gives the same audit, however it was sorted and wherever its coder stopped."""

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback, feedback_map, offline_map, results_of

from dgtext.findings._shares import FAILED, CheckedSample, Checks, audit_table
from dgtext.maps._corpus_map import project_of
from dgtext.project.sheets._checked import checked_sample
from dgtext.project.sheets._marks import CodedSheet
from dgtext.reports._columns import Roles
from dgtext.reports.files._tables import write_sample


def drawn(tmp_path, found, table, n_coded=200):
    """Write the sample as the command does, and mark the true themes of its first rows."""
    write_sample(tmp_path / "sample.xlsx", results_of(found), np.arange(len(table)))
    sheet = pd.read_excel(tmp_path / "sample.xlsx")
    for theme in THINGS:
        has_theme = (table[theme][sheet["row"]] != "").to_numpy() & (sheet.index < n_coded)
        sheet[theme] = np.where(has_theme, "x", "")
    return sheet


def cells_of(sheet, found):
    columns = {title: [*map(str, sheet[title])] for title in sheet if title != "text"}
    places = [f"row {i}" for i in range(len(sheet))]
    sheets = [CodedSheet("sample.xlsx", [*sheet["text"]], columns, places)]
    cells, _ = checked_sample(sheets, project_of(found).codebook, results_of(found))
    return pd.DataFrame(cells, columns=results_of(found).theme_names[:-1])


def test_a_sample_may_be_coded_with_a_row_for_each_text_and_theme(tmp_path):
    found, table = feedback_map()
    wide = drawn(tmp_path, found, table)
    marked = wide.melt(["row", "text"], var_name="theme", ignore_index=False).query("value == 'x'")
    long = wide[["row", "text"]].join(marked["theme"]).fillna("")
    pd.testing.assert_frame_equal(cells_of(long, found), cells_of(wide, found))


@pytest.mark.parametrize("n_coded", [70, 200])
@pytest.mark.parametrize("by", ["row", "text", "Food", ["Staff", "Wifi"], [*THINGS]], ids=str)
@pytest.mark.parametrize("ascending", [True, False])
def test_a_sorted_sheet_reads_as_it_was_drawn(tmp_path, n_coded, by, ascending):
    found, table = feedback_map()
    sheet = drawn(tmp_path, found, table, n_coded)
    expected = cells_of(sheet, found)
    assert n_coded - 3 <= expected["Food"].count() <= n_coded
    assert cells_of(sheet.sort_values(by, ascending=ascending), found).equals(expected)


def test_a_sheet_that_was_sorted_first_and_then_coded_in_part_is_refused(tmp_path):
    found, table = feedback_map()
    sheet = drawn(tmp_path, found, table).sort_values("row", ignore_index=True)
    sheet.loc[70:, [*THINGS]] = ""
    with pytest.raises(ValueError, match="sorted, and then only the first were coded"):
        cells_of(sheet, found)


def test_what_nobody_read_is_no_no(tmp_path):
    found, table = feedback_map()
    sheet = drawn(tmp_path, found, table).assign(Wifi="")
    sheet.loc[60:, "Staff"] = ""
    sheet.loc[100:149, [*THINGS]] = ""
    counts = cells_of(sheet, found).count()
    assert (counts["Wifi"], counts["Staff"], counts["Food"]) == pytest.approx((0, 60, 150), abs=5)


def test_a_sample_of_the_users_own_is_read_in_its_own_order():
    found, table = feedback_map()
    sheet = table.sample(200, random_state=1).reset_index(names="row")
    sheet = sheet[["row", "text"]].assign(Food=np.where(sheet["Food"] != "", "x", ""))
    sheet.loc[70:, "Food"] = ""
    assert cells_of(sheet, found)["Food"].count() == pytest.approx(70, abs=5)


@pytest.mark.parametrize("grows", ["at the end", "at the start", "by update"])
def test_a_sample_of_a_smaller_file_is_refused(tmp_path, grows):
    table = feedback()
    first = offline_map(themes=THINGS).fit(table["text"][:400].tolist())
    sheet, new = drawn(tmp_path, first, table[:400]), table["text"][400:].tolist()
    if grows == "by update":
        grown, sheet = first.update(new), sheet.drop(columns="row")
    else:
        texts = table["text"].tolist() if grows == "at the end" else [*new, *table["text"][:400]]
        grown = offline_map(themes=THINGS).fit(texts)
    with pytest.raises(ValueError, match="no random sample of the 600"):
        cells_of(sheet, grown)


def test_the_intervals_of_sorted_sheets_hold_the_truth():
    """Each trial has another truth, which the coder knows only in part."""
    found, table = feedback_map()
    results, rng, held = results_of(found), np.random.default_rng(0), []
    order = np.argsort(np.random.default_rng(0).random(600))[:200]
    for _ in range(150):
        truth = (table["Food"] != "").to_numpy() ^ (rng.random(600) < 0.25)
        is_marked = truth[order] & (np.arange(200) < rng.integers(40, 201))
        sheet = {"row": order, "text": table["text"][order], "Food": np.where(is_marked, "x", "")}
        sheet = pd.DataFrame(sheet).sort_values(rng.choice(["row", "text", "Food"]))
        cells = cells_of(sheet, found).to_numpy()
        [row] = audit_table(
            results, Checks(CheckedSample.of_themes(cells), cells * np.nan)
        ).itertuples()
        held.append(row.low <= truth.mean() <= row.high)
    assert np.mean(held) >= 0.92


def test_a_map_that_has_learned_the_samples_errors_is_tested_as_it_was():
    table, themes = feedback(), {"Food": ["food", "soup", "train"], "Staff": ["staff"]}
    truth = (table[[*themes]] != "").astype(float)
    checked, plain = (
        truth.sample(200, random_state=0),
        offline_map(themes=themes).fit(table["text"]),
    )
    errors = checked.where(checked != plain.themes_of().loc[checked.index, [*themes]])
    taught = offline_map(themes=themes).fit(table["text"], coded=errors)
    audits = []
    for found in (plain, taught):
        audit = found._report(None, Roles(), checked).report.audit
        audits.append(audit.set_axis(found.themes_["name"][audit.index]).drop(columns="predicted"))
    assert audits[0]["recall"].min() < 0.6
    pd.testing.assert_frame_equal(*audits, check_like=True)


def test_a_few_checks_leave_a_share_standing_and_say_so():
    found, table = feedback_map()
    checked = (table[[*THINGS]] != "").astype(float).sample(20, random_state=0).assign(Parking=0.0)
    checked["Wifi"] = (table["Wifi"] != "")[checked.index] & (np.arange(20) < 8)
    report = found._report(None, Roles(), checked).report
    shares = report.shares.query("opinion == 'any'")
    shares = shares.set_index(shares["name"].str.removesuffix(FAILED))
    assert shares.loc["Wifi", ["share", "corrected"]].tolist() == [
        shares["size"]["Wifi"] / 600,
        False,
    ]
    trust = report.answer("trust")
    assert f"too little to correct the shares of Wifi{FAILED}, so those stand" in trust.note
    assert any(one.detail.startswith("Its precision is 0% (0 of ") for one in trust.findings)
