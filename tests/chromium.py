"""Headless Chromium, which can reach nothing but loopback."""

import asyncio
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

from server.run.demo.chromium import OPTIONS
from tests.screenshots import keep_picture

CHROMIUM = shutil.which("chromium")
PHONE_WIDTH = 320

expect.set_options(timeout=30_000)  # a busy machine is no fault


class Tab:
    """A Playwright `page` in a profile of its own, with what its scripts and its policy complained of."""

    def __init__(self, browser, address, **options):
        self.page = browser.new_context(base_url=address, **options).new_page()
        self.page.add_init_script(path=Path(__file__).with_name("double_tap.js"))
        self.complaints = []
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("console", self._hear)

    def _hear(self, message):
        is_a_refused_form = "status of 4" in message.text and "status of 404" not in message.text
        if message.type == "error" and not is_a_refused_form:
            self.complaints.append(message.text)

    def sign_in(self, username, password):
        self.page.goto("/sign-in/")
        self.page.fill("[name=username]", username)
        self.page.fill("[name=password]", password)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        return self.page

    def press(self, name, role="button", exact=False):
        """Enter, on the first so named. Returns once the next page and its scripts have loaded."""
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name, exact=exact).first.press("Enter")

    def click(self, name, role="button", exact=False):
        """As `press`, with the mouse."""
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name, exact=exact).first.click()

    def picture(self, name):
        keep_picture(f"page {name}", lambda path: self.page.screenshot(path=path, full_page=True))

    def check(self):
        """The page that is open has no serious fault of accessibility or of script, and fits a phone."""
        self.page.wait_for_load_state()
        self.page.evaluate(AXE_SCRIPT)
        found = self.page.evaluate("axe.run({resultTypes: ['violations']}).then(results => results.violations)")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == [], self.page.url
        size = self.page.viewport_size
        self.page.set_viewport_size({"width": PHONE_WIDTH, "height": 640})
        assert self.page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH, self.page.url
        self.page.set_viewport_size(size)
        assert self.complaints == [], self.page.url


def launch(playwright):
    return playwright.chromium.launch(executable_path=Path(__file__).with_suffix(".sh"), args=OPTIONS)


@pytest.fixture(scope="session")
def chromium():
    """Playwright leaves its event loop marked as running, for which Django would refuse later tests' queries."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser, loop = launch(playwright), asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield browser, loop
        asyncio._set_running_loop(loop)


@pytest.fixture
def browser(chromium):
    browser, loop = chromium
    asyncio._set_running_loop(loop)
    try:
        yield browser
        for context in browser.contexts:
            context.close()
    finally:
        asyncio._set_running_loop(None)


@pytest.fixture
def tab_of(school, browser):
    """Call it with a new person's username and options for `cinq add-user`, for a tab in which they are signed in."""

    def open_tab(username, *options):
        tab = Tab(browser, school.server.address)
        if username not in school.passwords:
            school.passwords[username] = school.cinq("add-user", username, *options)["password"]
        tab.sign_in(username, school.passwords[username])
        return tab

    return open_tab
