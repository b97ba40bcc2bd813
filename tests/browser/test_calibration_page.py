"""An admin opts in to sending totals, and out again."""


def test_an_admin_reads_what_is_sent_and_chooses(school, tab_of):
    tab = tab_of("head", "--role", "admin")
    tab.page.goto("/school/calibration/?course=sums")
    assert "This school sends nothing" in tab.page.inner_text("main")
    tab.check()
    tab.click("Contribute totals")
    assert "This school contributes" in tab.page.inner_text("main")
    tab.check()
    tab.picture("calibration")
    tab.click("Stop contributing")
    assert "This school sends nothing" in tab.page.inner_text("main")
