"""Drivers and trends, against pandas and scipy on the same labels."""

import numpy as np
import pandas as pd
import pytest
from corpus import labelled, offline_map, rated_map
from numpy.testing import assert_allclose
from scipy import stats


@pytest.fixture(scope="module")
def frame():
    found, columns = rated_map()
    return found.to_frame().assign(**columns)


def test_means_intervals_and_impact(frame):
    stars = frame["stars"].astype(float).mask(frame.index % 7 == 0)
    table = rated_map()[0].drivers(stars, by="topic")
    assert table["name"].iloc[0] == "sea"
    assert table["significant"].iloc[0]
    for topic, row in table.iterrows():
        inside, outside = (
            stars[(frame["topic"] == topic) == side].dropna() for side in (True, False)
        )
        low, high = stats.ttest_1samp(inside, 0).confidence_interval()
        expected = (
            len(inside),
            len(inside) / stars.count(),
            inside.mean(),
            low,
            high,
            outside.mean() - stars.mean(),
        )
        assert_allclose(
            row[["size", "share", "mean", "low", "high", "impact"]].astype(float), expected
        )


@pytest.mark.parametrize("answers", [("Yes", "no "), (True, False), (1, 0)])
def test_yes_and_no_get_wilsons_interval(frame, answers):
    table = rated_map()[0].drivers([answers[star > 1] for star in frame["stars"]], by="topic")
    expected = stats.binomtest(50, 100).proportion_ci(method="wilson")
    assert_allclose(table.iloc[0][["mean", "low", "high"]].astype(float), [0.5, *expected])


def test_categories(frame):
    kinds = frame["stars"].map({1: "angry", 5: "glad"})
    table = rated_map()[0].drivers(kinds, by="topic")
    counts = table.pivot(columns="value", values="size")
    assert_allclose(counts, pd.crosstab(frame["topic"], kinds))
    top = table.query("lift > 1").iloc[0]
    assert (top["name"], top["value"], top["significant"]) == ("sea", "angry", True)
    assert top["lift"] == pytest.approx(0.5 / (kinds == "angry").mean())


def test_a_text_counts_once_in_each_theme_that_it_mentions():
    sentences, _ = labelled(240)
    texts = [" ".join(sentences[i : i + 7 : 3]) for i in range(200)]
    found = offline_map(unit="passage", n_topics=3, random_state=0).fit(texts)
    values = np.random.default_rng(0).random(200)
    rows = pd.DataFrame(np.argwhere(found.themes_of().to_numpy()), columns=["row", "theme"])
    expected = (
        rows.assign(value=values[rows["row"]]).groupby("theme")["value"].agg(["size", "mean"])
    )
    assert_allclose(found.drivers(values).sort_index()[["size", "mean"]], expected)


def test_trends_keep_empty_periods_and_mark_what_rises(frame):
    table = rated_map()[0].trends(frame["day"], by="topic", period="month")
    months = pd.to_datetime(frame["day"]).dt.to_period("M")
    expected = pd.crosstab(months, frame["topic"]).reindex(
        pd.period_range("2024-02", "2024-08", freq="M"), fill_value=0
    )
    assert_allclose(table.pivot(index="period", columns="topic", values="count"), expected)
    shares = expected.div(expected.sum(axis=1), axis=0)
    assert_allclose(table.pivot(index="period", columns="topic", values="share"), shares)
    assert {*table.query("trend == 'rising'")["name"]} == {"stars"}


def test_bare_years_are_not_taken_for_januaries():
    years = pd.to_datetime(np.resize(["2016", "2017"], len(rated_map()[0].labels_)), format="%Y")
    trends = rated_map()[0].trends(years)
    assert trends["period"].nunique() == 2
    pd.testing.assert_frame_equal(rated_map()[0].trends(years.year.tolist()), trends)


@pytest.mark.parametrize(
    ("days", "n_periods"), [(10, 10), (20, 3), (54, 2), (400, 14), (1400, 16), (3000, 9)]
)
def test_the_period_suits_the_span(days, n_periods):
    dates = pd.Series(
        pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(300) * (days - 1) // 299, "D")
    )
    assert rated_map()[0].trends(dates)["period"].nunique() == n_periods


def test_shuffled_columns_seldom_show_anything(banking77):
    found, rng = offline_map(random_state=0).fit(banking77[1][0][::2]), np.random.default_rng(0)
    n_texts = len(found.labels_)
    days = np.datetime64("2024-01-01") + rng.integers(300, size=n_texts)
    columns = [
        rng.lognormal(0, 2, n_texts),
        rng.random(n_texts) < 0.04,
        rng.choice([*"abcdef"], n_texts),
    ]
    for column in columns:
        alarms = [
            found.drivers(rng.permutation(column), "topic")["significant"].any() for _ in range(60)
        ]
        assert np.mean(alarms) < 0.05
    assert (
        np.mean(
            [(found.trends(rng.permutation(days), "topic")["trend"] != "").any() for _ in range(60)]
        )
        < 0.05
    )


def test_bad_columns_are_refused(frame):
    found = rated_map()[0]
    with pytest.raises(ValueError, match="each of the 300 texts"):
        found.drivers([1, 2])
    with pytest.raises(ValueError, match="does not hold dates"):
        found.trends(frame["id"])
    with pytest.raises(ValueError, match="by must be"):
        found.drivers(frame["stars"], by="group")
