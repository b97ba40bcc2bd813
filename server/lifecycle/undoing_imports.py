"""Takes an imported answers file back out of the students' logs, and off their devices."""

from notions.errors import Refused
from server.accounts.models import Origin
from server.courses.models import Course
from server.infra.short_transactions import short_transaction
from server.infra.sql import batches
from server.traces import log
from server.traces.derived import forget_what_followed
from server.traces.models import BLANK, EXPIRY, imports_of


def undo_import(course: Course, number: int) -> int:
    """Returns how many answers went. If it is cut short, running it again completes it."""
    if not (file := imports_of(course).filter(pk=number).first()):
        numbers = ", ".join(str(each.pk) for each in imports_of(course)) or "none"
        raise Refused(f"{course.slug} has no import of answers numbered {number}. It has: {numbers}.")
    removed = 0
    for person in file.people.select_related("student"):
        student, ids = person.student, list(person.records.exclude(kind=BLANK).values_list("uid", flat=True))
        for some in batches(ids):
            with short_transaction():
                log.lock(student.pk)
                log.blank(student.pk, some)
                forget_what_followed(student)
        with short_transaction():
            log.lock(student.pk)
            if student.origin == Origin.IMPORTED and not student.records.exclude(kind__in=(BLANK, EXPIRY)).exists():
                student.delete()
        removed += len(ids)
    course.answers_imports.filter(pk=number).update(undone=True)
    return removed
