from playwright.sync_api import expect

from tests.server.studio.authoring import picture

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


def test_an_expert_writes_a_question_and_a_lesson_and_loses_no_text(tab_of, school):
    tab = tab_of("eve", "--role", "expert", "--course", "sums")
    page, warnings = tab.page, []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.goto("/studio/sums/question/?chapter=times")
    page.fill("[name=text]", r"What is $\frac{1}{2}$ of this? ")
    page.set_input_files("[type=file]", {"name": "kite.png", "mimeType": "image/png", "buffer": picture().read()})
    expect(page.locator("#preview img")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("#preview mfrac")).to_be_visible()
    page.get_by_label("Choice 1", exact=True).evaluate(PASTE, "A. one\n*B. two\nC. three")
    expect(page.locator("#preview .key")).to_contain_text("two")
    page.get_by_label("Move choice 2 up").click()
    expect(page.locator("#preview .options li").first).to_contain_text("two")
    tab.check()
    page.select_option("[name=kind]", "short")
    expect(page.get_by_label("Answer 1", exact=True)).to_be_visible()
    page.select_option("[name=kind]", "single")
    expect(page.get_by_label("Choice 1", exact=True)).to_be_visible()
    page.fill("[name=explanation]", "Halve it.")
    expect(page.locator("#preview")).to_contain_text("Halve it.")  # so no preview is still on its way

    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => document.querySelector('.brand').click())")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#unsent")).to_be_visible()
    tab.page = page.context.new_page()
    tab.sign_in("eve", school.passwords["eve"]).close()
    tab.page = page
    tab.click("Save", exact=True)
    expect(page.locator("h1")).to_have_text("Question 13 of 13")
    expect(page.locator("#preview .key")).to_contain_text("two")

    page.goto("/studio/sums/lessons/?chapter=times")
    page.fill("[name=text]", "# Mine\n\n|a|b|\n|-|-|\n|$x^2$|2|")
    expect(page.locator("#preview td msup")).to_be_visible()
    tab.check()
    tab.click("Save", exact=True)
    page.goto("/studio/sums/settings/")
    page.fill("[name=cycle-6]", "Lower")
    page.keyboard.press("Control+s")
    expect(page.locator("#editor > .error")).to_contain_text("none yet for grade 7, 8")
    tab.check()
    page.fill("[name=cycle-6]", "")
    tab.click("Save", exact=True)
    for address in "sums/questions/", "sums/images/", "":
        page.goto(f"/studio/{address}")
        tab.check()
    page.fill("[name=title]", "Geometry")
    tab.click("Create the course", exact=True)
    assert (page.url.endswith("/studio/geometry/"), warnings) == (True, ["beforeunload"])
