import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browser.room import Room

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        assert not os.environ.get("CI"), "CI has to install Chromium for the browser tests"
        pytest.skip("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def room(browser, night):
    room = Room(browser)
    yield room
    room.close()
    assert [error for device in room.devices for error in device.errors] == []
