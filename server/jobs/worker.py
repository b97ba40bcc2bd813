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
_CARDS_EVERY = 15.0

_log = logging.getLogger("django.jobs")


def work(announce: Callable[[str], None], *, once: bool, parent: int | None) -> None:
    """With `parent`, it ends when that process does, even by a kill."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if parent:
        end_with(parent)
    open_database()
    from server.jobs import aside, queue, schedule
    from server.lms.services.rounds import serve_platforms
    from server.planning import policies
    from server.planning.refreshing import keep_planning
    from server.releases import ranking
    from server.releases.models import check_storage
    from server.reports.catching_up import keep_fresh
    from server.warning.watching import keep_watch
    from server.xapi import sending

    check_storage()
    schedule.queue_due(timezone.now())
    if once:
        while queue.run_next() or keep_fresh() or keep_watch() or serve_platforms():
            pass
        sending.send_due()
        while ranking.try_next() or policies.train_next() or keep_planning():
            pass
        return
    if not parent:
        announce("Waiting for jobs. `cinq jobs` lists them.")
    aside.keep_doing(sending.send_due)
    aside.keep_doing(serve_platforms)
    aside.keep_doing(ranking.try_next)
    aside.keep_doing(policies.train_next)
    _keep_working()


def _keep_working() -> None:
    from server.jobs.presence import attendance

    rounds, connected = _Rounds(), True
    while True:
        try:
            with attendance() as ours:
                rounds.do_one()
                connected = True
                while ours:  # any other worker asks again after each round, in case this one has gone
                    rounds.do_one()
        except Error as error:
            if connected:
                _log.error("The database cannot be used, so jobs wait until it can: %s", error)
            connected = False
            connection.close()
            time.sleep(_REST)


class _Rounds:
    def __init__(self) -> None:
        self._scheduled = self._cards_due = time.monotonic()

    def do_one(self) -> None:
        from server.jobs import queue, schedule
        from server.play.sittings.moves import end_overdue_tests

        if time.monotonic() - self._scheduled > _SCHEDULE_EVERY:
            end_overdue_tests(time.time())
            schedule.queue_due(timezone.now())
            self._scheduled = time.monotonic()
        if not (queue.run_next() or self._write_cards()):
            time.sleep(_REST)

    def _write_cards(self) -> bool:
        """Between jobs, and not as one, or they would fill the list. True if there are more to write."""
        from server.planning.refreshing import keep_planning
        from server.reports.catching_up import keep_fresh
        from server.warning.watching import keep_watch

        if time.monotonic() < self._cards_due:
            return False
        if not (more := keep_fresh() or keep_watch() or keep_planning()):
            self._cards_due = time.monotonic() + _CARDS_EVERY
        return more
