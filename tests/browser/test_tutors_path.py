"""From no class to the chart of a pre-test against a post-test, with students on real phone stores."""

from playwright.sync_api import expect

from mobile_app.device.study import DeviceStudy
from tests.blocking import sync
from tests.mobile_app.playing import answer
from tests.setting_work import phone_with_course

NAMES = [f"Pupil {letter}" for letter in "ABCDEF"]


def sit_the_open_test(profile, right):
    sync(profile)
    study = DeviceStudy(profile, "sums")
    (task,) = (each for each in study.tasks() if each.to_do)
    sitting = study.start_test(task.assignment.id)
    while not sitting.finished:
        sitting = answer(study, sitting, len(sitting.answers) < right)
    study.close(sitting)
    sync(profile)


def test_a_tutor_goes_from_an_empty_class_to_the_gain_between_two_tests(tab_of, school, tmp_path):
    tab = tab_of("teacher", "--role", "tutor", "--course", "sums")
    page, main = tab.page, tab.page.locator("main")

    def follow(name, words, role="link"):
        tab.click(name, role)
        expect(main).to_contain_text(words)

    follow("Classes", "There is no class yet")
    page.get_by_label("Name").fill("7C")
    page.get_by_label("Grade").fill("7")
    page.get_by_label("Arithmetic").check()
    tab.click("Create the class")
    roster = "\n".join(["Name", *NAMES]).encode()
    page.get_by_label("Class list").set_input_files({"name": "7c.csv", "mimeType": "text/csv", "buffer": roster})
    follow("Preview the list", "Check the list", "button")
    follow("Add to 7C", "6 students need a sign-in card", "button")
    follow("Sign-in cards", "Their first password")
    follow("Make the cards", "6 cards to print", "button")
    cards = [card.locator("dd").all_inner_texts()[:2] for card in page.locator(".sign-in-card").all()]
    school.passwords |= dict(cards)
    phones = [phone_with_course(school, tmp_path / username, username) for username, _ in cards]

    follow("Back to the students", NAMES[0])
    follow("Assignments", "Set a test")
    follow("Set a test", "Times tables")
    page.locator("summary", has_text="Grade 6").click()
    for chapter in "Adding", "Times tables":
        page.get_by_label(chapter).check()
    follow("Set the test", "Close now", "button")
    for phone in phones:
        sit_the_open_test(phone, right=1)
    pre_test = page.url
    follow("Today", NAMES[0])
    tab.check()

    page.goto(pre_test)
    follow("Close now", "Copy as a post-test", "button")
    follow("Copy as a post-test", "Times tables")
    follow("Set the test", "Post-test", "button")
    for phone in phones:
        sit_the_open_test(phone, right=10)
    page.goto(page.url.replace("/assignment/", "/progress/"))
    expect(main).to_contain_text("10 of 10")
    follow("Before and after", "products")
    gains = [each.get_attribute("aria-label") for each in page.get_by_role("img", name="points, likely from").all()]
    assert len(gains) == 3  # the whole test, and each of its two notions
    assert all("likely from +" in gain for gain in gains), gains
    tab.check()
