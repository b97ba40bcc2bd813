"""An admin sets up a school's people, and a student joins and recovers their account."""

PASSWORD = "violet ladder 9"


def press(tab, name, role="button"):
    with tab.page.expect_navigation():
        tab.page.get_by_role(role, name=name, exact=True).click()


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
    press(tab, "Make the account")
    tab.check()
    password = page.inner_text("#password")

    page.goto("/join/class/?code=ABCD-2345")
    fill(page, name="Zoé", username="zoe", new_password=PASSWORD, again="a slip")
    press(tab, "Join the class")
    tab.check()
    fill(page, new_password=PASSWORD, again=PASSWORD)
    press(tab, "Join the class")
    page.goto("/school/students/?q=zoe")
    tab.check()
    press(tab, "Zoé", "link")
    tab.check()
    student = page.url
    press(tab, "Make a reset code")
    code = page.inner_text("#code")
    page.goto("/account/reset-code/")
    fill(page, username="zoe", reset_code=code, new_password=PASSWORD, again=PASSWORD)
    press(tab, "Save my password")
    assert "Your password is changed" in page.inner_text("main")
    page.goto(student)
    press(tab, "Erase…", "link")
    tab.check()
    fill(page, username="zoe")
    press(tab, "Erase for good")
    assert "is erased" in page.inner_text("main")
    assert not any("Zoé".encode() in file.read_bytes() for file in school.home.glob("cinq.sqlite3*"))

    for address in "staff/", "courses/", "courses/course/?course=sums", "app/":
        page.goto(f"/school/{address}")
        tab.check()
    press(tab, "Sign out")
    press(tab, "I forgot my password", "link")
    tab.check()
    tab.sign_in("tutor", password)
    press(tab, "Tutor", "link")
    tab.check()
