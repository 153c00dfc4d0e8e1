"""Each test of the page runs in Chromium and in Firefox, on a desktop and on a phone."""

import os
import shutil
from contextlib import contextmanager

import pytest
from browsing import Reader

SIZES = {"desktop": {"width": 1400, "height": 850}, "phone": {"width": 390, "height": 720}}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SCREENS = [f"{name}, {size}" for name in ("chromium", "firefox-esr") for size in SIZES]


@pytest.fixture(scope="session")
def browsers():
    """Return a function that starts a browser at its first use."""
    from playwright.sync_api import sync_playwright

    started = {}
    with sync_playwright() as playwright:

        def browser(name):
            if not (path := shutil.which(name)):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH.")
            if name == "chromium" and name not in started:
                started[name] = playwright.chromium.launch(executable_path=path, args=QUIET)
            elif name not in started:
                started[name] = playwright.firefox.launch(
                    executable_path=path, channel="moz-firefox"
                )
            return started[name]

        yield browser


@contextmanager
def watched_page(browsers, screen, timeout):
    """Yield a page on one of the ``SCREENS``, and a list of its faults, which must stay empty."""
    name, size = screen.split(", ")
    context = browsers(name).new_context(viewport=SIZES[size], has_touch=size == "phone")
    context.set_default_timeout(timeout)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    yield page, faults
    context.close()
    assert faults == []


@pytest.fixture(params=SCREENS)
def reader(request, browsers, tmp_path):
    with watched_page(browsers, request.param, 15_000) as (page, faults):
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda asked: asked.url.startswith("http") and faults.append(asked.url))
        yield Reader(page, tmp_path / "map.html", request.param.endswith("phone"))
