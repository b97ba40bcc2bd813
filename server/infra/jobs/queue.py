"""Queueing jobs and running them.

A job runs only while its process holds the job's lock. So a job that is marked as running while its lock is free has
lost its process, which is detected without heartbeats or time limits.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any
from uuid import UUID

from django.db import Error, transaction
from django_tasks import DEFAULT_TASK_QUEUE_NAME, TaskContext, TaskResultStatus, default_task_backend
from django_tasks.base import Task

from server.infra import locks
from server.infra.jobs.models import TRAINING, Job

WORKER_LOCK = "worker"  # held at all times by one of the running workers

_log = logging.getLogger("django.jobs")


class Interrupted(Exception):
    def __init__(self) -> None:
        super().__init__("Its process was stopped before it finished.")


@transaction.atomic
def enqueue(task: Task[..., Any], *arguments: object, name: str, lock: str, night: date | None = None) -> Job:
    return Job.objects.create(task_id=task.enqueue(*arguments).id, name=name, lock=lock, night=night)


def job_of(context: TaskContext) -> Job:
    return Job.objects.get(task=UUID(context.task_result.id))


def run_next(queue: str = DEFAULT_TASK_QUEUE_NAME) -> bool:
    """Runs the queue's oldest job whose lock is free. Returns whether there was one."""
    jobs = Job.objects.unfinished().filter(task__queue_name=queue).order_by("pk")
    for lock in dict.fromkeys(jobs.values_list("lock", flat=True)):
        with locks.try_lock(lock) as acquired:
            if acquired:
                _recover(lock)
                if job := jobs.filter(lock=lock).first():
                    _run(job)
                    return True
    return False


@contextmanager
def run_here(lock: str, create: Callable[[], Job], on_wait: Callable[[], None]) -> Iterator[Job]:
    """For a command that does a job itself: waits for the lock, then creates the job already marked as running."""
    with locks.lock(lock, on_wait):
        _recover(lock)
        with transaction.atomic():
            job = create()
            job.task.claim("command")
        with _failure_recorded(job):
            yield job


def recover_abandoned() -> None:
    """Deals with every job whose process has died."""
    for lock in set(Job.objects.filter(task__status=TaskResultStatus.RUNNING).values_list("lock", flat=True)):
        with locks.try_lock(lock) as acquired:
            if acquired:
                _recover(lock)


def worker_is_running() -> bool:
    """On any machine that shares the database."""
    with locks.try_lock(WORKER_LOCK) as acquired:
        return not acquired


@contextmanager
def failure_logged(message: str) -> Iterator[None]:
    """Logs an exception and carries on. Database errors propagate, to the worker's loop, which reconnects."""
    try:
        yield
    except Error:
        raise
    except Exception:
        _log.exception(message)


def _run(job: Job) -> None:
    job.task.claim("worker")
    try:
        with _failure_recorded(job):
            queued = default_task_backend.get_result(str(job.task_id))
            context = [TaskContext(task_result=queued)] if queued.task.takes_context else []
            job.task.set_successful(queued.task.call(*context, *queued.args))
    except Exception:
        _log.exception("Job %s (%s) failed.", job.pk, job.name)


def _recover(lock: str) -> None:
    """The caller holds the lock. An abandoned training starts again, and any other job fails."""
    for job in Job.objects.filter(lock=lock, task__status=TaskResultStatus.RUNNING):
        if job.task.queue_name == TRAINING:
            job.note_step("")
            job.task.status = TaskResultStatus.READY
            job.task.save(update_fields=["status"])
        else:
            job.task.set_failed(Interrupted())


@contextmanager
def _failure_recorded(job: Job) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A training records its own failures, so here it was cut short, and is left for `_recover`.
        if job.task.queue_name != TRAINING:
            with suppress(Error):  # with the database gone, this job is left for `_recover` too
                job.task.set_failed(error if isinstance(error, Exception) else Interrupted())
        raise
