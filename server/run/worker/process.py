"""`cinq worker`: the process, which does its rounds until it is stopped."""

import os
import signal
import sys
from collections.abc import Callable
from threading import Event

from django.utils import timezone

from server.infra.launching import end_with
from server.run.startup import open_database

_NICENESS = 10  # syncs come first


def work(announce: Callable[[str], None], *, once: bool, parent: int | None) -> None:
    """With `parent`, it ends when that process does, even by a kill."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    stopped = _stop_on_request()
    if parent:
        end_with(parent)
    open_database()
    from server.releases.models import check_storage
    from server.run.worker import rounds, schedule

    check_storage()
    schedule.queue_due(timezone.now())
    if once:
        rounds.do_all_that_waits()
        return
    if not parent:
        announce("Waiting for jobs. `cinq jobs` lists them.")
    rounds.keep_working(until=stopped)


def _stop_on_request() -> Event:
    """The exit cuts a long job short. Python drops one that is raised inside a finaliser, hence the event too."""
    stopped = Event()

    def stop(*_: object) -> None:
        stopped.set()
        sys.exit(0)

    signal.signal(signal.SIGTERM, stop)
    return stopped
