"""What the worker does unasked: the recurring tasks, and each night's jobs."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from django_tasks import TaskResultStatus, task
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult

from server.accounts import signing_in
from server.courses import scratch
from server.fitting import jobs as refits
from server.infra.jobs import queue
from server.infra.jobs.models import Job, RefitSchedule, night_of
from server.insights.planning.renewal import renew_plans
from server.insights.prerequisites import jobs as prerequisites
from server.insights.quality import jobs as quality
from server.insights.quality import used_up
from server.insights.reports.renewal import renew_cards
from server.insights.usage import jobs as usage
from server.insights.warning.renewal import renew_forecasts
from server.integrations.incoming.counting import count_statements
from server.integrations.library import updates
from server.integrations.library.editions import pack_editions
from server.integrations.lms.services.jobs import serve_platforms
from server.integrations.pooling import jobs as pooling
from server.integrations.xapi.sending import send_due
from server.lifecycle.backups import making
from server.lifecycle.privacy import sweeping
from server.sittings.moves import end_overdue_tests

# Each is a job of its own, in this order, so one that fails does not stop the next. Queued jobs store these names.
NIGHTLY: dict[str, Callable[[], object]] = {
    "backup": making.nightly,
    "expiry of old records": sweeping.sweep,
    "expiry of sign-ins": signing_in.prune,
    "clearing of uploads": scratch.sweep,
    "question statistics": quality.nightly,
    "count of used-up chapters": used_up.nightly,
    "count of use": usage.nightly,
    "tag suggestions": prerequisites.nightly,
    "shared totals": pooling.nightly,
    "check of libraries": updates.nightly,
}

_TRIES = 3  # each night
_BETWEEN_TRIES = timedelta(minutes=30)
_KEPT = timedelta(days=100)  # longer than the longest schedule, which is read from past jobs


@task
def run_nightly(name: str) -> None:
    NIGHTLY[name]()


@task(queue_name="schedule")
def queue_due() -> None:
    """Queues each night's work once, and late if no worker was running at night."""
    now = timezone.now()
    for chore in NIGHTLY:
        if _is_due(name := f"nightly {chore}", 1, now):
            queue.enqueue(run_nightly, chore, name=name, lock="nightly", night=night_of(now))
    for schedule in RefitSchedule.objects.select_related("course"):
        if _is_due(refits.job_name(schedule.course), schedule.nights, now):
            refits.queue_refit(schedule.course, night=night_of(now))
    if (old := DBTaskResult.objects.filter(finished_at__lt=now - _KEPT)).exists():  # even an empty delete locks SQLite
        old.delete()


@task(queue_name="schedule")
def end_tests() -> None:
    end_overdue_tests(time.time())


# The seconds between two runs of each. A task that returns True has more to do, and runs again after any queued job.
# One worker at a time runs a task, and stores no row for it, so an idle worker writes nothing to the database.
RECURRING: dict[Task[..., Any], float] = {
    queue_due: 60,
    end_tests: 60,
    count_statements: 15,
    renew_forecasts: 15,  # first, since it renews the same students' cards from one reading of their logs
    renew_cards: 15,
    renew_plans: 15,
    serve_platforms: 15,
    send_due: 15,
    pack_editions: 15,
}
SHARED = (renew_forecasts, renew_cards)  # every worker runs these, on students that the others have not taken


def _is_due(name: str, nights: int, now: datetime) -> bool:
    """Ignores jobs dated after tonight, which a wrong clock may have left."""
    night, scheduled = night_of(now), Job.objects.filter(name=name, night__isnull=False)
    recent = scheduled.filter(night__range=(night - timedelta(nights - 1), night))
    if scheduled.unfinished().exists() or recent.filter(task__status=TaskResultStatus.SUCCESSFUL).exists():
        return False
    failed = scheduled.filter(night=night)
    return failed.count() < _TRIES and not failed.filter(task__started_at__gt=now - _BETWEEN_TRIES).exists()
