"""Records when a student synced, so that work not done can be told from work still on a phone."""

from collections.abc import Sequence

from django.db import connection, transaction

from notions.learner.assignment import Assignment
from server.infra.sql import placeholders, rows

_KNOWN = "SELECT assignment_id, time FROM outcomes_contact WHERE student_id = %s AND assignment_id IN "
_NOTE = """
    INSERT INTO outcomes_contact (student_id, assignment_id, time) VALUES (%s, %s, %s)
    ON CONFLICT (student_id, assignment_id) DO UPDATE SET time = excluded.time
"""


def note_contact(student: int, given: Sequence[Assignment], now: float) -> None:
    """Call it once the sync's records are stored. It writes at most three times in an assignment's life."""
    if not given:
        return
    known = dict(rows(_KNOWN + placeholders(given), student, *(each.id for each in given)))
    if news := [each.id for each in given if each.id not in known or not is_fresh(known[each.id], each, now)]:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(_NOTE, [(student, id, now) for id in news])


def is_fresh(contact: float, assignment: Assignment, now: float) -> bool:
    """Whether the assignment has neither opened nor closed since."""
    return not contact < assignment.opens <= now and assignment.is_late(contact) >= assignment.is_late(now)
