"""The assignments that a student's phone is sent."""

from dataclasses import replace
from functools import lru_cache

from notions.learner import assignment
from server.assignments.models import ASSIGNMENTS_OF_STUDENT, Assignment
from server.infra.sql import rows

KEPT_AFTER_CLOSING = 30 * 86_400  # seconds

_CURRENT = f"""
    SELECT given.id, given.revision, coalesce(extra.minutes, 0), coalesce(later.until, 0)
    FROM assignments_assignment given
    LEFT JOIN assignments_reopening later ON later.assignment_id = given.id AND later.student_id = %s
    LEFT JOIN assignments_extratime extra ON extra.assignment_id = given.id AND extra.student_id = %s
    WHERE given.id IN ({ASSIGNMENTS_OF_STUDENT})
    AND (given.closes IS NULL OR coalesce(later.until, 0) > %s OR given.closes > %s)
    ORDER BY given.opens, given.id
"""


def assignments_of(student: int, now: float) -> list[assignment.Assignment]:
    """A student's assignments, including future ones, since the phone may be offline when they open."""
    return [_given(*row) for row in rows(_CURRENT, *[student] * 3, *[now - KEPT_AFTER_CLOSING] * 2)]


@lru_cache(maxsize=5000)
def _given(id: str, revision: str, extra_minutes: int, until: float) -> assignment.Assignment:
    """Cached, since a whole class asks for the same few. Each edit changes `revision`."""
    stored = Assignment.objects.select_related("course").get(pk=id)
    return replace(
        stored.as_given(extra_minutes, until), spared=tuple(stored.post_tests.values_list("first", flat=True))
    )
