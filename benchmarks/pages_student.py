"""Every page that a student reads, after a long simulated history, in the sample course and in a large one."""

import random
import time
from collections.abc import Iterator

from big_course import GRADE, big_course
from big_school import BigSchool
from report import Figure, note
from visitor import Visitor

from mobile_app.screens.addresses import address_of
from mobile_app.screens.commands import SetGoal
from notions.course.content import Course
from notions.learner.assignment import Kind
from notions.learner.records import Answer, Record, SittingEnd, new_id
from server.accounts.models import Origin
from server.accounts.people import student_without_sign_in
from server.assignments.models import Assignment
from server.assignments.setting import Terms, save
from server.classes.enrolment import add_class, enrol
from server.courses import models
from server.courses.drafts import find_course, save_draft
from server.releases.publishing import publish
from server.run.demo.school import COURSE
from server.traces import log
from server.traces.learners import live

_A_QUIZ = 7  # records
_DAY = 86_400
_REST = 40  # seconds, since the warm-up's pages, with no pause between them, use up the student's share of the server


def measure(school: BigSchool, port: int, quick: bool) -> Iterator[Figure]:
    scale = 10 if quick else 1
    note("Timing the pages of students with long histories")
    for count in 10_000 // scale, 100_000 // scale:
        yield from _pages(
            f"a student with {count:,} records", find_course(COURSE), school.quizzes(count // _A_QUIZ), port
        )
    course = big_course(1600 // scale, 8000 // scale)
    row = save_draft("long", course)
    records = _quizzes(course, publish(row).digest, 1500 // scale)
    yield from _pages(f"a student of {len(course.chapters):,} chapters", row, records, port)


def _pages(whose: str, course: models.Course, records: list[Record], port: int) -> Iterator[Figure]:
    (student := student_without_sign_in(whose, whose, Origin.SIMULATED)).save()
    enrol(own := add_class(whose, GRADE, [course]), student)
    log.append(student.pk, [log.entry(each, vouched=True) for each in records], GRADE, time.time())
    release = live(course)
    assert release
    last = release.outline.chapters[-1]
    terms = Terms(chapters=[last.id], classes=[own], opens=time.time() - 30 * _DAY)
    test, _ = (save(Assignment(course=course, kind=kind), terms) for kind in (Kind.TEST, Kind.CHAPTERS))

    visitor, root = Visitor(student, port), f"/play/{course.slug}/"
    yield Figure(f"{whose}, the first page, which replays every record: ms", visitor.ask(root)[0])
    visitor.ask(root, {"do": address_of(SetGoal(f"chapter:{last.id}"))})
    sitting = next(each.sitting for each in records if isinstance(each, Answer))
    pages = {
        "home": "",
        "plan": "plan/",
        "map": "map/",
        "chapters": "chapters/",
        "a chapter": f"chapter/?chapter={last.id}",
        "a lesson": f"lesson/?chapter={last.id}&lesson=1",
        "practice": f"practice/?notion={last.expected[0]}",
        "progress": "progress/",
        "set work": "tasks/",
        "a test": f"task/?assignment={test.pk}",
        "past quizzes": "past/",
        "a past quiz": f"answers/?sitting={sitting}",
    }
    timed = visitor.time_all(whose, {name: root + path for name, path in pages.items()})
    time.sleep(_REST)
    visitor.hang_up()
    yield from timed


def _quizzes(course: Course, release: str, count: int) -> list[Record]:
    rng, chapters, records = random.Random(0), list(course.questions_by_chapter().items()), list[Record]()
    for ago in range(count, 0, -1):
        (chapter, questions), sitting, when = rng.choice(chapters), new_id(), time.time() - ago * _DAY / 2
        picks = [(question, rng.choice(question.choices[:2])) for question in questions[:5]]
        records += [
            Answer(
                id=new_id(),
                course="long",
                time=when,
                sitting=sitting,
                position=position,
                question=question.id,
                version=question.version,
                release=release,
                response=(picked.id,),
                correct=picked.correct,
            )
            for position, (question, picked) in enumerate(picks)
        ]
        right = sum(picked.correct for _, picked in picks)
        records.append(
            SittingEnd(id=new_id(), course="long", time=when, sitting=sitting, chapter=chapter, right=right, asked=5)
        )
    return records
