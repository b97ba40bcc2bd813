"""Quizzes until a student truly knows their grade's chapters. benchmarks/advice.py states the rules."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import count, cycle, product
from pathlib import Path

import numpy as np
from intervals import with_interval
from planning_learners import Mind
from report import Figure, Options, at_most, note

from irt.arrays import Floats
from irt.tracer import DAY
from notions.authoring.journeys import Journey
from notions.course.question import Question
from notions.course.release import Release
from notions.formats.folder.reader import read_course
from notions.formats.release_writer import trial_release
from notions.learner.brief import Brief
from notions.learner.mastery import chapter_mastery
from notions.learner.state import Learner
from server.run import demo

SAMPLE = Path(demo.__file__).with_name("course")
GRADES = range(6, 11)
KINDS = {"weak": (0.4, 0), "middling": (0.7, 1), "strong": (1.0, 2)}  # share of earlier chapters; own grade's known
CAP, A_DAY = 150, 4
_START, _BETWEEN = 21_000 * DAY, 2 * 3600.0


@cache
def sample_release() -> Release:
    return trial_release(read_course(SAMPLE))


@cache
def true_needs() -> dict[str, list[str]]:
    chapters = sample_release().outline.graph.chapters.values()
    first = {notion: chapter.id for chapter in reversed(chapters) for notion in chapter.expected}
    return {c.id: sorted({first[notion] for notion in c.prerequisites} - {c.id}) for c in chapters}


def _of_grades(low: int, high: int) -> list[str]:
    return [id for id, chapter in sample_release().outline.graph.chapters.items() if low <= chapter.grade <= high]


@dataclass(frozen=True)
class Student:
    name: str
    grade: int
    kind: str

    def mind(self) -> Mind:
        rng, known, (share, own) = random.Random(self.name), set[str](), KINDS[self.kind]
        earlier = _of_grades(0, self.grade - 1)
        for among, number in (earlier, round(share * len(earlier))), (_of_grades(self.grade, self.grade), own):
            for _ in range(number):
                if ready := [id for id in among if id not in known and known.issuperset(true_needs()[id])]:
                    known.add(rng.choice(ready))
        return Mind(self.name, true_needs(), known)


Answering = Callable[[Question], bool]
Method = Callable[[Student, Answering], Iterator[None]]  # takes one sitting at each step


def _time_of(quiz: int) -> float:
    return _START + quiz // A_DAY * DAY + quiz % A_DAY * _BETWEEN


def quizzes_taken(student: Student, method: Method) -> int:
    mind, wanted, taken = student.mind(), set(_of_grades(student.grade, student.grade)), 0

    def answer(question: Question) -> bool:
        right = mind.answers(question)
        mind.practise(question.chapter, taken // A_DAY)
        return right

    sittings = method(student, answer)
    while taken < CAP and not wanted <= mind.known:
        if taken and taken % A_DAY == 0:
            mind.sleep()
        next(sittings)
        taken += 1
    return taken


def _sitting(briefs: Callable[[Journey], Iterator[Brief]], student: Student, answer: Answering) -> Iterator[None]:
    journey = Journey(Learner.new(sample_release(), student.grade), student.name, _START)
    for brief in briefs(journey):
        journey.sit(brief, lambda sitting: answer(sitting.question))
        journey.now = _time_of(journey.sittings)
        yield


def _main_button(journey: Journey) -> Iterator[Brief]:
    while brief := journey.press_on():
        yield brief


def _course_order(journey: Journey, *, own_grade: bool) -> Iterator[Brief]:
    grade = journey.learner.grade
    for id in cycle(_of_grades(grade if own_grade else 0, grade)):
        yield Brief.of_chapter(id)
        while not chapter_mastery(journey.learner, [id], journey.now)[id].is_mastered:
            yield Brief.of_chapter(id)


def _earlier_button(process: subprocess.Popen[str], student: Student, answer: Answering) -> Iterator[None]:
    release = sample_release()

    def exchange(message: object) -> str:
        assert process.stdin
        assert process.stdout
        print(json.dumps(message), file=process.stdin, flush=True)
        return process.stdout.readline().strip()

    questions = {q.id: q for chapter in release.outline.pools for q in release.text(chapter).questions}
    for quiz in count():
        asked = exchange([student.name, student.grade, quiz, _time_of(quiz)])
        while asked != "finished":
            asked = exchange(answer(questions[asked]))
        yield


def _mean(values: Floats, weights: Floats) -> float:
    return float(np.average(values, weights=weights))


def figures(options: Options) -> Iterator[Figure]:
    run, rounds = ("quick", 2) if options.quick else ("full", 10)
    students = [Student(f"{run}/{g}/{kind}/{n}", g, kind) for g, kind, n in product(GRADES, KINDS, range(rounds))]
    kinds, taken = np.array([student.kind for student in students]), dict[str, Floats]()

    def race(name: str, method: Method) -> Iterator[Figure]:
        taken[name] = own = np.array([quizzes_taken(student, method) for student in students], float)
        yield with_interval(f"simulated, {name}: quizzes", np.arange(len(own)), partial(_mean, own))
        yield from (Figure(f"simulated, {name}: quizzes, {kind}", own[kinds == kind].mean()) for kind in KINDS)
        yield Figure(f"simulated, {name}: % finished within {CAP - 1}", 100 * (own < CAP).mean())

    yield from race("main button", partial(_sitting, _main_button))
    yield from race("course order", partial(_sitting, partial(_course_order, own_grade=False)))
    yield from race("own grade in order", partial(_sitting, partial(_course_order, own_grade=True)))
    ours = taken["main button"].mean()
    share = ours / min(taken["course order"].mean(), taken["own grade in order"].mean())
    yield Figure("simulated, main button over the better course order", share, "< 1", bool(share < 1))
    if not (earlier := os.environ.get("CINQ_EARLIER")):
        note("Left out, for want of CINQ_EARLIER: the earlier version's button")
        return
    command = [sys.executable, "-B", "-P", str(Path(__file__).with_name("advice_earlier.py")), str(SAMPLE)]
    environment = os.environ | {"PYTHONPATH": earlier}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        yield from race("earlier button", partial(_earlier_button, process))
    yield at_most("simulated, main button over the earlier button", ours / taken["earlier button"].mean(), 0.5)
