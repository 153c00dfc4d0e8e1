"""Effects against plain least squares, and against planted truths."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from corpus import COSTS, feedback_map
from scipy import stats

from dgtext.findings._effects import effect_table
from dgtext.findings._results import Subjects
from dgtext.findings._trends import Periods
from dgtext.findings.statistics._estimates import newcombe_interval, regression_of, welch_interval
from dgtext.io.values._typed_columns import NUMBERS, TypedColumn

SHARES = np.array([0.4, 0.3, 0.2, 0.1, 0.05, 0.02])


def effects_of(marks, values, days=None):
    numbers, n_texts = np.arange(len(marks)), marks.shape[1]
    mentions = sp.csr_array(marks.astype(int))
    subjects = Subjects("theme", numbers, numbers, mentions, np.ones(n_texts, bool), numbers * 0)
    periods = None if days is None else Periods.of(days.astype(float))
    return effect_table(subjects, TypedColumn("score", NUMBERS, values, []), periods).sort_index()


def test_the_regression_is_least_squares_with_a_level_for_each_stratum():
    rng = np.random.default_rng(0)
    marks, strata = rng.random((6, 400)) < SHARES[:, None], rng.integers(7, size=400)
    values = rng.normal(strata, 1 + 2 * marks[3])
    design = np.column_stack([*marks, *(strata == i for i in range(7))]).astype(float)
    solver = np.linalg.pinv(design)
    residuals, leverage = values - design @ solver @ values, np.diag(design @ solver)
    robust = np.square(solver * residuals / (1 - leverage)).sum(axis=1)
    classical = np.diag(solver @ solver.T) * (residuals @ residuals) / (400 - 13)
    fit = regression_of(sp.csr_array(marks.astype(int)), values, strata)
    assert fit.effects == pytest.approx((solver @ values)[:6])
    assert fit.errors == pytest.approx(np.sqrt(np.maximum(robust, classical))[:6])


def test_what_cannot_be_told_has_no_effect():
    rng = np.random.default_rng(0)
    common, days = rng.random(200) < 0.4, np.repeat([0, 40], 100)
    marks = np.array([common, common, np.arange(200) < 3, np.ones(200, bool), days > 0])
    effects = effects_of(marks, rng.normal(size=200), days)["effect"]
    assert (effects[:2].notna().sum(), effects[2:].notna().sum()) == (1, 0)


@pytest.mark.parametrize("kind", ["stars", "yes or no", "promoters"])
def test_planted_effects_lie_in_their_intervals(kind):
    rng, planted, hits = np.random.default_rng(0), np.array([-2, -1, 0, 1, -1.5, -1]) / 10, []
    for _ in range(60):
        marks = rng.random((6, 600)) < SHARES[:, None] * (0.5 + rng.random(600))
        chances = 0.7 + planted @ marks
        values, scale = {
            "stars": (rng.binomial(4, chances) + 1, 4),
            "yes or no": (rng.binomial(1, chances), 1),
            "promoters": (100 * (rng.binomial(2, chances) - 1), 200),
        }[kind]
        table = effects_of(marks, values.astype(float))
        hits += [*((table["low"] <= scale * planted) & (scale * planted <= table["high"]))]
    assert 0.92 <= np.mean(hits) < 0.995


def test_an_effect_that_is_only_the_dates_vanishes():
    rng, days = np.random.default_rng(0), np.arange(3000)  # Nine years, and a shift within one.
    is_late = days > 1300
    marks = np.array([rng.random(3000) < np.where(is_late, 0.6, 0.1), rng.random(3000) < 0.3])
    values = rng.normal(4 - 2.0 * is_late - 0.5 * marks[1], 0.3)
    assert effects_of(marks, values)["effect"][0] < -0.8
    table = effects_of(marks, values, days)
    assert table["significant"].tolist() == [False, True]
    assert table["effect"].tolist() == pytest.approx([0, -0.5], abs=0.04)


@pytest.mark.parametrize("chances", [[0.2] * 5, [0.01, 0.01, 0.01, 0.01, 0.96]])
def test_shuffled_scores_seldom_give_an_effect(chances):
    rng = np.random.default_rng(0)
    marks = rng.random((18, 500)) < np.tile(SHARES, 3)[:, None]
    tables = (effects_of(marks, rng.choice(5, 500, p=chances) + 1.0) for _ in range(150))
    assert np.mean([table["significant"].any() for table in tables]) <= 0.03


def test_a_map_finds_what_each_complaint_costs():
    found, table = feedback_map()
    effects = found.effects(table["stars"], table["day"])
    assert [*effects][:7] == ["name", "opinion", "size", "effect", "low", "high", "total"]
    complaints = effects.query("opinion == 'complaint'").set_index("name")
    assert complaints["effect"].to_dict() == pytest.approx(COSTS, abs=0.13)
    assert complaints["size"].to_dict() == (table[[*COSTS]] == "complaint").sum().to_dict()
    assert complaints["total"].tolist() == pytest.approx(complaints.eval("effect * size / 600"))
    assert {*effects.query("significant")["name"]} == {"Food", "Staff", "Parking"}
    assert effects["name"].iloc[0] == "Staff"


def test_yes_and_no_and_promoters_have_effects_in_their_own_units():
    found, table = feedback_map()
    is_happy, marks = table["stars"] > 3.2, (2.2 * table["stars"]).round().clip(0, 10)
    assert -1 < found.effects(np.where(is_happy, "yes", "no"))["effect"].iloc[0] < -0.4
    assert -200 < found.effects(marks, scale="nps")["effect"].iloc[0] < -40
    with pytest.raises(ValueError, match="holds categories"):
        found.effects(table["plan"])


def test_intervals_of_differences_have_their_published_values():
    """The shares are Newcombe's own example."""
    low, high = newcombe_interval(np.array([48 / 80]), 80, np.array([56 / 70]), 70)
    assert [*low, *high] == pytest.approx([0.0524, 0.3339], abs=1e-4)
    before, after = pd.Series([1.0, 2, 4, 4, 5]), pd.Series([3.0, 9, 4, 8])
    expected = stats.ttest_ind(after, before, equal_var=False).confidence_interval()
    assert welch_interval(before.to_numpy(), after.to_numpy()) == pytest.approx(expected)
