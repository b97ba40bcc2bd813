"""From what a teacher has to a student's quiz, through “A new course”."""

import pytest
from playwright.sync_api import expect

from notions.formats.folder.zipped import zipped
from tests.oatutor import book_files

NOTES = (
    b"# Rome\n\n## Kings\n\nThe last king was **Tarquin** the Proud.\n\n# Gaul\n\nIt was mapped in 1750 by Cassini.\n"
)
MATERIAL = {
    "notes": ("notes.md", NOTES, "The last king was"),
    "terms": ("", "perro - dog\ngato - cat\ncasa - house", "house"),
    "book": ("book.zip", zipped(book_files()), "Expand the brackets"),
}


@pytest.mark.parametrize("kind", MATERIAL)
def test_material_is_imported_tried_given_to_a_class_and_asked(tab_of, kind):
    name, content, asked = MATERIAL[kind]
    page = (tab := tab_of("head", "--role", "admin")).page
    tab.click("Studio", "link")
    page.get_by_label("Title").fill("Mine")
    if name:
        page.get_by_label("A file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    else:
        page.get_by_label("Or paste").fill(content)
    tab.picture("new course")
    tab.click("Create the course")
    if kind == "notes":
        page.get_by_label("Gaul").select_option("lesson")
        tab.click("Import", exact=True)  # which shows the changed preview first
        expect(page.locator("ul.chapters li")).to_have_count(1)
        page.get_by_label("Gaul").select_option("chapter")
        tab.click("Update the chapters")
    tab.check()
    tab.picture(f"preview of {kind}")
    tab.click("Import", exact=True)
    tab.check()
    tab.picture("next steps")
    tab.click("Take its quiz")
    expect(page.get_by_role("main")).to_contain_text(asked)
    tab.check()
    tab.picture(f"trial of {kind}")
    while page.get_by_role("button", name="Skip").count():
        tab.click("Skip")
        with page.expect_navigation():
            page.locator("[data-main]").click()
    expect(page.get_by_role("status").first).to_contain_text("You got 0 of")
    page.get_by_label("7A", exact=True).check()
    tab.click("Publish and give it")
    student = tab_of("ada")
    student.click("Mine", "link")
    with student.page.expect_navigation():
        student.page.locator("[data-main]").click()
    student.page.goto("/play/mine/map/")
    assert ("CC BY 4.0" in student.page.content()) == (kind == "book")
    student.page.goto("/play/mine/chapters/")
    student.click({"notes": "Rome", "terms": "Mine", "book": "Brackets"}[kind], "link")
    student.click("quiz")
    expect(student.page.get_by_role("main")).to_contain_text(asked)
