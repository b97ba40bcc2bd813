"""Learned plans a second, and the peak memory of the process that makes them. The students are simulated.

A plan is whole: from a student's raw answers through the encoder, the Transformer and the policy to every chapter of
their way, in order. Each student has 250 answers, which fill the Transformer's window, and a goal drawn from the whole
course. They have met a random share, up to half, of the other chapters. A new process loads the planner and plans, on
one thread; training is timed apart. Reading answers from a database and working out mastery are not counted.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from big_course import big_course
from report import Figure, Options, at_least, at_most

from irt.deep.paths import learners as path_learners
from irt.deep.paths import policy
from irt.fitting.answers import Answers
from notions.advice.planning.ways import Ways
from notions.course.content import QUIZ_LENGTH, Course
from notions.course.outline import Listing, Outline
from notions.formats.folder.chapter_table import read_chapters

MAP = "ccss_chapters_6_12.csv"
VISITS = 50
Needs = dict[str, tuple[str, ...]]


def needs_of(course: Course) -> Needs:
    """As if every chapter had questions."""
    listings = tuple(Listing(chapter.id, chapter.id, chapter.expected) for chapter in course.chapters)
    return Ways(Outline.listing(course, listings)).needs


def histories(students: int, chapters: int, rng: np.random.Generator) -> Answers:
    """Each goes on through the course from a random chapter, a quiz at a time, skipping some."""
    visited = rng.integers(chapters, size=(students, 1)) + rng.integers(1, 4, (students, VISITS)).cumsum(1)
    chapter = np.repeat(visited.ravel() % chapters, QUIZ_LENGTH)
    learner, rows = np.repeat(np.arange(students), VISITS * QUIZ_LENGTH), np.arange(len(chapter))
    return Answers(learner, chapter, rng.random(len(rows)) < 0.7, 60.0 * rows, np.zeros_like(rows))


def planned(data: bytes, needs: Needs, count: int) -> tuple[float, float, float, float]:
    """Plans a second by the clock and by CPU time, their mean length, and this process's peak memory in MB."""
    rng, planner = np.random.default_rng(1), policy.load(data, needs)
    graph, students = planner.graph, []
    for goal in rng.integers(len(needs), size=count).tolist():
        knows = rng.random(len(needs)) < rng.uniform(0, 0.5)
        way = graph.way([goal], set(np.flatnonzero(knows).tolist()) - {goal})
        met = {need for chapter in way for need in graph.needs[chapter]} - set(way)
        mastery = {graph.chapters[chapter]: rng.random() for chapter in (*way, *met)}
        students.append(policy.Student([graph.chapters[goal]], [graph.chapters[each] for each in met], mastery))
    answers = histories(count, len(needs), rng)
    clock, cpu = time.perf_counter(), time.process_time()
    plans = planner.plans(students, answers)
    clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    # From /proc, since Linux hands a parent's peak down to its child in ru_maxrss.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return count / clock, count / cpu, sum(map(len, plans)) / count, peak / 1024


def course_figures(name: str, needs: Needs, options: Options) -> Iterator[Figure]:
    steps, count = (4000, 2000) if options.quick else (policy.STEPS, 10_000)
    began = time.process_time()
    data = policy.train(needs, histories(100, len(needs), np.random.default_rng(0)), 0, lambda _: None, steps)
    yield Figure(f"{name}: training on {steps:,} steps, CPU seconds", time.process_time() - began)
    yield from order_figures(name, data, needs)
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        by_clock, by_cpu, length, peak = apart.submit(planned, data, needs, count).result()
    yield at_least(f"{name}: learned plans a second", by_clock, 2000)
    yield Figure(f"{name}: learned plans a CPU second", by_cpu)
    yield Figure(f"{name}: chapters in a plan, mean", length)
    yield at_most(f"{name}: peak memory while planning, MB", peak, 1000)


def order_figures(name: str, data: bytes, needs: Needs) -> Iterator[Figure]:
    """Whether PPO learned its own task: new learners, under the rules that it was trained on."""
    rng, planner = np.random.default_rng(2), policy.load(data, needs)
    graph = planner.graph
    learners = [path_learners.drawn(graph, rng) for _ in range(1000)]
    students = []
    for each in learners:
        way, mastery = [graph.chapters[c] for c in each.way], {graph.chapters[c]: v for c, v in each.mastery.items()}
        students.append(policy.Student(way, mastery.keys() - way, mastery))
    plans = planner.plans(students, path_learners.histories(learners, rng))
    orders = {
        "course order": [each.way for each in learners],
        "best known first": [
            policy.best_order(graph, {c: (each.mastery[c], 0) for c in each.way}) for each in learners
        ],
        "PPO": [graph.places(plan) for plan in plans],
    }
    for method, order in orders.items():
        outcomes = [path_learners.outcome(graph, *each) for each in zip(learners, order, strict=True)]
        yield Figure(f"{name}: reward under the training rules, {method}", float(np.mean(outcomes)))


def figures(options: Options) -> Iterator[Figure]:
    if path := options.find(MAP):
        yield from course_figures("Common Core", needs_of(Course("Map", chapters=tuple(read_chapters(path)))), options)
    yield from course_figures("1,600 chapters", needs_of(big_course(1600, 0)), options)
