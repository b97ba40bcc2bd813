from playwright.sync_api import expect

TABLE = "Vraag;Goed;Fout\nHow much is $\\frac{1}{2}$ of ten?;5;2\nWhich is a gas?;Neon;Iron\n"


def test_a_table_is_mapped_previewed_imported_and_corrected(tab_of):
    tab = tab_of("head", "--role", "admin")
    page = tab.page

    def preview(text):
        page.goto("/studio/sums/import/")
        page.get_by_label("File, up to 100").set_input_files(
            {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
        )
        tab.click("Preview the import")

    page.goto("/studio/sums/import/")
    tab.check()
    preview(TABLE)
    for heading, field in ("Vraag", "text"), ("Goed", "key_text"), ("Fout", "wrong"):
        page.get_by_label(heading).select_option(field)
    tab.check()
    tab.click("Preview the import")
    expect(page.locator("article mfrac")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("status").first).to_contain_text("2 added")
    preview(TABLE.replace("Vraag;Goed;Fout", "Question;Right answer;Wrong answer").replace("a gas", "the gas"))
    expect(page.locator("article")).to_contain_text("Keeps its statistics")
    tab.check()
    page.goto("/studio/sums/import/")
    tab.click("GIFT")
    expect(page.get_by_role("main")).to_contain_text("Lessons and Essentials are left out.")
    tab.check()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download sums.gift").click()
    assert "Which is a gas?" in download.value.path().read_text()
    preview(TABLE * 500)
    expect(page.get_by_role("main")).to_contain_text("Waiting for its turn")
    tab.check()
