"""The type of a column, and the value of each cell."""

import datetime

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from dgtext.io.values._reading import ColumnReading, reading_lines

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan


def read(cells, name="column", **settings):
    cells = cells.split("|") if isinstance(cells, str) else [*map(str, cells)]
    return ColumnReading.of(**settings).column(name, cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("4 - Agree|10 - Certainly|7|0 (never)|6 - Don't know", [4, 10, 7, 0, NAN]),
        ("Not at all likely - 0|5|Extremely likely - 10", [0, 5, 10]),
        ("5 stars|1 star|Rated 2 out of 5 stars|4.5/5|★★★☆☆", [5, 1, 2, 4.5, 3]),
        ("80%|7,5 %|100", [80, 7.5, 100]),
        ("$10.50|$1,200.00|-3.25", [10.5, 1200, -3.25]),
        ("Strongly agree|disagree|Prefer not to say|AGREE ", [5, 2, NAN, 4]),
        ("Somewhat disagree|Neither agree nor disagree|Strongly agree", [2, 3, 5]),
        ("Somewhat agree|Agree|Strongly disagree", [5, 6, 1]),
        ("Extremely dissatisfied|Slightly satisfied|Moderately satisfied", [1, 5, 6]),
        ("Very unlikely|Likely|Don’t know / refused", [1, 4, NAN]),
        ("Not at all likely|Not so likely|Somewhat likely|Very likely", [1, 2, 3, 4]),
        ("Terrible|Poor|Average|Good|Excellent", [1, 2, 3, 4, 5]),
        ("Poor|Fair|Good|Very good|Excellent", [1, 2, 3, 4, 5]),
        ("1|5|-99|3|N/A|99|-1", [1, 5, NAN, 3, NAN, NAN, NAN]),
        ("35|99|-99|72", [35, 99, NAN, 72]),
        ("Agree.|\uff21gree|disagree", [2, 2, 1]),
        ("-1|0|1", [-1, 0, 1]),
        ("-99|-20|40", [-99, -20, 40]),
        ([*range(1, 21)] * 2, [*range(1, 21)] * 2),
    ],
)
def test_scores(cells, values):
    column = read(cells)
    assert column.kind == "numbers"
    assert_array_equal(column.values, values)


def test_one_line_tells_of_the_codes():
    column = read("Yes|No|-99|N/A|N/A|")
    assert_array_equal(column.values, [1, 0, *[NAN] * 4])
    assert reading_lines(column) == ["Counted as missing in 'column': '-99', 'N/A' (3 in all)."]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("v", "1.1|1.10|1.2"),
        ("App version", "1.1|1.2"),
        ("v", "1.2.3|1.2.10|2.0.1"),
        ("p", "+447700900000|+447700900001"),
        ("p", "7700900000|7700900001"),
        ("code", "01234|91234"),
        ("store_id", "1|2|2|3"),
        ("mixed", "4/5|8/10|$3"),
        ("place", "Room - 1|Room - 2"),
        ("age", "18-24|25-34|1 - 5 years"),
    ],
)
def test_what_only_looks_like_a_number_stays_as_typed(name, cells):
    assert sorted(read(cells, name).names) == sorted({*cells.split("|")})


def test_an_id_that_repeats_once_is_an_id_and_an_amount_is_none():
    rng = np.random.default_rng(0)
    for ids in (np.arange(1, 201), rng.integers(10**5, 10**6, 200)):
        assert read([*ids, ids[0]]).kind == "ids"
    assert read(rng.lognormal(8, 1, 200).astype(int)).kind == "numbers"


@pytest.mark.parametrize(
    ("cell", "date_format"),
    [
        ("2024/03/04 3:07:41 PM EST", None),
        ("2024/03/04 3:07:41 pm GMT+5:30", None),
        ("2024-03-04T15:07:41.25-08:00", None),
        ("2024-03-04 15:07:41 Europe/London", None),
        ("Mon, 04 Mar 2024 15:07:41 +0000 (UTC)", None),
        ("March 4th, 2024 at 3:07:41 p.m.", None),
        ("04/Mar/24 3:07:41 PM", None),
        ("4.3.2024 15:07:41", None),
        ("3/4/2024 15:07:41", "%m/%d/%Y"),
        ("4/3/24 15:07:41", "%d/%m/%y %H:%M:%S"),
        ("4-3-2024 15:07:41", "DD/MM/YYYY"),
        ("3.4.2024 15:07:41", "mdy"),
        ("20240304 15:07:41 CET", "%Y%m%d"),
        ("20240304150741", "%Y%m%d%H%M%S"),
    ],
)
def test_a_time_is_the_one_that_the_clock_showed(cell, date_format):
    column = read([cell], date_format=date_format)
    assert column.moments.tolist() == [datetime.datetime(2024, 3, 4, 15, 7, 41)]
    assert column.values[0] == (datetime.date(2024, 3, 4) - datetime.date(1970, 1, 1)).days


