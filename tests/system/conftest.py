"""These tests run the real command, web server, broker and workers, and a real browser."""

import itertools
import os

import pytest
from playwright.sync_api import expect

from tests import browser
from tests.installation import Installation

expect.set_options(timeout=30_000)
_numbers = itertools.count(1)


@pytest.fixture
def fresh(tmp_path):
    with Installation(tmp_path / "home") as installation:
        yield installation


@pytest.fixture(scope="package")
def court(tmp_path_factory):
    """A served installation that the tests share, each in a unit of its own."""
    with Installation(tmp_path_factory.mktemp("court")) as installation:
        installation.serve()
        yield installation
        assert "Traceback" not in installation.log


@pytest.fixture(scope="package")
def chromium():
    if not browser.executable() and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with browser.chromium() as launched:
        yield launched


@pytest.fixture
def window(chromium):
    pages = []

    def window(installation, password_link=None):
        pages.append(browser.open_page(chromium, installation.url, password_link))
        return pages[-1]

    yield window
    for page in pages:
        page.context.close()
        assert page.errors == []


@pytest.fixture
def hire(court):
    """Adds a person to this test's unit, and returns their API session."""
    unit = f"Vara {next(_numbers)}"

    def hire(role="clerk"):
        name = f"{role}{next(_numbers)}"
        api = court.person(name, "--role", role, "--unit", unit)
        api.name = name
        return api

    return hire
