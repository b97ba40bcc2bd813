from playwright.sync_api import expect


def test_a_chapter_is_tagged_by_keyboard_alone_and_the_preview_follows(tab_of):
    tab = tab_of("expert", "--role", "expert", "--course", "sums")
    page, keys = tab.page, tab.page.keyboard
    page.goto("/studio/sums/chapter/?chapter=counting")
    field, chips = page.get_by_role("combobox", name="Add an expected notion"), page.locator("#expected li a")
    expect(page.locator("#deepening")).not_to_contain_text("products")
    field.focus()
    keys.type("pro\nTallies\n")  # without waiting for the options
    expect(chips).to_have_text(["number", "products", "Tallies"])
    expect(page.locator("#deepening")).to_contain_text("products")
    expect(working := page.locator("#deepening .working").last).to_be_hidden()
    page.get_by_text("How the scores work").evaluate("(summary) => summary.click()")
    expect(working).to_be_visible()
    expect(field).to_be_focused()
    keys.type("sum")
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(["sums", "Create “sum”"])
    tab.check()
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(chips).to_have_text(["number", "products", "Tallies", "sum"])

    page.get_by_label("Remove products").press("Enter")
    expect(page.get_by_label("Remove Tallies")).to_be_focused()
    expect(page.locator("#deepening")).not_to_contain_text("products")
    page.get_by_role("button", name="Undo").press("Enter")
    expect(chips).to_have_text(["number", "Tallies", "sum", "products"])
    expect(field).to_be_focused()

    page.goto("/studio/sums/chapter/?chapter=squares")
    tags = page.locator(".chips li")
    expect(tags).to_have_count(2)
    accept = page.get_by_role("button", name="Accept").first
    expect(accept).to_be_visible()
    accept.press("Enter")
    expect(tags).to_have_count(3)

    page.get_by_text("Title, grade and order").click()
    page.get_by_role("link", name="Remove this chapter").click()
    expect(page.get_by_text("What becomes of 12 questions")).to_be_visible()
    tab.check()


def test_lists_reorder_tag_group_and_merge_without_losing_the_focus(tab_of):
    tab = tab_of("expert", "--role", "expert", "--course", "sums")
    page, keys = tab.page, tab.page.keyboard
    page.goto("/studio/sums/")
    page.get_by_label("Move up: Adding").press("Enter")
    expect(page.locator(".name a").first).to_have_text("Adding")
    expect(page.get_by_label("Move up: Adding")).to_be_focused()
    page.get_by_label("Search").fill("products")
    expect(page.locator(".name a")).to_have_count(3)
    page.get_by_label("All 3").press("Space")
    keys.press("Enter")
    keys.type("numb")
    expect(page.get_by_role("option", name="Create “numb”")).to_be_visible()
    page.get_by_role("option", name="number").click()
    keys.press("Enter")
    expect(page.locator("#news")).to_contain_text("“number” is now an expected notion of 3 chapters.")
    expect(page.get_by_role("combobox", name="Notion", exact=True)).to_be_focused()
    expect(page.locator("#tick-count")).to_have_text("3 ticked")
    expect(page.locator(".name a")).to_have_count(3)
    tab.check()

    page.goto("/studio/sums/notions/")
    page.get_by_role("checkbox", name="powers").click()
    page.get_by_role("checkbox", name="sums").click(modifiers=["Shift"])
    keys.press("Enter")
    keys.type("Calculation\n")
    expect(page.locator("#news")).to_contain_text("Put 3 notions in the unit “Calculation”.")
    tab.check()
    page.get_by_role("button", name="Merge…").click()
    page.get_by_role("radio", name="products").check()
    tab.check()
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text("Merged 3 notions into “products”.")).to_be_visible()
    tab.check()
