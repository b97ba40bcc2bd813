"""Queues each night's work once, however many workers look, and late if none was running at night."""

from datetime import datetime, timedelta

from django.utils.module_loading import import_string
from django_tasks import TaskContext, TaskResultStatus, task
from django_tasks_db.models import DBTaskResult

from server.fitting import jobs
from server.infra.jobs import queue
from server.infra.jobs.models import Job, RefitSchedule
from server.infra.jobs.nights import night_of
from server.infra.locks import turn_if_free
from server.run.worker import nightly

_TRIES = 3  # each night
_BETWEEN_TRIES = timedelta(minutes=30)
_KEPT = timedelta(days=100)  # longer than the longest schedule, which is read from past jobs


def queue_due(now: datetime) -> None:
    night = night_of(now)
    with turn_if_free("schedule") as ours:
        if not ours:
            return
        for chore, path in nightly.NIGHTLY.items():
            name = f"nightly {chore}"
            if _is_due(name, 1, now):
                queue.enqueue(call, path, name=name, turn="nightly", night=night)
        for schedule in RefitSchedule.objects.select_related("course"):
            if _is_due(jobs.job_name(schedule.course), schedule.nights, now):
                jobs.queue_refit(schedule.course, night=night)
        if (old := DBTaskResult.objects.filter(finished_at__lt=now - _KEPT)).exists():  # a delete would lock SQLite
            old.delete()


@task(takes_context=True)
def call(context: TaskContext, path: str) -> str:
    import_string(path)()
    return ""


def _is_due(name: str, nights: int, now: datetime) -> bool:
    """Jobs of later nights, left by a clock that was wrong, count for nothing."""
    night, scheduled = night_of(now), Job.objects.filter(name=name, night__isnull=False)
    recent = scheduled.filter(night__range=(night - timedelta(nights - 1), night))
    if scheduled.unfinished().exists() or recent.filter(task__status=TaskResultStatus.SUCCESSFUL).exists():
        return False
    failed = scheduled.filter(night=night)
    return failed.count() < _TRIES and not failed.filter(task__started_at__gt=now - _BETWEEN_TRIES).exists()
