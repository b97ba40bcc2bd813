"""The real app in a real window, used by touch."""

import io
import random
import time
import tomllib
from dataclasses import replace

import pytest
from PIL import Image

from irt.tracer import DAY
from mobile_app.device.study import DeviceStudy
from mobile_app.screens.connection import Connection
from mobile_app.screens.places import ToChapter, ToHome
from mobile_app.screens.studying.routing import screen_at
from notions.authoring.responses import respond
from notions.course.content import Chapter, Notion
from notions.formats.folder.question_file import read_question
from notions.learner.records import Answer, Problem, ProblemReport, SittingEnd, Suggested
from tests import builders
from tests.mobile_app.holding import install, student
from tests.mobile_app.looking import go, widgets
from tests.mobile_app.pictures import illustrate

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


def records(finger, kind):
    return [record for record in finger.visit.profile.store.records("sums", 0) if isinstance(record, kind)]


def best_chapter(finger):
    return finger.visit.study().outline.graph.chapters[records(finger, Suggested)[-1].chapters[0]].title


def see(finger, *texts):
    for text in texts:
        finger.find(text)


def play(finger, count, correct=True):
    for number in range(1, count + 1):
        assert f"Question {number} of {count}" in " ".join(finger.words())
        answer(finger, correct)
        go_on(finger)


def with_questions(toml):
    tables = tomllib.loads(toml)["question"]
    return builders.course(questions=tuple(read_question(table, "doubling", "en") for table in tables))


def start_quiz(finger, chapter="Doubling"):
    finger.tap("Chapters")
    finger.tap(chapter)
    finger.tap("Start the quiz")


def answer(finger, correct=True):
    finger.give(respond(finger.sitting.question, correct, random.Random(0)))
    finger.tap("Check")


def go_on(finger):
    finger.tap("See my result" if finger.sitting.finished else "Next question")


@pytest.mark.parametrize(
    ("correct", "verdict", "headline"), [(True, "Right!", "Chapter mastered!"), (False, "Not quite", "Time to revise")]
)
def test_every_kind_of_question_is_marked_and_explained(offline, correct, verdict, headline):
    with offline(with_questions(EVERY_KIND)) as finger:
        start_quiz(finger)
        seen = []
        for _ in range(5):
            explanation = finger.sitting.question.explanation
            assert explanation not in finger.words()
            answer(finger, correct)
            assert {verdict, explanation} <= set(finger.words())
            seen += finger.words()
            go_on(finger)
        assert headline in finger.words()
        assert any("a[i] = [b]8[/b]" in words for words in seen)
        assert ("That doubles it." in seen) is not correct
        assert [each.correct for each in records(finger, Answer)] == [correct] * 5


def test_a_number_that_cannot_be_read_is_asked_for_again_and_a_skip_is_not_wrong(offline):
    numeric = '[[question]]\nid = "{}"\nkind = "numeric"\ntext = "A half?"\nanswer = 0.5\n'
    with offline(with_questions(numeric.format("one") + numeric.format("two"))) as finger:
        start_quiz(finger)
        for typed, reply in (("half", "Type just a number"), ("0,5", "Right!")):
            finger.give((typed,))
            finger.tap("Check")
            finger.find(reply)
        go_on(finger)
        finger.tap("Skip")
        assert {"Skipped", "0.5"} <= set(finger.words())
        go_on(finger)
        assert {"1 of 2 right", "See my answers"} <= set(finger.words())


def test_with_the_server_off_a_quiz_survives_a_restart_and_syncs_when_it_is_back(school, in_course, launch):
    with in_course() as finger:
        school.server.stop()
        start_quiz(finger)
        for _ in range(2):
            answer(finger, correct=False)
            go_on(finger)
        third = finger.sitting.question

    with launch() as finger:
        finger.find("2 answers are safe on this device")
        finger.tap("Finish my quiz")
        assert "Question 3 of 5" in finger.words()
        assert finger.sitting.question == third
        for _ in range(3):
            answer(finger, correct=False)
            go_on(finger)
        assert {"0 of 5 right", "Adding", "Teaches “sums”, which “Doubling” builds on."} <= set(finger.words())

        finger.tap("The key points of this chapter")
        finger.find("In short.")
        finger.tap("Done")
        finger.tap("Adding")
        finger.tap("About Adding")
        finger.find("A lesson.")
        school.server.start()
        finger.wait_until(lambda: not finger.visit.profile.store.outbox(1), "the sync")

    assert dict(school.query("SELECT kind, count(*) FROM traces_record GROUP BY kind")) == {
        "answer": 5,
        "sitting_end": 1,
        "suggested": 1,
        "followed": 2,
        "lesson_read": 2,
    }


