from playwright.sync_api import expect


def test_an_expert_sees_errors_changes_and_advice_and_publishes_by_keyboard(tab_of, school):
    table = school.course_folder / "more.csv"
    table.write_text("chapter,title,grade,prerequisites,expected\n" + "".join(f"c{n},C{n},9,,\n" for n in range(20)))
    school.cinq("import", table, "--course", "sums")
    school.query("UPDATE courses_chapter SET essential = '![](media/gone.png)' WHERE key = 'adding'")
    tab = tab_of("head", "--role", "admin")
    page, main = tab.page, tab.page.locator("main")
    button = page.get_by_role("button", name="Publish to students")

    page.goto("/studio/sums/publish/")
    expect(button).to_be_disabled()
    expect(main).to_contain_text("the image “gone.png” is missing")
    expect(main).to_contain_text("not running out of questions")
    tab.check()
    page.get_by_role("button", name="Next").click()
    expect(main).to_contain_text("16–21 of 21")
    page.get_by_text("No notions, so never ranked").click()
    page.get_by_role("link", name="See all 20").click()
    expect(page.get_by_role("link", name="C19")).to_be_visible()
    tab.check()

    school.query("UPDATE courses_chapter SET essential = '' WHERE key = 'adding'")
    school.query("UPDATE courses_course SET revision = 'mended'")
    tab.click("Back to publishing", "link")
    button.press("Enter")
    expect(main).to_contain_text("Release 2 is live")
    expect(main).to_contain_text("students already have everything")
