import re
import time

from playwright.sync_api import expect

from mobile_app.device.study import DeviceStudy
from mobile_app.screens.studying.parts import mastery_bar
from notions.learner.mastery import mastery
from tests.blocking import sync
from tests.mobile_app.playing import take_quiz
from tests.setting_work import phone_with_course


def test_a_tutor_sees_the_mastery_that_the_phone_shows_with_no_worker(school, tab_of, tmp_path):
    profile = phone_with_course(school, tmp_path / "phone")
    study = DeviceStudy(profile, "sums")
    take_quiz(study, "adding", verdicts=[False, True, False, False, False])
    take_quiz(study, "times", verdicts=[False] * 5)
    sync(profile)
    on_phone = mastery(study.learner, ["products", "sums"], time.time())
    shown = {notion: int(re.search(r"(\d+)%", mastery_bar(each).words)[1]) for notion, each in on_phone.items()}

    tab = tab_of("tom", "--role", "tutor", "--class", "7A")
    page = tab.page
    expect(page.locator(".gaps")).to_contain_text(f"{shown['products']}% products")
    expect(page.locator(".catching-up")).to_have_count(0)
    tab.check()
    tab.press("ada", "link")
    expect(page.locator("#notions .level")).to_have_text([f"{percent}%" for percent in sorted(shown.values())])
    expect(page.locator("#fading tbody tr")).to_have_count(2)
    expect(page.locator("#plan")).to_contain_text("No goal yet")
    page.locator("#over-time").get_by_role("link", name="Difficulty").press("Enter")
    expect(page.locator("#over-time [aria-current]")).to_have_text(["Answers", "Difficulty"])
    expect(page.locator("#over-time").get_by_role("img", name="Wrong")).to_have_count(9)
    expect(page.locator("#plan")).to_contain_text("No goal yet")
    tab.check()
    page.get_by_role("link", name="Times tables").click()
    expect(page.locator(".asked .wrong")).to_have_count(5)
    tab.check()
    tab.click("Mastery", "link")
    for notion, percent in shown.items():
        column = page.locator(".heat thead th").filter(has_text=notion).evaluate("cell => cell.cellIndex")
        expect(page.locator(".heat tr", has_text="ada").locator("td").nth(column - 1)).to_contain_text(str(percent))
    tab.check()
    tab.click("Most missed", "link")
    expect(page.locator(".asked")).to_have_count(9)
    tab.check()
