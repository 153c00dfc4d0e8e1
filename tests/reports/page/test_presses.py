"""Each press on the page does what it shows, with a mouse, a finger or the keys."""

import functools

import numpy as np
import pandas as pd
from corpus import THINGS, feedback, feedback_map, offline_map, rated_map
from playwright.sync_api import expect

FRAME = [
    {"name": name, "keywords": own, "parent": "Inside" * (name != "Parking")}
    for name, own in THINGS.items()
]


@functools.cache
def framed_map():
    """One plan complains of the food. People have coded one text against its words."""
    paid = feedback(150, seed=1, complaining={"Food": 0.75}).assign(plan="paid")
    table = pd.concat([paid, feedback(300).assign(plan="free")], ignore_index=True)
    table["day"] = np.resize(["2024-04-15", "2024-05-15"], len(table))
    return offline_map(themes=FRAME, random_state=0).fit(table["text"]), table


def test_parents_roll_up_and_open_down_and_a_breakdowns_cell_shows_its_texts(reader):
    found, table = framed_map()
    page = reader.open(found, columns=table[["plan", "day"]], date="day", by="plan").page
    complains = table[[*THINGS]] == "complaint"
    inside = complains[["Food", "Staff", "Wifi"]].any(axis=1)
    assert [*reader.table()][:2] == ["Inside", "Food"]
    assert reader.table()["Inside"]["Complaints"] == f"{inside.sum()}"
    reader.press(".fold")
    assert "Food" not in reader.table()
    reader.press(".fold")

    reader.press(".heat button", "▲")
    is_paid = table["plan"] == "paid"
    assert reader.downloaded()["row"].tolist() == [*table.index[complains["Food"] & is_paid]]
    food = reader.table()["Food"]
    shares = [f"{complains['Food'][own].mean():.0%}" for own in (is_paid, ~is_paid)]
    assert [food["Complain here"], food["Elsewhere"]] == shares
    reader.press(".levels button", "By main theme")
    assert page.locator(".diverging .of").all_text_contents() == ["Inside", "Parking"]
    reader.press(".breakdown details .heat button")
    reader.expect_count((inside & ~is_paid & (table["day"] == "2024-04-15")).sum())
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_counts_the_opinions_that_people_gave(reader, tmp_path):
    texts = [f"Soup and waiter, visit {word}" for word in ("one", "two", "three")]
    pd.DataFrame({"text": texts, "Food": -1, "Staff": 1}).to_csv(tmp_path / "c.csv", index=False)
    others = [text for text in feedback(60)["text"] if "soup" not in text and "waiter" not in text]
    found = offline_map(themes=THINGS, random_state=0).fit(texts + others, coded=tmp_path / "c.csv")
    reader.open(found).page.fill("#search", "visit")
    reader.expect_count(3)
    counts = {name: (row["Complaints"], row["Praise"]) for name, row in reader.table().items()}
    assert counts == {"Food": ("3", "0"), "Staff": ("0", "3")}


def test_a_download_holds_the_chosen_theme_and_passage_and_says_so_in_its_name(reader):
    found, table = feedback_map()
    reader.open(found, title="June.csv").press("[data-key='complaints 1']")
    rows = reader.downloaded()
    assert len(rows) == (table["Staff"] == "complaint").sum()
    assert ({*rows["theme_name"]}, {*rows["opinion"]}) == ({"Staff"}, {"complaint"})
    assert all(
        text.count(".") == 1 and text.split()[1] in THINGS["Staff"] for text in rows["passage"]
    )
    assert reader.page.evaluate("window.caughtName") == "June - Staff - complaint.csv"


