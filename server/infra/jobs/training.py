"""Runs a training job's work in a child process, so that a model that crashes or runs out of memory fails alone."""

import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import django
from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from notions.errors import Refused
from server.infra.launching import end_with, module_command

if TYPE_CHECKING:  # the child imports this module before Django is set up
    from server.infra.jobs.models import Job

Fields = dict[str, Any]
Work = Callable[[int, Callable[[str], None]], Fields]  # takes a row's key and a progress callback

MOST_MINUTES = 30
_LONGEST_MESSAGE = 500
_NICENESS = 9  # on top of the worker's own, so that refits come first

_log = logging.getLogger("django.jobs")


class TrainingFailed(Exception):
    """The message is for an admin."""


def train(work: Work, row: QuerySet[Any], job: "Job", state: str) -> None:
    """Stores on the row the fields that `work` computes, and that state. Raises `Refused` or `TrainingFailed`.

    `row` selects the row only while its training is wanted. Once it is empty the child is killed, and a late result
    is stored nowhere.
    """
    if not (key := row.values_list("pk", flat=True).first()):
        return
    try:
        if isinstance(outcome := _in_child(work, key, job, row.exists), Exception):
            raise outcome
        row.update(state=state, **outcome)
    except (Refused, TrainingFailed, InterfaceError, OperationalError):  # a lost database restarts the job
        raise
    except Exception:  # any other fault would come back with each restart
        _log.exception("Job %s (%s) failed.", job.pk, job.name)
        raise TrainingFailed("Its result could not be stored.") from None


def _in_child(work: Work, key: int, job: "Job", wanted: Callable[[], bool]) -> Fields | Exception:
    until = time.monotonic() + 60 * MOST_MINUTES
    command = module_command(__name__, f"{work.__module__}.{work.__name__}", key, job.pk, os.getpid())
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    except OSError as error:
        return TrainingFailed(f"Its process could not start: {error.strerror}.")
    with child:
        try:
            while wanted() and time.monotonic() < until:
                with suppress(subprocess.TimeoutExpired):
                    output, _ = child.communicate(timeout=1)
                    died = f"Its process ended with code {child.returncode}, as it may when memory runs out."
                    return pickle.loads(output) if output and not child.returncode else TrainingFailed(died)
            return TrainingFailed(f"Stopped after {MOST_MINUTES} minutes.")
        finally:
            child.kill()


def _outcome(work: Work, key: int, job: "Job") -> Fields | Exception:
    try:
        return work(key, job.note_step)
    except Refused as error:
        return Refused(str(error)[:_LONGEST_MESSAGE])
    except Exception as error:
        _log.exception("Job %s (%s) failed.", job.pk, job.name)
        return TrainingFailed(f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE])


def _main(work: str, key: str, job: str, worker: str) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    end_with(int(worker))
    django.setup()
    from server.infra.jobs.models import Job

    with os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # keeps what a library prints out of the pipe
        pickle.dump(_outcome(import_string(work), int(key), Job.objects.get(pk=job)), pipe)


if __name__ == "__main__":
    from server.infra.jobs import training  # so that a pickled exception names this module, and not `__main__`

    training._main(*sys.argv[1:])
