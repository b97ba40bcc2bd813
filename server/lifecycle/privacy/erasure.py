"""Erasing a student, for good."""

from uuid import UUID

from django.db.models import Max, Q

from notions.errors import Refused
from server.accounts import journal, ledger
from server.accounts.models import Origin, Role, User
from server.accounts.people import find_user
from server.courses import scratch
from server.fitting import ranking
from server.infra.short_transactions import delete_in_steps, short_transaction
from server.insights.planning import policies
from server.lifecycle.privacy import incoming_statements
from server.traces import log
from server.traces.models import BLANK
from server.traces.whose_answers import stand_in

_AT_ONCE = 1000  # records


def find_student(username: str) -> User:
    user = find_user(username)
    if user.role != Role.STUDENT:
        raise Refused(f"“{user.username}” is a member of staff, not a student.")
    return user


def namesakes(student: User) -> list[str]:
    """Accounts that an answers file made under the same name. They may be the same child."""
    imported = User.objects.filter(origin=Origin.IMPORTED, username__endswith=f"/{student.username}")
    return sorted(imported.values_list("username", flat=True))


def erase(student: User) -> None:
    """The list is written first, so that if this is cut short the next sweep completes it."""
    if log.last_number(student.pk) > _AT_ONCE:
        _shorten_log(student.pk)
    with short_transaction():
        for locked in User.objects.select_for_update().filter(pk=student.pk):
            _list(locked)
            courses = locked.records.values_list("course", flat=True)
            ranking.unlearn(courses)
            policies.unlearn(courses)
            scratch.discard_answers()
            for name in sorted((locked.name, locked.username), key=len, reverse=True):  # one may hold the other
                journal.call_by(name, "[erased]")
            incoming_statements.erase(locked)
            locked.delete()


def _shorten_log(pk: int) -> None:
    """Shuts the student out, and leaves one record of each course, to say whose models must unlearn them."""
    for student in User.objects.filter(pk=pk):
        _list(student)
        User.objects.filter(pk=pk).update(is_active=False)
        delete_in_steps(
            student.records.exclude(pk__in=student.records.values("course").annotate(last=Max("pk")).values("last"))
        )


def _list(student: User) -> None:
    token_hashes = list(student.devices.values_list("token_hash", flat=True))
    ledger.note_erased(student.public_id, token_hashes, _stand_ins(student))


def erase_again() -> int:
    """Erases the listed students that the database holds, as it does after a restore. Returns how many."""
    listed = ledger.erased_students()
    revived = [pk for pk, public_id in User.objects.values_list("pk", "public_id") if public_id in listed]
    for pk in revived:
        erase(User(pk=pk))
    return len(revived)


def _stand_ins(student: User) -> list[UUID]:
    if student.origin == Origin.IMPORTED:
        return []
    imported = student.records.filter(Q(imported=True) | Q(kind=BLANK))  # a blank row may have been imported
    courses = set(imported.values_list("course", flat=True))
    in_files = student.imported_as.filter(file__undone=False).values_list("mark", flat=True)
    from_an_lms = [id for ids in student.identities.values_list("mark", "former_id") for id in ids if id]
    in_tools = incoming_statements.marks_of(student)
    return [*(stand_in(course, student.username).public_id for course in courses), *in_files, *from_an_lms, *in_tools]
