"""A student's past sittings, a few at a time: a long log is too slow to read whole for one page."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Max, QuerySet

from notions.learner import records
from notions.learner.records import Answer
from server.traces.body_keys import SittingKey, key_of
from server.traces.learners import records_in
from server.traces.models import WITHOUT_RESPONSE, Record


def sitting_keys(student: int, course: str) -> list[str]:
    """One for each sitting that `notions.learner.progress.past_sittings` would give, in its order."""
    answers = _keyed(student, course).filter(kind=Answer.kind).exclude(WITHOUT_RESPONSE)
    latest_first = answers.values("key").annotate(last=Max("time")).order_by("-last", "key")
    return list(latest_first.values_list("key", flat=True))


def records_under(student: int, course: str, keys: Iterable[str]) -> list[records.Record]:
    """Regrades among them."""
    return records_in(_keyed(student, course).filter(key__in=list(keys)))


def records_of_sitting(student: int, course: str, id: str) -> list[records.Record]:
    return [each for each in records_under(student, course, [key_of(id)]) if getattr(each, "sitting", None) == id]


def _keyed(student: int, course: str) -> QuerySet[Any]:
    return Record.objects.filter(student=student, course=course).annotate(key=SittingKey("body"))
