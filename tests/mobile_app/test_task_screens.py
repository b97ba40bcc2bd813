"""Assignments and tests by touch, in the real window."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from mobile_app.device.folder import Device
from mobile_app.device.kept_home import kept_home
from mobile_app.device.study import DeviceStudy
from notions.authoring.responses import respond
from tests.blocking import sync
from tests.mobile_app import playing
from tests.mobile_app.holding import install, student
from tests.mobile_app.setting import HOUR, Clocks, a_test, deliver, homework
from tests.mobile_app.test_every_screen import illustrated_course

SET_A_TEST = """
import time
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.courses.models import Course
Assignment.objects.create(
    course=Course.objects.get(), kind="test", title="Autumn check", chapters=["doubling", "times"],
    opens=time.time() - 60, closes=time.time() + 3600, length=3, minutes=10, first="times-4",
).classes.set(SchoolClass.objects.all())
"""


@pytest.fixture
def opened(offline, tmp_path):
    def open_with(*assignments):
        deliver(student(tmp_path / "phone", ""), *assignments)
        return offline()

    return open_with


def start(finger):
    finger.wait_for_the_engine()
    finger.tap("Open the test")
    finger.tap("Start the test")


def give(finger, correct, then="Next"):
    finger.give(respond(finger.sitting.question, correct, random.Random(0)))
    if then:
        finger.tap(then)


def verdict_colours(finger):
    from kivy.graphics import Color

    from mobile_app.kivy_app.theme import PALETTE

    canvases = (each for w in finger.screen.walk(restrict=True) for each in (w.canvas.before, w.canvas))
    inks = {tuple(round(x, 2) for x in each.rgba) for c in canvases for each in c.children if isinstance(each, Color)}
    telling = PALETTE.right, PALETTE.right_soft, PALETTE.wrong_soft
    return inks & {tuple(round(x, 2) for x in colour) for colour in telling}


def test_a_test_comes_by_sync_is_taken_offline_across_a_kill_and_reaches_the_school(school, launch, tmp_path):
    shell = [sys.executable, "-m", "server", "manage", "shell", "-c", SET_A_TEST]
    subprocess.run(shell, env=school.environment, check=True, capture_output=True)
    with launch() as finger:
        finger.sign_in(school.server.address, "ada", school.passwords["ada"])
        finger.tap("Ready, with or without a network")  # nobody asked for the download
        finger.find("Autumn check")
        finger.wait_until(lambda: finger.visit.syncer.rounds, "the first sync to end")
        held = json.loads(school.query("SELECT releases FROM accounts_device")[0][0])
        assert list(held.items()) == [("sums", *school.query("SELECT digest FROM releases_release WHERE live")[0])]
        school.server.stop()
        start(finger)
        assert finger.sitting.question.id == "times-4"
        give(finger, True)
        second = finger.sitting.question.id
    with launch() as finger:
        finger.tap("Finish my test")
        assert finger.sitting.question.id == second
        give(finger, False)
        give(finger, True, "Hand in")
        for words in ("2 of 3 right", "Where you stand", "Study next", "3 answers are safe on this device"):
            finger.find(words)
        assert verdict_colours(finger)
        school.server.start()
        finger.find("Your school has all your answers.")
    assert school.query("SELECT sum(correct), count(*) FROM traces_record WHERE assignment IS NOT NULL") == [(2, 4)]

    sync(new := school.sign_in(Device(tmp_path / "new phone")))
    assert [(end.right, end.asked) for task in DeviceStudy(new, "sums").tasks() for end in task.ends] == [(2, 3)]


def test_no_screen_tells_a_right_answer_from_a_wrong_one_until_the_end(opened, launch, tmp_path):
    def seen_after(correct, test):
        with opened(test) as finger:
            start(finger)
            give(finger, correct)
            quiz = sorted(words for words in finger.words() if not words.endswith("?")), verdict_colours(finger)
        with launch() as finger:
            finger.wait_for_the_engine()
            home = [words for words in finger.words() if "safe on this device" not in words], verdict_colours(finger)
            finger.tap("Hand it in now")
            finger.tap("Hand in")
            finger.find(f"{int(correct)} of 3 right")
        return quiz, home

    quiz, home = seen_after(True, a_test("a"))
    assert (quiz, home) == seen_after(False, a_test("c"))
    assert not {"Progress", "Map", "Chapters"} & set(home[0])
    assert not quiz[1]


def test_when_the_time_is_up_the_answer_on_the_screen_counts_and_the_result_stays_in_reach(opened, monkeypatch):
    clocks = Clocks(monkeypatch)
    with opened(a_test(seconds=90)) as finger:
        start(finger)
        finger.find("1:30 left")
        give(finger, True, then="")
        clocks.wait(90)
        finger.find("Time is up")
        finger.find("2 questions were not reached.")
        finger.back()
        for words in ("Progress", "See my past quizzes", "1 of 3 right", "See my answers"):
            finger.tap(words)
        finger.find("You got this right")


def test_a_test_whose_time_ran_out_while_the_app_was_closed_is_handed_in_at_launch(opened, launch, monkeypatch):
    clocks = Clocks(monkeypatch)
    with opened(a_test(seconds=90)) as finger:
        start(finger)
    clocks.wait(HOUR)
    with launch() as finger:
        finger.find("See my result")
        assert [(end.asked, end.unanswered) for end in finger.visit.study("sums").tasks()[0].ends] == [(3, 3)]


def test_assigned_chapters_lead_home_from_its_first_frame_until_they_are_done(opened, launch):
    with opened(homework()) as finger:
        finger.find("Go to “Doubling”")
        playing.take_quiz(finger.visit.study("sums"), "doubling")
        finger.tap("Week 3")
        finger.find("3 of 5 right")
        finger.back()
        finger.find("Go to “Times tables”")
    with launch() as finger:
        finger.wait_for_the_engine()
        assert kept_home(finger.visit.profile.store, "sums").main.label == "Go to “Times tables”"
        playing.take_quiz(finger.visit.study("sums"), "times")
        finger.find("Up next")


def test_a_test_that_is_waited_for_opens_and_one_that_is_withdrawn_says_so(opened, monkeypatch):
    clocks = Clocks(monkeypatch)
    with opened(a_test(opens=60)) as finger:
        finger.tap("Autumn check")
        finger.tap("Start the test")
        finger.find("It is not open yet.")
        clocks.wait(61)
        finger.wait_until(lambda: not finger.find("Start the test").disabled, "the opening")
        deliver(finger.visit.profile)
        finger.find("Your teacher has taken this back.")


def test_a_test_none_of_whose_pictures_are_here_does_not_use_up_the_go(offline, tmp_path):
    deliver(student(tmp_path / "phone", ""), a_test(chapters=("counting",)))
    course = illustrated_course()
    with offline(replace(course, questions=course.questions[-1:]), ["graph.png"]) as finger:
        start(finger)
        finger.find("Nothing to mark")
        assert finger.visit.study("sums").tasks()[0].to_do


def test_a_test_begun_on_another_device_keeps_its_verdicts_there(opened, tmp_path):
    install(other := student(tmp_path / "tablet", ""))
    deliver(other, test := a_test())
    elsewhere = DeviceStudy(other, "sums")
    playing.answer(elsewhere, elsewhere.start_test(test.id))
    student(tmp_path / "phone", "").store.add(other.store.records("sums"))
    with opened(test) as finger:
        finger.find("Open the test")
        assert "Progress" not in finger.words()
        finger.tap("Open the test")
        finger.find("You began this test on another device.")
        deliver(finger.visit.profile)
        finger.back()
        for words in ("Progress", "See my past quizzes", "Not finished"):
            finger.tap(words)
        assert (finger.words(), verdict_colours(finger)) == (["My past quizzes", "Your test", "Not finished"], set())


@pytest.mark.parametrize("way", ["Progress", "Map"])
def test_a_screen_of_mastery_is_left_when_answers_arrive_from_a_test_on_another_device(opened, tmp_path, way):
    install(other := student(tmp_path / "tablet", ""))
    deliver(other, test := a_test())
    elsewhere = DeviceStudy(other, "sums")
    playing.answer(elsewhere, elsewhere.start_test(test.id))
    with opened(test) as finger:
        finger.wait_for_the_engine()
        finger.tap(way)
        finger.find(f"My {way.lower()}")
        finger.visit.profile.store.add(other.store.records("sums"))
        finger.find("The rest of the course is back once you have finished.")
        assert way not in finger.words()
