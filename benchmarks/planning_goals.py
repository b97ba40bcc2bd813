"""Quizzes to a goal under each method, with paired intervals. benchmarks/planning.py states the protocol."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from intervals import with_interval
from planning_journeys import (
    Case,
    Method,
    Start,
    course_order,
    goal_alone,
    planned,
    prerequisites_in_order,
    top_recommendation,
    travel,
)
from planning_learners import Curriculum
from report import Figure, Options

from irt.arrays import Floats
from notions.formats.chapter_table import read_chapters

MAP = "ccss_chapters_6_12.csv"
TARGET = 30  # per cent fewer quizzes
LEARNERS_A_GOAL = 3  # in the main case; one in the others
MAIN = Case("main")
OTHER_CASES = (
    Case("no history", seen_if_known=0, seen_if_unknown=0),
    Case("scattered", coherent=False),
    Case("nothing known", share=(0, 0)),
)
BASELINES: dict[str, Method] = {
    "course order, never back": partial(course_order, goes_back=False),
    "course order, going back": partial(course_order, goes_back=True),
    "prerequisites, never back": partial(prerequisites_in_order, goes_back=False),
    "prerequisites, going back": partial(prerequisites_in_order, goes_back=True),
    "top recommendation": top_recommendation,
}
GRAPH, PPO = "graph planner", "PPO"


def fewer(ours: list[Floats], theirs: list[Floats], weights: Floats) -> float:
    """Per cent by which the best of ours beats the best of theirs. Each resampling picks its own best of each."""
    return float(100 * (1 - min(each @ weights for each in ours) / min(each @ weights for each in theirs)))


def case_figures(case: Case, starts: list[Start], methods: Mapping[str, Method]) -> Iterator[Figure]:
    label, learner, quizzes = f"simulated, {case.name}", np.arange(len(starts)), {}
    yield Figure(f"{label}: learners", len(starts))
    unknown = [len({*start.curriculum.ways[start.goal], start.goal} - start.known) for start in starts]
    yield Figure(f"{label}: chapters on the way that are not known, with the goal", float(np.mean(unknown)))
    for name, method in methods.items():
        quizzes[name], reached, too_soon, reviews = np.array([travel(start, method) for start in starts], float).T
        yield with_interval(f"{label}: {name}, quizzes", learner, partial(_mean, quizzes[name]))
        yield Figure(f"{label}: {name}, % reached", 100 * reached.mean())
        if case is MAIN:
            yield Figure(f"{label}: {name}, median quizzes", float(np.median(quizzes[name])))
            yield Figure(f"{label}: {name}, % told too soon", 100 * too_soon.mean())
        if case is MAIN and reviews.any():
            yield Figure(f"{label}: {name}, reviews among the quizzes", reviews.mean())
    baselines = [quizzes[name] for name in BASELINES]
    planners = {name: quizzes[name] for name in (GRAPH, PPO) if name in quizzes}
    for name, own in planners.items():
        yield with_interval(f"{label}: {name}, % fewer than best baseline", learner, partial(fewer, [own], baselines))
    if PPO in planners:
        yield with_interval(f"{label}: PPO less graph planner", learner, partial(_mean, quizzes[PPO] - quizzes[GRAPH]))
    if case is MAIN:
        best = partial(fewer, list(planners.values()), baselines)
        yield with_interval(f"{label}: better planner, % fewer", learner, best, TARGET)


def _mean(values: Floats, weights: Floats) -> float:
    return float(np.average(values, weights=weights))


def figures(options: Options) -> Iterator[Figure]:
    if not (path := options.find(MAP)):
        return
    curriculum = Curriculum(read_chapters(path))
    methods = BASELINES | {GRAPH: planned}
    goals = curriculum.goals[::2] if options.quick else curriculum.goals
    for case in (MAIN,) if options.quick else (MAIN, *OTHER_CASES):
        rounds = LEARNERS_A_GOAL if case is MAIN and not options.quick else 1
        starts = [Start.draw(f"{goal}/{n}", curriculum, goal, case) for n in range(rounds) for goal in goals]
        yield from case_figures(case, starts, methods | ({"goal alone (control)": goal_alone} if case is MAIN else {}))
