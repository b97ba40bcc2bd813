"""Whole quizzes and a test in Chromium, by keyboard, and what a phone makes of them."""

import json
import re
from types import SimpleNamespace

from playwright.sync_api import expect

from mobile_app.device import study as phone_study
from notions.advice.result import result_of
from notions.learner.brief import Brief
from notions.learner.records import Answer, SittingEnd, Suggested, new_id
from tests import every_kind
from tests.chromium import Tab
from tests.setting_work import phone_with_course, set_test

_TICKET = "[0-9a-f]{16}"  # names the inputs of a question
_FOCUSED = "(e => [e.name, (e.labels?.[0] ?? e).textContent.trim()])(document.activeElement)"


def publish_every_kind(school):
    every_kind.add_to(school.course_folder)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")


def move_to(page, words="", name="", key="Tab"):
    for _ in range(40):
        field, label = page.evaluate(_FOCUSED)
        if (label == words or not words) and re.fullmatch(name or ".*", field or ""):
            return
        page.keyboard.press(key)
    raise AssertionError(f"The keyboard does not reach {words or name}")


def press(page, words):
    move_to(page, words)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#now")).to_be_focused()


def begin(page, address):
    page.goto(address)
    with page.expect_navigation():
        page.locator("[data-main]").first.press("Enter")
    expect(page.locator("#now")).to_be_focused()


def fill(page, answer=None):
    answer = answer or every_kind.right_for(page.inner_text("#asked"))
    if isinstance(answer, str):
        move_to(page, name=_TICKET)
        page.keyboard.type(answer)
        return
    several, matching = page.locator("[type=checkbox]").count(), page.locator("[id^=prompt-0]").count()
    shown = [words.strip() for words in page.locator(".option").all_inner_texts()]
    for place, words in enumerate(sorted(answer, key=shown.index) if several else answer):
        move_to(page, name=f"{_TICKET}-{place}" if matching else _TICKET)
        move_to(page, words, key="Tab" if several else "ArrowDown")
        page.keyboard.press("Space")


def records(profile, kind, sitting):
    return [each for each in profile.store.records("sums") if isinstance(each, kind) and each.sitting == sitting]


def test_quizzes_by_keyboard_reach_the_phone_and_end_as_they_would_on_one(
    school, browser, tab_of, tmp_path, monkeypatch
):
    publish_every_kind(school)
    tab = tab_of("ada")
    begin(tab.page, "/play/sums/chapter/?chapter=kinds")
    for number in range(1, 6):
        tab.check()
        fill(tab.page)
        press(tab.page, "Check")
        assert tab.page.title().startswith(f"Right! · Question {number} of 5")
        if tab.page.locator("math").count():
            tab.check()
        if number == 2:  # a browser refuses to go back to the reply to a form, unless it has forgotten the form
            tab.page.go_back()
            assert tab.page.go_forward().request.method == tab.page.reload().request.method == "GET"
            assert tab.page.title().startswith("Right! · Question 2 of 5")
        press(tab.page, "Next question" if number < 5 else "See my result")
    tab.check()

    page = Tab(browser, school.server.address, java_script_enabled=False).sign_in("ada", school.passwords["ada"])
    begin(page, "/play/sums/chapter/?chapter=doubling")
    for number, words in enumerate(["wrong", "right", "wrong", "wrong", "worse"], 1):
        fill(page, [words])
        press(page, "Check")
        if number == 2:
            page.reload()
            page.go_back()
            page.go_forward()
        press(page, "Next question" if number < 5 else "See my result")
    offered = page.locator("[value^='follow/'] b").all_inner_texts()[:3]

    hers, clock = phone_with_course(school, tmp_path / "ada"), SimpleNamespace(now=0)
    his = phone_study.DeviceStudy(phone_with_course(school, tmp_path / "ben", "ben"), "sums", lambda: clock.now)
    for id, brief, clock.now in school.query("SELECT id, brief, started FROM play_opening ORDER BY started"):
        ids = iter([id])  # the same id draws the same questions
        monkeypatch.setattr(phone_study, "new_id", lambda ids=ids: next(ids, new_id()))
        sitting = his.start(Brief.of_chapter(json.loads(brief)["chapter"]))
        for answer in records(hers, Answer, id):
            question, clock.now = sitting.release.question(sitting.next_pick().place), answer.time
            assert question.id == answer.question
            sitting = his.answer(sitting, question, answer.response, 1)
        result, chapters = result_of(sitting), [each.chapter for each in his.advice().suggestions]
        (end,), (suggested,) = records(hers, SittingEnd, id), records(hers, Suggested, id)
        assert (end.asked, end.right, end.strategy) == (5, result.right, result.strategy)
        assert suggested.chapters == tuple(each.id for each in chapters)
    assert (result.right, offered) == (1, [each.title for each in chapters])


def test_a_timer_hands_in_what_was_picked_and_a_broken_picture_is_not_asked(school, tab_of):
    publish_every_kind(school)
    test = set_test(school, "Unit test", -60)
    school.query("UPDATE assignments_assignment SET minutes = 30")
    tab = tab_of("ada")
    page = tab.page
    page.clock.install()
    begin(page, f"/play/sums/task/?assignment={test.id}")
    for aside in "Hand it in now", "Report a problem":
        press(page, aside)
        tab.check()
        press(page, "Go back")
    tab.check()
    page.clock.fast_forward("29:10")
    expect(page.locator("#time-warning")).to_contain_text("left")
    page.get_by_label("right").check()
    with page.expect_navigation():
        page.clock.fast_forward("01:00")
    # The browser's clock is not the server's, which still has time left.
    assert "Question 2 of 4" in page.title()
    press(page, "Hand it in now")
    press(page, "Hand in")
    assert page.title().replace("\xa0", " ").startswith("1 of 4 right")
    tab.check()

    page.route("**/picture/*", lambda route: route.fulfill(body="damaged", content_type="image/png"))
    page.goto("/play/sums/chapter/?chapter=pictured")
    page.locator("[data-main]").first.press("Enter")
    expect(page.locator("#asked")).to_contain_text("a rectangle")
    fill(page)
    press(page, "Check")
    page.locator("[data-main]").press("Enter")
    expect(page.locator(".banner")).to_contain_text("1 of 1 right")
    ((report,),) = school.query("SELECT rest FROM traces_record WHERE kind = 'problem_report'")
    assert json.loads(report)["problem"] == "cannot_show"
