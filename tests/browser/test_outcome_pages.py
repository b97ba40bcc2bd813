import time

from playwright.sync_api import expect

from tests.blocking import sync
from tests.setting_work import phone_with_course, set_test, sit


def test_a_tutor_watches_answers_arrive_and_compares_two_tests(tab_of, school, tmp_path):
    pre = set_test(school, "Pre-test", -3600)
    phones = [phone_with_course(school, tmp_path / name, name) for name in ("ada", "ben")]
    tab = tab_of("tess", "--role", "tutor", "--class", "7A")
    page, main = tab.page, tab.page.locator("main")
    page.clock.install()
    page.goto(f"/classes/1/progress/?assignment={pre.id}")
    page.get_by_role("link", name="2 Not started").wait_for()
    page.get_by_role("link", name="Download CSV").focus()

    for phone, verdicts in zip(phones, ([False] * 4, [True, False]), strict=True):
        sit(phone, pre, verdicts, lambda: time.time() - 600)
        sync(phone)
    page.clock.fast_forward(4000)
    expect(main).to_contain_text("1 of 2 so far")
    expect(page.get_by_role("link", name="Download CSV")).to_be_focused()
    tab.check()

    tab.click("Before and after", "link")
    expect(page.get_by_role("link", name="Set a post-test")).to_be_visible()
    post = set_test(school, "Post-test", -60, follows=pre.id)
    sit(phones[0], post, [True] * 4)
    sync(phones[0])
    page.reload()
    expect(page.get_by_role("img", name="points, likely from")).to_have_count(3)
    tab.check()
