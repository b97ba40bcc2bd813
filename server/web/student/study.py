"""One student in one of their courses, for the length of a request."""

import time
from functools import cached_property
from typing import cast

from django.contrib.sessions.backends.base import SessionBase
from django.db.models import QuerySet
from django.utils import timezone

from mobile_app.screens.studying.study import MOST_LEFT, Obstacle, OpenQuiz, Study
from notions.advice.planning.plan import LearnedPlan
from notions.course.grading import Response
from notions.course.question import Question
from notions.course.release import Release
from notions.errors import Refused
from notions.learner.agenda import Task, agenda
from notions.learner.assignment import Assignment
from notions.learner.brief import Brief
from notions.learner.records import UNDATED, Problem, R, Record
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import Entry, SchoolTime, entry_to, questions_in
from server.accounts.models import User
from server.classes.enrolment import grade_of
from server.courses.models import Course
from server.insights.outcomes.contacts import note_contact
from server.insights.planning.delivery import learned_plan
from server.insights.usage.surveys import open_survey_of
from server.sittings import moves, starting
from server.sittings.agenda import given_in, tasks_in
from server.sittings.rebuilding import LoggedSitting, find
from server.traces import log, models
from server.traces.allowance import append_today
from server.traces.learners import Replay, live, replayed
from server.traces.set_work import begun_among, records_for
from server.traces.sittings import records_under, sitting_keys


def studies_of(student: User, courses: QuerySet[Course]) -> list["ServerStudy"]:
    releases = (live(course) for course in courses.only("slug").order_by("title"))
    return [ServerStudy(student, release) for release in releases if release]


