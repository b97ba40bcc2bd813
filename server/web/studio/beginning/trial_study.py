"""An author as the student of one quiz of their draft. It is kept in their session, and is in no log."""

import time
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from django.contrib.sessions.backends.base import SessionBase

from mobile_app.screens.studying.study import Obstacle, OpenQuiz, Study
from notions.course.grading import Response
from notions.course.missing_media import WANTED
from notions.course.question import Question
from notions.course.release import Release
from notions.formats.question_rules import faults_of
from notions.formats.release_writer import trial_release
from notions.learner.agenda import Task
from notions.learner.brief import Brief, Purpose
from notions.learner.records import UNDATED, Problem, R, Record, from_plain, new_id, to_plain
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import SchoolTime
from server.courses.drafts import load_frame
from server.courses.models import Course
from server.courses.stored import drafts_in


@lru_cache(maxsize=4)
def _release(course: int, _revision: str, chapter: str) -> Release:
    row = Course.objects.get(pk=course)
    frame, own = load_frame(row), drafts_in(row.questions.filter(chapter=chapter))
    chapters = tuple(replace(each, rulings=()) for each in frame.chapters if each.id == chapter)
    questions = tuple(each for each in own if not faults_of(each) and WANTED not in "".join(each.texts))
    return trial_release(replace(frame, chapters=chapters, questions=questions))


class TrialStudy(Study):
    username = survey = ""
    grade = learned_plan = None
    declined_placement = True

    def __init__(self, course: Course, session: SessionBase) -> None:
        self.course, self._row, self._session = course.slug, course, session
        kept = session.get("trial", {})
        self._kept: dict[str, Any] = kept if kept.get("draft") == [course.pk, course.revision] else {}

    def begin(self, chapter: str) -> Sitting:
        self._kept = {"draft": [self._row.pk, self._row.revision], "chapter": chapter, "id": new_id(), "at": self.now}
        self._keep("records", [])
        return self.start(Brief(Purpose.CHAPTER, chapter=chapter))

    def start(self, brief: Brief) -> Sitting:
        return Sitting.start(self._kept["id"], self.learner, brief, self._kept["at"])

    def sitting(self, id: str) -> Sitting | None:
        is_its = id and id == self._kept.get("id")
        return (
            self.start(Brief(Purpose.CHAPTER, chapter=self._kept["chapter"])).resumed(self.records_of([id]))
            if is_its
            else None
        )

    def answer(self, sitting: Sitting, question: Question, response: Response, seconds: float) -> Sitting:
        self.add(answer := sitting.answer(question, response, new_id(), self.now, seconds))
        return sitting.after(answer)

    def report(self, sitting: Sitting, question: Question, problem: Problem, note: str = "") -> Sitting:
        self.add(report := sitting.report(question, problem, note, new_id(), self.now))
        return sitting.after(report)

    def add(self, record: Record) -> None:
        self._keep("records", [*self._kept["records"], to_plain(record)])

    def records_of(self, sittings: list[str]) -> list[Record]:
        return from_plain(self._kept["records"])

    def note_near_miss(self, ticket: str, response: str) -> None:
        self._keep("near miss", [ticket, response])

    def _keep(self, name: str, value: object) -> None:
        self._kept[name] = value
        self._session["trial"] = self._kept

    @property
    def near_miss(self) -> tuple[str, str]:
        return cast("tuple[str, str]", tuple(self._kept.get("near miss", ("", ""))))

    @property
    def release(self) -> Release:
        return _release(self._row.pk, self._row.revision, self._kept["chapter"])

    @property
    def learner(self) -> Learner:
        return Learner.new(self.release, self.outline.grade_or_first(None))

    @property
    def now(self) -> float:
        return time.time()

    @property
    def school_time(self) -> SchoolTime:
        return SchoolTime(self.now, self.now)

    # One quiz has no past, no set work and no timer.

    def tasks(self) -> list[Task]:
        return []

    def tasks_elsewhere(self) -> list[tuple[str, Task]]:
        return []

    def left_quizzes(self) -> list[OpenQuiz]:
        return []

    def past_sittings(self) -> list[str]:
        return []

    def records_of_kind(self, kind: type[R], since: float = UNDATED) -> list[R]:
        return []

    def resume(self) -> None:
        return None

    def running_test(self) -> None:
        return None

    def time_left(self, sitting: Sitting) -> None:
        return None

    def obstacle_to(self, release: Release, question: Question) -> Obstacle | None:
        return None

    def start_test(self, id: str) -> Sitting:
        raise NotImplementedError

    def hand_in(self, sitting: Sitting) -> Sitting:
        return sitting

    def choose_grade(self, grade: int) -> None:
        return None

    def decline_placement(self) -> None:
        return None