def test_a_newcomer_is_placed_practises_and_later_reviews(offline):
    with offline() as finger:
        see(finger, "Find your starting point", "Not now")
        finger.tap("Find my level")
        see(finger, "Question 1 of 10")
        play(finger, 10, correct=False)
        see(finger, "0 of 10 right", "Where you stand", "The place to work on")
        best = best_chapter(finger)
        finger.back()
        see(finger, f"Go to “{best}”", "Nothing to review today", "10 answers are safe on this device")

        finger.tap("Chapters")
        see(finger, "Doubling", "Times tables", "Later")
        finger.tap("6")
        finger.tap("Adding")
        see(finger, "Start the quiz")
        finger.tap("About Adding")
        see(finger, "A lesson.")
        finger.tap("Done")
        finger.tap("Sums")
        see(finger, "How hard?")
        finger.tap("Easier")
        finger.tap("Start practising")
        assert (finger.sitting.brief.notions, finger.sitting.brief.level) == (("sums",), "easier")
        play(finger, 5)
        see(finger, "5 of 5 right")
        finger.tap("Harder")
        finger.tap("Practise again")
        assert finger.sitting.brief.level == "harder"
        for _ in range(3):
            finger.back()

        finger.visit.study("sums").clock = lambda: time.time() + 200 * DAY
        finger.tap("Review ")
        play(finger, 5)
        see(finger, "Review done")
        finger.back()
        see(finger, "Nothing to review today")
        assert [end.purpose for end in records(finger, SittingEnd)] == ["placement", "practice", "review"]


def test_settings_are_kept_and_a_result_leads_to_a_suggested_chapter(offline, launch):
    from mobile_app.kivy_app.theme import DARK, PALETTE

    with offline() as finger:
        finger.tap("Not now")
        finger.tap(finger.screen.corner)
        small = finger.find("will look like this").font_size
        finger.tap("Dark")
        finger.tap("Huge")
        assert finger.find("will look like this").font_size == pytest.approx(1.4 * small)
        for way in ("My courses", "My PIN", "Change the school's address"):
            see(finger, "Sign out", "Switch student")
            finger.tap(way)
            assert "Settings" not in finger.words()
            finger.back()

    with launch() as finger:
        see(finger, "Doubling", "You are ready for it.")
        assert PALETTE == DARK
        finger.tap("Go to “Doubling”")
        see(finger, "Products")
        finger.tap("Start the quiz")
        finger.tap("Skip")
        see(finger, "Skipped")
        for _ in range(4):
            go_on(finger)
            answer(finger)
        go_on(finger)
        see(finger, "4 of 5 right", "Study next")
        best = finger.visit.study().advice().suggestions[1].chapter.title
        finger.tap(best)
        assert finger.screen.title.text == best
        finger.back()
        see(finger, "4 of 5 right")


def test_a_reported_question_is_replaced_only_before_its_answer_and_a_double_tap_acts_once(offline):
    long = "\n\n".join(["Think again."] * 8)
    questions = tuple(builders.question(f"q{n}", "doubling", text=long, explanation=long + "!") for n in range(7))
    with offline(builders.course(questions=questions)) as finger:
        start_quiz(finger)
        unclear = finger.sitting.question
        finger.tap("Report a problem")
        finger.tap("I do not understand")
        finger.type("note", "What is [b]?")
        finger.tap("Send")
        second = finger.sitting.question
        assert second != unclear
        finger.find("Question 1 of 5")

        finger.give(respond(second, False, random.Random(0)))
        finger.tap("Check", twice=True)
        assert "Not quite" in finger.words()
        view = finger.screen.scroll
        for shown in map(finger.find, ("Right answer", "Why")):
            assert view.y <= shown.to_window(*shown.pos)[1] <= view.y + view.height - shown.height
        finger.tap("Report a problem")
        finger.tap("The answer looks wrong")
        finger.tap("Send")
        assert "Not quite" in finger.words()

        finger.tap("Next question")
        finger.tap("Skip", twice=True)
        assert {"Skipped", "Question 2 of 5"} <= set(finger.words())
        assert [(r.question, r.problem, r.note) for r in records(finger, ProblemReport)] == [
            (unclear.id, Problem.UNCLEAR, "What is [b]?"),
            (second.id, Problem.WRONG_KEY, ""),
        ]
        assert [(each.question == second.id, each.skipped) for each in records(finger, Answer)] == [
            (True, False),
            (False, True),
        ]


