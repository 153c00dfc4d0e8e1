"""The reader's place, the filters, search, and the numbers that the page shows."""

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback_map, labelled, offline_map, rated_map, town_map
from playwright.sync_api import expect

TEXTS, LABELS = labelled(300)


@pytest.fixture
def shown(reader):
    found, columns = rated_map()
    reader.open(found, columns=columns, label="stars", date="day")
    return reader, found.to_frame().assign(**columns)


def choose_topic(reader, name):
    reader.press("#tab-topics")
    reader.press("tr.topic .name", name)


def test_the_charts_lead_and_the_table_agrees_with_pandas(reader):
    found, table = feedback_map()
    columns = table[["stars", "day"]].assign(wait=np.arange(600) % 7)
    page = reader.open(found, columns=columns, label="stars", date="day").page
    tops = [
        reader.box(part)[1] for part in (".priority", ".bars", ".findings", "#map", "#overview")
    ]
    assert tops == sorted(tops)
    assert page.locator(".charts figure").count() == 4
    staff, row = table["Staff"] != "", reader.table(".theme")["Staff"]
    assert row["Texts"] == f"{staff.sum()}"
    assert row["Complaints"] == f"{(table['Staff'] == 'complaint').sum()}"
    assert row["Mean stars"] == f"{table['stars'][staff].mean():.2f}"
    reader.press("[data-key='sort mean']")
    assert next(iter(reader.table())) == "Staff"
    page.select_option("#mean", "wait")
    assert reader.table(".theme")["Staff"]["Mean wait"] == f"{columns['wait'][staff].mean():.2f}"


def test_pressing_a_number_shows_exactly_its_passages(reader):
    found, table = feedback_map()
    columns = table[["stars", "plan"]].assign(stars=table["stars"].mask(table.index < 90))
    page = reader.open(found, columns=columns, label="stars").page
    reader.press("#legend .entry")  # A finding is about all texts, so it lifts any filter.
    for key, theme, rows in [
        ("complaints 0", "Food", table),
        ("costs 0", "Staff", table[90:]),
        (f"{page.inner_text('.diverging figcaption')} 0 0", "Food", table),
    ]:
        reader.press(f"[data-key='{key}']")
        expected = rows.index[rows[theme] == "complaint"]
        assert reader.downloaded()["row"].tolist() == expected.tolist()
        assert f"{len(expected)} texts" in page.inner_text("#answers")
    said = page.locator("#choice .item > :first-child").all_text_contents()
    assert all(text.count(".") == 1 and text.split()[1] in THINGS["Food"] for text in said)
    assert page.locator("#choice .item", has_text="topic:").count() < len(said)  # Some are parts.


def test_pressing_a_key_point_shows_its_texts(reader):
    found, table = town_map()
    page = reader.open(found).page
    size = int(page.locator(".answer .remark b").first.text_content())
    reader.press(".answer .remark")
    reader.expect_count(size)
    assert table["issue"][reader.downloaded()["row"]].nunique() == 1


def test_the_texts_are_a_few_keys_away_and_in_sight(shown):
    reader, _ = shown
    page = reader.page
    page.locator("#skip").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#choice")).to_be_focused()
    page.locator("[data-key='themes 0']").focus()
    page.keyboard.press("Enter")
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.locator("#choice .item").first).to_be_focused()
    assert reader.box("#choice .item")[3] < page.viewport_size["height"]
    page.keyboard.press("Escape")
    expect(page.locator("[data-key='themes 0']")).to_be_focused()


def test_a_list_keeps_its_length_and_its_place(shown):
    reader, _ = shown
    page, items = reader.page, reader.page.locator("#choice .item")
    choose_topic(reader, "sea")
    reader.press("#choice .more >> visible=true")
    reader.press("#choice .item >> nth=45")
    top = page.evaluate("document.getElementById('choice').scrollTop")
    reader.press("[data-key=back]")
    for action in (lambda: None, page.reload, lambda: page.evaluate("history.back()")):
        action()
        reader.wait()
        assert (items.count(), page.evaluate("document.getElementById('choice').scrollTop")) == (
            60,
            top,
        )
    assert top > 500


def test_a_bar_shows_each_topics_share_here_and_elsewhere_and_a_second_widens(shown):
    reader, frame = shown
    reader.press("#split .bar", "1")
    reader.press("#tab-topics")
    name, cells = next(iter(reader.table().items()))
    assert (name, [*cells.values()][:3]) == ("sea", ["50", "71%", "22%"])
    reader.press("#split .bar >> nth=1")
    reader.expect_count(300)
    assert reader.chips() == ["stars: 1", "stars: 5"]
    reader.press(".chip", "stars: 5")
    reader.expect_count((frame["stars"] == 1).sum())


def test_a_topics_time_chart_has_empty_periods_and_shares_of_each(shown):
    reader, frame = shown
    reader.page.select_option("#colour", "day")
    choose_topic(reader, "stars")
    reader.press("#split summary")
    august = frame[frame["day"] == "2024-08-15"]
    bars = reader.page.locator("#split .bar").all_text_contents()
    count = (august["topic_name"] == "stars").sum()
    titles = bars or reader.page.locator(".period").evaluate_all("all => all.map((b) => b.title)")
    assert f"{count} of {len(august)}" in titles[-1]
    assert "0 of 0" in titles[1]


def test_two_peaks_that_tie_are_both_named(reader):
    days = pd.date_range("2024-03-01", periods=20, freq="MS").strftime("%Y-%m-%d")
    column = [*days[:-2].repeat(10), *days[-2:].repeat(60)]
    reader.open(rated_map()[0], columns={"day": column})
    expect(reader.page.locator("#split")).to_contain_text("2025-09 and 2025-10: 60 texts")


