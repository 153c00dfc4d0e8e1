"""Code frames, as teams keep them."""

import pandas as pd
import pytest

from dgtext.coding.themes._frame import pasted_frame, read_frame

PARENTS = {"Fares": ("Travel",), "Delays": ("Travel",), "Seats": ("Comfort",), "Wifi": ("Comfort",)}
LAYOUTS = {
    "a column": "Net,Code,Label|Travel,11,Fares|Travel,12,Delays|Comfort,21,Seats|comfort,22,Wifi",
    "a column written once": "Parent,Theme|Travel,Fares|,Delays|Comfort,Seats|,Wifi",
    "headings": "Parent,Theme|Travel,|,Fares|,Delays|Comfort,|,Seats|,Wifi",
    "subthemes": "Theme,Sub-theme|Travel,Fares|Travel,Delays|Comfort,Seats|Comfort,Wifi",
    "by code": "code,name,parent|1,Travel,|2,Comfort,|3,Fares,1|4,Delays,1|5,Seats,2|6,Wifi,2",
    "paths": "name|Travel|Travel > Fares|Travel>Delays|Comfort > Seats|Comfort > Wifi|Comfort",
    "numbers": "code,name|1,Travel|1.1,Fares|1.2,Delays|2,Comfort|2.1,Seats|2.2,Wifi",
    "numbered names": "name|1. Travel|1.1 Fares|1.2 Delays|2. Comfort|2.1 Seats|2.2 Wifi",
    "nets": "name|Travel (NET)|Fares|Delays|NET: Comfort|Seats|Wifi",
    "indented nets": "name|Travel NET|  Fares|  Delays|Comfort (net)|  Seats|  Wifi",
    "marked nets": "name,net|Travel,x|Fares,|Delays,|Comfort,x|Seats,|Wifi,",
    "typed nets": "name,type|Travel,Net|Fares,code|Delays,code|Comfort,Net|Seats,code|Wifi,code",
    "an outline": "name|Travel|    Fares|    Delays|Comfort|    Seats|    Wifi",
}


def parents_in(frame):
    return {entry.theme.name: entry.parent for entry in frame}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_parents_however_it_is_saved(layout, tmp_path):
    lines = LAYOUTS[layout].replace("|", "\n")
    (tmp_path / "plain.csv").write_text(lines)
    windows = lines.replace(",", ";").replace("\n", "\r\n")
    (tmp_path / "windows.csv").write_bytes(windows.encode("utf-16"))
    table = pd.read_csv(tmp_path / "plain.csv")  # Its numbers are now such as 1.0.
    table.to_excel(tmp_path / "book.xlsx", index=False)
    for given in (table, *tmp_path.iterdir()):
        assert parents_in(frame := read_frame(given)) == PARENTS
        assert read_frame([entry.as_row() for entry in frame]) == frame
    pasted = lines.replace(",", "\t").removeprefix("name\n")
    assert parents_in(pasted_frame(pasted)) == PARENTS


def test_an_unindented_row_ends_a_net_and_a_subnet_lies_within_one():
    frame = read_frame(["Travel (net)", "  Fares", "Other"])
    assert parents_in(frame) == {"Fares": ("Travel",), "Other": ()}
    frame = read_frame(["Travel (net)", "Delays", "Cost (subnet)", "Fares", "Rest (net)", "Seats"])
    assert [*parents_in(frame).values()] == [("Travel",), ("Travel", "Cost"), ("Rest",)]


def test_names_that_only_look_like_a_layout_stay_as_they_are():
    names = ["Wait > 10 minutes", "24 hour opening", "Safety net", " Net price", "INTERNET"]
    assert parents_in(read_frame(names)) == dict.fromkeys(map(str.strip, names), ())


def test_themes_of_one_name_go_by_their_paths_and_one_may_have_its_parents_name():
    frame = read_frame(["Cafe > Price", "Pool > Price", "Pool > Pool"])
    assert parents_in(frame) == {
        "Cafe > Price": ("Cafe",),
        "Pool > Price": ("Pool",),
        "Pool": ("Pool",),
    }
    assert read_frame([entry.as_row() for entry in frame]) == frame


def test_unused_columns_are_named_in_one_line():
    rows = [{"Label": "Fares", "Definition": "tickets", "Owner": "Ann", "Added in": 2019}]
    with pytest.warns(UserWarning, match=r"not used: \['Owner', 'Added in'\]") as caught:
        assert read_frame(rows)[0].theme.description == "tickets"
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (["Fares", "Travel (NET)"], "item 1 is the net 'Travel', but no theme stands under it"),
        ([{"name": "A", "parent": "B"}, {"name": "B", "parent": "A"}], "stands under itself"),
        ([{"name": "A", "code": 1.1}, {"name": "B", "code": 1.10}], "Two themes have the code 1.1"),
    ],
)
def test_a_frame_that_cannot_be_counted_is_refused(rows, problem):
    with pytest.raises(ValueError, match=problem):
        read_frame(rows)


@pytest.mark.parametrize("spelling", ["ARRIVAL", "Arrival.", " arrival "])
def test_a_parent_that_is_spelled_in_two_ways_is_one(spelling):
    rows = [{"net": "Arrival", "name": "Parking"}, {"net": spelling, "name": "Staff"}]
    assert [entry.parent for entry in read_frame(rows)] == [("Arrival",)] * 2


@pytest.mark.parametrize("opening", ["```", "```text"])
def test_a_code_fence_is_no_theme(opening, tmp_path):
    listed = f"{opening}\nFood > Taste\nWifi\n```\n"
    table = f"{opening}\nname\tparent\nTaste\tFood\nWifi\t\n```\n"
    (tmp_path / "frame.txt").write_text(listed)
    (tmp_path / "frame.csv").write_text(listed.replace("\n", "\nname\n", 1))
    with pytest.warns(UserWarning, match="Skipped a title"):
        frames = [read_frame(tmp_path / "frame.csv")]
    frames += [read_frame(tmp_path / "frame.txt"), pasted_frame(listed), pasted_frame(table)]
    for frame in frames:
        assert [(one.parent, one.theme.name) for one in frame] == [
            (("Food",), "Taste"),
            ((), "Wifi"),
        ]
