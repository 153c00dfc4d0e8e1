"""A kept column as dates, numbers or categories."""

import pytest

from dgtext.io.values._typed_columns import typed_column
from dgtext.reports import _page_texts

pytestmark = pytest.mark.filterwarnings("error")
MONTHS = ["2026-01-15", "2026-02-15", "2026-08-15"]
EVERY_MONTH = [f"2026-0{month}" for month in range(1, 9)]


def facet(name, cells):
    return _page_texts.facet(typed_column(name, cells), cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-03-02T10:00:00Z", ""],
        ["31/01/2024", "2/3/2024", "N/A"],
        ["1/31/24 9:05 PM", "3/2/24", " "],
        ["31.01.2024", "02.03.2024", ""],
        ["Jan 31, 2024", "2 MARCH 2024", ""],
    ],
)
def test_dates_in_any_spelling_are_the_same_weeks(cells):
    kind, groups, codes = facet("d", cells)
    assert (kind, groups[::4], codes) == (
        "dates",
        ["week of 2024-01-29", "week of 2024-02-26"],
        [0, 4, -1],
    )


def test_other_columns():
    assert facet("d", ["01/02/2024", "03/04/2024"]).kind == "values"
    assert facet("s", ["b", "A", " a", "A", ""]) == ("values", ["A", "b"], [1, 0, 0, 0, -1])
    assert facet("n", ["10", "9", "2,5"]) == ("numbers", ["2.5", "9", "10"], [2, 1, 0])
    assert facet("n", [*map(str, range(100, 160))] * 2).groups[0] == "100 to 108"
    assert facet("n", [*map(str, range(100, 160))]).kind == "ids"
    assert facet("class", [*map(str, range(20))]).kind == "numbers"


@pytest.mark.parametrize(
    "cells",
    [
        ["Market 10", "Marina 10", "Decoder-24"],
        ["Room May 12", "Team March 20", "Junior 11"],
        ["1", "2", "5+", "5+", "3"],
        ["unknown", "tbd"],
    ],
)
def test_names_that_resemble_dates_or_numbers_are_categories(cells):
    assert facet("c", cells).kind == "values"


@pytest.mark.parametrize("odd", ["unknown", "last week", "2026-02-30"])
def test_one_odd_cell_among_dates_is_empty(odd):
    with pytest.warns(UserWarning, match=f"'d' is read as dates.*{odd}.* 1 of 4"):
        found = facet("d", [*MONTHS, odd])
    assert found == ("dates", EVERY_MONTH, [0, 1, 7, -1])


@pytest.mark.parametrize("odd", ["#DIV/0!", "inf", "-Infinity", "#VALUE!"])
def test_errors_among_ratings_are_empty(odd):
    with pytest.warns(UserWarning, match="read as numbers"):
        assert facet("r", ["1", "5", odd, odd]) == ("numbers", ["1", "5"], [0, 1, -1, -1])


def test_a_stray_date_stands_apart():
    found = facet("d", ["1970-01-01", *MONTHS])
    assert found.groups == [*EVERY_MONTH, "1970 (far from the rest)"]
    assert (found.codes, found.n_in_order) == ([8, 0, 1, 7], 8)
    assert facet("d", [f"{year}-01-01" for year in range(1970, 2026)]).n_in_order == 56


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (["1,200", "950", "12,400"], ["950", "1200", "12400"]),
        (["1,200.5", "3"], ["3", "1200.5"]),
        (["1.200,5", "2.400", "3"], ["3", "1200.5", "2400"]),
        (["0,125", "1,250"], ["0.125", "1.25"]),
        (["1.250", "1\u00a0200"], ["1.25", "1200"]),
    ],
)
def test_marks_for_thousands(cells, groups):
    assert facet("n", cells)[:2] == ("numbers", groups)


def test_commas_that_could_be_either_get_a_warning():
    with pytest.warns(UserWarning, match="marks thousands"):
        assert facet("n", ["1,250", "2,375"]).groups == ["1250", "2375"]


def test_a_few_dates_in_the_other_order():
    day_first = ["13/01/2026", "20/01/2026", "25/02/2026", "01/02/2026"]
    with pytest.warns(UserWarning, match="day first, but 1 cannot, such as '02/27/2026'"):
        found = facet("d", [*day_first, "02/27/2026"])
    assert (found.groups[0], found.codes) == ("2026-01", [0, 0, 1, 1, 1])
    assert "day or the month first" in typed_column("d", ["13/01/2026", "01/13/2026"]).doubt


def test_a_year_of_two_digits_is_from_1969_to_2068():
    assert facet("d", ["31/12/99", "10/01/00"]).groups[::10] == ["1999-12-31", "2000-01-10"]


def test_too_many_odd_cells_get_a_warning_too():
    with pytest.warns(UserWarning, match="not read as numbers, because 2 of its 7 cells"):
        assert facet("n", ["1", "2", "3", "4", "\u22125", "few", "many"]).kind == "values"
