"""A map's page in a browser, as a reader with a mouse or a finger would use it."""

import io
import math
import re
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
from playwright.sync_api import expect

# Firefox tells Playwright of no download, so the file is taken as the page hands it over.
CATCH_DOWNLOAD = """() => {
  URL.createObjectURL = (file) => { window.caught = file; return "#"; };
  HTMLAnchorElement.prototype.click = function () { window.caughtName = this.download; };
}"""

# Firefox's driver counts each click of two as the first, which a real mouse does not.
SECOND_CLICK = """([clientX, clientY]) => document.elementFromPoint(clientX, clientY).dispatchEvent(
    new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true, clientX, clientY}))"""


class Reader:
    def __init__(self, page, path, is_phone):
        self.page, self.path, self.is_phone = page, path, is_phone
        self.is_chromium = page.context.browser.browser_type.name == "chromium"
        self.taps = is_phone and self.is_chromium  # Firefox ignores the taps that a test sends.
        self.last_tap = (-99, -99)

    def open(self, found=None, **settings):
        if found is not None:
            found.to_html(self.path, **settings)
        self.page.goto(self.path.as_uri())
        return self.wait()

    def wait(self):
        self.page.wait_for_selector("#count", state="attached")
        self.settle()
        return self

    def settle(self):
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def press(self, selector, text=None):
        """Click or tap something. On a phone, first show or hide the texts that cover the rest."""
        target = self.page.locator(selector, has_text=text).first
        self.uncover(target)
        if not target.is_visible():
            target.locator("xpath=ancestor::details/summary").click()
        if self.taps:
            target.scroll_into_view_if_needed()
            box = target.bounding_box()
            self.pause_between_taps((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        target.tap() if self.taps else target.click()
        self.settle()

    def pause_between_taps(self, place):
        """Two quick taps on one spot are a double tap."""
        if math.dist(place, self.last_tap) < 60:
            self.page.wait_for_timeout(360)
        self.last_tap = place

    def press_twice(self, selector):
        target = self.page.locator(selector).first
        target.scroll_into_view_if_needed()
        place = self.box(selector).reshape(2, 2).mean(axis=0).tolist()
        if self.page.context.browser.browser_type.name == "firefox":
            self.page.mouse.click(*place)
            return self.page.evaluate(SECOND_CLICK, place)
        if not self.taps:
            return self.page.mouse.dblclick(*place)
        self.pause_between_taps(place)
        session = self.page.context.new_cdp_session(self.page)
        start = time.time()  # The times are given, since a test may run slowly.
        for i, kind in enumerate(("touchStart", "touchEnd") * 2):
            points = [{"x": place[0], "y": place[1]}] * (kind == "touchStart")
            event = {"type": kind, "touchPoints": points, "timestamp": start + 0.05 * i}
            session.send("Input.dispatchTouchEvent", event)

    @contextmanager
    def holding(self, selector):
        """Keep the mouse's button down on something while the block runs."""
        self.page.locator(selector).first.hover()
        self.page.mouse.down()
        yield
        self.page.mouse.up()

    def uncover(self, target):
        toggle = self.page.locator("#tab-panel")
        is_in_panel = target.evaluate("node => Boolean(node.closest('#panel'))")
        is_free = target.evaluate("node => Boolean(node.closest('dialog, #bar, #start'))")
        is_shown = toggle.get_attribute("aria-expanded") == "true"
        if toggle.is_visible() and not is_free and is_shown != is_in_panel:
            toggle.click()

    def see_map(self):
        """Bring the whole map into sight."""
        self.uncover(self.page.locator("#map"))
        self.page.evaluate("document.getElementById('map').scrollIntoView({ block: 'center' })")
        self.settle()
        return self

    def press_at(self, place):
        if self.taps:
            self.pause_between_taps(place)
        (self.page.touchscreen.tap if self.taps else self.page.mouse.click)(*map(float, place))
        self.settle()

    def draw(self, corners, release=True):
        self.page.mouse.move(*map(float, corners[0]))
        self.page.mouse.down()
        for corner in corners[1:]:
            self.page.mouse.move(*map(float, corner), steps=3)
        if release:
            self.page.mouse.up()
        self.settle()

    def expect_count(self, count):
        expect(self.page.locator("#count")).to_have_text(re.compile(rf"^{count:,} text"))

    def chips(self):
        return [text.removesuffix(" ×") for text in self.page.locator(".chip").all_text_contents()]

    def table(self, kind=""):
        """Return each row's cells by their headings, and the rows by their names."""
        _, *headings = self.page.locator("#overview thead th").all_text_contents()
        rows = self.page.locator(f"#overview tbody tr{kind}").evaluate_all(
            "all => all.map(r => [...r.querySelectorAll('.name, td')].map(c => c.textContent))"
        )
        return {name: dict(zip(headings, cells, strict=True)) for name, *cells in rows}

    def download(self, selector="[data-key=download]"):
        self.page.evaluate(CATCH_DOWNLOAD)
        self.press(selector)
        return self.page.evaluate("window.caught.text()")

    def downloaded(self):
        return pd.read_csv(io.StringIO(self.download(), newline=""), keep_default_na=False)

    def box(self, selector):
        return self.boxes(selector)[0]

    def boxes(self, selector):
        """Return the left, top, right and bottom of each match."""
        sides = "r => [r.left, r.top, r.right, r.bottom]"
        script = f"all => all.map(node => node.getBoundingClientRect()).map({sides})"
        return np.array(self.page.locator(selector).evaluate_all(script)).reshape(-1, 4)

    def places(self, points):
        """Work out where the points lie when the whole map is shown."""
        corners, low, high = self.box("#dots").reshape(2, 2), points.min(axis=0), points.max(axis=0)
        size = corners[1] - corners[0]
        scale = (np.maximum(size - 72, 0.85 * size) / np.maximum(high - low, 1)).min()
        return (points - (low + high) / 2) * scale * [1, -1] + corners.mean(axis=0)

    def picture(self):
        self.settle()
        return self.page.evaluate("document.getElementById('dots').toDataURL()")
