"""A student's past sittings, a few at a time: a long log is too slow to read whole for one page."""

from collections.abc import Iterable

from django.db.models import Max

from notions.learner import records
from server.traces.models import Record


def sitting_keys(student: int, course: str) -> list[str]:
    """The id of each sitting that `notions.learner.progress.past_sittings` would give, in its order."""
    answers = Record.objects.log_of(student).filter(course=course).with_response()
    lasts = answers.values_list("sitting").annotate(last=Max("time"))
    return [id for _, id in sorted((-last, id) for id, last in lasts)]


def records_under(student: int, course: str, keys: Iterable[str], after: int = 0) -> list[records.Record]:
    """The records of those sittings, with their regrades. `after` is a number in the log that they all follow."""
    return Record.objects.log_of(student, after).filter(course=course, sitting__in=list(keys)).read()
