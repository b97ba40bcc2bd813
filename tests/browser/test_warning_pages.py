from playwright.sync_api import expect

from mobile_app.device.study import DeviceStudy
from tests.blocking import sync
from tests.mobile_app.playing import take_quiz
from tests.setting_work import phone_with_course


def test_a_tutor_follows_the_workers_warning_to_the_answers_behind_it(school, tab_of, tmp_path):
    profile = phone_with_course(school, tmp_path / "phone")
    study = DeviceStudy(profile, "sums")
    for chapter in "counting", "adding":
        take_quiz(study, chapter, verdicts=[False] * 5)
    sync(profile)
    assert school.run("worker", "--once").returncode == 0

    tab = tab_of("tom", "--role", "tutor", "--class", "7A")
    page = tab.page
    tab.check()
    tab.press("1 warning in 7A", "link")
    expect(page.locator("#track-record")).to_contain_text("Too few results")
    tab.check()
    page.locator(".reasons a").first.click()
    expect(page.locator("h3:target")).to_contain_text("0 right of 5")
    tab.check()
    page.locator("h3:target + ul a").click()
    expect(page.locator(".asked .wrong")).to_have_count(5)
