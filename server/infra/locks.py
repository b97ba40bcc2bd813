"""Named locks, shared by every process on every machine that uses the database.

PostgreSQL or the operating system frees a lock when its holder dies, so none outlives a kill.
"""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from django.core.files import locks
from django.db import Error, connection

from server.infra.home import home

_RETRY = 0.1  # seconds


def try_lock(name: str) -> AbstractContextManager[bool]:
    """Yields whether the lock was acquired, without waiting."""
    return _advisory_lock(name) if connection.vendor == "postgresql" else _file_lock(name)


@contextmanager
def lock(name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits for the lock, and calls `on_wait` once if it has to."""
    told = False
    while True:
        with try_lock(name) as acquired:
            if acquired:
                yield
                return
        if not told:
            on_wait()
            told = True
        time.sleep(_RETRY)


@contextmanager
def _advisory_lock(name: str) -> Iterator[bool]:
    """Taken on the connection that does the work, so a process that loses the lock cannot write either."""
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    with connection.cursor() as cursor:
        (acquired,) = cursor.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()
    try:
        yield acquired
    finally:
        if acquired:
            with suppress(Error), connection.cursor() as cursor:  # a lost connection took its lock with it
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


@contextmanager
def _file_lock(name: str) -> Iterator[bool]:
    (folder := home() / "locks").mkdir(exist_ok=True)
    with (folder / name).open("w") as file:
        yield locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
