"""The maths keypad and the line that says how an answer was read, on the server's pages and in the web app."""

from playwright.sync_api import expect

from tests import every_kind
from tests.web_phone import install, start_quiz


def publish(school):
    every_kind.add_typed_to(school.course_folder)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")


def test_the_servers_page_types_from_its_keypad_and_shows_the_reading(school, tab_of):
    publish(school)
    tab = tab_of("ada")
    page = tab.page
    page.goto("/play/sums/chapter/?chapter=typed")
    page.locator("[data-main]").first.click()
    page.locator(".maths-entry input").press_sequentially("2(x")
    expect(page.locator("output")).to_have_text("A bracket is not closed.")
    for sign in "▫²", "−":
        page.get_by_role("button", name=sign, exact=True).click()
    page.keyboard.type("4)")
    expect(page.locator("output")).to_have_text("Read as: 2(x² − 4)")
    page.get_by_text("More signs").click()
    tab.check()
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("alert")).to_contain_text("not fully factorised")
    page.locator(".maths-entry input").fill("(x-2)(x+2)2")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Right!")


def test_the_web_app_reads_and_marks_maths_itself(school, new_web_phone):
    publish(school)
    install(phone := new_web_phone, school.server.address, "ada", school.passwords["ada"])
    start_quiz(phone, "Factorising")
    phone.find("More signs")
    school.server.stop()
    name = phone.tab.evaluate("document.querySelector('.maths-entry input').name")
    phone.fill(**{name: "2(√(x^4)-4"})
    phone.tap(")", ".keypad button")
    phone.find("Read as: 2(√(x⁴) − 4)")
    phone.tap("Check")
    phone.find("not fully factorised")
    phone.find("Read as: 2(√(x⁴) − 4)")
    phone.picture("typed maths")
    phone.tap("Check")
    phone.find("2(x + 2)(x − 2)")
