"""A phone whose student uses the web app, in Chromium."""

import base64
import os
from pathlib import Path

import pytest

from server.run.demo.chromium import PROGRAM, Chromium
from server.run.demo.thumb import Thumb
from server.web.app.files import RUNTIME
from tests.chromium import PHONE_WIDTH

FIVE = ["right", "wrong", "right", "right", "wrong"]
SENT = "Your school has all your answers."


def can_run_the_web_app():
    return bool(PROGRAM) and RUNTIME.exists()


def needs_the_web_app(program=PROGRAM, name="Chromium"):
    if not program:
        pytest.skip(f"{name} is not installed")
    if not RUNTIME.exists():
        pytest.skip("The web app's runtime is not built")


def install(thumb, address, username, password):
    """From the student's card to their home."""
    thumb.tab.open(f"{address}/app/#sign-in/?username={username}")
    thumb.wait_until(lambda: thumb.tab.evaluate("document.querySelector('[name=username]')?.value"), "the username")
    thumb.fill(password=password)
    for words in "Sign in", "Get my course", "Open my course":
        thumb.tap(words, "[data-main]")
    thumb.find("Ready to work offline")


def start_quiz(thumb, chapter="Doubling"):
    for words in "Chapters", chapter, "":
        thumb.tap(words)


class WebPhone(Thumb):
    def __init__(self, folder, address):
        self.folder, self.address = folder, address
        self.browser = Chromium(folder)
        super().__init__(self.new_tab())

    def new_tab(self):
        tab = self.browser.new_tab()
        tab.call("Emulation.setDeviceMetricsOverride", width=PHONE_WIDTH, height=568, deviceScaleFactor=1, mobile=True)
        return tab

    def open(self):
        self.tab.open(f"{self.address}/app/")

    def restart(self, killed=False, quota=None):
        self.browser.kill() if killed else self.browser.close()
        self.__init__(self.folder, self.address)
        if quota:
            self.tab.call("Storage.overrideQuotaForOrigin", origin=self.address, quotaSize=quota)
        self.open()

    def picture(self, name):
        """Into the folder that CINQ_SCREENSHOTS names, if it does."""
        if folder := os.environ.get("CINQ_SCREENSHOTS"):
            self.tab.evaluate("Promise.all(document.getAnimations().map((each) => each.finish()))")
            height = self.tab.evaluate("document.documentElement.scrollHeight")
            size = {"width": PHONE_WIDTH, "deviceScaleFactor": 1, "mobile": True}
            self.tab.call("Emulation.setDeviceMetricsOverride", height=height, **size)
            Path(folder, f"web {name}.png").write_bytes(
                base64.b64decode(self.tab.call("Page.captureScreenshot")["data"])
            )
            self.tab.call("Emulation.setDeviceMetricsOverride", height=568, **size)


@pytest.fixture
def new_web_phone(school, tmp_path):
    """It has not yet visited the school."""
    needs_the_web_app()
    phone = WebPhone(tmp_path / "browser", school.server.address)
    yield phone
    phone.browser.kill()


@pytest.fixture
def web_phone(school, new_web_phone):
    """On ada's home."""
    install(new_web_phone, school.server.address, "ada", school.passwords["ada"])
    return new_web_phone
