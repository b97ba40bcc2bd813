"""Which grade a chapter or a test gives, and finding the grades that have changed in students' logs."""

import hashlib
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from django.db.models import QuerySet

from notions.learner.agenda import without_skipped_quizzes
from notions.learner.brief import Purpose
from notions.learner.mastery import chapter_mastery, shown_percent
from notions.learner.records import Answer, Record, SittingEnd
from notions.learner.state import Learner
from server.accounts.models import Origin, Role, User
from server.assignments.models import Assignment
from server.classes.enrolment import grade_of
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.insights.outcomes.levels import levels_in
from server.insights.outcomes.sittings import StoredSitting, sittings_of
from server.integrations.lms.models import Context, Link, Platform
from server.integrations.lms.services.models import Bookmark, Score
from server.traces.learners import live, may_keep
from server.traces.log import last_numbers
from server.traces.regrading import graded_records_of

_LEAST_GAP = 1.0  # seconds between two stamps of one grade, since Moodle compares whole seconds
_GRADED = Link.objects.exclude(line_item="").exclude(chapter="", assignment=None).exclude(course=None).order_by("pk")


class Mark(NamedTuple):
    given: int
    maximum: int
    finished: float
    evidence: str  # stays the same until another sitting counts, or one of its answers is regraded
    rivals: frozenset[str] = frozenset()  # the evidence of grades that still hold, and that it replaces only if higher


def marks_of_chapters(records: Sequence[Record], newcomer: Learner, chapters: Container[str]) -> dict[str, Mark]:
    """The highest mastery that a finished quiz left, as its result showed it, so practice never costs a grade.

    Cards are left out, since the student marks them.
    """
    ends = [each for each in without_skipped_quizzes(records) if isinstance(each, SittingEnd)]
    cards = newcomer.release.outline.card_ids
    answers = [each for each in records if isinstance(each, Answer) and each.question not in cards]
    verdicts = defaultdict[str, dict[int, bool]](dict)
    for answer in answers:
        verdicts[answer.sitting].setdefault(answer.position, answer.correct)
    learner, taken, so_far = newcomer, 0, defaultdict[str, list[bool]](list)
    marks, holding = defaultdict[str, list[Mark]](list), set[str]()
    for end in ends:
        if end.purpose is Purpose.CHAPTER and end.chapter in chapters and (own := [*verdicts[end.sitting].values()]):
            reached = bisect_right(answers, end.time, key=attrgetter("time"))
            learner, taken = learner.after(answers[taken:reached]), reached
            so_far[end.chapter] += own
            if (level := chapter_mastery(learner, [end.chapter], end.time)[end.chapter].level) is not None:
                evidence = _evidence(end, so_far[end.chapter])
                marks[end.chapter].append(Mark(shown_percent(level), 100, end.time, evidence))
                holding |= {evidence, _evidence(end, own)}  # earlier versions graded one quiz by its score
    best = {chapter: max(own, key=attrgetter("given")) for chapter, own in marks.items()}
    return {chapter: mark._replace(rivals=frozenset(holding)) for chapter, mark in best.items()}


def mark_of_test(test: Assignment, sitting: StoredSitting, grade: int) -> Mark | None:
    """The level that the tutor sees, since a test adapts until everyone has about half right.

    Questions that the time did not reach count for nothing, or stopping after a good start would pay.
    Nor do answers that the server could not grade, and a sitting that has no others gives no grade.
    """
    if not (sitting.end and (asked := sitting.score.asked)) or sitting.score.is_unknown:
        return None
    (level,), counted = levels_in(test, [sitting], grade), [reply for reply in sitting.replies if reply.item]
    percent = level.likely * len(counted) / asked if level else 100 * sitting.score.right / asked
    verdicts = [reply.correct for reply in counted]
    return Mark(round(percent), 100, sitting.end.time, _evidence(sitting.end, verdicts))


def _evidence(end: SittingEnd, verdicts: list[bool]) -> str:
    return ascii([end.sitting, "".join("01"[each] for each in verdicts)])


