"""Brings report cards up to date, a little at a time: for the worker, and for a page that cannot wait for it."""

import time
from collections.abc import Iterable, Sequence

from django_tasks import task

from notions.course.release import Release
from notions.learner.state import Learner
from server.accounts.models import User
from server.insights.renewal import in_batches, renew_each_course, shares_of, students_of
from server.insights.reports.cards import card_of, write_card
from server.insights.reports.class_cards import ClassCards, StudentCard, load_cards
from server.releases.models import Release as ReleaseRow
from server.traces.histories import Histories, History
from server.traces.learners import keep, opened, replayed_together

_PAGE_SECONDS = 0.06
_PAGE_RECORDS = 120  # replayed between two looks at the deadline
_AHEAD = 60.0  # the worker renews a card this many seconds before it expires


def step(sheets: Iterable[ClassCards]) -> int:
    """Renews as much as a request has time for, and at least something. Returns how many cards are still stale."""
    until = time.monotonic() + _PAGE_SECONDS
    waiting = [(line, sheet.release) for sheet in sheets for line in sheet.behind]
    waiting.sort(key=lambda each: -each[0].records)
    while waiting:
        line, release = waiting[-1]
        if write_card(line.pk, release, line.grade, time.time(), _PAGE_RECORDS):
            waiting.pop()
        if time.monotonic() > until:
            break
    return len(waiting)


@task(queue_name="insights")
def renew_cards(tutor: User | None = None) -> bool:
    def renew(live: ReleaseRow, until: float) -> bool:
        release, has_worked = opened(live.course.slug, live.digest), False
        for students in shares_of(students_of(live.course, tutor), live.course):
            for batch in in_batches(load_cards(students, release, time.time() + _AHEAD).behind, lambda c: c.records):
                if has_worked and time.monotonic() > until:
                    return True
                has_worked = bool(with_new_cards(batch, release))
        return False

    return renew_each_course("Mastery", renew)


def with_new_cards(students: Sequence[StudentCard], release: Release) -> list[tuple[Learner, History]]:
    """Replays the students, and stores the card of each whose own is out of date."""
    histories = list(map(Histories(release).of, (each.pk for each in students)))
    found = list(zip(replayed_together(histories, [each.grade for each in students], release), histories, strict=True))
    keep([card_of(*own, time.time()) for each, own in zip(students, found, strict=True) if not each.current])
    return found
