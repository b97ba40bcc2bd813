"""Each shape of question in Chromium: on the server's pages, in the web app, and in the studio."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_web_app_screens import look_at
from tests.chromium import Tab
from tests.notions import shapes
from tests.web_phone import install, start_quiz

ORDER = ["4", "0.3", "45%", "a half"]  # the first is in a fraction
KEYS = ("equilateral", "two factors", "Right answer")


def put_in_order(page, *, scripted):
    for place, words in enumerate(ORDER, 1):
        item = page.locator(".order .option", **{"has": page.locator("math")} if place == 1 else {"has_text": words})
        if not scripted:
            item.locator("input").fill(str(place))
            continue
        for key in ("Space", "Enter", "Space"):  # placed, taken back, and placed again
            item.press(key)
        expect(page.locator(".order .option").nth(place - 1)).to_be_focused()


@pytest.mark.parametrize("scripted", [True, False])
def test_every_shape_is_answered_on_the_server_s_pages_which_hold_no_key(school, browser, scripted):
    shapes.publish(school)
    tab = Tab(browser, school.server.address, java_script_enabled=scripted, viewport={"width": 320, "height": 568})
    page = tab.sign_in("ada", school.passwords["ada"])
    page.goto("/play/sums/chapter/?chapter=shapes")
    tab.press("Start the quiz")
    for number in range(5):
        asked = page.inner_text("#asked")
        assert [key for key in KEYS if key in page.content()] == ["Right answer"] * ("friends" in asked)
        if "triangle" in asked:
            page.get_by_label("three").press("Space")
            page.get_by_label("Gap 2").fill("Equilateral")
            page.get_by_label("Gap 3").fill("sixty")
            tab.press("Check")
            expect(page.locator("#now")).to_contain_text("Gap 3: ")
            page.get_by_label("Gap 3").fill("60")
        elif "smallest" in asked:
            put_in_order(page, scripted=scripted)
        elif "prime" in asked:
            tab.press("Turn the card", role="link")
        elif "friends" in asked:
            page.get_by_label("8 euros").press("Space")
        else:
            page.get_by_label("Type a number").fill("16")
        tab.picture(f"{asked[:8]} {scripted}")
        if scripted:
            tab.check()
        tab.press("I knew it" if "prime" in asked else "Check")
        if "prime" not in asked:
            tab.press("Next question" if number < 4 else "See my result", role="link")
    expect(page.locator("main")).to_contain_text("5 of 5 right")
    tab.press("See my answers", role="link")
    tab.picture("past")


def test_every_shape_is_answered_in_the_web_app_with_no_server(school, new_web_phone):
    shapes.publish(school)
    install(phone := new_web_phone, phone.address, "ada", school.passwords["ada"])
    school.server.stop()
    start_quiz(phone, "Shapes")
    for number in range(5):
        if "prime" in phone.words(".question"):
            phone.tap("Turn the card")
            phone.find("two factors")
            phone.tap("Not yet")
            continue
        assert not phone.answer("12 euros").correct
        look_at(phone, f"shape {number}")
        phone.tap()
    phone.find("0 of 5 right")


def test_an_expert_writes_gaps_and_an_order(tab_of):
    tab = tab_of("eve", "--role", "expert", "--course", "sums")
    page = tab.page
    page.goto("/studio/sums/question/?chapter=times&kind=gaps")
    page.fill("[name=text]", "Six times [[1]] is $[[2]]$.")
    page.get_by_label("Kind of gap 1").select_option("single")
    page.get_by_label("Gap 1", exact=True).fill("six\n* seven")
    page.get_by_label("Kind of gap 2").select_option("numeric")
    page.get_by_label("Gap 2", exact=True).fill("42")
    page.get_by_text("A passage, or a part").click()
    page.fill("[name=passage]", "Use the **table**.")
    expect(page.locator("#preview strong", has_text="table")).to_be_visible()
    expect(page.locator("#preview .key")).to_contain_text(["seven", "42"])
    tab.picture("editor gaps")
    tab.check()
    tab.click("Save", exact=True)
    tab.click("Write the next part", role="link")
    page.select_option("[name=kind]", "ordering")
    for number, words in enumerate(["one", "three", "two"], 1):
        page.get_by_label(f"Item {number}", exact=True).fill(words)
    page.get_by_label("Move item 3 up").click()
    expect(page.locator("#preview .key")).to_contain_text(["one", "two", "three"])
    expect(page.locator("#preview")).to_contain_text("Use the table.")
    tab.picture("editor order")


def test_an_expert_gives_a_question_variables_and_sees_its_variants(tab_of):
    tab = tab_of("eve", "--role", "expert", "--course", "sums")
    page = tab.page
    page.goto("/studio/sums/question/?chapter=times&kind=expression")
    page.fill("[name=text]", "Expand $<<a>>(x + <<b>>)$.")
    page.fill("[name=answer-text]", "<<a>>x + <<a*b>>")
    page.select_option("[name=form]", "expanded")
    page.get_by_text("Fresh numbers each time").click()
    page.fill("[name=variables]", "a = 7 to 7\nb = -1 to 1 except 0")
    expect(page.locator("#preview")).to_contain_text("It has 2 variants")
    assert sorted(each[:6] for each in page.locator("#preview .key").all_inner_texts()) == ["7x + 7", "7x − 7"]
    tab.picture("editor variables")
    tab.check()
    tab.click("Save", exact=True)
    expect(page.locator("[name=answer-text]")).to_have_value("<<a>>x + <<a*b>>")
