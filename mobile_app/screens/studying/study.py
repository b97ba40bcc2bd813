"""One student in one course, as the screens and commands know them. A device and the server each keep their own."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import tzinfo

from mobile_app.screens.connection import Connection
from notions.advice.advising import advise
from notions.advice.planning.plan import LearnedPlan, Plan, as_it_stands
from notions.advice.planning.planner import plan_of
from notions.advice.suggestions import Advice
from notions.course.grading import Response
from notions.course.outline import Outline
from notions.course.question import Question
from notions.course.release import Release
from notions.learner.agenda import Task
from notions.learner.assignment import Assignment
from notions.learner.brief import Brief
from notions.learner.records import UNDATED, Goal, Problem, R, Record
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import Entry, SchoolTime, entry_to, questions_in

MOST_LEFT = 3  # quizzes that stay open behind the latest; the answers of older ones stay in the log


@dataclass(frozen=True)
class Obstacle:
    """Why a question cannot be shown in full, in words for its author."""

    words: str
    is_undownloaded: bool = False  # which is no fault of the author's


@dataclass(frozen=True)
class OpenQuiz:
    id: str
    brief: Brief


class StudyState(ABC):
    """All that a screen is made from. Nothing here changes anything."""

    course: str
    zone: tzinfo | None = None  # the device's

    @property
    @abstractmethod
    def username(self) -> str: ...

    @property
    @abstractmethod
    def release(self) -> Release: ...

    @property
    @abstractmethod
    def learner(self) -> Learner: ...

    @property
    @abstractmethod
    def grade(self) -> int | None: ...

    @property
    @abstractmethod
    def now(self) -> float:
        """By the clock that dates this student's records."""

    @property
    @abstractmethod
    def school_time(self) -> SchoolTime: ...

    @property
    @abstractmethod
    def learned_plan(self) -> LearnedPlan | None: ...

    @property
    @abstractmethod
    def declined_placement(self) -> bool: ...

    @property
    @abstractmethod
    def near_miss(self) -> tuple[str, str]:
        """The ticket of the last question that was asked again, and a fingerprint of the response. Else empty."""

    @abstractmethod
    def tasks(self) -> list[Task]:
        """The most pressing first."""

    @abstractmethod
    def tasks_elsewhere(self) -> list[tuple[str, Task]]:
        """What is set in the student's other courses, each with its course's title."""

    @abstractmethod
    def resume(self) -> Sitting | None:
        """The sitting that the student should go on with."""

    @abstractmethod
    def left_quizzes(self) -> list[OpenQuiz]:
        """Those that have answers, and were left here for another sitting. The latest first."""

    @abstractmethod
    def sitting(self, id: str) -> Sitting | None:
        """None unless it was begun here, and lately."""

    @abstractmethod
    def time_left(self, sitting: Sitting) -> float | None:
        """Seconds, which go below nought. None if no timer is running."""

    @abstractmethod
    def past_sittings(self) -> list[str]:
        """The ids of those that have answers, the latest first."""

    @abstractmethod
    def records_of(self, sittings: list[str]) -> list[Record]:
        """With their regrades."""

    @abstractmethod
    def records_of_kind(self, kind: type[R], since: float = UNDATED) -> list[R]: ...

    @property
    @abstractmethod
    def survey(self) -> str:
        """The id of the course's open survey, or nothing."""

    @abstractmethod
    def running_test(self) -> Sitting | None: ...

    def secret_of(self, sitting: Sitting) -> str:
        """Seeds the order of its choices."""
        return sitting.id

    @property
    def connection(self) -> Connection | None:
        """None on the server, where nothing is downloaded."""
        return None

    def missing_pictures(self, chapter: str) -> int:
        """Bytes of images that the chapter's grade lacks."""
        return 0

    @property
    def has_newer_release(self) -> bool:
        return False

    @property
    def outline(self) -> Outline:
        return self.release.outline

    def open_quizzes(self) -> list[OpenQuiz]:
        """All that can be finished, the latest first."""
        latest = self.resume()
        return [*([OpenQuiz(latest.id, latest.brief)] if latest else []), *self.left_quizzes()]

    def open_quiz_on(self, chapter: str) -> OpenQuiz | None:
        return next((quiz for quiz in self.open_quizzes() if quiz.brief.chapter == chapter), None)

    def task(self, id: str) -> Task | None:
        return next((task for task in self.tasks() if task.assignment.id == id), None)

    @property
    def site(self) -> str:
        """The address of the server's pages. Empty on those pages themselves."""
        return ""

    def questions_in(self, test: Assignment) -> int:
        return questions_in(test, self.outline)

    def tests(self) -> list[Task]:
        """Every tap asks."""
        return [task for task in self.tasks() if task.assignment.is_test]

    def test_begun(self) -> Task | None:
        """A test that has answers and no end, from any device. A sealed one could not be finished here."""
        tests = (task for task in self.tests() if not task.assignment.sealed)
        return next((task for task in tests if entry_to(task, self.school_time) is Entry.AGAIN), None)

    def advice(self) -> Advice:
        return advise(self.learner, self.school_time.now, self._goal, self.learned_plan if self.learner.goal else None)

    def plan(self, advice: Advice) -> Plan | None:
        return plan_of(advice, self.learner, goal) if (goal := self._goal) else None

    @property
    def _goal(self) -> Goal | None:
        goal = self.learner.goal
        return as_it_stands(goal, self.tasks(), self.school_time.now) if goal and goal.assignment else goal


class Study(StudyState):
    """Each change is stored by the time that its call returns."""

    bell_grace = math.inf  # seconds after the end for which the timer itself may still send what had been entered

    @abstractmethod
    def start(self, brief: Brief) -> Sitting: ...

    @abstractmethod
    def start_test(self, id: str) -> Sitting:
        """Raises `Refused` if it is not open, or has been taken."""

    @abstractmethod
    def answer(self, sitting: Sitting, question: Question, response: Response, seconds: float) -> Sitting:
        """Raises `Refused` for a response that should be asked for again."""

    @abstractmethod
    def report(self, sitting: Sitting, question: Question, problem: Problem, note: str = "") -> Sitting:
        """Tells the question's author. If it has not been answered yet, another takes its place."""

    @abstractmethod
    def hand_in(self, sitting: Sitting) -> Sitting: ...

    @abstractmethod
    def obstacle_to(self, release: Release, question: Question) -> Obstacle | None: ...

    @abstractmethod
    def add(self, record: Record) -> None: ...

    @abstractmethod
    def choose_grade(self, grade: int) -> None: ...

    @abstractmethod
    def note_near_miss(self, ticket: str, response: str) -> None: ...

    @abstractmethod
    def decline_placement(self) -> None: ...

    def is_taken_back(self, test: Sitting) -> bool:
        """A device lets a student finish, since it may hear of it at any moment."""
        return False

    def set_aside(self, sitting: Sitting, question: Question, obstacle: Obstacle) -> Sitting:
        return self.report(sitting, question, Problem.CANNOT_SHOW, obstacle.words)

    def close(self, sitting: Sitting) -> None:
        """Its result is about to be shown."""
