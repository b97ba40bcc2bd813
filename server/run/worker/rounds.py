"""What a worker does, again and again: queues what is due, runs what is queued, and keeps tutors' figures fresh."""

import logging
import time
from threading import Event

from django.db import Error, connection
from django.utils import timezone

from server.fitting import ranking
from server.infra.jobs import queue
from server.infra.jobs.presence import attendance
from server.insights.planning import policies
from server.insights.planning.renewal import keep_planning
from server.insights.reports.renewal import keep_fresh
from server.insights.warning.renewal import keep_watch
from server.integrations.lms.services.rounds import serve_platforms
from server.integrations.xapi import sending
from server.run.worker import own_thread, schedule
from server.sittings.moves import end_overdue_tests

# Each returns True if it has more to do. They are not jobs, or they would fill the list.
_BETWEEN_JOBS = (keep_fresh, keep_watch, keep_planning)
_ASIDE = (serve_platforms, sending.send_due, ranking.try_next, policies.train_next)

_REST = 1.0  # seconds between looks at the queue
_SCHEDULE_EVERY = 60.0
_FIGURES_EVERY = 15.0

_log = logging.getLogger("django.jobs")


def do_all_that_waits() -> None:
    while any(work() for work in (queue.run_next, *_BETWEEN_JOBS, *_ASIDE)):
        pass


def keep_working(until: Event) -> None:
    for work in _ASIDE:
        own_thread.keep_doing(work)
    rounds, connected = _Rounds(), True
    while not until.is_set():
        try:
            with attendance() as ours:
                rounds.do_one()
                connected = True
                while ours and not until.is_set():  # any other worker asks after each round, in case this one has gone
                    rounds.do_one()
        except Error as error:
            if connected:
                _log.error("The database cannot be used, so jobs wait until it can: %s", error)
            connected = False
            connection.close()
            time.sleep(_REST)


class _Rounds:
    def __init__(self) -> None:
        self._scheduled = self._figures_due = time.monotonic()

    def do_one(self) -> None:
        if time.monotonic() - self._scheduled > _SCHEDULE_EVERY:
            end_overdue_tests(time.time())
            schedule.queue_due(timezone.now())
            self._scheduled = time.monotonic()
        if not (queue.run_next() or self._freshen_figures()):
            time.sleep(_REST)

    def _freshen_figures(self) -> bool:
        if time.monotonic() < self._figures_due:
            return False
        if not (more := any(work() for work in _BETWEEN_JOBS)):
            self._figures_due = time.monotonic() + _FIGURES_EVERY
        return more
