"""Headless Chromium, driven by Playwright, for the tests that need a real browser."""

import os
import shutil
from contextlib import contextmanager

import pytest

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",  # No host is ever looked up.
    "--allow-file-access-from-files",  # Lets a file: page fetch its neighbours, with no server.
    "--use-angle=swiftshader",  # WebGL without a GPU.
    "--enable-unsafe-swiftshader",
]


def executable():
    """The browser named by $CHROMIUM, or else the one on the PATH."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("needs Chromium")


@contextmanager
def open_page(file, width=1280, height=800):
    """Yield a Playwright page that shows a local file. An uncaught script error fails the test."""
    from playwright.sync_api import sync_playwright

    path = executable()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        try:
            page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
            errors = []
            page.on("pageerror", lambda error: errors.append(error.message))
            page.goto(file.as_uri())
            yield page
            assert not errors
        finally:
            browser.close()
