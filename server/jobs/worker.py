"""`cinq worker`: queues what is due and runs what is queued, until it is stopped."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable

from django.db import Error, connection
from django.utils import timezone

from server.launching import end_with
from server.startup import open_database

_NICENESS = 10  # syncs come first
_REST = 1.0  # seconds between looks at the queue
_SCHEDULE_EVERY = 60.0

_log = logging.getLogger("django.jobs")


def work(announce: Callable[[str], None], *, once: bool, parent: int | None) -> None:
    """With `parent`, it ends when that process does, even by a kill."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if parent:
        end_with(parent)
    open_database()
    from server.jobs import queue, schedule
    from server.releases.models import check_storage

    check_storage()
    schedule.queue_due(timezone.now())
    if once:
        while queue.run_next():
            pass
        return
    if not parent:
        announce("Waiting for jobs. `cinq jobs` lists them.")
    _keep_working()


def _keep_working() -> None:
    from server.jobs import queue, schedule

    scheduled, connected = time.monotonic(), True
    while True:
        try:
            if time.monotonic() - scheduled > _SCHEDULE_EVERY:
                schedule.queue_due(timezone.now())
                scheduled = time.monotonic()
            busy, connected = queue.run_next(), True
        except Error as error:
            if connected:
                _log.error("The database cannot be used, so jobs wait until it can: %s", error)
            busy = connected = False
            connection.close()
        if not busy:
            time.sleep(_REST)
