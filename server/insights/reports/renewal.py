"""Brings report cards up to date, a little at a time: for the worker, and for a page that cannot wait for it."""

import time
from collections.abc import Iterable

from django_tasks import task

from server.accounts.models import User
from server.insights.renewal import renew_each_course, students_of
from server.insights.reports.cards import write_card
from server.insights.reports.class_cards import ClassCards, load_cards
from server.releases.models import Release
from server.traces.learners import opened

_PAGE_SECONDS = 0.06
_PAGE_RECORDS, _WORKER_RECORDS = 120, 5000  # replayed between two looks at the deadline
_AHEAD = 60.0  # the worker renews a card this many seconds before it expires


def step(sheets: Iterable[ClassCards]) -> int:
    """Renews as much as a request has time for, and at least something. Returns how many cards are still stale."""
    return _work(sheets, time.monotonic() + _PAGE_SECONDS, _PAGE_RECORDS)


@task(queue_name="insights")
def renew_cards(tutor: User | None = None) -> bool:
    def renew(live: Release, until: float) -> bool:
        # Pages go from A to Z, so this order keeps the worker off the students that a page is renewing.
        students = students_of(live.course, tutor).order_by("-name")
        cards = load_cards(students, opened(live.course.slug, live.digest), time.time() + _AHEAD)
        return _work([cards], until, _WORKER_RECORDS) > 0

    return renew_each_course("Mastery", renew)


def _work(sheets: Iterable[ClassCards], until: float, most: int) -> int:
    waiting = [(line, sheet.release) for sheet in sheets for line in sheet.behind][::-1]
    while waiting:
        line, release = waiting[-1]
        if write_card(line.pk, release, line.grade, time.time(), most):
            waiting.pop()
        if time.monotonic() > until:
            break
    return len(waiting)
