from playwright.sync_api import expect

from tests.helped import add_help


def test_an_expert_adds_help_is_warned_of_older_apps_and_a_student_uses_it(tab_of, school):
    tab = tab_of("eve", "--role", "expert", "--course", "sums")
    page = tab.page
    page.goto("/studio/sums/question/?question=adding-0")
    page.get_by_text("Hints and worked steps").click()
    for button, row, text in ("Add a hint", "Hint 1", "Halve $x^2$."), ("Add a step", "Step 1", "What is $11 - 3$?"):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_label(row, exact=True)).to_be_focused()
        page.keyboard.type(text)
    page.get_by_label("What step 1 asks for").select_option("numeric")
    page.get_by_label("One accepted answer a line").fill("8")
    expect(page.locator("#preview .step .key")).to_contain_text("8")
    expect(page.locator("#preview msup")).to_be_visible()
    tab.check()
    tab.click("Save", exact=True)
    expect(page.get_by_label("One accepted answer a line")).to_have_value("8")
    page.goto("/studio/sums/publish/")
    expect(page.locator("#changed")).to_contain_text("Older phone apps cannot use this release")

    school.cinq("import", add_help(school.course_folder), "--course", "sums")
    school.cinq("publish", "sums")
    tab = tab_of("cy", "--class", "7A")
    tab.page.goto("/play/sums/chapter/?chapter=adding")
    for label in "Start the quiz", "Give me a hint", "Another hint", "Show me step by step", "Next step":
        tab.click(label)
    expect(tab.page.locator("#now")).to_be_in_viewport()
    tab.check()
    tab.click("Show the answer")
    tab.page.get_by_role("radio", name="right").check()
    tab.click("Check")
    tab.check()