def test_a_question_that_cannot_be_shown_is_never_marked_and_only_a_real_fault_is_reported(offline):
    png = io.BytesIO()
    Image.new("RGB", (9, 9)).save(png, "PNG")
    questions = (
        builders.question("sound", "doubling"),
        builders.question("broken", "doubling", text="![A graph](broken.png)"),
        builders.question("absent", "doubling", text="![A graph](absent.png)"),
        builders.question("alone", "times", text="![A graph](absent.png)"),
    )
    media = {"broken.png": png.getvalue()[:30], "absent.png": png.getvalue()}
    with offline(builders.course(questions=questions, media=media), without=["absent.png"]) as finger:
        finger.tap("Find my level")
        see(finger, "Some pictures or sounds of grade 7", "Download 0.1 MB", "Start without them")
        finger.back()
        finger.tap("Chapters")
        finger.tap("Doubling")
        see(finger, "not on this device yet", "Download 0.1 MB")
        finger.tap("Start without them")
        assert finger.sitting.question.id == "sound"
        answer(finger)
        go_on(finger)
        finger.find("1 of 1 right")
        finger.back()

        finger.tap("Times tables")
        finger.tap("Start without them")
        finger.find("its picture or sound is not downloaded yet")
        see(finger, "Nothing to mark")
        assert [each.question for each in records(finger, Answer)] == ["sound"]
        assert [(r.question, r.problem) for r in records(finger, ProblemReport)] == [("broken", Problem.CANNOT_SHOW)]
        assert [(end.right, end.asked) for end in records(finger, SittingEnd)] == [(1, 1)]


def test_a_long_course_is_searched_over_all_grades_and_built_only_as_it_is_scrolled(offline):
    chapters = (
        *builders.CHAPTERS,
        *(Chapter(f"c{n}", f"Topic {n}.", 7, (), ("number",)) for n in range(200)),
        Chapter("equations", "Équations", 9, (), ("roots",)),
    )
    course = builders.course(chapters, per_chapter=1, readings={})
    notions = tuple(Notion("roots", "Racines carrées") if n.id == "roots" else n for n in course.notions)
    with offline(replace(course, notions=notions)) as finger:
        finger.tap("Chapters")
        assert 3 < sum(words.startswith("Topic") for words in finger.words()) < 25
        finger.tap("Topic 30.")
        assert finger.screen.title.text == "Topic 30."
        finger.back()
        for query in ("EQUAT", "carrees rac"):
            finger.type(widgets(finger, "TextField")[0], "nowhere")
            finger.find("Nothing found")
            finger.type(widgets(finger, "TextField")[0], query)
            see(finger, "1 chapter found", "Équations", "Grade 9")


def test_home_leads_to_a_download_that_waits_and_to_a_new_sign_in(school, in_course):
    with in_course() as finger:
        illustrate(school, doubling=4)
        finger.find("A download is waiting")
        finger.tap("My courses")
        finger.find("has an update")
        finger.back()
        finger.visit.profile.set_account(replace(finger.visit.profile.account, token="lapsed"))
        finger.find("Sign in again to reach your school")
        finger.tap("Sign in again")
        finger.find("Join your school")


def test_quizzes_that_were_left_can_each_be_finished_after_a_restart(offline, launch):
    asked = {}
    with offline() as finger:
        for chapter in "Doubling", "Times tables":
            start_quiz(finger, chapter)
            answer(finger)
            asked[chapter] = finger.sitting.question
            go(finger, ToHome())

    with launch() as finger:
        finger.wait_for_the_engine()
        for chapter, question in asked.items():
            finger.tap(chapter)
            assert (finger.sitting.question, "Question 2 of 5" in finger.words()) == (question, True)
            for _ in range(4):
                answer(finger)
                go_on(finger)
            see(finger, "5 of 5 right")
            finger.back()
        assert "Finish my quiz" not in finger.words()
        finger.tap("My last result")
        see(finger, "Times tables", "Study next")
        assert [end.chapter for end in records(finger, SittingEnd)] == ["doubling", "times"]


@pytest.mark.parametrize(("problem", "label"), [("", "Download 0.1 MB"), ("No network.", "Start without them")])
def test_missing_pictures_are_the_main_action_while_the_school_answers(tmp_path, problem, label):
    Image.new("RGB", (9, 9)).save(png := io.BytesIO(), "PNG")
    pictured = builders.question("pictured", "doubling", text="![A graph](graph.png)")
    course = builders.course(questions=(pictured,), media={"graph.png": png.getvalue()})
    install(profile := student(tmp_path, ""), course, ["graph.png"])
    study = DeviceStudy(profile, "sums", connection=lambda: Connection(problem=problem))
    assert screen_at(study, ToChapter("doubling")).main.label == label
    profile.store.close()
