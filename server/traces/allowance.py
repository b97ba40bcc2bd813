"""How much one student may add to their log in a day. What is past it waits on their device.

An ordinary sync is not counted as it comes. Now and then one is, and pays for those before it.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from notions.errors import Refused
from notions.language import _
from server.traces import log
from server.traces.models import DailyIntake

MOST_A_DAY = 20_000  # records
BYTES_A_DAY = 10_000_000
FOREIGN_BYTES_A_DAY = 500_000  # for courses that are not the student's, which a restored server may have lost
_RESENT_SHARE = 0.8  # so that a backlog leaves room for the day's work
_STEP = 500  # records between two counts, at most
_ORDINARY = 600  # bytes in a record
_DAY = 86_400
_NEWS_EVERY = 30.0  # seconds


@dataclass
class Allowance:
    """Its `admit` is for the records of one request, in their order."""

    student: int
    now: float
    courses: Container[str]  # the student's
    resent: Container[str] = ()  # ids
    waiting: set[str] = field(default_factory=set)  # the ids that it did not admit
    _is_counting: bool = False
    _full: set[tuple[bool, bool]] = field(default_factory=set)  # the queues in which a record waits

    @property
    def seconds_left(self) -> int:
        return _DAY - int(self.now % _DAY)

    def admit(self, entries: Sequence[log.Entry], last: int) -> Sequence[log.Entry]:
        """Those of the new entries that fit, in a log that ends at `last`."""
        # The server may add a regrade for each, and an expiry. Those must not take the log past a step uncounted.
        is_few = last % _STEP + 2 * len(entries) + 1 < _STEP
        if is_few and not self._is_counting and all(map(self._is_ordinary, entries)):
            return entries
        spent, admitted, self._is_counting = self._spent(last), [], True
        for each in entries:
            is_foreign, is_resent = queue = each.record.course not in self.courses, each.record.id in self.resent
            share = _RESENT_SHARE if is_resent else 1
            if (
                queue in self._full  # or a sitting's end might overtake its answers
                or spent.records >= MOST_A_DAY * share
                or spent.size + each.size > BYTES_A_DAY * share
                or (is_foreign and spent.foreign_size + each.size > FOREIGN_BYTES_A_DAY)
            ):
                self._full.add(queue)
                self.waiting.add(each.record.id)
            else:
                spent.records, spent.size = spent.records + 1, spent.size + each.size
                spent.foreign_size += each.size * is_foreign
                admitted.append(each)
        if admitted or spent.number != last or spent._state.adding:
            spent.number = last + len(admitted)
            spent.save()
        return admitted

    def is_due_news(self) -> bool:
        """True at most twice a minute."""
        lately = Q(told__range=(self.now - _NEWS_EVERY, self.now + _NEWS_EVERY))
        return bool(DailyIntake.objects.filter(~lately, student=self.student).update(told=self.now))

    def _is_ordinary(self, entry: log.Entry) -> bool:
        return entry.size <= _ORDINARY and entry.record.course in self.courses

    def _spent(self, last: int) -> DailyIntake:
        today = int(self.now // _DAY)
        spent = DailyIntake.objects.filter(student=self.student, day=today).first()
        spent = spent or DailyIntake(student_id=self.student, day=today)
        uncounted = max(min(last - spent.number, last % _STEP), 0)
        spent.records, spent.size = spent.records + uncounted, spent.size + uncounted * _ORDINARY
        return spent


def append_today(student: int, entries: Sequence[log.Entry], grade: int | None, now: float) -> None:
    """For the server's own pages, where nothing can wait. It stores them all, or raises `Refused`."""
    allowance = Allowance(student, now, {each.record.course for each in entries})
    with log.locked(student):
        log.append(student, [each.measured() for each in entries], grade, now, allowance.admit)
        if allowance.waiting:
            raise Refused(_("That is all that can be saved for today. Come back tomorrow."))