@pytest.mark.parametrize("cells", ["Mar 10|Apr 2", "10 March|2 April", "3/25|4/2"])
def test_a_day_with_no_year_is_no_date(cells):
    assert read(cells).kind == "values"


@pytest.mark.parametrize(
    "levels",
    [
        "Poor|Below average|Average|Above average|Excellent",
        "Not well at all|Slightly well|Moderately well|Very well|Extremely well",
        "Not at all confident|Not very confident|Fairly confident|Very confident",
        "Not at all|A little|Somewhat|A lot",
        "Strongly disagree|Disagree|Agree|Strongly agree",
        "Disagree strongly|Disagree slightly|Agree slightly|Agree strongly",
        "Poor|Fair|Good|Excellent",
        "Never|Sometimes|Usually|Always",
        "Never|Sometimes|About half the time|Most of the time|Always",
        "Strongly oppose|Somewhat oppose|Neither support nor oppose|Support|Strongly support",
        "Very unsafe|Unsafe|Neither safe nor unsafe|Safe|Very safe",
        "Not at all satisfied|Dissatisfied|Neutral|Satisfied|Extremely satisfied",
        "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
        "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
        "Very poor|Poor|OK|Good|Very good|Outstanding",
        "Strongly disagree|Disagree|Somewhat disagree|Somewhat agree|Agree|Strongly agree",
        "Detractor|Passive|Promoter",
        "negative|neutral|positive",
        "Bad|Good",
        "Doesn’t recommend|Recommends",
        "Very dissatisfied|2|3|4|5",
        "Strongly disagree|2|3|Neutral|5|6|Strongly agree",
        "Poor|2|3|4|5|6|7|8|9|Excellent",
        "one|2|Three|4|five stars",
    ],
)
def test_a_scale_is_numbered_from_one_even_if_its_worst_level_is_rare(levels):
    worst, *others = levels.split("|")
    column = read([worst, *others * 40])
    assert_array_equal(column.values, [1, *[*range(2, len(others) + 2)] * 40])


def test_the_ends_of_a_scale_of_recommending_are_0_and_10():
    column = read(["Not at all likely", *range(2, 10), "Extremely likely"])
    assert_array_equal(column.values, [0, *range(2, 11)])


@pytest.mark.parametrize("others", ["Good|Very good|Excellent|Fair", "2|3|4|5"])
def test_a_label_of_unknown_order_is_not_dropped(others):
    column = read(["Rubbish", *others.split("|") * 40])
    assert (column.kind, column.unordered) == ("values", ["Rubbish"])
    assert not np.isnan(column.values).any()


@pytest.mark.parametrize("cells", ["Paid|Unpaid", "Verified|Not verified", "Support|Sales|Billing"])
def test_categories_are_no_scale(cells):
    assert read(cells).kind == "values"


def test_the_users_codes_are_missing_however_they_are_spelled():
    cells = ["1", "5", "6", "6.0", "7 - Other", "Pending"]
    column = ColumnReading.of(missing="6, 7,pending").column("score", cells, is_score=True)
    assert_array_equal(column.values, [1, 5, *[NAN] * 4])
    assert reading_lines(column)[-1].endswith("(4 in all).")


def test_promoters_and_detractors_give_the_net_promoter_score():
    reading = ColumnReading.of("nps")
    column = reading.column("group", ["Promoter", "Detractor", "Promoter"], is_score=True)
    assert reading.score(column).values.tolist() == [100, -100, 100]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("4 de mar. de 2024", "2024-03-04"),
        ("4. März 2024, 15:07 Uhr", "2024-03-04 15:07"),
        ("lundi 4 mars 2024 à 00:07", "2024-03-04 00:07"),
        ("4 марта 2024 г.", "2024-03-04"),
        ("4-ene-24", "2024-01-04"),
        ("2024年3月4日", "2024-03-04"),
        ("2024/03/04 3:07:41 p.\u00a0m. GMT-5", "2024-03-04 15:07:41"),
        ("2024/03/04 12:07:41 a. m. GMT-5", "2024-03-04 00:07:41"),
        ("2024/03/04 3:07:41 da tarde GMT", "2024-03-04 15:07:41"),
        ("2024/03/04 3:07:41 午後 GMT+9", "2024-03-04 15:07:41"),
        ("2024. 3. 4 오전 12:07:41", "2024-03-04 00:07:41"),
        ("2024/03/04 11:07:41 CH GMT+7", "2024-03-04 23:07:41"),
    ],
)
def test_dates_in_other_languages(cell, moment):
    assert read([cell]).moments.tolist() == [datetime.datetime.fromisoformat(moment)]


def test_one_language_reads_a_whole_column():
    """In Polish, "lip" is July."""
    column = read("3 lip 2024|4 sij 2024|5 velj 2024")
    assert [moment.month for moment in column.moments] == [6, 1, 2]


@pytest.mark.parametrize("cells", ["Q1 2024|Q2 2024", "Wave 1 2024|Wave 2 2024", "ene 24|feb 25"])
def test_a_period_is_not_guessed_to_be_a_date(cells):
    assert read(cells).kind == "values"
