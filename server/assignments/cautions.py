"""What a tutor should know of an assignment, given what is published today."""

import time
from collections import Counter
from collections.abc import Container, Iterator

from django.db.models import Q
from django.utils.translation import gettext, ngettext

from notions.course.question import Question
from notions.course.release import Release
from notions.quiz import choosing_in_tests
from server.assignments.models import Assignment
from server.assignments.setting import question_counts
from server.courses.models import Course
from server.releases.sealing import already_sent


def first_question(test: Assignment, release: Release) -> Question | None:
    """The test's first question, as phones that hold this release will ask it."""
    pools = choosing_in_tests.pools_of(release.outline, test.chapters)
    return release.question(choosing_in_tests.first_place(test.first, test.pk, release, pools)) if pools else None


def cautions(assignment: Assignment, release: Release | None) -> Iterator[str]:
    counts = question_counts(release, for_a_test=assignment.is_test) if release else Counter[str]()
    questions = sum(counts[chapter] for chapter in assignment.chapters)
    if not (release and questions):
        yield gettext("Its chapters no longer have any questions, so nobody can start it.")
        return
    if emptied := sum(not counts[chapter] for chapter in assignment.chapters):
        yield ngettext(
            "%(count)s of its chapters no longer has questions, and will be left out.",
            "%(count)s of its chapters no longer have questions, and will be left out.",
            emptied,
        ) % {"count": emptied}
    if assignment.sealed and (sent := already_sent(assignment.course, release, assignment.chapters)):
        yield ngettext(
            "Of the questions that it may ask, %(count)s went to phones before being sealed, so a student "
            "could have its key. Ask the course’s author for new ones.",
            "Of the questions that it may ask, %(count)s went to phones before being sealed, so a student "
            "could have their keys. Ask the course’s author for new ones.",
            sent,
        ) % {"count": sent}
    if assignment.is_test:
        yield from _of_a_test(assignment, release, questions)


def _of_a_test(test: Assignment, release: Release, questions: int) -> Iterator[str]:
    if questions < test.length:
        yield ngettext(
            "Its chapters have only %(count)s question, so it asks fewer than %(length)s.",
            "Its chapters have only %(count)s questions, so it asks fewer than %(length)s.",
            questions,
        ) % {"count": questions, "length": test.length}
    if test.length < len(test.chapters):
        yield gettext("It has more chapters than questions, so no student is asked about all of them.")
    if test.follows and questions < test.length + test.follows.length:
        yield gettext(
            "There are too few questions to avoid all of the pre-test’s. Meeting one again may flatter the gain."
        )
    if (first := first_question(test, release)) and first.id != test.first:
        if test.sealed:
            yield gettext("Its first question has been retired. Students now start with the one below.")
        else:
            yield gettext(
                "Its first question has been retired. Phones that have synced since start with the one below."
            )


def open_work_on(course: Course, chapters: Container[str]) -> int:
    """How many assignments that are not over ask for one of these chapters."""
    is_open = Q(closes=None) | Q(closes__gt=time.time())
    rows = course.assignments.filter(is_open, withdrawn=False, classes__archived=False).distinct()
    return sum(any(id in chapters for id in each.chapters) for each in rows)
