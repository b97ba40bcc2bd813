"""One table of scenarios, played on a phone that syncs, and then read in the Kivy window and on the server's page."""

import html
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import pytest
from django.test import Client

from mobile_app.device.study import DeviceStudy
from mobile_app.screens import places
from mobile_app.screens.commands import SetGoal, SetWeeklyGoal
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import landing, screen_at
from notions.course.richtext import plain_text
from notions.learner.assignment import Kind
from notions.learner.brief import PLACEMENT, Brief
from notions.learner.mastery import chapter_mastery
from server.accounts.models import User
from server.assignments.setting import Terms
from server.insights.usage.surveys import open_survey
from server.web.student.site import link
from tests.assigning import set_assignment
from tests.blocking import sync
from tests.mobile_app.playing import answer
from tests.server.in_process import study_of


@dataclass
class World:
    study: DeviceStudy
    course: object
    folder: object
    edit: Callable
    cinq: Callable
    monkeypatch: object

    def quiz(self, chapter, right, asked=5):
        sitting = self.study.start(Brief.of_chapter(chapter))
        for number in range(asked):
            sitting = answer(self.study, sitting, number < right)
        self.study.close(sitting)
        return sitting

    def set(self, kind, **terms):
        terms = {"chapters": ["adding"], "classes": list(self.course.classes.all()), "opens": time.time() - 60} | terms
        return set_assignment(self.course, kind, Terms(title="Friday <b>", **terms)).pk

    def publish(self):
        self.cinq("import", self.folder, "--course", "sums")
        self.cinq("publish", "sums")


def reserved_since(world):
    sitting = world.quiz("adding", 1, asked=1)
    world.edit(
        "questions/adding.toml", f'text = "Question {sitting.answers[0].question}?"', 'reserved = true\ntext = "Secret"'
    )
    world.publish()
    return places.ToAnswers(sitting.id)


def just_short_of_mastery(world):
    world.quiz("adding", 4)
    world.monkeypatch.setattr("irt.knowledge.level_of", lambda _belief: 0.747)
    return places.ToChapter("adding")


def goal_reached(world):
    perform(world.study, SetGoal("chapter:counting"), {})
    world.quiz("counting", 5)
    return places.ToResult(world.quiz("counting", 5).id)


def goal_ahead(world):
    perform(world.study, SetGoal("chapter:squares"), {})
    return places.ToResult(world.quiz("counting", 5).id)


def suggested_chapter_left(world):
    sitting = world.quiz("times", 5)
    assert "Squares" in repr(screen_at(world.study, places.ToResult(sitting.id)))
    world.edit("chapters.csv", "squares,Squares,8,products,powers\n", "")
    (world.folder / "questions" / "squares.toml").unlink()
    for lesson in (world.folder / "lessons" / "squares").iterdir():
        lesson.unlink()
    (world.folder / "lessons" / "squares").rmdir()
    world.publish()
    return places.ToResult(sitting.id)


def begun_elsewhere(world):
    id = world.set(Kind.TEST)
    sync(world.study.profile)
    answer(world.study, world.study.start_test(id))
    world.study.profile.store.set("sitting sums", None)
    return places.ToProgress()


def aiming_for(quizzes, place):
    return lambda world: (perform(world.study, SetWeeklyGoal(quizzes), {}), world.quiz("adding", 1), place)[2]


def just_mastered(world):
    while not chapter_mastery(world.study.learner, ["counting"], time.time())["counting"].is_mastered:
        sitting = world.quiz("counting", 5)
    return places.ToResult(sitting.id)


def level_check(right, asked=10, place=None):
    def arrange(world):
        sitting = world.study.start(PLACEMENT)
        for _ in range(asked):
            sitting = answer(world.study, sitting, right)
        world.study.profile.store.set("sitting sums", None)  # as on a device where it was not begun
        return place or places.ToResult(sitting.id)

    return arrange


def untagged(world):
    world.edit("chapters.csv", "squares,Squares,8,products,powers", "squares,Squares,8,,")
    world.publish()
    sync(world.study.profile)
    world.quiz("squares", 3)
    return places.ToChapter("squares")


def homework_after(skipped):
    def arrange(world):
        id, sitting = world.set(Kind.CHAPTERS), world.study.start(Brief.of_chapter("adding"))
        for _ in range(skipped):
            sitting = world.study.answer(sitting, sitting.question, (), 1)
        while not sitting.finished:
            sitting = answer(world.study, sitting, correct=False)
        world.study.close(sitting)
        return places.ToTask(id)

    return arrange


def after_a_quiz(place):
    return lambda world: (world.quiz("adding", 3), place)[1]


@dataclass
class Scenario:
    arrange: Callable  # returns the place to look at
    says: list[str]
    never: list[str] = field(default_factory=list)


