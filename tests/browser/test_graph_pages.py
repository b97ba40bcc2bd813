from playwright.sync_api import expect

_LOOSE_ENDS = """() => [...document.querySelectorAll(".sheet path")].filter((line) => {
  const touches = (length, id) => {
    const { x, y } = line.getPointAtLength(length).matrixTransform(line.getScreenCTM());
    const box = document.getElementById(id).getBoundingClientRect();
    return Math.min(Math.abs(x - box.left), Math.abs(x - box.right)) < 2 && box.top < y && y < box.bottom;
  };
  return !touches(0, line.dataset.start) || !touches(line.getTotalLength(), line.dataset.end);
}).length"""


def test_the_graph_is_explored_and_suggestions_are_judged_by_keyboard(tab_of):
    tab = tab_of("expert", "--role", "expert", "--course", "sums")
    page, keys = tab.page, tab.page.keyboard
    page.goto("/studio/sums/graph/?q=powers")
    expect(page.locator(".found")).to_have_text(["Squares Found"])
    tab.check()
    page.goto("/studio/sums/graph/")
    assert page.evaluate(_LOOSE_ENDS) == 0
    page.get_by_role("button", name="Find").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        keys.press(key)
    expect(page.get_by_role("link", name="Squares")).to_be_focused()
    assert sorted(page.locator(".box[data-role=before]").all_inner_texts()) == ["Doubling", "Times tables"]
    tab.check()
    with page.expect_navigation():
        keys.press("Enter")
    expect(page.locator(".notion")).to_have_text(["products", "powers"])
    assert page.evaluate(_LOOSE_ENDS) == 0
    tab.check()

    tab.press("Edit this chapter’s tags", "link")
    page.get_by_label("Accept sums").press("Enter")
    expect(page.locator("#prerequisites li a")).to_have_text(["products", "sums"])
    expect(page.get_by_label("Accept number")).to_be_focused()
    tab.check()
    page.get_by_label("Dismiss number").press("Enter")
    expect(page.get_by_text("Dismissed “number”.")).to_be_focused()
