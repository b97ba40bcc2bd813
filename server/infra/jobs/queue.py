"""Queueing jobs and running them.

A job runs only while its process holds the job's turn. So whoever gets a turn and finds one of its jobs marked as
running knows that the process died, without heartbeats or time limits.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any
from uuid import UUID

from django.db import Error, transaction
from django_tasks import TaskContext, TaskResultStatus, default_task_backend
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult

from server.infra.jobs.models import Job
from server.infra.locks import turn, turn_if_free

_log = logging.getLogger("django.jobs")


class Interrupted(Exception):
    def __init__(self) -> None:
        super().__init__("Its process was stopped before it finished.")


@transaction.atomic
def enqueue(task: Task[..., Any], *arguments: object, name: str, turn: str, night: date | None = None) -> Job:
    return Job.objects.create(task_id=task.enqueue(*arguments).id, name=name, turn=turn, night=night)


def note_step(task_id: UUID | str, step: str) -> None:
    Job.objects.filter(task=UUID(str(task_id))).update(step=step)


def run_next() -> bool:
    """Runs the oldest job that can run now. False if there is none."""
    for name in dict.fromkeys(Job.objects.unfinished().order_by("pk").values_list("turn", flat=True)):
        with turn_if_free(name) as ours:
            if ours:
                _fail_abandoned(name)
                if job := Job.objects.unfinished().filter(turn=name).order_by("pk").first():
                    _run(job)
                    return True
    return False


@contextmanager
def run_here(name: str, queue: Callable[[], Job], on_wait: Callable[[], None]) -> Iterator[Job]:
    """Takes the turn `name` and queues a job that no worker can get at, for the caller to do."""
    with turn(name, on_wait):
        _fail_abandoned(name)
        with transaction.atomic():
            job = queue()
            job.task.claim("command")
        with _failure_recorded(job.task):
            yield job


def notice_abandoned() -> None:
    for name in set(Job.objects.filter(task__status=TaskResultStatus.RUNNING).values_list("turn", flat=True)):
        with turn_if_free(name) as ours:
            if ours:
                _fail_abandoned(name)


def _fail_abandoned(name: str) -> None:
    for job in Job.objects.filter(turn=name, task__status=TaskResultStatus.RUNNING):
        job.task.set_failed(Interrupted())


def _run(job: Job) -> None:
    job.task.claim("worker")
    try:
        with _failure_recorded(job.task):
            queued = default_task_backend.get_result(str(job.task_id))
            job.task.set_successful(queued.task.call(TaskContext(task_result=queued), *queued.args))
    except Exception:
        _log.exception("Job %s (%s) failed.", job.pk, job.name)


@contextmanager
def _failure_recorded(task: DBTaskResult[..., Any]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        with suppress(Error):  # with the database gone, the job is found abandoned later
            task.set_failed(error if isinstance(error, Exception) else Interrupted())
        raise
