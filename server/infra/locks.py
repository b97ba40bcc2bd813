"""Taking turns, among every process on every machine that shares the database.

A turn is a lock that PostgreSQL or the operating system frees when its holder dies, so none outlives a kill.
"""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from django.core.files import locks
from django.db import Error, connection

from server.infra.home import home

_RETRY = 0.1  # seconds


def turn_if_free(name: str) -> AbstractContextManager[bool]:
    """Gives whether the turn is ours. It does not wait."""
    return _advisory_lock(name) if connection.vendor == "postgresql" else _file_lock(name)


@contextmanager
def turn(name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits for the turn, and calls `on_wait` once if it has to."""
    told = False
    while True:
        with turn_if_free(name) as ours:
            if ours:
                yield
                return
        if not told:
            on_wait()
            told = True
        time.sleep(_RETRY)


@contextmanager
def _advisory_lock(name: str) -> Iterator[bool]:
    """On the connection that does the work, so that whoever loses the lock can no longer write either."""
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    with connection.cursor() as cursor:
        (ours,) = cursor.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()
    try:
        yield ours
    finally:
        if ours:
            with suppress(Error), connection.cursor() as cursor:  # a lost connection took its lock with it
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


@contextmanager
def _file_lock(name: str) -> Iterator[bool]:
    (folder := home() / "locks").mkdir(exist_ok=True)
    with (folder / name).open("w") as file:
        yield locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
