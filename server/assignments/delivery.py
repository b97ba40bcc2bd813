"""The assignments that a student's phone is sent."""

from dataclasses import replace
from functools import lru_cache

from django.db.models import OuterRef, Q, Subquery

from notions.learner import assignment
from server.assignments.models import Assignment, ExtraTime
from server.infra.prepared import Prepared

KEPT_AFTER_CLOSING = 30 * 86_400  # seconds

_stamps = Prepared(
    lambda student, since: (
        Assignment.objects.given_to(student)
        .filter(Q(closes=None) | Q(closes__gt=since))
        .annotate(
            extra=Subquery(ExtraTime.objects.filter(assignment=OuterRef("pk"), student=student).values("minutes"))
        )
        .order_by("opens", "id")
        .values_list("id", "revision", "extra", "opens")
    ),
    int,
    int,
)


def assignments_of(student: int, now: float) -> list[assignment.Assignment]:
    """Those to come as well, since the phone may be offline when they open."""
    stamps = _stamps(student, int(now - KEPT_AFTER_CLOSING))
    return [_given(id, revision, extra or 0) for id, revision, extra, _ in stamps]


@lru_cache(maxsize=5000)
def _given(id: str, revision: str, extra_minutes: int) -> assignment.Assignment:
    """A whole class asks for the same few, and `revision` keeps them fresh."""
    stored = Assignment.objects.select_related("course").get(pk=id)
    return replace(stored.as_given(extra_minutes), spared=tuple(stored.post_tests.values_list("first", flat=True)))
