"""From no course to a phone that offers what the expert's tags imply."""

from playwright.sync_api import expect

from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from notions.advice.result import result_of
from notions.learner.brief import Brief
from tests.blocking import sync

TITLES = ["Halves", "Angles", "Maps", "Clocks", "Percentages"]
BANK = "".join(
    f"$CATEGORY: {title}\n\n" + "".join(f"{title}, number {n}? {{=yes ~no ~maybe}}\n\n" for n in range(5))
    for title in TITLES
)


def offered_after_a_perfect_quiz(school, folder, title):
    profile = school.sign_in(Device(folder))
    profile.want("everyday-maths")
    sync(profile)
    study = DeviceStudy(profile, "everyday-maths")
    (chapter,) = (each for each in study.release.outline.chapters if each.title == title)
    sitting = study.start(Brief.of_chapter(chapter.id))
    while not sitting.finished:
        question = sitting.release.question(sitting.next_pick().place)
        sitting = study.answer(sitting, question, tuple(c.id for c in question.choices if c.text == "yes"), 5.0)
    study.close(sitting)
    result = result_of(sitting)
    assert (result.right, result.strategy) == (5, "deepening")
    return [suggestion.chapter.title for suggestion in study.advice().suggestions]


def test_an_expert_creates_imports_tags_and_publishes_and_the_phone_offers_the_tagged_chapter(tab_of, school, tmp_path):
    tab = tab_of("writer", "--role", "expert")
    page, main = tab.page, tab.page.locator("main")

    def go_to(name):
        with page.expect_navigation():
            page.get_by_role("navigation", name="Course").get_by_role("link", name=name).click()

    def publish(number):
        go_to("Publish")
        page.get_by_role("button", name="Publish to students").click()
        expect(main).to_contain_text(f"Release {number} is live")

    def tag(title, kind):
        go_to("Chapters")
        tab.click(title, "link", exact=True)
        page.locator(f"#add-{kind}").press_sequentially("Fractions\n")
        expect(page.locator(f"#{kind} li a")).to_have_text(["Fractions"])

    tab.click("Studio", "link")
    page.get_by_label("Title").fill("Everyday maths")
    tab.click("Create the course")
    go_to("Import")
    file = {"name": "bank.gift", "mimeType": "text/plain", "buffer": BANK.encode()}
    page.get_by_label("File, up to 100").set_input_files(file)
    tab.click("Preview the import")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(main).to_contain_text("25 added")
    publish(1)
    school.cinq("add-class", "7A", "--grade", 7, "--course", "everyday-maths")
    assert "Percentages" not in offered_after_a_perfect_quiz(school, tmp_path / "before", "Halves")

    tag("Percentages", "prerequisites")
    go_to("Chapters")
    tab.click("Halves", "link", exact=True)
    expect(page.locator("#deepening")).not_to_contain_text("Percentages")
    tag("Halves", "expected")
    expect(page.locator("#deepening")).to_contain_text("Percentages")
    tab.check()
    publish(2)
    assert offered_after_a_perfect_quiz(school, tmp_path / "after", "Halves")[0] == "Percentages"