def test_reload_and_back_keep_the_place(shown):
    reader, frame = shown
    choose_topic(reader, "sea")
    reader.press("#legend .entry", "1")
    reader.page.fill("#search", "tide")
    is_left = (frame["topic_name"] == "sea") & (frame["stars"] == 1)
    reader.expect_count((is_left & frame["text"].str.contains("tide")).sum())
    reader.page.reload()
    assert reader.wait().chips() == ["sea", "stars: 1", "search: tide"]
    expect(reader.page.locator("#search")).to_have_value("tide")
    reader.page.evaluate("history.back()")
    reader.expect_count(is_left.sum())
    reader.press("#chips [data-key=clear]")
    reader.expect_count(300)


def test_a_damaged_address_opens_the_whole_map(shown):
    reader, _ = shown
    reader.page.goto("about:blank")
    reader.page.goto(
        reader.path.as_uri()
        + "#values=[[9,9]]&opened=[900]&topic=x&subset=constructor&tab=constructor&camera=7"
    )
    reader.wait().expect_count(300)


def test_back_and_escape_retrace_the_texts_that_were_opened(shown):
    reader, _ = shown
    page, whole = reader.page, reader.page.locator(".whole")
    choose_topic(reader, "sea")
    reader.page.locator("tr.topic .name", has_text="sea").dispatch_event(
        "click"
    )  # As a double click does.
    assert reader.chips() == ["sea"]
    trail = []
    for pane in ("#choice", "#text", "#text"):
        reader.press(f"{pane} .item >> nth={len(trail)}")
        trail.append(whole.text_content())
    page.select_option("#colour", "day")
    expect(whole).to_have_text(trail[2])
    reader.press("[data-key=back]")
    expect(whole).to_have_text(trail[1])
    page.keyboard.press("Escape")
    expect(whole).to_have_text(trail[0])
    page.keyboard.press("Escape")
    assert (whole.count(), reader.chips()) == (0, ["sea"])


def test_a_lasso_keeps_the_filters_and_can_be_given_up(shown):
    reader, frame = shown
    reader.press("#legend .entry", "5")
    reader.see_map()
    places, (left, top, right, bottom) = (
        reader.places(frame[["x", "y"]].to_numpy()),
        reader.box("#dots"),
    )
    gaps = np.sort(places[:, 0])
    cut = gaps[np.diff(gaps).argmax() :][:2].mean()
    loop = [(right - 3, bottom - 3), (cut, bottom - 3), (cut, top + 3), (right - 3, top + 3)]
    for corners, escapes in [
        (loop, True),
        ([(left + 9, bottom - 9), (left + 19, bottom - 9), (left + 9, bottom - 19)], False),
    ]:
        reader.press("#lasso")
        reader.see_map().draw(corners, release=not escapes)
        if escapes:
            reader.page.keyboard.press("Escape")
            reader.page.mouse.up()
        assert reader.chips() == ["stars: 5"]
    expect(reader.page.locator("#toast")).to_contain_text("in that loop")
    reader.press("#lasso")
    reader.see_map().draw(loop)
    inside = frame[(places[:, 0] > cut) & (frame["stars"] == 5)]
    assert reader.downloaded()["id"].tolist() == inside["id"].tolist()
    assert {*reader.page.locator("#names div").all_text_contents()} == {*inside["topic_name"]}


def test_search_ignores_case_accents_and_the_kind_of_quote(reader):
    own = [
        "My age: 40.",
        "Turn the page",
        "Un cafe\u0301 noir",
        "İstanbul'da Łódź",
        "كَتَبَ الولد",
        "cafe  ouvert",
    ]
    long = "The tide " + "wave sail " * 400 + "and at last a walrus"
    texts = [text.replace("café", "tea") for text in TEXTS[:60]] + [*own, long]
    reader.open(offline_map(n_topics=3).fit(texts), columns={"id": [f"K{i}Z" for i in range(67)]})
    queries = {
        '"age"': 1,
        "age": 2,
        "“CAFÉ NOIR”": 1,
        "cafe": 2,
        '"cafe ouv': 1,
        "(.*": 0,
        "istanbul": 1,
    }
    for query, count in (
        queries | {"k6": 0, "كتب": 1, "k65z ouvert": 1, "|": 0, "lodz": 1, "the qq": 0, "walrus": 1}
    ).items():
        reader.page.fill("#search", query)
        expect(reader.page.locator(".chip")).to_contain_text(query)
        reader.expect_count(count)
    reader.press("#choice .item")
    mark, pane = reader.box(".whole mark"), reader.box("#text")
    assert pane[1] < mark[1] < mark[3] <= pane[3]


def test_an_open_text_shows_each_passages_themes(reader):
    joined = [f"{a} {b}" for a, b in zip(TEXTS[::2], TEXTS[1::2], strict=True)]
    found = offline_map(n_topics=3, unit="passage", random_state=0).fit(joined)
    reader.open(found).press("tr.theme .name")
    reader.expect_count(found.themes_["size"][0])
    reader.press("#choice .item")
    row = int(reader.page.inner_text("#text h2").split()[1])
    expected = found.mentions().query(f"row == {row}")
    assert reader.page.locator(".passage").all_text_contents() == expected["passage"].tolist()
    tags = reader.page.locator(".tags").all_text_contents()
    assert all(
        name in tag or name == "No theme"
        for name, tag in zip(expected["theme_name"], tags, strict=True)
    )
