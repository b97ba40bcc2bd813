"""`cinq worker`: the process, its priority and its signals."""

import os
import signal
import sys
from collections.abc import Callable
from threading import Event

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
    from server.run.worker import loop

    check_storage()
    if once:
        loop.run_until_idle()
        return
    if not parent:
        announce("Waiting for jobs. `cinq jobs` lists them.")
    loop.run_until(stopped)


def _stop_on_request() -> Event:
    """SIGTERM raises SystemExit, which interrupts a long job. The event covers an exit that a finaliser swallows."""
    stopped = Event()

    def stop(*_: object) -> None:
        stopped.set()
        sys.exit(0)

    signal.signal(signal.SIGTERM, stop)
    return stopped
