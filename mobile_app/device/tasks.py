"""What a student has been set, as this device knows it."""

import math
from collections.abc import Container
from dataclasses import replace

from mobile_app.device.store import Store
from mobile_app.device.timekeeping import school_time
from notions.learner.agenda import Task, agenda, scoreless
from notions.learner.assignment import Assignment
from notions.learner.records import Answer
from notions.plain import converter


def assignments_in(store: Store) -> list[Assignment]:
    return converter.structure(store.get("assignments", []), list[Assignment])


def tasks_in(store: Store, course: str, clock: float, playable: Container[str] | None = None) -> list[Task]:
    """The most pressing first."""
    return _tasks(store, course, [each for each in assignments_in(store) if each.course == course], clock, playable)


def tests_in(store: Store, course: str, clock: float) -> list[Task]:
    """Those of `tasks_in` that are tests, without reading a term's quizzes."""
    tests = [each for each in assignments_in(store) if each.course == course and each.is_test]
    return _tasks(store, course, tests, clock, None)


def _tasks(
    store: Store, course: str, assignments: list[Assignment], clock: float, playable: Container[str] | None
) -> list[Task]:
    """An unsent record counts at the time that the server is going to give it."""
    if not assignments:
        return []
    time = school_time(store, clock)
    quizzes_since = min((each.opens for each in assignments if not each.is_test), default=math.inf)
    sent, unsent = store.records_of_tasks(course, quizzes_since)
    fixed = [replace(each, time=min(max(each.time + time.now - clock, time.heard), time.now)) for each in unsent]
    answers = (each for each in store.records_of_sittings(course, scoreless(sent + unsent)) if isinstance(each, Answer))
    return agenda(assignments, [*sent, *fixed, *answers], time.now, playable)
