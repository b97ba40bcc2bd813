"""The recurring task that reads each LMS's rosters and sends it grades."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from django.db.models import Q, QuerySet
from django_tasks import task

from server.infra.jobs.queue import failure_logged
from server.integrations.lms.models import Platform
from server.integrations.lms.services import columns, grades, rosters
from server.integrations.lms.services.connection import OutOfReach, Trouble
from server.integrations.lms.services.grade_changes import record_grade_changes, unread_in
from server.integrations.lms.services.models import Outage, Retried, Roster, Score, Service

_SECONDS = 10.0  # for one service of one platform, before moving on to the next
_AFTER_ARCHIVING = 60 * 86_400.0  # a phone may still sync earlier work this long after a class is archived
_OUTCOME = ("due", "failures", "refused", "trouble")

_FAILED = "Work for an LMS failed."

Row = TypeVar("Row", bound=Retried)


@task(queue_name="lms")
def serve_platforms() -> bool:
    return sum(map(_serve, Platform.objects.filter(enabled=True).order_by("pk"))) > 0


def _serve(platform: Platform) -> bool:
    current, lately = Q(school_class__archived=False), Q(school_class__archived_at__gt=time.time() - _AFTER_ARCHIVING)
    listed = platform.contexts.filter(current).exclude(members_url="", columns_url="")
    graded = platform.contexts.filter(current | lately)
    for context in listed.filter(roster=None):
        Roster.objects.create(context=context)
    more = _work(platform, Service.ROSTER, Roster.objects.filter(context__in=listed), _read_roster)
    for unread in unread_in(platform, graded):
        with failure_logged(_FAILED):
            record_grade_changes(unread)
    scores = (
        Score.objects.wanted().filter(link__context__in=graded).select_related("link__context__platform", "student")
    )
    return _work(platform, Service.GRADES, scores, _send_grade) or more


def _work(platform: Platform, service: Service, rows: QuerySet[Row], do: Callable[[Row], None]) -> bool:
    outage = platform.outages.filter(service=service).first() or Outage(platform=platform, service=service)
    if (outage.due or 0.0) > time.time():
        return False
    until = time.monotonic() + _SECONDS
    for row in _each_due(rows):
        if time.monotonic() > until:
            return True
        trouble = _try(row, do)
        if isinstance(trouble, OutOfReach):
            outage.note_failure(str(trouble), time.time(), refused=False, asked=trouble.retry_after)
            outage.save()
            break
        if outage.pk:
            outage.delete()
            outage = Outage(platform=platform, service=service)
    return False


def _each_due(rows: QuerySet[Row]) -> Iterable[Row]:
    """Longest due first. Each row is read again just before it is used, as its student may have been erased."""
    for pk in list(rows.filter(due__lte=time.time()).order_by("due", "pk").values_list("pk", flat=True)):
        yield from rows.filter(pk=pk, due__isnull=False)


def _try(row: Row, do: Callable[[Row], None]) -> Trouble | None:
    unchanged = type(row)._default_manager.filter(pk=row.pk, due=row.due)  # a tutor or an expiry may reset it
    trouble: Trouble | None = Trouble("Cinq had a fault of its own. The server's log has the details.")
    with failure_logged(_FAILED):
        try:
            do(row)
            trouble = None
        except Trouble as error:
            trouble = error
    if trouble:
        row.note_failure(str(trouble), time.time(), refused=trouble.refused, asked=trouble.retry_after)
    if isinstance(trouble, grades.Superseded):
        row.due = None
    unchanged.update(**{name: getattr(row, name) for name in _OUTCOME})
    return trouble


def _read_roster(roster: Roster) -> None:
    assert roster.context.school_class
    with suppress(Trouble):  # a launch finds the activity too, and the grades' own trouble is shown
        columns.find_links(roster.context, roster.context.school_class)
    if roster.context.members_url:
        rosters.follow(roster, roster.context.school_class)
    else:
        roster.start_afresh(due=time.time() + rosters.EVERY)
    Roster.objects.filter(pk=roster.pk).update(read=roster.read, missing=roster.missing)


def _send_grade(score: Score) -> None:
    grades.send(score)
    score.start_afresh(due=None)
