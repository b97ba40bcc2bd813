"""What a student has been set in one course."""

from notions.course.release import Release
from notions.learner.agenda import Task, agenda
from notions.learner.assignment import Assignment
from server.assignments.delivery import assignments_of
from server.traces.set_work import records_for


def tasks_in(student: int, release: Release, now: float) -> list[Task]:
    """The most pressing first."""
    given = given_in(student, release, now)
    return agenda(given, records_for(student, given), now, release.outline.pools) if given else []


def given_in(student: int, release: Release, now: float) -> list[Assignment]:
    return [each for each in assignments_of(student, now) if each.course == release.manifest.course]
