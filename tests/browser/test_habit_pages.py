"""The weekly goal, the celebration and the reminder, on the server's pages and offline in the web app."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar
from playwright.sync_api import expect

from tests.chromium import PHONE_WIDTH, Tab

FAR_EAST = "Pacific/Kiritimati"  # 14 hours ahead of UTC


def tap(page, name):
    """Returns once the next screen is drawn."""
    control = page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first
    control.evaluate("(control) => { control.dataset.tapped = ''; control.click(); }")
    expect(page.locator("[data-tapped]")).to_have_count(0)


def offline_in_the_web_app(tab, school):
    page = tab.page
    page.goto("/app/")
    page.fill("[name=username]", "ada")
    page.fill("[name=password]", school.passwords["ada"])
    for name in "Sign in", "Tap to download", "Ready, with or without a network":
        tap(page, name)
    expect(page.get_by_text("Ready to work offline", exact=True)).to_be_visible()
    school.server.stop()


def master_a_chapter(page):
    for name in "Chapters", "Doubling", "Start the quiz":
        tap(page, name)
    for number in range(1, 6):
        page.get_by_role("radio", name="right").check()
        tap(page, "Check")
        tap(page, "Next question" if number < 5 else "See my result")
    expect(page.get_by_text("Chapter mastered!")).to_be_visible()


@pytest.mark.parametrize("in_the_web_app", [False, True], ids=["the server's pages", "the web app"])
def test_a_student_reaches_a_goal_is_celebrated_and_downloads_a_reminder(school, browser, in_the_web_app):
    tab = Tab(browser, school.server.address, viewport={"width": PHONE_WIDTH, "height": 640}, timezone_id=FAR_EAST)
    page = tab.page

    def check():
        tab.complaints[:] = [each for each in tab.complaints if "ERR_CONNECTION_REFUSED" not in each]
        tab.check()

    if in_the_web_app:
        offline_in_the_web_app(tab, school)
    else:
        tab.sign_in("ada", school.passwords["ada"])
    tap(page, "Pick a weekly goal")
    page.get_by_role("button", name="3").click()
    expect(page.get_by_role("heading", name="0 of 3 quizzes", exact=True)).to_be_visible()
    check()

    tap(page, "Remind me")
    tap(page, "Continue")
    expect(page.get_by_role("alert")).to_have_text("Pick at least one day.")
    check()
    # An hour that is already over where the browser is, but still to come by UTC.
    past = datetime.now(ZoneInfo(FAR_EAST)).replace(second=0, microsecond=0, tzinfo=None) - timedelta(hours=1)
    page.get_by_label(f"{past:%A}").check()
    page.get_by_label("At what time?").fill(f"{past:%H:%M}")
    tap(page, "Continue")
    with page.expect_download() as download:
        page.get_by_role("link", name="Add to my calendar").click()
    check()
    [event] = Calendar.from_ical(download.value.path().read_bytes()).events
    assert (download.value.suggested_filename, f"{event.start:%a %X}") == ("cinq-reminder.ics", f"{past:%a %X}")
    assert event.start == past + timedelta(weeks=1) or not in_the_web_app

    tap(page, "Done")
    master_a_chapter(page)
    check()
    star = page.locator(".stars .icon").first
    page.emulate_media(reduced_motion="reduce")
    expect(star).to_have_css("animation-name", "none")
    page.emulate_media(reduced_motion="no-preference")
    expect(star).to_have_css("animation-name", "grow")
    if in_the_web_app:
        tap(page, "Go back")
        tap(page, "Go back")
    else:
        tap(page, "Home")
    expect(page.get_by_role("link", name="My week")).to_contain_text("1 of 3 quizzes")
    check()