class ServerStudy(Study):
    """It reads each thing once. After a change, only its sittings are up to date."""

    session: SessionBase  # of the request
    bell_grace = moves.BELL_GRACE

    def __init__(self, student: User, release: Release) -> None:
        self.student, self.course, self.zone = student, release.manifest.course, timezone.get_default_timezone()
        self._release, self._now = release, time.time()
        self._logged: dict[str, LoggedSitting | None] = {}
        self._records: dict[tuple[str, ...], list[Record]] = {}  # by sittings, until the log is added to

    @property
    def username(self) -> str:
        return self.student.username

    @property
    def release(self) -> Release:
        return self._release

    @property
    def now(self) -> float:
        return self._now

    @property
    def school_time(self) -> SchoolTime:
        return SchoolTime(self._now, self._now)

    @cached_property
    def grade(self) -> int | None:
        return grade_of(self.student.pk)

    @property
    def learner(self) -> Learner:
        return self._replay.learner

    @property
    def learned_plan(self) -> LearnedPlan | None:
        return learned_plan(self.student.pk, self.course)

    @property
    def declined_placement(self) -> bool:
        return bool(self.session.get(f"no placement {self.course}"))

    def decline_placement(self) -> None:
        self.session[f"no placement {self.course}"] = True

    @property
    def near_miss(self) -> tuple[str, str]:
        ticket, response = self.session.get("near miss", ("", ""))
        return ticket, response

    def note_near_miss(self, ticket: str, response: str) -> None:
        self.session["near miss"] = ticket, response

    def choose_grade(self, grade: int) -> None:
        grade_of(self.student.pk, choosing=grade)

    def tasks(self) -> list[Task]:
        return self._tasks

    def tasks_elsewhere(self) -> list[tuple[str, Task]]:
        others = studies_of(self.student, Course.objects.visible_to(self.student).exclude(slug=self.course))
        return [(other.outline.title, task) for other in others for task in other.tasks()]

    def test_begun(self) -> Task | None:
        """Every request asks, so it reads the answers of no test that has ended."""
        student = self.student.pk
        tests = begun_among(student, self.course, [each for each in self._given if each.is_test])
        tasks = agenda(tests, records_for(student, tests), self.now)
        return next((task for task in tasks if entry_to(task, self.school_time) is Entry.AGAIN), None)

    def questions_in(self, test: Assignment) -> int:
        release = starting.sealed_release(self.course) if test.sealed else self.release
        return questions_in(test, release.outline) if release else 0

    def past_sittings(self) -> list[str]:
        return sitting_keys(self.student.pk, self.course)

    def records_of(self, sittings: list[str]) -> list[Record]:
        if (ids := tuple(sittings)) not in self._records:
            opened = min((logged.key.number if (logged := self._logged.get(id)) else 0 for id in ids), default=0)
            self._records[ids] = records_under(self.student.pk, self.course, ids, after=opened)
        return self._records[ids]

    def records_of_kind(self, kind: type[R], since: float = UNDATED) -> list[R]:
        rows = models.Record.objects.log_of(self.student.pk).filter(course=self.course, kind=kind.kind, time__gte=since)
        return cast("list[R]", rows.read())

    @cached_property
    def survey(self) -> str:
        return open_survey_of(self.course)

    def add(self, record: Record) -> None:
        append_today(self.student.pk, [log.entry(record)], self.grade, self.now)
        self._records.clear()

    def sitting(self, id: str) -> Sitting | None:
        if id not in self._logged:
            self._logged[id] = find(id, self.student.pk, self.course)
        return logged.sitting if (logged := self._logged[id]) else None

    def resume(self) -> Sitting | None:
        return self._unfinished

    def left_quizzes(self) -> list[OpenQuiz]:
        return self._left

    def running_test(self) -> Sitting | None:
        return self._keep(starting.running_test(self.student.pk, self.course))

    def is_taken_back(self, test: Sitting) -> bool:
        return all(each.id != test.brief.assignment for each in self._given)

    def secret_of(self, sitting: Sitting) -> str:
        return self._as_logged(sitting).key.secret

    def time_left(self, sitting: Sitting) -> float | None:
        return None if sitting.deadline is None or sitting.finished else sitting.deadline - self.now

    def obstacle_to(self, release: Release, question: Question) -> Obstacle | None:
        name = release.missing_image(question)
        return Obstacle(f"The server cannot read the file {name}.") if name else None

    def start(self, brief: Brief) -> Sitting:
        return self._opened(starting.start_quiz(self.student.pk, self._replay, brief, self.now))

    def start_test(self, id: str) -> Sitting:
        sitting = self._opened(starting.start_test(self.student.pk, self._replay, id, self.now))
        note_contact(self.student.pk, [each for each in self._given if each.id == id], self.now)
        return sitting

    def answer(self, sitting: Sitting, question: Question, response: Response, seconds: float) -> Sitting:
        return self._moved(moves.answer(self._as_logged(sitting), question, response, seconds, self.now))

    def report(self, sitting: Sitting, question: Question, problem: Problem, note: str = "") -> Sitting:
        return self._moved(moves.report(self._as_logged(sitting), question, problem, note, self.now))

    def hand_in(self, sitting: Sitting) -> Sitting:
        return self._moved(moves.hand_in(self._as_logged(sitting), self.now))

    @cached_property
    def _replay(self) -> Replay:
        return replayed(self.student.pk, self.release, self.grade)

    @cached_property
    def _given(self) -> list[Assignment]:
        return given_in(self.student.pk, self.release, self.now)

    @cached_property
    def _tasks(self) -> list[Task]:
        return tasks_in(self.student.pk, self.release, self.now)

    @cached_property
    def _unfinished(self) -> Sitting | None:
        return self._keep(starting.unfinished(self.student.pk, self.course))

    @cached_property
    def _left(self) -> list[OpenQuiz]:
        return [OpenQuiz(*each) for each in starting.left_quizzes(self.student.pk, self.course)[:MOST_LEFT]]

    def _keep(self, logged: LoggedSitting | None) -> Sitting | None:
        return self._moved(logged) if logged else None

    def _moved(self, logged: LoggedSitting) -> Sitting:
        self._logged[logged.key.id] = logged
        self._records.clear()
        return logged.sitting

    def _as_logged(self, sitting: Sitting) -> LoggedSitting:
        logged = self._logged[sitting.id]
        assert logged, "A sitting comes from this study."
        return logged

    def _opened(self, id: str) -> Sitting:
        if not (sitting := self.sitting(id)):
            raise Refused("That quiz was erased as it began.")
        return sitting
