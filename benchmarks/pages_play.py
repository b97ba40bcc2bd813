"""Fifty simulated students answer in a browser at once, on fitted models, each with a long history.

A wait runs from sending an answer until the next page has come: the feedback in a quiz, and the next question or the
result in a test. Each student has a connection of their own, from this same machine.

* paced: everyone thinks for 1 to 3 seconds before each answer, which is about ten times as fast as a real class;
* same instant: all fifty send each answer together.
"""

import html
import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import numpy as np
from big_school import BigSchool
from report import Figure, at_most, note
from visitor import ASKED_AGAIN, Visitor

from mobile_app.screens.addresses import address_of
from mobile_app.screens.commands import Command, StartQuiz, StartTest
from notions.learner.assignment import Kind
from server.accounts.models import Origin, User
from server.assignments.models import Assignment
from server.assignments.setting import Terms, save
from server.classes.enrolment import add_class, enrol
from server.courses.drafts import find_course
from server.run.demo.school import COURSE
from server.traces import log
from server.traces.learners import live

_STUDENTS, _GRADE, _MOST_MS = 50, 7, 50
_CHAPTERS = ["percent-change", "averages", "circles"]


def measure(school: BigSchool, port: int, quick: bool) -> Iterator[Figure]:
    """The live release should be a refitted one."""
    course = find_course(COURSE)
    students = list(User.objects.filter(origin=Origin.SIMULATED).order_by("pk")[:_STUDENTS])
    note("Giving the students in the computer lab a long history")
    for student in [] if quick else students:
        log.append(student.pk, [log.entry(each, vouched=True) for each in school.quizzes(400)], _GRADE, time.time())
    enrol(lab := add_class("Computer lab", _GRADE, [course]), *students)
    test = save(
        Assignment(course=course, kind=Kind.TEST),
        Terms(chapters=_CHAPTERS, classes=[lab], opens=time.time() - 60, length=5, minutes=30),
    )
    release = live(course)
    yield Figure("browser quiz: students", len(students))
    yield Figure("browser quiz: answers in a student's history", students[0].records.filter(kind="answer").count())
    yield Figure("browser quiz: fitted networks in the release", len(release.manifest.networks) if release else 0)

    visitors, together = [Visitor(student, port) for student in students], Barrier(len(students), timeout=120)
    rounds: list[tuple[str, Command, Callable[[random.Random], object]]] = [
        ("quiz, paced", StartQuiz("chapter", _CHAPTERS[0]), _think),
        ("quiz, same instant", StartQuiz("chapter", _CHAPTERS[1]), lambda _: together.wait()),
        ("test, paced", StartTest(test.pk), _think),
    ]
    for name, command, pause in rounds[:2] if quick else rounds:
        pages = [_start(visitor, command) for visitor in visitors]
        with ThreadPoolExecutor(len(visitors)) as pool:
            waits = np.concatenate(list(pool.map(partial(_sit, pause), range(len(visitors)), visitors, pages)))
        for statistic, share in ("median", 50), ("95th percentile", 95):
            yield at_most(f"browser {name}, next page: {statistic} ms", float(np.percentile(waits, share)), _MOST_MS)


def _start(visitor: Visitor, command: Command) -> str:
    visitor.hang_up()
    _, page = visitor.ask(f"/play/{COURSE}/", {"do": address_of(command)})
    visitor.hang_up()
    return page


def _think(rng: random.Random) -> None:
    time.sleep(rng.uniform(1, 3))


def _sit(pause: Callable[[random.Random], object], seed: int, visitor: Visitor, page: str) -> list[float]:
    rng, waits, near_misses = random.Random(seed), [], 0
    while near_misses <= 5 and (give := re.search(r'value="(give-answer/[^"]+)" data-main', page)):
        inputs = re.findall(r'<input form="entry"[^>]* name="(.+?)"[^>]*? value="(.*?)"', page)
        form = {name: value or "12" for name, value in inputs} | {"do": html.unescape(give[1]), "scripted": ""}
        pause(rng)
        milliseconds, page = visitor.ask(f"/play/{COURSE}/", form)
        waits.append(milliseconds)
        near_misses += ASKED_AGAIN in page
        if reveal := re.search(r'value="(go-on/[^"]+wants=answer)"', page):  # in place of a second try
            _, page = visitor.ask(f"/play/{COURSE}/", {"do": html.unescape(reveal[1]), "scripted": ""})
        if onward := re.search(r'href="([^"#]+)#now" data-main', page):
            _, page = visitor.ask(html.unescape(onward[1]))
    if len(waits) != 5 + near_misses or 'class="ticks"' not in page:
        raise RuntimeError(f"A sitting ended after {len(waits)} answers, without its result.")
    return waits
