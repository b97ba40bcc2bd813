"""Reads students' logs for grades that have changed. A sync does nothing for it but add to the log."""

import hashlib
import time
from collections.abc import Callable, Iterator
from functools import cache

from django.db.models import OuterRef, Subquery

from server.accounts.models import Role
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.lms.models import Context, Link
from server.lms.services.marks import Mark, mark_of_chapter, mark_of_test
from server.lms.services.models import Score
from server.outcomes.goes import Go, goes_at
from server.traces.learners import live, may_keep
from server.traces.models import Record
from server.traces.regrading import records_of

_APART = 1.0  # seconds between two stamps of one grade, since Moodle compares whole seconds
_LARGEST = 32_767


def notice_grades(context: Context, school_class: SchoolClass) -> None:
    graded = context.links.exclude(line_item="").exclude(chapter="", assignment=None).exclude(course=None)
    if not (links := list(graded.select_related("course", "assignment").order_by("pk"))):
        return
    targets = [(each.pk, each.course_id, each.chapter, each.assignment_id, each.line_item) for each in links]
    digest = hashlib.sha256(ascii([school_class.pk, targets]).encode()).hexdigest()
    goes = cache(lambda test: goes_at(test, school_class))  # read after every student's number, so never older
    for student, number in _behind(context, school_class, digest):
        marks = list(_marks(student, links, school_class, goes))
        with may_keep(student, number) as allowed:
            if allowed:
                for link, mark in marks:
                    _keep(link, student, mark)
                context.bookmarks.update_or_create(student_id=student, defaults={"number": number, "links": digest})


def restamp(score: Score) -> None:
    """Makes it a new grade in the eyes of the LMS."""
    score.stamp, score.in_doubt = max(time.time(), score.stamp + _APART), False
    score.start_afresh(due=0.0)


def _behind(context: Context, school_class: SchoolClass, digest: str) -> list[tuple[int, int]]:
    """The students whose log has grown, each with its last number."""
    last = Record.objects.filter(student=OuterRef("pk")).order_by("-number").values("number")[:1]
    known = school_class.members.filter(role=Role.STUDENT, identities__issuer=context.platform.issuer)
    read = set(context.bookmarks.filter(links=digest).values_list("student", "number"))
    numbers = known.annotate(last=Subquery(last)).values_list("pk", "last")
    return [(student, number) for student, number in numbers if number and (student, number) not in read]


def _marks(
    student: int, links: list[Link], school_class: SchoolClass, goes: Callable[[Assignment], dict[int, list[Go]]]
) -> Iterator[tuple[Link, Mark]]:
    records, ended = cache(lambda course: records_of(student, course)), school_class.archived_at
    for link in links:
        assert link.course
        if test := link.assignment:
            own = goes(test).get(student)
            mark = mark_of_test(own[0], test.chapters, live(link.course), school_class.grade) if own else None
        else:
            in_time = [each for each in records(link.course.slug) if ended is None or each.time <= ended]
            mark = mark_of_chapter(in_time, link.chapter)
        if mark and mark.maximum <= _LARGEST:
            yield link, mark


def _keep(link: Link, student: int, mark: Mark) -> None:
    score = link.scores.filter(student=student).first() or Score(link=link, student_id=student, stamp=0.0)
    has_expired = score.pk and score.given is None
    if has_expired or (score.evidence, score.line_item) == (mark.evidence, link.line_item):
        return
    if (score.given, score.maximum, score.line_item) != (mark.given, mark.maximum, link.line_item):
        restamp(score)
    score.given, score.maximum, score.finished, score.evidence = mark
    score.line_item = link.line_item
    score.save()
