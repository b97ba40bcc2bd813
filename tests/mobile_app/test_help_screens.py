"""Help by touch with no network, in the real window and in the web app."""

from notions.formats.folder.reader import read_course
from tests import builders
from tests.helped import add_help
from tests.web_phone import SENT, install


def test_a_student_works_through_a_question_across_a_restart_and_fixes_it_later(offline, tmp_path):
    course = read_course(add_help(builders.write_folder(tmp_path / "course")))
    with offline(course, grade=6) as finger:
        finger.wait_for_the_engine()
        for words in "Chapters", "Adding", "Start the quiz":
            finger.tap(words)
        finger.tap("worse")
        finger.tap("Check")
        for words in "Give me a hint", "Another hint":
            finger.tap(words)
        for words in "Show me step by step", "Next step":
            finger.tap(words)
    with offline(course, grade=6) as finger:
        finger.wait_for_the_engine()
        finger.tap("Finish my quiz")
        finger.find("Step 2 of 3")
        finger.type(finger.screen.inputs[0].field, "8")
        finger.tap("Check")
        finger.tap("right")
        finger.tap("Check")
        finger.find("You got there!")
        for _question in range(4):
            for words in "Next question", "right", "Check":
                finger.tap(words)
        finger.tap("See my result")
        finger.tap("Fix my mistakes")
        finger.tap("Show the answer")
        for words in "Back to my result", "Fix my mistakes", "right", "Check", "Back to my result":
            finger.tap(words)
        finger.find("You have fixed every mistake.")
        finger.find("4 of 5 right")


def test_the_web_app_keeps_a_hint_over_a_restart_and_sends_it_to_the_school(school, new_web_phone):
    school.cinq("import", add_help(school.course_folder), "--course", "sums")
    school.cinq("publish", "sums")
    install(phone := new_web_phone, school.server.address, "ada", school.passwords["ada"])
    school.server.stop()
    for words in "Chapters", "6", "Adding", "":
        phone.tap(words)
    phone.picture("question with help")
    for words in "Give me a hint", "Another hint", "Show me step by step", "Next step":
        phone.tap(words)
    assert phone.tab.evaluate("document.querySelector('#now').getBoundingClientRect().bottom < innerHeight - 72")
    phone.restart(killed=True)
    phone.tap()
    phone.find("What is 11")
    phone.picture("worked step")
    for _answer in "step", "question":
        phone.tap("Show the answer")
    phone.picture("worked solution")
    phone.tap("Next question")
    assert [each.correct for each in phone.finish_quiz("wrong", "right", "right", "right")] == [False, True, True, True]
    phone.find("2 questions to try again")
    with school.server:
        phone.come_online()
        phone.find(SENT)
    assert school.query("SELECT count(*) FROM traces_record WHERE kind = 'help'") == [(7,)]
