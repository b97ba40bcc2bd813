"""Simulated learners take a course's real quizzes to a goal, once under each planner.

They are not those that the policy was trained on: a chapter is known or it is not, and a missing prerequisite all but
stops the learning of it.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from irt.arrays import Floats
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress
from irt.tracer import DAY
from notions.advice.advising import advise
from notions.advice.planning.plan import STEPS_A_DAY, LearnedPlan, chapter_goal
from notions.advice.planning.planner import plan
from notions.advice.planning.ways import ways_of
from notions.advice.result import closing_records
from notions.authoring.responses import respond
from notions.course.release import Release
from notions.errors import Refused
from notions.learner.brief import Brief
from notions.learner.mastery import chapter_mastery
from notions.learner.records import Goal
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from server.insights.planning.evaluation import MOST_QUIZZES, PlannerComparison, PlannerResult

LEARNERS = 150
_WAY = range(1, 26)  # chapters under a goal
_KNOWN_SHARE = 0.25, 0.75
_SEEN = 0.5  # the chance that the engine has seen a quiz on a known chapter
_RIGHT_IF_KNOWN, _RIGHT_IF_NOT = 0.9, 0.25
_LEARNING, _KEPT_PER_GAP = 0.2, 0.1
_START = 21_000 * DAY
_SECONDS = 40.0  # an answer

Ask = Callable[[Learner, Goal, Answers, float], LearnedPlan]  # the items of the answers are questions


@dataclass
class _Simulated:
    name: str
    goal: Goal
    known: frozenset[str]
    learner: Learner
    quizzes: int = 0
    history: tuple[tuple[int, bool, float], ...] = field(default=(), repr=False)

    @property
    def now(self) -> float:
        return _START + self.quizzes * DAY / STEPS_A_DAY

    @property
    def answers(self) -> Answers:
        item, correct, time = np.reshape(self.history, (-1, 3)).T
        alone = np.zeros(len(item), np.intp)
        return Answers(alone, item.astype(np.intp), correct > 0, time, alone + self.learner.grade)

    def sit(self, brief: Brief) -> None:
        id = f"{self.name}/{self.quizzes}"
        sitting, rng = Sitting.start(id, self.learner, brief, self.now), random.Random(id)
        while not sitting.finished:
            question = sitting.release.question(place := sitting.next_pick().place)
            right = rng.random() < (_RIGHT_IF_KNOWN if question.chapter in self.known else _RIGHT_IF_NOT)
            time, response = sitting.last_time + _SECONDS, respond(question, right, rng)
            answer = sitting.answer(question, response, f"{id}/{len(sitting.answers)}", time, _SECONDS)
            sitting, self.history = sitting.after(answer), (*self.history, (place, answer.correct, time))
            gaps = set(ways_of(sitting.release).needs[question.chapter]) - self.known
            if rng.random() < _LEARNING * _KEPT_PER_GAP ** len(gaps):
                self.known |= {question.chapter}
        self.learner = sitting.learner.after(closing_records(sitting))
        self.quizzes += 1


def goals_in(release: Release) -> list[str]:
    under = ways_of(release).under
    if not (goals := [chapter for chapter in release.outline.pools if under[chapter].bit_count() in _WAY]):
        raise Refused("No chapter with questions builds on another, so there is no order to learn.")
    return goals


def compare_planners(release: Release, ask: Ask, seed: int, progress: Progress) -> PlannerComparison:
    goals, outcomes = goals_in(release), []
    for number in range(LEARNERS):
        progress(f"Simulating learner {number + 1} of {LEARNERS}")
        start = _random_student(f"{seed}/{number}", release, goals)
        outcomes.append([_study(replace(start), each) for each in (None, ask, _in_course_order)])
    graph, learned, untrained = np.array(outcomes, float).swapaxes(0, 1)  # each is (learners, 2)
    luck = 2 * np.std(graph[:, 0] - learned[:, 0], ddof=1) / LEARNERS**0.5
    return PlannerComparison(LEARNERS, _mean(graph), _mean(learned), float(luck), _mean(untrained))


def _mean(outcomes: Floats) -> PlannerResult:
    return PlannerResult(*outcomes.mean(axis=0).tolist())


def _in_course_order(learner: Learner, goal: Goal, _: Answers, now: float) -> LearnedPlan:
    left = [chapter.id for chapter in advise(learner, now, goal).way]
    return LearnedPlan.of(learner, goal, left, now)


def _random_student(name: str, release: Release, goals: list[str]) -> _Simulated:
    """A learner who knows some of the chapters under a random goal, never one without its prerequisites."""
    rng, ways = random.Random(name), ways_of(release)
    way, known = ways.listed(ways.under[target := rng.choice(goals)]), list[str]()
    for _ in range(round(rng.uniform(*_KNOWN_SHARE) * len(way))):
        known.append(rng.choice([each for each in way if each not in known and {*known} >= {*ways.needs[each]}]))
    goal = chapter_goal("goal", release.manifest.course, _START, target)
    student = _Simulated(
        name, goal, frozenset(known), Learner.new(release, release.outline.graph.chapters[target].grade)
    )
    for chapter in known:
        if rng.random() < _SEEN:
            student.sit(Brief.of_chapter(chapter))
    return student


def _study(student: _Simulated, ask: Ask | None) -> tuple[int, bool]:
    """The quizzes taken, and whether the goal was then both mastered and truly known. A plan is fetched each day."""
    goal, (target,), learned = student.goal, student.goal.chapters, None
    for taken in range(MOST_QUIZZES):
        if ask and taken % STEPS_A_DAY == 0:
            learned = ask(student.learner, goal, student.answers, student.now)
        step = next(iter(plan(student.learner, goal, student.now, learned).steps), None)
        student.sit((step and step.brief) or Brief.of_chapter(step.chapter.id if step else target))
        if target in student.known and chapter_mastery(student.learner, [target], student.now)[target].is_mastered:
            return taken + 1, True
    return MOST_QUIZZES, False
