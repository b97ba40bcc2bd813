"""What a student has been set, as this device knows it."""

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
    """The most pressing first. An unsent record counts at the time that the server is going to give it."""
    if not (assignments := [each for each in assignments_in(store) if each.course == course]):
        return []
    time = school_time(store, clock)
    sent, unsent = store.records_of_tasks(course, min(each.opens for each in assignments))
    fixed = [replace(each, time=min(max(each.time + time.now - clock, time.heard), time.now)) for each in unsent]
    answers = (each for each in store.records_of_sittings(course, scoreless(sent + unsent)) if isinstance(each, Answer))
    return agenda(assignments, [*sent, *fixed, *answers], time.now, playable)
