"""An admin sets up a school's people, and a student joins and recovers their account."""

PASSWORD = "violet ladder 9"


def fill(page, **fields):
    for name, text in fields.items():
        page.fill(f"[name={name}]", text)


def test_an_admin_adds_a_tutor_and_looks_after_a_student_who_joined_by_code(school, tab_of):
    school.query("UPDATE classes_schoolclass SET join_code = 'ABCD-2345'")
    tab = tab_of("head", "--role", "admin")
    page = tab.page
    page.goto("/school/staff/new/")
    fill(page, name="Tutor", username="tutor")
    page.get_by_label("Arithmetic").check()
    tab.check()
    tab.click("Make the account", exact=True)
    tab.check()
    password = page.inner_text("#password")

    page.goto("/join/class/?code=ABCD-2345")
    fill(page, name="Zoé", username="zoe", new_password=PASSWORD, again="a slip")
    tab.click("Join the class", exact=True)
    tab.check()
    fill(page, new_password=PASSWORD, again=PASSWORD)
    tab.click("Join the class", exact=True)
    page.goto("/school/students/?q=zoe")
    tab.check()
    tab.click("Zoé", "link", exact=True)
    tab.check()
    student = page.url
    tab.click("Make a reset code", exact=True)
    code = page.inner_text("#code")
    page.goto("/account/reset-code/")
    fill(page, username="zoe", reset_code=code, new_password=PASSWORD, again=PASSWORD)
    tab.click("Save my password", exact=True)
    assert "Your password is changed" in page.inner_text("main")
    page.goto(student)
    tab.click("Erase…", "link", exact=True)
    tab.check()
    fill(page, username="zoe")
    tab.click("Erase for good", exact=True)
    assert "is erased" in page.inner_text("main")
    assert not any("Zoé".encode() in file.read_bytes() for file in school.home.glob("cinq.sqlite3*"))

    for address in "staff/", "courses/", "courses/course/?course=sums", "app/":
        page.goto(f"/school/{address}")
        tab.check()
    tab.click("Sign out", exact=True)
    tab.click("I forgot my password", "link", exact=True)
    tab.check()
    tab.sign_in("tutor", password)
    tab.click("Tutor", "link", exact=True)
    tab.check()
