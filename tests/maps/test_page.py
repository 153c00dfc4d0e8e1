"""The page, driven in Chromium with the network off."""

import os
import re
import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from corpus import labelled
from playwright.sync_api import expect, sync_playwright

from dgtext import CorpusMap
from dgtext._core import _limits

TEXTS, LABELS = labelled(300)
HOSTILE = '</script><img src=x onerror="window.hit=1"> $title &amp; \u2028'
COLUMNS = {"subject": LABELS, "day": [f"2024-0{1 + i % 4}-15" for i in range(300)]}


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH.")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def show(browser, tmp_path):
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 850})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda own: own.url.startswith("http") and faults.append(own.url))

    def show(found=None, **settings):
        if found is not None:
            found.to_html(tmp_path / "map.html", **settings)
        page.goto((tmp_path / "map.html").as_uri())
        if found is not None:
            page.wait_for_selector("#count")
            settle(page)
        return page

    yield show
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def found():
    return CorpusMap(n_topics=3, random_state=0).fit(TEXTS)


def settle(page):
    for _ in range(2):
        page.evaluate("new Promise(requestAnimationFrame)")


def on_screen(page, points):
    """Work out where the points lie when the whole map is shown."""
    box, low, high = page.locator("#dots").bounding_box(), points.min(axis=0), points.max(axis=0)
    size = np.array([box["width"], box["height"]])
    scale = ((size - 72) / (high - low)).min()
    return (points - (low + high) / 2) * scale * [1, -1] + size / 2 + [box["x"], box["y"]]


def downloaded(page):
    with page.expect_download() as caught:
        page.get_by_text("Download CSV").click()
    return pd.read_csv(caught.value.path(), keep_default_na=False)


def boxes(page, selector="#names div:visible"):
    script = "all => all.map(own => own.getBoundingClientRect().toJSON())"
    return page.locator(selector).evaluate_all(script)


def picture(page):
    settle(page)
    return page.evaluate("document.getElementById('dots').toDataURL()")


def test_hover_and_click(show, found):
    page = show(found, columns=COLUMNS)
    row = int(found.points_[:, 0].argmax())
    page.mouse.move(*on_screen(page, found.points_)[row])
    expect(page.locator("#tip")).to_contain_text(TEXTS[row])
    page.mouse.click(*on_screen(page, found.points_)[row])
    expect(page.locator(".whole")).to_have_text(TEXTS[row])
    expect(page.locator("dd").last).to_have_text(COLUMNS["day"][row])
    expect(page.locator("#panel .item").first).to_contain_text(
        found.similar(TEXTS[row])["text"].iloc[1]
    )


def test_a_topic_lights_up_splits_and_downloads(show, found):
    page = show(found, columns=COLUMNS)
    before, rows = picture(page), np.flatnonzero(found.labels_ == 1)
    page.click("[data-topic='1']")
    expect(page.locator("#count")).to_contain_text("100 texts")
    assert picture(page) != before
    expect(page.locator("#split .bar")).to_have_text([f"2024-0{i}25 · 25%" for i in range(1, 5)])
    page.get_by_label("Split by").select_option("subject")
    expect(page.locator("#split .bar")).to_have_text([f"{LABELS[rows[0]]}100 · 100%"])
    table, expected = downloaded(page), found.to_frame().iloc[rows].reset_index(drop=True)
    assert table["row"].tolist() == (rows + 1).tolist()
    pd.testing.assert_frame_equal(table[list(expected)], expected, check_dtype=False, atol=1e-3)
    page.keyboard.press("Escape")
    assert picture(page) == before


def test_search(show, found):
    page, hits = show(found), [text for text in TEXTS if "comet" in text and "café" in text]
    page.fill("#search", "COMET Café")
    expect(page.locator("#count")).to_contain_text(f"{len(hits)} texts")
    assert downloaded(page)["text"].tolist() == hits
    page.fill("#search", "(.*")
    expect(page.locator("#count")).to_contain_text("0 texts")


