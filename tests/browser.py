"""Chromium, from the PATH or `CHROMIUM`, under Playwright."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PASSWORD = "uma boa frase de teste"
NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def executable():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable(), args=QUIET)
        yield browser
        browser.close()


def open_page(browser, url, password_link=None):
    """A window of its own, signed in if a password link is given. `.errors` lists its script errors."""
    page = browser.new_context(base_url=url, viewport={"width": 1366, "height": 768}).new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and page.errors.append(line.text))
    if password_link:
        page.goto(password_link)
        set_password(page)
    return page


def set_password(page):
    page.fill("[name=new_password1]", PASSWORD)
    page.fill("[name=new_password2]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_selector(".top")
