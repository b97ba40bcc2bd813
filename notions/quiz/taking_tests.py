"""The rules of taking a test, on any screen: who may start, and what is held back."""

from dataclasses import dataclass
from enum import Enum, auto

from notions.course.outline import Outline
from notions.errors import Refused
from notions.language import N_, _
from notions.learner.agenda import Stage, Task
from notions.learner.assignment import Assignment
from notions.learner.brief import Brief, Purpose
from notions.learner.progress import PastSitting
from notions.quiz.choosing_in_tests import pools_of
from notions.quiz.sitting import Sitting

GRACE = 2.0  # seconds; an answer that was entered as the time ran out still counts
_MOST_SET_ASIDE = 2


@dataclass(frozen=True)
class SchoolTime:
    """Seconds since 1970 by the server's clock. On the server itself, `heard` is `now`."""

    now: float
    heard: float  # the server's time at the last sync; `now` adds the device's own count since
    lost: bool = False  # the device's clock has gone back since, so any time may have passed


class Entry(Enum):
    OPEN = auto()
    MAYBE_EARLY = auto()  # a wrong clock must not keep a student out
    MAYBE_LATE = auto()  # closed, but only according to the device's clock
    AGAIN = auto()  # begun on another device; the tutor sees the two goes apart
    NOT_YET = auto()
    CLOSED = auto()
    TAKEN = auto()

    @property
    def may_start(self) -> bool:
        return self not in (Entry.NOT_YET, Entry.CLOSED, Entry.TAKEN)


TEST_FIRST = N_("Finish your test first.")
TAKEN_BACK = N_("Your teacher has taken this back. There is nothing to do.")
_NOTICES = {
    Entry.MAYBE_EARLY: N_("This device's clock looks wrong. Start only when your teacher says so."),
    Entry.MAYBE_LATE: N_("This test seems to have closed. You can still take it, but it may be marked late."),
    Entry.AGAIN: N_("You began this test on another device. Finish it there, or your teacher will see two goes."),
    Entry.NOT_YET: N_("It is not open yet. You will not need a network to take it."),
    Entry.CLOSED: N_("This test has closed. Ask your teacher if you still need to take it."),
    Entry.TAKEN: N_("You have already taken this test."),
}


def notice(entry: Entry) -> str:
    return _(_NOTICES[entry]) if entry in _NOTICES else ""


def admitted(test: Task | None, time: SchoolTime) -> Brief:
    """The brief of a test that may be started now. Otherwise it raises `Refused`, with the reason."""
    if not test:
        raise Refused(_(TAKEN_BACK))
    if not (entry := entry_to(test, time)).may_start:
        raise Refused(notice(entry))
    return test.assignment.brief()


def entry_to(test: Task, time: SchoolTime) -> Entry:
    """Whether a student may start the test, given that they have no sitting of it to resume."""
    assignment = test.assignment
    if test.stage is Stage.DONE:
        return Entry.TAKEN
    if assignment.is_late(time.heard):
        return Entry.CLOSED
    if test.stage is Stage.BEGUN:
        return Entry.AGAIN
    if time.now < assignment.opens:
        return Entry.MAYBE_EARLY if time.lost else Entry.NOT_YET
    return Entry.MAYBE_LATE if assignment.is_late(time.now) else Entry.OPEN


def questions_in(test: Assignment, outline: Outline) -> int:
    """How many questions the test will ask: fewer than its length if its chapters have too few."""
    return min(test.length, sum(map(len, pools_of(outline, test.chapters))))


def may_report(sitting: Sitting) -> bool:
    """A reported question is replaced by another, so a test allows only a few reports."""
    return not sitting.is_test or len(sitting.used) - len(sitting.answers) < _MOST_SET_ASIDE


def is_held_back(past: PastSitting) -> bool:
    return past.purpose is Purpose.TEST and not past.end
