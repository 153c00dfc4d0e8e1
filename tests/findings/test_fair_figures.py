"""Blank answers, lopsided scores, part of a month, and columns in another order."""

import datetime
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp
from corpus import TEXTS, labelled, offline_flags, offline_map, rated_map

from dgtext.cli import main
from dgtext.findings._results import Subjects
from dgtext.findings._trends import Periods, trend_table
from dgtext.findings.statistics._chance import beyond_chance, mean_chances, upper_tail


def summary(table, tmp_path, capsys, *flags):
    table.to_csv(tmp_path / "in.csv", index=False)
    assert main(["map", str(tmp_path / "in.csv"), "-q", *offline_flags(flags)]) == 0
    return capsys.readouterr().out.partition("A text counts in each")[0]


def lines_of_shares(report):
    lines = re.sub(" That goes with .*", "", report).splitlines()
    return [line for line in lines if not re.search("They give|: stars. |average|The texts", line)]


@pytest.mark.parametrize("nothing", ["", "  ", "N/A", "[deleted]"])
@pytest.mark.parametrize("flags", [[], ["--passages"]])
def test_those_who_wrote_nothing_change_no_share(nothing, flags, tmp_path, capsys):
    """They are the happy ones, and come late."""
    wrote = pd.DataFrame({"text": labelled(300)[0], **rated_map()[1]})
    silent = pd.DataFrame({"text": [nothing] * 300, "stars": 5, "day": "2024-08-15"})
    flags = "--label=stars", "--date=day", f"--table={tmp_path / 't.xlsx'}", *flags
    expected = summary(wrote, tmp_path, capsys, *flags)
    sheets = pd.read_excel(tmp_path / "t.xlsx", None)
    first, rest = summary(pd.concat([wrote, silent]), tmp_path, capsys, *flags).split("\n", 1)
    assert first.startswith("300 of 600 wrote something")
    assert lines_of_shares(rest) == lines_of_shares(expected)
    assert "Rising" in {line.partition(":")[0] for line in lines_of_shares(rest)}
    for name in ("drivers", "trends"):
        pd.testing.assert_frame_equal(pd.read_excel(tmp_path / "t.xlsx", name), sheets[name])
    assert pd.read_excel(tmp_path / "t.xlsx", "topics")["share"].sum() == pytest.approx(1)
    pd.testing.assert_frame_equal(pd.read_excel(tmp_path / "t.xlsx", "themes"), sheets["themes"])


@pytest.mark.parametrize("size", [8, 40, 400])
def test_a_tail_agrees_with_drawing_groups(size):
    values, counts = np.array([0.0, 1, 2, 3, 4]), np.array([900, 20, 20, 20, 40])
    sums = np.random.default_rng(0).multivariate_hypergeometric(counts, size, 400_000) @ values
    total = np.quantile(sums, 0.9995, method="lower")
    assert upper_tail(values, counts, size, total) == pytest.approx(np.mean(sums >= total), rel=0.3)


@pytest.mark.parametrize(
    "values",
    [np.repeat([5, 4, 3, 2, 1], [450, 10, 10, 10, 20]), np.repeat([0, 1, 2, 7], [470, 22, 6, 2])],
    ids=["mostly five stars", "mostly zero"],
)
def test_lopsided_scores_keep_the_rate_of_false_alarms(values):
    rng = np.random.default_rng(0)
    mentions = sp.csr_array(np.eye(25, dtype=int)[:, np.arange(500) % 25])
    chances = (mean_chances(mentions, rng.permutation(values).astype(float)) for _ in range(400))
    assert np.mean([beyond_chance(each, np.full(25, 20)).any() for each in chances]) <= 0.02


def test_a_direction_is_that_of_its_figures():
    """The first group is common in the quiet last months but one, and in the busy second month."""
    sizes = np.array([500, 3000, 3000, 500, *[60] * 8])
    counts = np.array([0, 900, 600, 50, *[40] * 7, 15])
    marks = np.concatenate(
        [np.arange(size) < count for size, count in zip(sizes, counts, strict=True)]
    )
    mentions, has_answer = sp.csr_array(marks[None].astype(int)), np.ones(len(marks), bool)
    subjects = Subjects("theme", np.array([0]), np.array(["x"]), mentions, has_answer, [-1])
    periods = Periods("month", np.arange(12), np.repeat(np.arange(12), sizes), None)
    assert counts[2:].sum() / sizes[2:].sum() < counts[:2].sum() / sizes[:2].sum()
    assert "rising" not in {*trend_table(subjects, periods, 1.0)["trend"]}


def test_one_row_in_a_new_month_hides_nothing(tmp_path, capsys):
    kilns = [
        f"The kiln {a} glaze {b}"
        for a in ["clay", "pot", "fire", "jug", "cup"]
        for b in ["blue", "red", "matt", "thin", "wet"]
    ]
    days = [f"2024-{1 + i // 50:02}-15" for i in range(400)] + ["2024-08-20"] * 25
    table = pd.DataFrame({"text": labelled(400)[0] + kilns, "day": days})
    assert "It has 25 texts in 2024-08." in summary(table, tmp_path, capsys, "--date=day")
    table.loc[len(table)] = TEXTS[0], "2024-09-01"
    printed = summary(table, tmp_path, capsys, "--date=day")
    assert "It has 25 texts since 2024-08." in printed
    assert ("New: Glaze. It has 25" in printed, "Rising: Glaze" in printed) == (True, False)


@pytest.fixture(scope="module")
def shuffled_fit():
    table = pd.DataFrame({"text": labelled(300)[0], **rated_map()[1]})
    rows = table.sample(250, random_state=0)
    return table, rows, offline_map(random_state=0).fit(rows["text"])


def test_a_series_is_paired_by_its_index(shuffled_fit, tmp_path):
    table, rows, found = shuffled_fit
    for other in (table, rows.sort_index()):
        assert found.drivers(other["stars"]).equals(found.drivers(rows["stars"].tolist()))
        assert found.trends(other["day"]).equals(found.trends(rows["day"].tolist()))
    pages = []
    for columns in (rows[["stars"]], table[["stars"]], {"stars": table["stars"]}):
        found.to_html(tmp_path / "map.html", columns=columns, label="stars")
        pages.append((tmp_path / "map.html").read_bytes())
    assert len({*pages}) == 1


def test_a_series_that_cannot_be_paired_is_refused(shuffled_fit):
    _, rows, found = shuffled_fit
    with pytest.raises(ValueError, match="it lacks the label"):
        found.drivers(rows["stars"].reset_index(drop=True))
    with pytest.raises(ValueError, match="repeats a label"):
        found.trends(rows["day"].set_axis([7] * 250))


def test_a_zoned_time_is_on_the_day_that_its_clock_showed():
    times = pd.Series(pd.date_range("2024-03-01 01:00", periods=300, freq="h", tz="Asia/Tokyo"))
    expected = rated_map()[0].trends([datetime.date(*time.timetuple()[:3]) for time in times])
    for column in (times, pl.from_pandas(times), times.dt.tz_localize(None).to_numpy()):
        assert rated_map()[0].trends(column).equals(expected)
