"""Training in a process of its own, so that a model that crashes or runs out of memory fails alone."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet

from server.infra.locks import turn_if_free

_LOOK = 1.0  # seconds between looks at whether the work is still wanted


def do_next(unfinished: QuerySet[Any], turn: str, work: Callable[[int], object]) -> bool:
    """Marks the oldest row as running, and gives `work` its key. False if nothing waits, or another worker is at it.

    One that is marked as running when the turn is free lost its worker, and begins again.
    """
    if not unfinished.exists():
        return False
    with turn_if_free(turn) as ours:
        if not (ours and (pk := unfinished.order_by("pk").values_list("pk", flat=True).first())):
            return False
        if unfinished.filter(pk=pk).update(state=unfinished.model.State.RUNNING, note=""):
            work(pk)
        return True


def run_apart(command: list[str], wanted: Callable[[], bool], minutes: int) -> str:
    """Returns what to say if the process left no result."""
    until = time.monotonic() + 60 * minutes
    try:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    except OSError as error:
        return f"Its process could not start: {error.strerror}."
    try:
        while wanted() and time.monotonic() < until:
            with suppress(subprocess.TimeoutExpired):
                return f"Its process ended with code {process.wait(_LOOK)}, as it may when memory runs out."
        return f"Stopped after {minutes} minutes."
    finally:
        process.kill()
        process.wait()
