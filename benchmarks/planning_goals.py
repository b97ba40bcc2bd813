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
    told_the_start,
    top_recommendation,
    travel,
)
from planning_learners import Curriculum
from report import Figure, Options, note

from irt import deep
from irt.arrays import Floats
from notions.formats.folder.chapter_table import read_chapters

MAP = "ccss_chapters_6_12.csv"
LEARNERS_A_GOAL = 3  # in the main case; one in the others
MAIN = Case("main")
OTHER_CASES = (
    Case("no history", seen_if_known=0, seen_if_unknown=0),
    Case("scattered", coherent=False),
    Case("nothing known", share=(0, 0)),
)
COURSE_ORDERS: dict[str, Method] = {  # far the slowest, so run in the main case alone
    "course order, never back": partial(course_order, goes_back=False),
    "course order, going back": partial(course_order, goes_back=True),
}
BASELINES: dict[str, Method] = {
    "prerequisites, never back": partial(prerequisites_in_order, goes_back=False),
    "prerequisites, going back": partial(prerequisites_in_order, goes_back=True),
    "top recommendation": top_recommendation,
}
GRAPH, PPO, TOLD = "graph planner", "PPO", "told the start (control)"


def fewer(ours: list[Floats], theirs: list[Floats], weights: Floats) -> float:
    """Per cent by which the best of ours beats the best of theirs. Each resampling picks its own best of each."""
    return float(100 * (1 - min(each @ weights for each in ours) / min(each @ weights for each in theirs)))


def case_figures(case: Case, starts: list[Start], methods: Mapping[str, Method]) -> Iterator[Figure]:
    label, learner, quizzes = f"simulated, {case.name}", np.arange(len(starts)), {}
    yield Figure(f"{label}: learners", len(starts))
    unknown = [len({*start.curriculum.ways[start.goal], start.goal} - start.known) for start in starts]
    yield Figure(f"{label}: chapters on the way that are not known, with the goal", float(np.mean(unknown)))
    for name, method in methods.items():
        outcomes = np.array([travel(start, method) for start in starts], float)
        quizzes[name], reached, too_soon, reviews, learned = outcomes.T
        yield with_interval(f"{label}: {name}, quizzes", learner, partial(_mean, quizzes[name]))
        yield Figure(f"{label}: {name}, % reached", 100 * reached.mean())
        if case is MAIN:
            yield Figure(f"{label}: {name}, median quizzes", float(np.median(quizzes[name])))
            yield Figure(f"{label}: {name}, % told too soon", 100 * too_soon.mean())
        if case is MAIN and reviews.any():
            yield Figure(f"{label}: {name}, reviews among the quizzes", reviews.mean())
        if name == PPO:
            yield Figure(
                f"{label}: {name}, % of steps from the learned order", 100 * learned.sum() / quizzes[name].sum()
            )
    baselines = [quizzes[name] for name in quizzes if name in COURSE_ORDERS | BASELINES]
    planners = {name: quizzes[name] for name in (GRAPH, PPO) if name in quizzes}
    for name in (name for name in (GRAPH, PPO, TOLD) if name in quizzes):
        saving = partial(fewer, [quizzes[name]], baselines)
        yield with_interval(f"{label}: {name}, % fewer than best baseline", learner, saving)
    if PPO in planners:
        yield with_interval(f"{label}: PPO less graph planner", learner, partial(_mean, quizzes[PPO] - quizzes[GRAPH]))
    if case is MAIN:
        best = partial(fewer, list(planners.values()), baselines)
        yield with_interval(f"{label}: better planner, % fewer", learner, best)


def _mean(values: Floats, weights: Floats) -> float:
    return float(np.average(values, weights=weights))


def _controls(starts: list[Start]) -> dict[str, Method]:
    known = {start.name: start.known for start in starts}
    return {"goal alone (control)": goal_alone, TOLD: partial(told_the_start, known)}


def figures(options: Options) -> Iterator[Figure]:
    if not (path := options.find(MAP)):
        return
    curriculum = Curriculum(read_chapters(path))
    methods = BASELINES | {GRAPH: planned}
    if deep.INSTALLED:
        from planning_learned import trained

        methods[PPO] = trained(curriculum.release, quick=options.quick)
    else:
        note("Left out, for want of the extra deep: PPO")
    # A quick run has learners of its own, so that trying things out never touches those who give the figures.
    goals, run = (curriculum.goals[::3], "quick") if options.quick else (curriculum.goals, "full")
    for case in (MAIN,) if options.quick else (MAIN, *OTHER_CASES):
        rounds = LEARNERS_A_GOAL if case is MAIN and not options.quick else 1
        starts = [Start.draw(f"{run}/{goal}/{n}", curriculum, goal, case) for n in range(rounds) for goal in goals]
        yield from case_figures(case, starts, COURSE_ORDERS | methods | _controls(starts) if case is MAIN else methods)
