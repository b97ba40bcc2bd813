"""What a study plan is made of."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from irt.tracer import DAY
from notions.advice.suggestions import Suggestion
from notions.course.content import Chapter
from notions.learner.agenda import Task
from notions.learner.assignment import Assignment
from notions.learner.records import Goal
from notions.learner.state import Learner

STEP_MINUTES = 5
STEPS_A_DAY = 4  # the most that a plan can ask for and still be said to fit
FRESH_FOR = 7 * DAY
FRESH_FOR_ANSWERS = 25


@dataclass(frozen=True)
class Plan:
    """The way to a goal if every step goes well. Ask for it again after each step."""

    goal: Goal
    targets: tuple[Chapter, ...]  # those of the goal's chapters that the release has
    steps: tuple[Suggestion, ...] = ()  # the first is the adviser's main action
    reached: bool = False  # with no steps and not reached, the course has nothing to offer for this goal
    behind: tuple[Chapter, ...] = ()  # on the way, and mastered
    assumed: tuple[Chapter, ...] = ()  # left out, unless a quiz shows that they are needed
    untaught: tuple[str, ...] = ()  # notions that the steps need and that no chapter teaches by then
    likely_steps: int = 0  # with the second goes that most students need
    learned: bool = False  # it follows the server's order

    @property
    def minutes(self) -> int:
        return STEP_MINUTES * self.likely_steps

    def steps_a_day(self, now: float) -> int | None:
        """The steps a day that it takes to be ready in time. None without a date, or once it has passed."""
        if self.goal.due is None or self.goal.due <= now:
            return None
        return math.ceil(self.likely_steps / math.ceil((self.goal.due - now) / DAY))

    def fits(self, now: float) -> bool | None:
        """Whether the plan can be finished by the goal's date. None without a date."""
        if self.goal.due is None:
            return None
        pace = self.steps_a_day(now)
        return not self.steps or (pace is not None and pace <= STEPS_A_DAY and now + 60 * self.minutes <= self.goal.due)


@dataclass(frozen=True, kw_only=True)
class LearnedPlan:
    """An order of chapters from the server, and what it was worked out from."""

    course: str
    goal: str  # the id of its record
    release: str
    made: float
    answers: int  # how many the learner had given by then
    chapters: tuple[str, ...]

    @classmethod
    def of(cls, learner: Learner, goal: Goal, chapters: Iterable[str], now: float) -> "LearnedPlan":
        release, answers = learner.release.id, learner.answer_count
        return cls(
            course=goal.course, goal=goal.id, release=release, made=now, answers=answers, chapters=tuple(chapters)
        )

    def is_fresh(self, learner: Learner, goal: Goal, now: float) -> bool:
        same = (self.goal, self.release) == (goal.id, learner.release.id)
        return (
            same and abs(now - self.made) < FRESH_FOR and abs(learner.answer_count - self.answers) < FRESH_FOR_ANSWERS
        )


def chapter_goal(id: str, course: str, now: float, chapter: str, *, by_tutor: bool = False) -> Goal:
    return Goal(id=id, course=course, time=now, chapters=(chapter,), by_tutor=by_tutor)


def goal_of_test(id: str, test: Assignment, now: float, *, by_tutor: bool = False) -> Goal:
    """The goal of being ready when the test opens or, if it is open already, before it closes."""
    return Goal(
        id=id,
        course=test.course,
        time=now,
        chapters=test.chapters,
        due=test.opens if now < test.opens else test.closes,
        assignment=test.id,
        title=test.title,
        by_tutor=by_tutor,
    )


def as_it_stands(goal: Goal, tasks: Iterable[Task], now: float) -> Goal:
    """A test's goal, updated to its latest chapters, title and date. A taken or withdrawn test has no date."""
    if not goal.assignment:
        return goal
    task = next((task for task in tasks if task.assignment.id == goal.assignment), None)
    if not task or task.ends:
        return replace(goal, due=None)
    test = task.assignment
    due = goal.due if goal.due in (test.opens, test.closes) else goal_of_test(goal.id, test, now).due
    return replace(goal, chapters=test.chapters, title=test.title, due=due)


def no_goal(id: str, course: str, now: float, *, by_tutor: bool = False) -> Goal:
    """The record that clears a goal."""
    return Goal(id=id, course=course, time=now, by_tutor=by_tutor)
