"""A walk by touch through every screen, in any language. It yields a name wherever there is something to look at."""

import random
import time
from dataclasses import replace

from irt.tracer import DAY
from mobile_app.screens.connection import Download
from mobile_app.screens.settings import password_changed
from notions.authoring.responses import respond
from notions.language import _
from tests.mobile_app.full_disk import no_file_over
from tests.mobile_app.looking import go
from tests.mobile_app.setting import HOUR, a_test, deliver, homework


def every_screen(finger):
    """For a student with no grade and no answers, who lacks a picture of grade 6, and whose school does not answer."""
    finger.wait_for_the_engine()
    yield "grade"
    finger.tap("7")
    for part in (_placement, _chapter, _map, _progress, _week, _tasks, _plan, _survey, _settings, _profiles):
        yield from part(finger)


def _back(finger, times=1):
    for _time in range(times):
        finger.back()


def _first(finger, kind):
    """The first card of the page that holds a widget of that class."""
    from mobile_app.kivy_app.widgets.cards import TapCard

    cards = (each for each in finger.screen.body.walk(restrict=True) if isinstance(each, TapCard))
    return next(card for card in cards if any(type(each).__name__ == kind for each in card.walk(restrict=True)))


def _play(finger, seen):
    while not finger.sitting.finished:
        question, position = finger.sitting.question, len(finger.sitting.answers)
        finger.give(respond(question, position % 3 != 1, random.Random(0)))
        if is_new := question.kind not in seen:
            seen.add(question.kind)
            yield f"{question.kind} question"
        finger.tap(_("Check"))
        if _("Show the answer") in finger.words():
            finger.tap(_("Show the answer"))
        if is_new or position == 1:
            yield f"{question.kind} feedback"
        if not finger.sitting.finished:
            finger.tap(_("Next question"))
    finger.tap(_("See my result"))


def _placement(finger):
    finger.find(_("Find my level"))
    yield "newcomer's home"
    finger.tap(_("Progress"))
    yield "no progress"
    _back(finger)
    finger.tap(_("Find my level"))
    yield "pictures first"
    finger.tap(_("Start without them"))
    finger.tap(_("Report a problem"))
    finger.tap(_("Something else"))
    yield "report"
    finger.tap(_("Go back"))
    yield from _play(finger, set())
    yield "placement's result"
    _back(finger)


def _chapter(finger):
    finger.tap(_("Chapters"))
    yield "chapters"
    finger.tap(_first(finger, "Meter"))
    yield "chapter"
    for name, words in (("lesson", _("Lesson")), ("essential", _("The Essential"))):
        finger.tap(words)
        yield name
        finger.tap(_("Done"))
    finger.tap(_first(finger, "Meter"))
    yield "practice"
    _back(finger)
    finger.tap(_("Start the quiz"))
    yield from _play(finger, {"single"})
    yield "result"
    finger.tap(_("Fix my mistakes"))
    yield "a mistake to fix"
    finger.tap(_("Show the answer"))
    yield "its answer"
    _back(finger)
    finger.visit.study().clock = lambda: time.time() + 5 * DAY
    _back(finger, 2)
    finger.wait_until(lambda: _("Nothing to review today") not in finger.words(), "a review")
    yield "home"


def _map(finger):
    finger.tap(_("Map"))
    yield "map"
    finger.tap(_("Show what is next"))
    yield "neighbourhood"
    _back(finger, 2)


def _progress(finger):
    finger.tap(_("Progress"))
    yield "progress"
    finger.tap(_first(finger, "Badge"))
    yield "area"
    _back(finger)
    finger.tap(_("See my past quizzes"))
    yield "past quizzes"
    finger.tap(_("Your starting point"))
    yield "past result"
    finger.tap(_("See my answers"))
    yield "past quiz"
    _back(finger, 4)


def _week(finger):
    finger.tap(_("Pick a weekly goal"))
    yield "no weekly goal"
    finger.tap("10")
    yield "week"
    finger.tap(_("Remind me"))
    finger.tap(_("Wednesday").capitalize())
    yield "reminder"
    finger.tap(_("Continue"))
    yield "reminder to add"
    finger.tap(_("Done"))


def _tasks(finger):
    test, later = a_test(seconds=600, length=2), a_test("c", 30 * HOUR, 31 * HOUR, title="Spring check")
    deliver(finger.visit.profile, test, homework(closes=72 * HOUR), later)
    finger.find(_("Open the test"))
    yield "home with a test"
    finger.tap(_("From my teacher"))
    yield "tasks"
    finger.tap("Week 3")
    yield "assignment"
    _back(finger)
    finger.tap(test.title)
    yield "before a test"
    finger.tap(_("Start the test"))
    finger.give(respond(finger.sitting.question, True, random.Random(0)))
    yield "test"
    finger.tap(_("Next"))
    _back(finger)
    yield "home in mid-test"
    finger.tap(_("Hand it in now"))
    yield "handing in"
    finger.tap(_("Go back"))
    finger.tap(_("Skip"))
    yield "marks"
    _back(finger)
    finger.find("Week 3")
    finger.wait_until(lambda: test.title not in finger.words(), "the assignment to lead")
    yield "home with an assignment"


def _plan(finger):
    finger.tap(_("Set a goal"))
    yield "no goal"
    finger.tap("Spring check")
    yield "plan for a test"
    finger.tap(_("See the way on the map"))
    yield "map with a plan"
    _back(finger, 2)
    deliver(finger.visit.profile)
    finger.find(_("Next in your plan"))
    yield "home with a plan"


def _survey(finger):
    finger.visit.profile.store.set("surveys", {finger.visit.course: "spring"})
    finger.tap(_("Tell us what you think"))
    yield "survey"
    finger.tap(_("No thanks"))


def _settings(finger):
    visit = finger.visit
    waiting = (Download(visit.course, "a later release", 2_400_000),)
    visit.syncer.connection = replace(visit.syncer.connection, waiting=waiting)
    finger.tap(finger.screen.corner)
    yield "settings"
    finger.tap(_("My courses"))
    yield "courses"
    _back(finger)
    for title, action in ("My password", "Save my password"), ("Join a class", "Join the class"):
        finger.tap(_(title))
        finger.tap(_(action))
        yield title.lower()
        _back(finger)
    go(finger, password_changed())  # only a school that answers leads here
    yield "news"
    finger.tap(_("Done"))
    finger.tap(_("My PIN"))
    for field in ("pin", "again"):
        finger.type(field, "2468")
    yield "new PIN"
    with no_file_over(1):
        finger.tap(_("Save my PIN"))
    yield "problem"
    finger.tap(_("Save my PIN"))


def _profiles(finger):
    finger.tap(_("Switch student"))
    yield "profiles"
    finger.tap("Ada")
    finger.type("pin", "1111")
    finger.tap(_("Unlock"))
    yield "PIN"
    finger.tap(_("I forgot my PIN"))
    finger.tap(_("Sign in"))
    yield "sign-in"
    finger.tap(_("I have a class code"))
    yield "sign-up"
    _back(finger)
    finger.tap(_("I have a pairing code"))
    yield "pairing code"
    _back(finger)
    finger.tap(_("I forgot my password"))
    yield "reset code"
