"""From no class to printed cards, and on to the next year."""

import re

from playwright.sync_api import expect

from mobile_app.device.background import finish
from mobile_app.device.folder import Device

ROSTER = "Liste des élèves\nNom;Prénom\n" + "".join(f"Martin;Élève {letter}\n" for letter in "ABCDEFGHI")


def test_a_tutor_makes_a_class_and_its_cards_and_an_admin_ends_its_year(tab_of, school, tmp_path):
    tab = tab_of("teacher", "--role", "tutor")
    page, main = tab.page, tab.page.locator("main")

    def press(name, words, role="button"):
        tab.click(name, role)
        expect(main).to_contain_text(words)
        tab.check()

    def upload(text, words):
        page.get_by_label("Class list").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
        )
        press("Preview the list", words)

    press("Classes", "There is no class yet", "link")
    page.get_by_label("Name").fill("7A")
    page.get_by_label("Grade").fill("7")
    tab.click("Create the class")
    upload("Nom\n1234\n", "a.csv, row 2")
    upload(ROSTER, "Check the list")
    press("Add to 7A", "9 students need a sign-in card")
    press("Sign-in cards", "Their first password", "link")
    press("Make the cards", "9 cards to print")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 2
    username, password, address = page.locator(".sign-in-card").first.locator("dd").all_inner_texts()
    assert finish(Device(tmp_path).sign_in(f"http://{address}", username, password))
    tab.click("Back to the students", "link")
    press("Reset code for", "It works once")
    tab.click("Back to the students", "link")
    page.get_by_label("Everyone").check()
    press("Take out of the class", "Take 9 students out of 7A?")
    press("Settings", "Name and grade", "link")

    tab = tab_of("head", "--role", "admin")
    page, main = tab.page, tab.page.locator("main")
    page.goto("/school/year-end/")
    tab.check()
    page.get_by_label("Next year for 7A").last.select_option("Leaves the school")
    press("Preview the new year", "9 leavers")
    press("Begin the new year", "The new year has begun")
    expect(main).to_contain_text(username)
