from playwright.sync_api import expect

from mobile_app.device.study import DeviceStudy
from notions.learner.mastery import chapter_mastery, shown_percent
from tests.blocking import sync
from tests.chromium import Tab
from tests.mobile_app.playing import take_quiz
from tests.setting_work import phone_with_course


def follow(tab, name):
    tab.press(name, "link")
    tab.check()


def test_a_student_reads_in_french_by_keyboard_what_their_phone_knows(school, tab_of, tmp_path):
    profile = phone_with_course(school, tmp_path / "phone")
    study = DeviceStudy(profile, "sums")
    take_quiz(study, "times", verdicts=[False, True, False, True, False])
    sync(profile)
    on_phone = shown_percent(chapter_mastery(study.learner, ["times"], study.now)["times"].level)

    tab = tab_of("ada")
    tab.press("Français")
    tab.check()
    follow(tab, "Chapitres")
    expect(tab.page.get_by_role("link", name="Times tables")).to_contain_text(f"{on_phone} %")
    for name in "Times tables", "About Times tables", "Progrès", "quiz", "Times tables":
        follow(tab, name)
    for name in "Carte", "Voir", "Mes cours":
        follow(tab, name)


def test_a_right_to_left_lesson_keeps_its_maths_left_to_right_with_no_script(school, browser):
    (school.course_folder / "course.toml").write_text('title = "חשבון"\nlanguage = "he"\n')
    (school.course_folder / "lessons/adding/1.md").write_text("# חיבור\n\nהנקודה $(-3)$ ואחריה $(5-3)$.")
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")
    page = Tab(browser, school.server.address, java_script_enabled=False).sign_in("ada", school.passwords["ada"])
    page.goto("/play/sums/lesson/?chapter=adding&lesson=1")
    first, second = (formula.bounding_box() for formula in page.locator("math").all())
    assert first["x"] > second["x"]
    minuses, threes = (page.locator("math > *").filter(has_text=text).all() for text in "−3")
    boxes = [(minus.bounding_box(), three.bounding_box()) for minus, three in zip(minuses, threes, strict=True)]
    sign, subtraction = (three["x"] - minus["x"] for minus, three in boxes)
    assert 0 < sign < subtraction - 2
