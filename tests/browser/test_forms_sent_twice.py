"""`Tab` sends each form twice in every browser test. These count what the two did."""

from playwright.sync_api import expect


def test_a_form_that_arrives_twice_is_carried_out_once_and_back_does_not_repeat_it(tab_of, school):
    tab, posts = tab_of("head", "--role", "admin"), []
    tab.page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    tab.page.goto("/classes/1/students/")
    tab.page.locator("form[action$='add/'] [name=name]").fill("Cleo Twice")
    with tab.page.expect_navigation():
        tab.page.keyboard.press("Enter")
    expect(tab.page.locator("main")).to_contain_text("Added Cleo Twice")
    assert (len(posts), len(set(posts))) == (2, 1)
    tab.page.go_back()
    tab.page.go_forward()
    assert school.query("SELECT count(*) FROM accounts_user WHERE name = 'Cleo Twice'") == [(1,)]
    assert school.query("SELECT count(*) FROM accounts_staffaction WHERE words LIKE 'Added Cleo%'") == [(1,)]
    tab.page.goto("/account/log/")
    tab.check()
    tab.picture("log")


def test_a_tab_from_before_a_sign_in_offers_to_send_its_form_again(tab_of, school):
    tab = tab_of("head", "--role", "admin")
    old = tab.page.context.new_page()
    old.goto("/classes/1/students/")
    old.locator("form[action$='add/'] [name=name]").fill("Cleo Late")
    tab.click("Sign out")
    tab.sign_in("head", school.passwords["head"])
    old.locator("form[action$='add/'] [name=name]").press("Enter")
    expect(old.get_by_role("heading", level=1)).to_have_text("That page was out of date")
    old.get_by_role("button", name="Send it again").click()
    expect(old.locator("main")).to_contain_text("Added Cleo Late")
