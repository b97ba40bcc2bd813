"""What the web app shows, and to whom."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from mobile_app.kivy_app.theme import DARK
from server.web.app.sources import ROOT
from tests import every_kind
from tests.chromium import PHONE_WIDTH
from tests.setting_work import set_test
from tests.web_phone import SENT, install, start_quiz

_SERIOUS = """axe.run({resultTypes: ['violations']}).then(({ violations }) => violations
  .filter(({ impact }) => ['serious', 'critical'].includes(impact))
  .map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]))"""


def look_at(phone, name):
    """In both palettes."""
    phone.tab.evaluate(f"self.axe || (() => {{ {AXE_SCRIPT} }})(); null")
    for palette in "dark", "light":
        phone.tab.evaluate(f"document.documentElement.classList.toggle('dark', {int(palette == 'dark')})")
        phone.tab.evaluate("document.getAnimations().forEach((each) => each.cancel())")
        assert phone.tab.evaluate(_SERIOUS) == [], name
        phone.picture(f"{name}, {palette}")
    assert phone.tab.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH, name
    assert phone.tab.evaluate("document.querySelectorAll('[data-main]').length") <= 1, name


def visit(phone, *path):
    for words in path:
        phone.tap(words)
        look_at(phone, words)
    phone.go_home()


def test_every_screen_fits_a_small_phone_and_passes_axe_light_and_dark(school, new_web_phone):
    phone = new_web_phone
    every_kind.add_to(school.course_folder)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")
    phone.open()
    phone.find("Copy what is on your sign-in card.")
    look_at(phone, "sign-in")
    assert phone.tab.call("Page.getAppManifest")["errors"] == []
    assert phone.tab.call("Page.getInstallabilityErrors")["installabilityErrors"] == []
    install(phone, phone.address, "ada", school.passwords["ada"])
    look_at(phone, "home")
    visit(phone, "Add Cinq to your home screen")
    visit(phone, "Chapters", "Doubling", "Lesson")
    start_quiz(phone, "Every kind")
    for number in range(5):
        look_at(phone, f"question {number}")
        phone.answer()
        look_at(phone, f"feedback {number}")
        phone.tap()
    look_at(phone, "result")
    phone.go_home()
    visit(phone, "Progress", "See my past quizzes")
    visit(phone, "Map")
    visit(phone, "Settings", "My courses")


def test_a_timed_test_hands_itself_in_with_the_answer_that_was_entered(school, web_phone):
    set_test(school, "Friday", opens=-60)
    school.query("UPDATE assignments_assignment SET minutes = 0.1, revision = 'timed'")
    web_phone.come_online()
    web_phone.tap("Open the test")
    web_phone.tap()
    web_phone.enter("right")
    web_phone.find("1 of 4")
    web_phone.find(SENT)
    assert school.query("SELECT correct FROM traces_record WHERE kind = 'answer'") == [(1,)]


def test_nothing_of_one_child_shows_to_the_next_and_an_erased_one_leaves_the_browser(school, web_phone):
    def kept_for_the_launch():
        return phone.tab.evaluate("localStorage.home ?? ''")

    phone = web_phone
    phone.wait_until(kept_for_the_launch, "a kept home")
    for words in "Settings", "My PIN":
        phone.tap(words)
    phone.fill(pin="2468", again="2468")
    phone.tap()
    assert kept_for_the_launch() == ""
    phone.restart()
    phone.find("Your PIN")
    phone.fill(pin="1111")
    phone.tap()
    assert "Chapters" not in phone.words()
    phone.fill(pin="2468")
    phone.tap()
    for words in "Settings", "Switch student", "Add a student":
        phone.tap(words)
    phone.tab.evaluate("history.back()")
    phone.find("Who is studying?")
    adas = {name for name in phone.stored_files() if name.startswith("student-")}

    school.cinq("erase-student", "ada", "--yes")
    phone.tap("Add a student")
    phone.fill(username="ben", password=school.passwords["ben"])
    phone.tap()
    phone.wait_until(lambda: adas and not adas & phone.stored_files(), "ada's erasure")


@pytest.mark.parametrize(
    ("script", "said", "reason"),
    [
        ("Object.defineProperty(self, 'isSecureContext', {value: false})", "no certificate", "insecure"),
        ("delete self.WebAssembly", "too old", "unsupported"),
    ],
)
def test_where_the_app_cannot_run_it_says_why_and_leads_to_the_servers_pages(new_web_phone, script, said, reason):
    phone = new_web_phone
    phone.tab.call("Page.enable")
    phone.tab.call("Page.addScriptToEvaluateOnNewDocument", source=script)
    phone.open()
    phone.find(said)
    look_at(phone, reason)
    phone.press("Study online instead")
    phone.wait_until(lambda: phone.tab.evaluate("location.pathname") == "/sign-in/", "the server's pages")


def test_the_dark_palette_is_the_kivy_apps():
    sheet = (ROOT / "mobile_app/web/static/app.css").read_text()
    colours = {name.replace("-", "_"): value for name, value in re.findall(r"--([\w-]+): #(\w{6});", sheet)}
    assert colours == {name: bytes(round(255 * part) for part in rgba[:3]).hex() for name, rgba in vars(DARK).items()}
