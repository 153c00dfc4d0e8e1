"""The page's downloads and prints, and the page in a notebook."""

import re
import subprocess

import pandas as pd
import pytest
from corpus import labelled, offline_map, rated_map
from playwright.sync_api import expect

from dgtext._core import _limits

TEXTS, _ = labelled(300)
HOSTILE = '</script><img src=x onerror="window.hit=1"> $title &amp; \u2028'


def test_a_download_is_the_maps_table(reader):
    found, columns = rated_map()
    reader.open(found, columns=columns).press("tr.theme .name", "Both")
    table, expected = reader.downloaded(), found.to_frame().query("theme_name == 'Both'")
    assert table["row"].tolist() == expected.index.tolist()
    expected = expected.reset_index(drop=True)
    pd.testing.assert_frame_equal(table[list(expected)], expected, check_dtype=False, atol=1e-3)


def test_hostile_text_stays_text(reader):
    texts = [f"=1+1 {HOSTILE} pond", "@ice pond \ud83d", "-2 a\r\nb\nc"]
    found = offline_map(random_state=0).fit(texts).rename({0: f"+{HOSTILE}"})
    name = f"={HOSTILE}"
    reader.open(
        found,
        columns={name: ["=a", HOSTILE, "-1"], "x": [[0, 1], b"c", None]},
        label=name,
        title=HOSTILE,
    )
    table, page = reader.downloaded(), reader.page
    assert table["text"].tolist()[::2] == [f"'{texts[0]}", f"'{texts[2]}"]
    assert table[f"'{name}"].tolist() == ["'=a", HOSTILE, "-1"]
    assert f"'+{HOSTILE}" in {*table["topic_name"]}
    assert table["input_x"].tolist() == ["[0, 1]", "63", ""]
    page.fill("#search", "<img")
    reader.expect_count(1)
    reader.press("#choice .item")
    assert page.locator(".passage").text_content() == texts[0]
    assert (page.locator("img").count(), page.evaluate("window.hit")) == (0, None)
    assert page.title().startswith(HOSTILE[:50])


def test_a_print_has_the_findings_a_map_and_a_table_that_every_filter_holds_for(reader):
    page, paper = reader.open(rated_map()[0]).page, reader.page.locator("#paper")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert (paper.locator("tbody tr").count(), paper.locator(".names div").count()) == (5, 2)
    reader.press("tr.theme .name", "sea")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert paper.locator("tbody .name").all_text_contents() == ["sea", "sea"]
    expect(paper.locator("thead").first).to_contain_text("Themes of Map of texts · sea")
    if reader.is_chromium:
        page.emulate_media(media="print")
        assert [*map(page.is_visible, ("#answers", "#paper", "#panel", "#map"))] == [1, 1, 0, 0]


def test_each_printed_page_of_the_table_has_its_headings(browsers, banking77, tmp_path):
    offline_map(random_state=0, n_topics=120).fit(banking77[1][0]).to_html(tmp_path / "map.html")
    page = browsers("chromium").new_page()
    page.goto((tmp_path / "map.html").as_uri())
    page.wait_for_selector("#count")
    listing = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True)
    page.close()
    *_, last, _ = sheets = listing.stdout.decode().split("\f")
    assert last.startswith("Topics of Map of texts")
    assert sum("Share" in sheet and "Topics of" in sheet for sheet in sheets) > 1


def test_past_the_limit_the_page_says_that_it_is_a_sample(reader, monkeypatch):
    monkeypatch.setattr(_limits, "PAGE_POINTS", 50)
    monkeypatch.setattr("dgtext.reports._page._PLAIN_BYTES", 0)
    with pytest.warns(UserWarning, match="random 50 of the 300"):
        reader.open(rated_map()[0])
    expect(reader.page.locator("header")).to_contain_text(
        re.compile("300 texts. A random 50.*holds the texts")
    )
    table = reader.downloaded()
    assert table["text"].tolist() == [TEXTS[row] for row in table["row"]]


def test_the_notebook_view_works_without_history_or_storage(reader):
    reader.path.write_text(rated_map()[0]._repr_mimebundle_()["text/html"], "utf-8")
    reader.page.goto(reader.path.as_uri())
    frame = reader.page.frame_locator("iframe")
    frame.locator("tr.theme .name").first.click()
    expect(frame.locator("#count")).to_contain_text("200 texts")


def test_print_works_in_a_notebooks_frame(reader):
    if not reader.is_chromium:  # Firefox would open its dialog, and wait.
        assert "allow-modals" in rated_map()[0]._repr_html_()[:200]
        return
    reader.path.write_text(rated_map()[0]._repr_html_(), "utf-8")
    reader.page.goto(reader.path.as_uri())
    frame = reader.page.frame_locator("iframe")
    frame.locator("#count").wait_for(state="attached")
    frame.locator("#print").click()
    expect(frame.locator("#paper")).to_contain_text("Themes of")


def test_the_pages_shares_are_of_those_who_wrote(reader):
    columns = {"stars": [*rated_map()[1]["stars"], *[5] * 100]}
    found = offline_map(n_topics=3, random_state=0).fit(
        [*labelled(300)[0], *[""] * 100], coded=labelled(400)[1]
    )
    reader.open(found, columns=columns, label="stars")
    expect(reader.page.locator("#answers")).to_contain_text("300 of 400 wrote something")
    name, mean = found.drivers(columns["stars"]).iloc[0][["name", "mean"]]
    row = reader.table(".theme")[name]
    assert (row["Share"], row["Mean stars"]) == ("33%", f"{mean:.2f}")
    reader.press("tr.theme .name", name)
    expect(reader.page.locator("#count")).to_have_text("100 texts, 33% of those who wrote")


def test_a_question_and_a_score_in_words_filter_the_page(reader):
    texts = labelled(300)[0]
    answers = pd.DataFrame({"Liked": texts[:150], "Disliked": texts[150:200] + [""] * 100})
    columns = {"view": ["Disagree", "Strongly agree", "N/A"] * 50}
    reader.open(offline_map(n_topics=3, random_state=0).fit(answers), columns=columns, label="view")
    expect(reader.page.locator("#answers")).to_contain_text("Disagree = 2, Strongly agree = 5")
    reader.page.select_option("#colour", "question")
    reader.press("#legend .entry", "Disliked")
    reader.expect_count(50)
    table = reader.downloaded()
    assert (sorted(table["passage"]), {*table["question"]}) == (
        sorted(texts[150:200]),
        {"Disliked"},
    )


def test_the_script_has_no_lookbehind(tmp_path):
    rated_map()[0].to_html(tmp_path / "map.html")
    assert not re.search(r"\(\?<[=!]", (tmp_path / "map.html").read_text("utf-8"))