SCENARIOS = {
    "a question reserved since": Scenario(reserved_since, ["taken out of the course"], ["Secret"]),
    "mastery of 0.747": Scenario(just_short_of_mastery, ["Learning · 74%"], ["75%"]),
    "a goal reached": Scenario(goal_reached, ["You have reached your goal", "Chapter mastered"], ["Later"]),
    "a goal ahead": Scenario(goal_ahead, ["My plan: Squares"], ["You have reached your goal"]),
    "a suggested chapter that has left": Scenario(suggested_chapter_left, ["5 of 5 right"], ["Squares"]),
    "a test begun elsewhere": Scenario(begun_elsewhere, ["The rest of the course is back"], ["My progress"]),
    "a poor level check": Scenario(level_check(False), ["0 of 10 right", "Foundations first", "Where you stand"]),
    "a perfect level check": Scenario(level_check(True), ["10 of 10 right", "A strong start"], ["Foundations"]),
    "a level check that was left": Scenario(level_check(True, 4, places.ToHome()), ["Find my level"]),
    "the way back to the advice": Scenario(after_a_quiz(places.ToHome()), ["Up next", "My last result"]),
    "an untagged chapter": Scenario(untagged, ["Practise a notion", "5 answered"]),
    "homework that was all skipped": Scenario(homework_after(5), ["Go to “Adding”"], ["0 of 5 right"]),
    "homework that was tried": Scenario(homework_after(4), ["0 of 5 right"], ["Go to “Adding”"]),
    "a newcomer": Scenario(lambda world: places.ToHome(), ["Find my level", "Not now"]),
    "homework": Scenario(lambda world: places.ToTask(world.set(Kind.CHAPTERS)), ["Friday <b>", "Go to “Adding”"]),
    "a test": Scenario(lambda world: places.ToTask(world.set(Kind.TEST, minutes=10)), ["Timer: 10 min"]),
    "set work": Scenario(lambda world: (world.set(Kind.TEST), places.ToTasks())[1], ["To do", "Friday <b>"]),
    "a survey": Scenario(lambda world: (open_survey(world.course), places.ToSurvey())[1], ["Are they varied?", "Send"]),
    "a week under way": Scenario(aiming_for(3, places.ToHome()), ["My week", "1 of 3 quizzes"], ["Streak"]),
    "a week reached": Scenario(aiming_for(1, places.ToWeek()), ["Goal reached", "Streak: 1 week"]),
    "a reminder": Scenario(lambda world: places.ToReminderReady((0, 3), "7:05"), ["07:05", "Monday, Thursday"]),
    "a chapter just mastered": Scenario(just_mastered, ["Chapter mastered!", "5 of 5 right"]),
    "a search": Scenario(lambda world: places.ToChapters(q="POWERS"), ["1 chapter found", "Squares"], ["Adding"]),
    "a lesson": Scenario(lambda world: places.ToLesson("adding", 1), ["A lesson."]),
    "no goal": Scenario(lambda world: places.ToPlan(), ["What are you aiming for?"]),
    "practice": Scenario(after_a_quiz(places.ToPractice("sums")), ["How hard?", "5 answered"]),
    "progress": Scenario(after_a_quiz(places.ToProgress()), ["My level", "Learning: 1"]),
    "an area": Scenario(after_a_quiz(places.ToArea()), ["5 answered"]),
    "past quizzes": Scenario(after_a_quiz(places.ToPast()), ["Today · 3 of 5 right"]),
    "the map": Scenario(after_a_quiz(places.ToMap(6)), ["of 2 chapters mastered", "Counting"]),
    "the way with no goal": Scenario(lambda world: places.ToWay(), ["My map", "chapters mastered"]),
    "around a chapter": Scenario(
        after_a_quiz(places.ToNeighbours("doubling")), ["It builds on", "It opens", "Squares"]
    ),
}


def in_the_window(window, settle, study, place):
    from mobile_app.kivy_app.screen_page import ScreenPage

    window.add_widget(page := ScreenPage(print, can_go_back=False))
    place = landing(study, place)
    page.show(screen_at(study, place), place)
    settle()
    return [words for each in page.walk() if hasattr(each, "document") and (words := plain_text(each.document))]


def on_the_page(place):
    browser = Client()
    browser.force_login(User.objects.get(username="ada"))
    page = browser.get(link("sums", place), follow=True).content.decode().partition('<div class="screen"')[2]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_the_app_and_the_page_say_the_same(scenario, sums, folder, edit, cinq, monkeypatch, tmp_path, window, settle):
    study = study_of("ada", "sums", tmp_path)
    place = scenario.arrange(World(study, sums, folder, edit, cinq, monkeypatch))
    sync(study.profile)

    drawn, page = in_the_window(window, settle, study, place), on_the_page(place)

    assert [words for words in drawn if " ".join(words.split()) not in page] == []
    for client in " ".join(drawn), page:
        assert [words for words in scenario.says if words not in client] == []
        assert [words for words in scenario.never if words in client] == []
