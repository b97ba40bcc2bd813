"""The worker's loop. Each queue has a thread, so slow work on one queue delays no other."""

import logging
import time
from contextlib import nullcontext
from threading import Event, Thread

from django.conf import settings
from django.db import Error, connection
from django_tasks import DEFAULT_TASK_QUEUE_NAME

from server.infra.jobs import queue
from server.infra.locks import try_lock
from server.run.worker.schedule import RECURRING, SHARED

_QUEUES: list[str] = settings.TASKS["default"]["QUEUES"]
_IDLE = 1.0  # seconds between looks at an empty queue
_AFTER_A_FAULT = 15.0

_log = logging.getLogger("django.jobs")


def run_until_idle() -> None:
    while any(_run_one(name, {}) for name in _QUEUES):
        pass


def run_until(stopped: Event) -> None:
    """The default queue has the main thread, where a signal can interrupt a long job."""
    for name in set(_QUEUES) - {DEFAULT_TASK_QUEUE_NAME}:
        Thread(target=_serve, args=[name, stopped], name=name, daemon=True).start()
    _serve(DEFAULT_TASK_QUEUE_NAME, stopped)


def _serve(name: str, stopped: Event) -> None:
    due: dict[str, float] = {}
    connected = True
    while not stopped.is_set():
        try:
            # Whichever thread gets this lock keeps it. The others try again each time round, in case it has died.
            with try_lock(queue.WORKER_LOCK) as acquired:
                while not stopped.is_set():
                    if not _run_one(name, due):
                        time.sleep(_IDLE)
                    connected = True
                    if not acquired:
                        break
        except Error as error:
            if connected and name == DEFAULT_TASK_QUEUE_NAME:
                _log.error("The database cannot be used, so jobs wait until it can: %s", error)
            connected = False
            connection.close()
            time.sleep(_IDLE)
        except Exception:  # nothing would start this thread again
            _log.exception("The %s queue failed.", name)
            time.sleep(_AFTER_A_FAULT)


def _run_one(name: str, due: dict[str, float]) -> bool:
    """Runs a queued job, or else the recurring tasks that are due. Returns whether there may be more to do at once."""
    if queue.run_next(name):
        return True
    for task, seconds in RECURRING.items():
        if task.queue_name == name and due.get(task.name, 0.0) <= time.monotonic():
            turn = nullcontext(True) if task in SHARED else try_lock(task.name)
            with turn as acquired, queue.failure_logged(f"{task.name} failed."):
                if acquired and task.call():
                    return True
            due[task.name] = time.monotonic() + seconds
    return False
