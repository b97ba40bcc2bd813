"""The real app in a real window, used by touch."""

import random

import pytest

from notions.simulation import respond

EVERY_KIND = r"""
[[question]]
id = "single"
text = 'Which is $\frac{1}{2}$ of a[i] = [b]8[/b]?'
choices = [{ text = "4", correct = true }, { text = "16", feedback = "That doubles it." }]
explanation = "Halve eight."

[[question]]
id = "multiple"
kind = "multiple"
text = "Which are even?"
choices = [{ text = "2", correct = true }, { text = "4", correct = true }, { text = "5" }]
explanation = "They end in an even digit."

[[question]]
id = "numeric"
kind = "numeric"
text = "Write a half as a number."
answer = 0.5
explanation = "One divided by two."

[[question]]
id = "short"
kind = "short"
text = "Name the answer to an addition."
answer = "sum"
explanation = "Adding gives a sum."

[[question]]
id = "matching"
kind = "matching"
text = "Match each to its double."
pairs = [{ prompt = "1", match = "2" }, { prompt = "3", match = "6" }, { prompt = "5", match = "10" }]
explanation = "Add each to itself."
"""


def with_questions(school, toml):
    (school.course_folder / "questions" / "doubling.toml").write_text(toml)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")


def start_quiz(finger, chapter="Doubling"):
    finger.tap("Chapters")
    finger.tap(chapter)
    finger.tap("Start the quiz")


def answer(finger, correct=True):
    finger.give(respond(finger.screen.question, correct, random.Random(0)))
    finger.tap("Check")


def go_on(finger):
    finger.tap("See my result" if finger.screen.sitting.finished else "Next question")


@pytest.mark.parametrize(
    ("correct", "verdict", "headline"), [(True, "Right!", "Ready to go deeper"), (False, "Not quite", "Time to revise")]
)
def test_every_kind_of_question_is_marked_and_explained(school, in_course, correct, verdict, headline):
    with_questions(school, EVERY_KIND)
    with in_course() as finger:
        start_quiz(finger)
        seen = []
        for _ in range(5):
            explanation = finger.screen.question.explanation
            assert explanation not in finger.words()
            answer(finger, correct)
            assert {verdict, explanation} <= set(finger.words())
            seen += finger.words()
            go_on(finger)
        assert headline in finger.words()
        assert any("a[i] = [b]8[/b]" in words for words in seen)
        assert ("That doubles it." in seen) is not correct
        finger.find("Your school has all your answers.")
    assert school.query("SELECT correct FROM traces_record WHERE kind = 'answer'") == [(correct,)] * 5


def test_a_number_that_cannot_be_read_is_asked_for_again_and_a_skip_is_not_wrong(school, in_course):
    numeric = '[[question]]\nid = "{}"\nkind = "numeric"\ntext = "A half?"\nanswer = 0.5\n'
    with_questions(school, numeric.format("one") + numeric.format("two"))
    with in_course() as finger:
        start_quiz(finger)
        for typed, reply in (("half", "Type just a number"), ("0,5", "Right!")):
            finger.give((typed,))
            finger.tap("Check")
            finger.find(reply)
        go_on(finger)
        finger.tap("Skip")
        assert {"Skipped", "0.5"} <= set(finger.words())
        go_on(finger)
        assert {"1 of 2 right", "Keep going"} <= set(finger.words())


def test_with_the_server_off_a_quiz_survives_a_restart_and_syncs_when_it_is_back(school, in_course, launch):
    with in_course() as finger:
        school.server.stop()
        start_quiz(finger)
        for _ in range(2):
            answer(finger, correct=False)
            go_on(finger)
        third = finger.screen.question

    with launch() as finger:
        finger.find("2 answers are safe on this device")
        finger.tap("Arithmetic")
        finger.tap("Finish my quiz")
        assert "Question 3 of 5" in finger.words()
        assert finger.screen.question == third
        for _ in range(3):
            answer(finger, correct=False)
            go_on(finger)
        assert {"0 of 5 right", "Adding", "Teaches “sums”, which you needed for this quiz."} <= set(finger.words())

        finger.tap("The key points of this chapter")
        finger.find("In short.")
        finger.tap("Done")
        finger.tap("Adding")
        finger.tap("About Adding")
        finger.find("A lesson.")
        school.server.start()
        finger.wait_until(lambda: not finger.app.visit.profile.store.outbox(1), "the sync")

    assert dict(school.query("SELECT kind, count(*) FROM traces_record GROUP BY kind")) == {
        "answer": 5,
        "sitting_end": 1,
        "suggested": 1,
        "followed": 2,
        "lesson_read": 2,
    }
