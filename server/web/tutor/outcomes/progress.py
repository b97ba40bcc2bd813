"""The page that follows an assignment as students do it."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse

from notions.course.release import Release
from notions.plain import fingerprint
from server.assignments.models import Assignment
from server.assignments.setting import chapter_title
from server.classes.models import SchoolClass
from server.insights.outcomes.levels import SittingLevel, levels_in
from server.insights.outcomes.progress import StudentProgress, WorkState, progress_of
from server.insights.outcomes.scoring import Mark, Score
from server.insights.outcomes.sittings import StoredSitting
from server.web.shared.params import choice_asked, page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.templatetags.school_time import at_school
from server.web.tutor.access import assignment_asked, class_page, show

_TONES = {WorkState.DONE: "good", WorkState.LATE: "good", WorkState.BEGUN: "new", WorkState.NOT_DONE: "bad"}
_WHO = ("name", "username", "state", "extra minutes")
_LEVEL = ("level", "level at least", "level at most")
_UNMARKED = ("not graded", "not counted")
_TEST_COLUMNS = ("sitting", "finished", "late", "right", "answered", "asked", *_LEVEL, *_UNMARKED)
_CHAPTER_COLUMNS = ("chapter", "finished", "late", "right", "asked", *_UNMARKED)


@dataclass(frozen=True)
class ResultLine:
    """A sitting of a test, or a quiz on an assigned chapter."""

    label: int | str  # the sitting's number, or the chapter's title
    finished: float | None = None
    late: bool = False
    score: Score | None = None
    asked: int | None = None
    level: SittingLevel | None = None

    @property
    def marks(self) -> list[Mark]:
        return list(self.score.marks.values())[: self.asked] if self.score else []


@class_page
def progress(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    if not (assignment := assignment_asked(request, school_class)):
        return show(request, school_class, "outcomes/base", {})
    now, release = time.time(), assignment.live_release()
    everyone = progress_of(assignment, school_class, release, now)
    if "csv" in request.GET:
        return _download(assignment, school_class, everyone, _lines(assignment, everyone, release, school_class.grade))
    chosen = choice_asked(request, "state", WorkState.values) or None
    page = page_of(request, [each for each in everyone if chosen in (None, each.state)])
    lines = _lines(assignment, list(page), release, school_class.grade)
    counts = Counter(each.state for each in everyone)
    is_over = school_class.archived or assignment.as_given().is_late(now)
    stage = "closed" if is_over else "opens" if now < assignment.opens else "open"
    shown: dict[str, Any] = {
        "stage": stage,
        "to_reopen": [e.student for e in page if e.is_there and e.task.assignment.is_late(now) and not e.task.ends],
        "total": len(everyone),
        "chosen": chosen,
        "states": [(state, counts[state]) for state in WorkState if counts[state] or state in (WorkState.DONE, chosen)],
        "rows": [(each, _TONES.get(each.state, ""), own) for each, own in zip(page, lines, strict=True)],
    }
    # An unchanged page is left alone, so that it can be read in peace.
    shown["stamp"] = fingerprint([repr(shown), assignment.revision], 16)
    if request.htmx and request.headers.get("Cinq-Stamp") == shown["stamp"]:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    template = "outcomes/progress_now" if request.htmx else "outcomes/progress"
    return show(request, school_class, template, shown | {"assignment": assignment, "page": page})


def _lines(
    assignment: Assignment, students: Sequence[StudentProgress], release: Release | None, grade: int
) -> list[list[ResultLine]]:
    if not assignment.is_test:
        return [list(_chapter_lines(each, release)) for each in students]
    found = iter(levels_in(assignment, [sitting for each in students for sitting in each.sittings], grade))
    return [
        [_sitting_line(each, number, sitting, next(found)) for number, sitting in enumerate(each.sittings, 1)]
        for each in students
    ]


def _sitting_line(
    student: StudentProgress, number: int, sitting: StoredSitting, level: SittingLevel | None
) -> ResultLine:
    test = student.task.assignment
    finished, asked = (sitting.end.time, sitting.score.asked) if sitting.end else (None, test.length)
    return ResultLine(number, finished, test.is_late(sitting.time), sitting.score, asked, level)


def _chapter_lines(student: StudentProgress, release: Release | None) -> Iterator[ResultLine]:
    assignment = student.task.assignment
    for chapter in assignment.chapters:
        if chapter in student.quizzes:
            end, score = student.quizzes[chapter]
            yield ResultLine(
                chapter_title(release, chapter), end.time, assignment.is_late(end.time), score, score.asked
            )
        elif student.quizzes and chapter in student.task.left:
            yield ResultLine(chapter_title(release, chapter))


def _download(
    assignment: Assignment, school_class: SchoolClass, students: list[StudentProgress], lines: list[list[ResultLine]]
) -> HttpResponse:
    header = _WHO + (_TEST_COLUMNS if assignment.is_test else _CHAPTER_COLUMNS)
    rows = [
        [each.name, each.username, each.state.label, each.extra_minutes or None, *cells]
        for each, own in zip(students, lines, strict=True)
        for cells in [_cells(line, assignment.is_test) for line in own] or [[None] * (len(header) - len(_WHO))]
    ]
    return csv_response(f"{school_class.name} {assignment.title}", header, rows)


def _cells(line: ResultLine, of_a_test: bool) -> list[object]:
    finished = None if line.finished is None else at_school(line.finished)
    right, *unmarked = (
        (line.score.right, line.score.ungraded or None, line.score.uncounted or None) if line.score else [None] * 3
    )
    own = [len(line.marks), line.asked, *(line.level or [None] * 3)] if of_a_test else [line.asked]
    return [line.label, finished, "late" if line.late else None, right, *own, *unmarked]