class Unread(NamedTuple):
    """What is new in one LMS course."""

    context: int
    digest: str  # of its class and its graded activities
    students: list[tuple[int, int]]  # whose log has grown, each with its last number


def unread_in(platform: Platform, contexts: QuerySet[Context]) -> list[Unread]:
    """Three queries for all its courses, since the worker asks several times a minute."""
    digests, behind = _digests(contexts), defaultdict[int, list[tuple[int, int]]](list)
    read = set(Bookmark.objects.filter(context__in=contexts).values_list("context", "links", "student", "number"))
    known = (
        User.objects.exclude(origin=Origin.TRIAL)
        .filter(role=Role.STUDENT, identities__issuer=platform.issuer)
        .annotate(last=last_numbers())
    )
    for context, student, number in known.values_list("classes__lms_context", "pk", "last"):
        if number and context in digests and (context, digests[context], student, number) not in read:
            behind[context].append((student, number))
    return [Unread(context, digests[context], students) for context, students in behind.items()]


def record_grade_changes(unread: Unread) -> None:
    links = list(_GRADED.filter(context=unread.context).select_related("course", "assignment"))
    school_class = SchoolClass.objects.get(lms_context=unread.context)
    sittings = cache(lambda test: sittings_of(test, school_class))  # read after every student's number, so never older
    for student, number in unread.students:
        marks = list(_marks(student, links, school_class, sittings))
        with may_keep(student, number) as allowed:
            if allowed:
                for link, mark in marks:
                    _store(link, student, mark)
                reached = {"number": number, "links": unread.digest}
                Bookmark.objects.update_or_create(reached, context_id=unread.context, student_id=student)


def restamp(score: Score, *, overrules: bool = False) -> None:
    """Makes it a new grade in the eyes of the LMS."""
    score.stamp, score.in_doubt = max(time.time(), score.stamp + _LEAST_GAP), False
    score.overrules = overrules
    score.start_afresh(due=0.0)


def _digests(contexts: QuerySet[Context]) -> dict[int, str]:
    targets = defaultdict(list)
    columns = "context", "context__school_class", "pk", "course", "chapter", "assignment", "line_item"
    for row in _GRADED.filter(context__in=contexts).values_list(*columns):
        targets[row[:2]].append(row[2:])
    return {
        context: hashlib.sha256(ascii([school_class, own]).encode()).hexdigest()
        for (context, school_class), own in targets.items()
    }


def _marks(
    student: int,
    links: list[Link],
    school_class: SchoolClass,
    sittings: Callable[[Assignment], dict[int, list[StoredSitting]]],
) -> Iterator[tuple[Link, Mark]]:
    @cache
    def of_chapters(course: Course) -> dict[str, Mark]:
        if not (release := live(course)):
            return {}
        ended, grade = school_class.archived_at, grade_of(student)  # an archived class gives its students no grade
        newcomer = Learner.new(release, school_class.grade if grade is None else grade)
        in_time = [each for each in graded_records_of(student, course.slug) if ended is None or each.time <= ended]
        return marks_of_chapters(in_time, newcomer, {link.chapter for link in links if link.course == course})

    for link in links:
        assert link.course
        if test := link.assignment:
            own = sittings(test).get(student)
            mark = mark_of_test(test, own[0], school_class.grade) if own else None
        else:
            mark = of_chapters(link.course).get(link.chapter)
        if mark:
            yield link, mark


def _store(link: Link, student: int, mark: Mark) -> None:
    score = link.scores.filter(student=student).first() or Score(link=link, student_id=student, stamp=0.0)
    has_expired = score.pk and score.given is None
    if has_expired or (score.evidence, score.line_item) == (mark.evidence, link.line_item):
        return
    if score.given is not None and score.evidence in mark.rivals and score.given / score.maximum >= mark.given / 100:
        mark = Mark(score.given, score.maximum, score.finished, score.evidence)
    if (score.given, score.maximum, score.line_item) != (mark.given, mark.maximum, link.line_item):
        restamp(score)
    score.given, score.maximum, score.finished, score.evidence, _ = mark
    score.line_item = link.line_item
    score.save()