def test_a_search_goes_by_whole_texts_and_every_list_by_the_filter(reader):
    texts = pd.Series([*feedback(200)["text"], *["Our taxi left early from the door."] * 3, "", ""])
    found = offline_map(themes=THINGS, unit="passage", random_state=0).fit(texts)
    page = reader.open(found).page
    reader.press("#tab-topics")
    expect(page.locator("[data-key=unplaced]")).to_be_visible()
    page.fill("#search", "soup waiter")
    reader.expect_count((texts.str.contains("soup") & texts.str.contains("waiter")).sum())
    expect(page.locator("[data-key=unplaced]")).to_have_count(0)
    reader.press("#tab-duplicates")
    assert "taxi" not in page.inner_text("#overview")
    page.fill("#search", "taxi")
    expect(page.locator("#overview .item")).to_have_text(
        ["3 textsOur taxi left early from the door."]
    )
    reader.press("#tab-themes")
    assert page.locator("#overview :is(.topic, .fold)").count() == 0


def test_escape_in_the_search_box_clears_only_the_search(reader):
    page = reader.open(feedback_map()[0]).page
    reader.press("[data-key='complaints 0']")
    page.fill("#search", "soup")
    expect(page.locator(".chip")).to_have_count(3)
    for _ in range(2):
        page.keyboard.press("Escape")
        assert (reader.chips(), page.input_value("#search")) == (["Food", "complaint"], "")


def test_the_map_is_a_few_keys_away_and_its_lasso_works_by_keys(reader):
    found = rated_map()[0]
    page = reader.open(found).page
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#dots")).to_be_focused()
    reader.settle()
    corners = reader.box("#dots").reshape(2, 2)
    steps = np.round((reader.places(found.points_)[0] - corners.mean(axis=0)) / 60 * 0.8).astype(
        int
    )
    for step, keys in zip(steps, (("Left", "Right"), ("Up", "Down")), strict=True):
        for _ in range(abs(step)):
            page.keyboard.press(f"Arrow{keys[int(step > 0)]}")
    offsets = reader.places(found.points_) - 60 * steps - corners.mean(axis=0)
    reach = np.hypot(*offsets.T) / (np.ptp(corners, axis=0).min() / 4)
    page.keyboard.press("l")
    assert page.get_attribute("#loop", "d")
    page.keyboard.press("Enter")
    assert reader.chips() == ["Lasso"]
    chosen = {*reader.downloaded()["row"]}
    assert {0, *np.flatnonzero(reach < 0.95)} <= chosen <= {*np.flatnonzero(reach < 1.05)}


def test_a_dot_of_the_time_chart_shows_its_periods_texts(reader):
    found, table = feedback_map()
    page = reader.open(found, columns=table[["stars", "day"]], label="stars", date="day").page
    reader.press("[aria-label^='Complaints about Food, 2024-05']")
    reader.expect_count(len(table.query("Food == 'complaint' and day == '2024-05-15'")))
    page.locator(".time .dot").first.focus()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert reader.chips() == ["2024-02, with a score"]


def test_what_is_pressed_stays_in_sight_and_nothing_else_is_pressed(reader):
    found = rated_map()[0]
    page = reader.open(found).page
    page.evaluate("document.getElementById('map').scrollIntoView({ block: 'end' })")
    page.evaluate("scrollBy(0, 50); window.pressed = []")
    page.evaluate("addEventListener('click', ({ target }) => pressed.push(target.id))")
    reader.settle()
    lowest = reader.places(found.points_)[:, 1].argmax()
    reader.press_at(reader.places(found.points_)[lowest])
    expect(page.locator("#text .whole")).to_be_visible()
    page.wait_for_timeout(100)
    assert page.evaluate("pressed") == ["dots"]
    if reader.is_phone:
        assert 0 < reader.places(found.points_)[lowest, 1] < reader.box("#panel")[1]


def test_a_double_click_presses_once_and_the_table_shows_its_complaints(reader):
    page = reader.open(feedback_map()[0]).page
    assert reader.box("[data-key='sort complaint']")[2] <= page.viewport_size["width"]
    reader.press("[data-key='complaints 0']")
    reader.press_twice(".chip")
    reader.settle()
    assert reader.chips() == ["complaint"]
