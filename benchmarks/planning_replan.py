"""How long the phone takes to plan again after a quiz, on a generated course of 1,600 chapters."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from big_course import GRADE, big_course, fitted_models
from planning_learners import published
from report import Figure, Options, at_most

from irt.tracer import DAY
from notions.advice.planning.plan import LearnedPlan
from notions.advice.planning.planner import plan
from notions.advice.planning.ways import ways_of
from notions.course.content import Chapter
from notions.course.outline import Outline
from notions.learner.records import Goal
from notions.learner.state import Learner
from server.run.demo.students import SimulatedStudent

CHAPTERS = 1600
QUESTIONS = 16_000
TARGET_MS = 20
_START = 1.8e9
_TEST_CHAPTERS = 10


def figures(options: Options) -> Iterator[Figure]:
    """Each timing is of a learner who has just changed, with a goal near the course's end. It is processor time."""
    course = big_course(CHAPTERS, QUESTIONS)
    release = published(course, None if options.quick else fitted_models(Outline.of(course)))
    last, rng = [chapter.id for chapter in course.chapters[-CHAPTERS // 10 :]], random.Random(0)

    def goal(chapters: int) -> Goal:
        return Goal(id="goal", course="simulated", time=_START, chapters=tuple(rng.sample(last, chapters)))

    learner, student = Learner.new(release, GRADE), SimulatedStudent("timed", GRADE, release.outline)
    for name, chapters in ("", course.chapters), (", in one grade and no order", _jumbled(course.chapters)):
        opened = (published(replace(course, chapters=chapters)) for _ in range(1 if options.quick else 5))
        firsts = [_milliseconds(Learner.new(each, GRADE), goal(1), _START) for each in opened]
        yield at_most(f"first plan after a release is opened{name}, median ms", float(np.median(firsts)), TARGET_MS)
    ways = ways_of(release)
    yield Figure("chapters under a goal", float(np.mean([ways.under[chapter].bit_count() for chapter in last])))
    now = _START
    for history, quizzes in (("newcomer", 0), ("after 400 quizzes", 400)):
        learner = learner.after(student.study(learner, [now := now + DAY / 2 for _ in range(quizzes)]))
        timings: dict[str, list[float]] = {"a chapter": [], "a test": [], "a learned order": []}
        for _ in range(20):
            learner = learner.after(student.study(learner, [now := now + DAY / 2]))
            timings["a chapter"].append(_milliseconds(learner, goal(1), now))
            timings["a test"].append(_milliseconds(learner, goal(_TEST_CHAPTERS), now))
            whole_way = LearnedPlan.of(learner, one := goal(1), ways.listed(ways.with_all_under(one.chapters)), now)
            timings["a learned order"].append(_milliseconds(learner, one, now, whole_way))
        for kind, each in timings.items():
            name = f"replan at {CHAPTERS:,} chapters, {history}, {kind}"
            yield Figure(f"{name}, median ms", float(np.median(each)))
            yield at_most(f"{name}, 95th centile ms", float(np.percentile(each, 95)), TARGET_MS)


def _jumbled(chapters: tuple[Chapter, ...]) -> tuple[Chapter, ...]:
    return tuple(replace(each, grade=GRADE) for each in random.Random(0).sample(chapters, len(chapters)))


def _milliseconds(learner: Learner, goal: Goal, now: float, learned: LearnedPlan | None = None) -> float:
    start = time.thread_time()
    plan(learner, goal, now, learned)
    return 1000 * (time.thread_time() - start)