def test_lasso(show, found):
    page = show(found)
    places, box = on_screen(page, found.points_), page.locator("#dots").bounding_box()
    gaps = np.sort(places[:, 0])
    cut = gaps[np.diff(gaps).argmax() :][:2].mean()
    left, top, bottom = box["x"] + 5, box["y"] + box["height"] - 5, box["y"] + 5
    page.click("#lasso")
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in [(cut, top), (cut, bottom), (left, bottom)]:
        page.mouse.move(*corner, steps=3)
    page.mouse.up()
    assert downloaded(page)["row"].tolist() == (np.flatnonzero(places[:, 0] < cut) + 1).tolist()


def test_colours_lists_and_the_keyboard(show, found):
    page, frame = show(found, columns=COLUMNS, label="day"), found.to_frame()
    by_day = picture(page)
    page.select_option("#colour", "topic")
    assert (whole := picture(page)) != by_day
    for key in "+", "ArrowLeft":
        page.press("#dots", key)
    assert picture(page) != whole
    page.press("#dots", "0")
    assert picture(page) == whole
    page.press("#tab-unusual", "Enter")
    page.locator("#overview .item").first.press("Enter")
    expect(page.locator(".whole")).to_have_text(TEXTS[frame["unusual"].idxmax()])
    page.press("#tab-duplicates", "Enter")
    page.locator("#overview .item").first.press("Enter")
    assert (
        downloaded(page)["text"].tolist() == frame["text"][frame["duplicate_group"] == 0].tolist()
    )


def test_hostile_text_stays_text(show):
    texts = [f"=1+1 {HOSTILE} pond", "@ice pond \ud83d", "-2"]
    found = CorpusMap(random_state=0).fit(texts).rename({0: f"+{HOSTILE}"})
    name = f"={HOSTILE}"
    page = show(
        found,
        columns={name: ["=a", HOSTILE, "-1"], "x": [np.arange(2), b"c", None]},
        label=name,
        title=HOSTILE,
    )
    table = downloaded(page)
    assert table["text"][0] == f"'{texts[0]}"
    assert table[f"'{name}"].tolist() == ["'=a", HOSTILE, "-1"]
    assert f"'+{HOSTILE}" in {*table["topic_name"]}
    assert table["input_x"].tolist() == ["[0, 1]", "63", ""]
    page.fill("#search", "<img")
    page.locator("#panel .item").click()
    assert page.locator(".whole").text_content() == texts[0]
    assert (page.locator("img").count(), page.evaluate("window.hit")) == (0, None)
    assert page.title().startswith(HOSTILE[:50])


def test_names_never_overlap_and_zoom_shows_finer_ones(show, banking77):
    page = show(CorpusMap(random_state=0).fit(banking77[1][0]))
    assert not boxes(page, ".detail:visible")
    for width, button in [(1400, "#reset"), (1400, "#zoom-in"), (360, "#reset"), (360, "#zoom-in")]:
        page.set_viewport_size({"width": width, "height": 850})
        page.click(button)
        settle(page)
        shown = boxes(page)
        assert len(shown) > 5
        assert bool(boxes(page, ".topic:visible")) == (button == "#zoom-in")
        assert bool(boxes(page, ".theme:visible")) == (button == "#reset")
        for a, b in combinations(shown, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert across <= 0 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_past_the_limit_the_page_says_that_it_is_a_sample(show, found, monkeypatch):
    monkeypatch.setattr(_limits, "PAGE_POINTS", 50)
    with pytest.warns(UserWarning, match="random 50 of the 300"):
        page = show(found)
    expect(page.locator("header")).to_contain_text(re.compile("random 50 of 300.*holds the texts"))
    table = downloaded(page)
    assert table["text"].tolist() == [TEXTS[row - 1] for row in table["row"]]


def test_one_text(show):
    page = show(CorpusMap().fit(["One pond."]))
    page.press("#dots", "Enter")
    expect(page.locator(".whole")).to_have_text("One pond.")


def test_the_notebook_view(show, found, tmp_path):
    (tmp_path / "map.html").write_text(found._repr_mimebundle_()["text/html"], "utf-8")
    expect(show().frame_locator("iframe").locator("#count")).to_have_text("300 texts")
