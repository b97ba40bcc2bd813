"""An admin names a model, a real worker drafts with it, and an expert reviews by keyboard."""

import json
import threading

from playwright.sync_api import expect

from tests.language_model import KEY, LESSON, question, running_model


def test_drafts_are_asked_for_watched_and_decided_by_one_key_each(school, tab_of):
    school.query("UPDATE courses_chapter SET lessons = ? WHERE key = 'adding'", json.dumps([LESSON]))
    admin, tab = tab_of("head", "--role", "admin"), tab_of("eve", "--role", "expert", "--course", "sums")
    page, watched = tab.page, threading.Event()
    with running_model() as model, school.start("worker"):
        admin.page.goto("/school/language-model/")
        for name, typed in {"address": model.address, "name": "tiny", "key": KEY}.items():
            admin.page.fill(f"[name={name}]", typed)
        admin.click("Test and save")
        admin.check()

        slip = question(question="Two thirds of 18?", answer="13")
        model.replies = [question(), lambda: watched.wait(60) and slip, question(question="Dull?")]
        page.goto("/studio/sums/lessons/?chapter=adding")
        tab.click("Draft from these lessons", "link")
        page.fill("[name=questions]", "3")
        page.uncheck("[name=essential]")
        tab.click("Ask for drafts")
        expect(page.locator("#progress")).to_contain_text("Asking for draft 2 of 3")
        tab.picture("model drafts")
        tab.check()
        watched.set()
        expect(page.locator("#progress")).to_contain_text("Kept 3 of the 3")

    def press(key):
        expect(page.locator("#keys, #editor textarea").first if key != "Control+Enter" else answer).to_be_focused()
        with page.expect_navigation():
            page.keyboard.press(key)

    answer = page.get_by_label("Right answer", exact=False).nth(1)
    tab.click("Review", "link")
    tab.check()
    press("a")
    expect(page.locator("main")).to_contain_text("does not give its answer")
    tab.picture("model draft")
    tab.check()
    press("e")
    tab.check()
    answer.fill("12")
    for key in "Control+Enter", "a", "d", "u", "d":
        press(key)
    expect(page.locator("h1")).to_have_text("No drafts to review")
    decided = school.query("SELECT state, edited FROM drafting_modeldraft ORDER BY id")
    assert list(map(tuple, decided)) == [("accepted", 0), ("accepted", 1), ("discarded", 0)]
