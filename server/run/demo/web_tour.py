"""The web app's half of `cinq demo --headless`: a second student, in Chromium."""

import os
from pathlib import Path

from notions.course.release import Release
from notions.learner.brief import Brief
from notions.learner.records import Answer, Record
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from server.accounts.models import Role
from server.accounts.passwords import new_password
from server.accounts.people import add_user
from server.classes.enrolment import enrol
from server.classes.models import SchoolClass
from server.run.demo.chromium import PROGRAM, Chromium
from server.run.demo.school import COURSE, VISITOR_GRADE
from server.run.demo.thumb import Answered, Thumb
from server.traces.learners import opened
from server.web.app.files import app_files

_SENT = "Your school has all your answers."


class WebTour:
    def __init__(self, folder: Path, address: str) -> None:
        self._profile, self._address, self._password = folder / "browser", f"{address}/app/", new_password()
        self._student = add_user("browser", Role.STUDENT, self._password, "Demo student in a browser")
        enrol(SchoolClass.objects.get(grade=VISITOR_GRADE), self._student)
        self._browser: Chromium | None = None

    @staticmethod
    def can_run() -> bool:
        return bool(PROGRAM) and os.name == "posix" and app_files().is_installed

    def install(self) -> None:
        self.restart()
        self._thumb.fill(username=self._student.username, password=self._password)
        self._thumb.tap()
        self._thumb.tap("Ready, with or without a network")  # a course with work set downloads by itself
        self._thumb.find("Ready to work offline")

    def restart(self) -> None:
        self.close()
        self._browser = Chromium(self._profile)
        self._thumb = Thumb(self._browser.new_tab())
        self._thumb.tab.open(self._address)

    def quiz(self, chapter: str) -> tuple[list[Answered], str]:
        """It takes the first choice of each question. Gives the answers, and what the result's main button says."""
        for words in "Chapters", chapter, "Start the quiz":
            self._thumb.tap(words)
        given = self._thumb.finish_quiz(*[""] * 5)
        advice = self._thumb.words("[data-main]")
        self._thumb.go_home()
        return given, advice

    def sent(self) -> list[Answer]:
        """Waits until the server has every answer."""
        self._thumb.come_online()
        self._thumb.find(_SENT)
        return [each for each in self._student.records.order_by("time").read() if isinstance(each, Answer)]

    def await_release(self, release: Release) -> None:
        self._thumb.come_online()
        self._thumb.wait_until(lambda: release.digests <= self._thumb.stored_files(), "the new release")
        self.restart()

    def asked_here(self, chapter: str, answers: list[Answer]) -> list[str]:
        """The questions that CPython picks, given the answers of one quiz."""
        first = answers[0]
        earlier: list[Record] = list(self._student.records.filter(time__lt=first.time).order_by("time").read())
        learner = Learner.new(opened(COURSE, first.release), VISITOR_GRADE).after(earlier)
        id = next(each.id for each in learner.release.outline.graph.chapters.values() if each.title == chapter)
        sitting, picked = Sitting.start(first.sitting, learner, Brief.of_chapter(id), first.time - first.seconds), []
        for answer in answers:
            picked.append(sitting.question.id)
            sitting = sitting.after(answer)
        return picked

    def close(self) -> None:
        if self._browser:
            self._browser.close()
