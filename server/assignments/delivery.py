"""The assignments that a student's phone is sent."""

from dataclasses import replace
from functools import lru_cache

from django.db.models import OuterRef, Q, Subquery

from notions.learner import assignment
from server.assignments.models import Assignment, ExtraTime

KEPT_AFTER_CLOSING = 30 * 86_400  # seconds


def assignments_of(student: int, now: float) -> list[assignment.Assignment]:
    """A student's assignments, including future ones, since the phone may be offline when they open."""
    current = Assignment.objects.given_to(student).filter(Q(closes=None) | Q(closes__gt=now - KEPT_AFTER_CLOSING))
    minutes = ExtraTime.objects.filter(assignment=OuterRef("pk"), student=student).values("minutes")
    stamps = current.annotate(extra=Subquery(minutes)).order_by("opens", "id").values_list("id", "revision", "extra")
    return [_given(id, revision, extra or 0) for id, revision, extra in stamps]


@lru_cache(maxsize=5000)
def _given(id: str, revision: str, extra_minutes: int) -> assignment.Assignment:
    """Cached, since a whole class asks for the same few. Each edit changes `revision`."""
    stored = Assignment.objects.select_related("course").get(pk=id)
    return replace(stored.as_given(extra_minutes), spared=tuple(stored.post_tests.values_list("first", flat=True)))
