from playwright.sync_api import expect


def test_a_tutor_sets_a_test_copies_it_as_a_post_test_and_withdraws_it(tab_of, school):
    ((number, name),) = school.query("SELECT id, name FROM classes_schoolclass")
    tab = tab_of("teacher", "--role", "tutor", "--class", name)
    page, main = tab.page, tab.page.locator("main")
    page.goto(f"/classes/{number}/assignments/")
    tab.click("Set a test", "link")
    page.get_by_label("Timer").fill("15")
    page.get_by_label("Chosen students").check()
    page.get_by_role("checkbox", name="ada").check()
    page.locator("summary", has_text="Extra time").click()
    page.get_by_role("textbox", name="ada").fill("5")
    page.get_by_role("button", name="Set the test").click()
    expect(page.get_by_role("alert")).to_contain_text("Tick at least one chapter")
    tab.check()

    page.get_by_label("Times tables").check()
    page.get_by_role("button", name="Set the test").click()
    expect(main).to_contain_text("ada, 5 min")
    tab.click("Close now")
    tab.click("Copy as a post-test", "link")
    page.get_by_role("button", name="Set the test").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Post-test: Times tables")
    expect(main).to_contain_text("15 minutes")
    tab.check()

    tab.click("Withdraw")
    tab.check()
    tab.click("Withdraw")
    tab.click("Assignments", "link")
    expect(page.get_by_role("heading", level=2)).to_have_text(["Closed", "Withdrawn"])
    tab.check()
