"""The workbench as a user meets it, in Chromium and in Firefox."""

import base64
import io
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from benches import COMMAND, Bench
from browsing import CATCH_DOWNLOAD
from corpus import THINGS, feedback, feedback_map, town_map
from playwright.sync_api import expect
from pptx import Presentation

from dgtext.encoders._model_names import ENGLISH

DROP = """([name, text]) => {
  const event = new Event("drop", { bubbles: true, cancelable: true });
  event.dataTransfer = { files: [new File([text], name)] };
  document.body.dispatchEvent(event);
}"""
AS_BASE64 = """async () => {
  const bytes = new Uint8Array(await window.caught.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}"""
HOSTILE = '<img src=x onerror="window.hit=1">'
LAPTOP, SIDEWAYS = {"width": 1280, "height": 720}, {"width": 740, "height": 360}
PATIENCE = {"timeout": 120_000}


@pytest.fixture(params=["chromium", "firefox-esr"])
def tab(request, browsers):
    """Return a function that opens a tab. No page may have an error, or ask another host."""
    faults = []

    def tab(bench, size=LAPTOP, fragment=""):
        context = browsers(request.param).new_context(viewport=size)
        stack.callback(context.close)
        context.set_default_timeout(60_000)
        page, own = context.new_page(), (f"http://{bench.host}/", "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(bench.address + fragment)
        return page

    expect.set_options(timeout=30_000)
    with ExitStack() as stack:
        yield tab
    expect.set_options(timeout=5000)
    assert faults == []


@pytest.fixture
def bench(tmp_path):
    feedback_map()[0].save(tmp_path / "p.dgtext")
    with Bench(tmp_path, "p.dgtext") as bench:
        yield bench


def show(page, screen):
    page.locator("#screens button", has_text=screen).click()


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def in_dialog(page, opener, action, **fields):
    page.click(opener)
    for name, value in fields.items():
        page.fill(f"#dialog [name={name}]", value)
    page.locator("#dialog [type=submit]", has_text=action).click()
    expect(page.locator("#dialog")).to_be_hidden()


def size_of(page, name):
    return page.locator("#themes li", has=page.locator(f"b:text-is('{name}')")).locator(".size")


def test_from_a_dropped_file_to_slides(tab, tmp_path):
    june, july = feedback(300), feedback(200, seed=1, complaining={"Staff": 0.75})
    kilns = [
        f"Kiln {a} glaze {b}"
        for a in ("clay", "pot", "fire", "jug", "cup")
        for b in ("blue", "red", "matt", "thin", "wet")
    ]
    july = pd.concat([july, pd.DataFrame({"text": kilns, "stars": 3})])
    with Bench(tmp_path) as bench:
        page = tab(bench)
        page.wait_for_selector(".drop")
        page.evaluate(DROP, ["june.xlsx", "no workbook"])
        expect(page.locator(".problem")).to_contain_text("june.xlsx: it is not a workbook")
        page.evaluate("document.body.dataset.limit = 5")
        page.evaluate(DROP, ["june.csv", "123456"])
        expect(page.locator("#toast")).to_contain_text("too large")
        page.evaluate("document.body.dataset.limit = 1e9")
        page.evaluate(DROP, ["june.csv", june[["text", "stars"]].to_csv(index=False)])
        expect(page.locator("#roles")).to_contain_text(june["text"][0][:20])
        expect(page.locator("[aria-label='Role of stars']")).to_have_value("score")
        page.click("text=Find the themes")
        page.wait_for_selector(".charts figure", **PATIENCE)

        show(page, "Themes")
        page.click("[data-key=paste]")
        page.fill(
            "#dialog textarea",
            "\n".join(f"{name}: {', '.join(own)}" for name, own in THINGS.items()),
        )
        page.check("#dialog [name=replaces]")
        page.click("#dialog [type=submit]")
        expect(page.locator("#themes li")).to_have_count(4)
        in_dialog(page, "[aria-label='Edit Staff']", "Save", keywords=",".join(THINGS["Staff"]))
        expect(size_of(page, "Staff")).to_contain_text(f"{(june['Staff'] != '').sum()} texts")
        page.fill("#search", "train")
        in_dialog(page, "[data-key=make]", "Make the theme")
        expect(size_of(page, "Train")).to_contain_text(
            f"{june['text'].str.contains('train').sum()} texts"
        )

        show(page, "Review")
        first = page.inner_text(".within mark")
        for key in ("5", "r", "Enter"):
            page.keyboard.press(key)
        assert page.inner_text(".within mark") != first
        expect(page.locator("#screen")).to_contain_text("1 passage reviewed")
        page.keyboard.press("u")
        expect(page.locator(".within mark")).to_have_text(first)
        expect(page.locator("#screen")).to_contain_text("0 passages reviewed")

        show(page, "Check")
        for _ in range(20):
            text = page.inner_text("#screen .reading")
            assert page.locator(".toggle[aria-pressed=true]").count() == 0
            if any(word in text for word in THINGS["Staff"]):
                page.locator(".toggle", has_text="Staff").click()
            else:  # The coder has missed enough of these to be called weak.
                page.locator(".toggle", has_text="Food").click()
            page.keyboard.press("Enter")
        expect(page.locator("#audit tr", has_text="Staff")).to_contain_text(
            "100% (6 of 6)100% (6 of 6)"
        )
        expect(page.locator("#audit tr", has_text="Food")).to_contain_text("Needs more review")

        show(page, "Next period")
        july["notes"] = [f"A longer note from our own staff, number {i}. " * 9 for i in july.index]
        page.evaluate(DROP, ["july.csv", july[["text", "stars", "notes"]].to_csv(index=False)])
        page.click("text=Add to the project")
        expect(page.locator("#screen .answer")).to_contain_text(
            "Grew: Complaints about Staff", **PATIENCE
        )
        show(page, "Themes")
        expect(page.locator("#themes li").filter(has_text="iln")).to_contain_text("25 texts")

        show(page, "Send")
        page.evaluate(CATCH_DOWNLOAD)
        for kind in ("page", "workbook", "codebook", "slides"):
            page.evaluate("window.caught = null")
            page.click(f"[data-key='download {kind}']")
            while not page.evaluate("window.caught?.size"):
                page.wait_for_timeout(50)
        deck = Presentation(io.BytesIO(base64.b64decode(page.evaluate(AS_BASE64))))
        assert deck.slides[1].shapes.title.text.startswith("Fix first: ")
        assert "Complaints about Staff" in deck.slides[-2].shapes.title.text
        page.click("[data-key=close]")
        page.click("button:text-is('june.dgtext')")
        expect(page.locator("#answers")).to_contain_text("525 texts")


def test_two_tabs_a_link_and_a_killed_server(tab, bench):
    one, other = tab(bench), tab(bench)
    one.locator("tr.theme .name", has_text="Wifi").click()
    link, count = "#" + one.evaluate("location.hash").lstrip("#"), one.inner_text("#count")
    show(other, "Themes")
    in_dialog(other, "[aria-label='Edit Wifi']", "Save", name=HOSTILE)
    expect(one.locator(".chip")).to_contain_text(HOSTILE)
    expect(tab(bench, fragment=link).locator("#count")).to_have_text(count)

    one.click("#choice .correct")
    one.locator("#dialog .toggle[aria-pressed=true]").first.click()
    one.click("#dialog [type=submit]")
    saved(one)
    expect(size_of(other, HOSTILE)).to_contain_text(f"{int(count.split()[0]) - 1} texts")
    other.click("[aria-label='Edit Food']")
    other.fill("#dialog [name=name]", "staff")
    other.keyboard.press("Enter")
    expect(other.locator("#dialog .problem")).to_contain_text("already")
    assert [page.evaluate("[window.hit, document.images.length]") for page in (one, other)] == [
        [None, 0]
    ] * 2

    sizes = bench.sizes()
    bench.kill()
    expect(one.locator("#lost")).to_be_visible()
    with Bench(bench.folder, "p.dgtext") as again:
        assert again.sizes() == sizes


def test_a_stale_card_is_refused_and_undo_redo_and_a_codebook_do_what_they_name(
    tab, bench, tmp_path
):
    one, other = tab(bench), tab(bench)
    for page in (one, other):
        show(page, "Review")
    expect(other.locator(".within mark")).to_have_text(one.inner_text(".within mark"))
    one.keyboard.press("r")
    one.click("[data-key=confirm]")
    saved(one)
    other.click("[data-key=confirm]")
    expect(other.locator("#toast")).to_contain_text("changed meanwhile")

    show(one, "Themes")
    (tmp_path / "book.csv").write_text("theme,keywords\nTrain,train\n")
    one.click("[data-key=load]")
    one.select_option("#dialog [name=kind]", "codebook")
    one.set_input_files("#dialog [type=file]", tmp_path / "book.csv")
    one.click("#dialog [type=submit]")
    expect(size_of(one, "Train")).to_be_visible()
    expect(other.locator("#undo")).to_contain_text("the codebook")
    other.click("#undo")
    expect(size_of(one, "Train")).to_have_count(0)
    one.click("#redo")
    expect(size_of(one, "Train")).to_be_visible()


def test_key_points_are_shaped_a_quote_is_swapped_and_the_findings_go_alone(
    tab, tmp_path, pretrained
):
    pretrained(ENGLISH.address)
    found, _ = town_map()
    found.save(tmp_path / "p.dgtext")
    taxes, size = found.key_points()[["wording", "size"]].iloc[0]
    with Bench(tmp_path, "p.dgtext", pretrained=True) as bench:
        page = tab(bench)
        swap = page.locator(".key-points [data-key^=swap]").first
        quote = swap.get_attribute("data-key").removeprefix("swap ")
        swap.click()
        expect(page.locator(f'[data-key="swap {quote}"]')).to_have_count(0)

        show(page, "Key points")
        in_dialog(page, f"[aria-label='Reword: {taxes}']", "Save", wording=HOSTILE)
        page.locator("#screen .editable", has_text=HOSTILE).get_by_text("Make a theme").click()
        page.fill("#dialog [name=name]", "Taxes")
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_contain_text("The theme is made")
        assert size <= bench.sizes()["Taxes"] <= 40

        sent = bench.request("GET", "download?kind=findings-page")[1].decode()
        page.goto("about:blank")
        page.set_content(sent)
        expect(page.locator(".key-points")).to_contain_text(HOSTILE)
        assert page.evaluate("[window.hit, document.querySelector('canvas')]") == [None, None]


def test_a_sideways_phone_and_what_a_browser_is_refused(tab, bench):
    page = tab(bench, SIDEWAYS)
    for screen in ("Themes", "Key points", "Check", "Next period", "Send", "Report", "Review"):
        show(page, screen)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.locator(".within mark")).to_be_in_viewport()
    page.click("[data-key=confirm]")
    saved(page)
    show(page, "Report")
    assert page.locator("#map").bounding_box()["height"] >= 270

    page.goto(f"http://{bench.host}/")
    expect(page.locator("body")).to_contain_text("Open the whole address")
    page = page.context.new_page()  # Firefox reports the refusal as an error of that page.
    page.goto("data:text/html,another site")
    body = '{"edits": [{"type": "add", "name": "x"}]}'
    edit = f"{{ method: 'POST', mode: 'no-cors', body: '{body}' }}"
    page.evaluate(f"fetch('{bench.address}edit', {edit}).then(() => 0, () => 0)")
    assert "x" not in bench.sizes()


@pytest.mark.skipif(sys.platform == "win32", reason="The browser here is a shell script.")
@pytest.mark.parametrize("name", ["chromium", "firefox-esr"])
def test_the_browser_is_opened_by_a_private_file_and_never_given_the_secret(
    name, browsers, tmp_path, monkeypatch
):
    script, given = tmp_path / "browser", tmp_path / "given"
    script.write_text(f'#!/bin/sh\necho "$@" > {given}.part && mv {given}.part {given}\n')
    script.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(script))
    monkeypatch.setattr("benches.COMMAND", COMMAND[:-1])
    with Bench(tmp_path) as bench, browsers(name).new_context() as context:
        for _ in range(300):
            time.sleep(0.1 * (not given.exists()))
        opened = given.read_text().strip()
        assert bench.root.strip("/") not in opened
        assert Path(urlsplit(opened).path).stat().st_mode & 0o077 == 0
        page = context.new_page()
        page.goto(opened)
        page.wait_for_url(bench.address)
        expect(page.locator("input[type=file]")).to_be_attached()
