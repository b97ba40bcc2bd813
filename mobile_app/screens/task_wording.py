"""What a student is told about their assignments and tests."""

import math
from collections.abc import Iterable
from datetime import datetime, tzinfo

from notions.errors import Refused
from notions.language import N_, _, ngettext
from notions.learner.agenda import Stage, Task
from notions.learner.assignment import Assignment
from notions.learner.brief import Brief
from notions.quiz.taking_tests import Entry, SchoolTime, entry_to

_WEEKDAYS = N_("Monday"), N_("Tuesday"), N_("Wednesday"), N_("Thursday"), N_("Friday"), N_("Saturday"), N_("Sunday")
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
        raise Refused(_("Your teacher has taken this back. There is nothing to do."))
    if not (entry := entry_to(test, time)).may_start:
        raise Refused(notice(entry))
    return test.assignment.brief()


def when(time: float, now: float, zone: tzinfo | None = None) -> str:
    """Of a time to come. Without a zone, in the device's."""
    moment = datetime.fromtimestamp(time, zone)
    days, hour = (moment.date() - datetime.fromtimestamp(now, zone).date()).days, f"{moment:%H:%M}"
    if days < 2:
        return (_("tomorrow at {time}") if days == 1 else _("today at {time}")).format(time=hour)
    if days < len(_WEEKDAYS):
        return _("on {weekday} at {time}").format(weekday=_(_WEEKDAYS[moment.weekday()]), time=hour)
    return ngettext("in {count} day", "in {count} days", days).format(count=days)


def status(task: Task, now: float, zone: tzinfo | None = None) -> str:
    """Empty for what is open and never closes."""
    assignment = task.assignment
    if task.stage is Stage.DONE:
        return _("Handed in late") if task.late else _("Handed in")
    if task.stage is Stage.UPCOMING:
        return _("Opens {when}").format(when=when(assignment.opens, now, zone))
    if task.stage is Stage.OVERDUE:
        return _("Late, but you can still do it")
    if task.stage is Stage.BEGUN:
        return _("Not finished")
    if task.stage is Stage.MISSED:
        return _("Closed")
    if assignment.closes is None:
        return ""
    words = _("Closes {when}") if assignment.is_test else _("Due {when}")
    return words.format(when=when(assignment.closes, now, zone))


def in_parts(tasks: Iterable[Task]) -> dict[str, list[Task]]:
    """By heading, leaving out those with nothing under them."""
    parts: dict[str, list[Task]] = {_("To do"): [], _("Coming up"): [], _("Earlier"): []}
    for task in tasks:
        part = _("To do") if task.to_do else _("Coming up") if task.stage is Stage.UPCOMING else _("Earlier")
        parts[part].append(task)
    return {heading: own for heading, own in parts.items() if own}


def extent(task: Task) -> str:
    if task.assignment.is_test:
        return " · ".join(filter(None, [question_count(task.assignment.length), time_allowed(task.assignment)]))
    done, count = len(task.ends), len(task.ends) + len(task.left)
    if not done:
        return ngettext("{count} chapter", "{count} chapters", count).format(count=count)
    return _("Chapters done: {done} of {count}").format(done=done, count=count)


def question_count(count: int) -> str:
    return ngettext("{count} question in all", "{count} questions in all", count).format(count=count)


def time_allowed(test: Assignment) -> str:
    return "" if test.seconds is None else _("Timer: {minutes} min").format(minutes=f"{round(test.seconds / 60, 1):g}")


def time_left(seconds: float) -> str:
    minutes, rest = divmod(max(math.ceil(seconds), 0), 60)
    return _("{minutes}:{seconds} left").format(minutes=minutes, seconds=f"{rest:02}")


def cheer(right: int, asked: int) -> str:
    """An adaptive test aims at one right answer in two, which a student would otherwise take for a poor mark."""
    if right == asked:
        return _("Every one, even as they got harder!")
    return _("The questions adapt to you, so everyone misses some. The bars show what you know.")
