"""Brings report cards up to date, a little at a time: for the worker, and for a page that cannot wait for it."""

import time
from collections.abc import Iterable

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.infra.jobs.isolation import contained
from server.infra.locks import turn_if_free
from server.insights.reports.cards import write_card
from server.insights.reports.class_cards import ClassCards, load_cards
from server.releases.models import Release
from server.traces.learners import opened

_PAGE_SECONDS, _PAGE_RECORDS = 0.06, 120  # of one step, and of the last piece of work that it starts
_WORKER_SECONDS, _WORKER_RECORDS = 5.0, 5000  # after which queued jobs get their turn
_AHEAD = 60.0  # the worker renews a card this long before it lapses


def step(sheets: Iterable[ClassCards]) -> int:
    """Short enough for a request, and always some progress. Returns how many cards are still out of date."""
    return _work(sheets, time.monotonic() + _PAGE_SECONDS, _PAGE_RECORDS)


def keep_fresh(tutor: User | None = None) -> bool:
    """For every student in a current class, or in one of that tutor's. True if there is more to do."""
    until, left = time.monotonic() + _WORKER_SECONDS, 0
    current = SchoolClass.objects.current()
    if tutor:
        current = current.filter(pk__in=SchoolClass.objects.visible_to(tutor))
    with turn_if_free("report-cards") as ours:
        for slug, digest in Release.objects.filter(live=True).values_list("course__slug", "digest") if ours else ():
            classes = current.filter(courses__slug=slug)
            # From the other end than a page, so that the two do not work on the same students.
            students = User.objects.filter(pk__in=classes.values("members"), role=Role.STUDENT).order_by("-name")
            with contained(f"Mastery in {slug} could not be worked out."):
                left += _work(
                    [load_cards(students, opened(slug, digest), time.time() + _AHEAD)], until, _WORKER_RECORDS
                )
    return left > 0


def _work(sheets: Iterable[ClassCards], until: float, most: int) -> int:
    waiting = [(line, sheet.release) for sheet in sheets for line in sheet.behind][::-1]
    while waiting:
        line, release = waiting[-1]
        if write_card(line.pk, release, line.grade, time.time(), most):
            waiting.pop()
        if time.monotonic() > until:
            break
    return len(waiting)
