from playwright.sync_api import expect


def test_pages_work_under_a_policy_that_stops_injected_script(tab_of):
    tab = tab_of("head", "--role", "admin")
    page = tab.page
    expect(page.locator("main")).to_contain_text("Last backup")
    tab.check()
    page.goto("/join/")
    assert page.evaluate("document.images[0].naturalWidth")
    tab.check()
    page.goto("/api/docs")
    for button in "[data-path='/api/health']", ".try-out__btn", ".execute":
        page.click(button)
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')
    assert tab.complaints == []
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
