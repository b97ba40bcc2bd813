"""Which account each name in an answers file stands for."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from notions.formats.doubts import asked
from notions.formats.tables.answers_file import AnswersFile
from notions.plain import folded
from server.accounts import ledger
from server.accounts.models import Origin, Role, User
from server.accounts.namesakes import loosely
from server.accounts.people import student_without_sign_in
from server.courses.models import Course
from server.traces.models import ImportedPerson, Record

_MOST_ASKED = 200  # a file with more strangers than this is not about the school's own students
_STAND_IN, _NOBODY = "/stand-in", "/nobody"  # no username has a slash
_OTHERWISE = {_STAND_IN: "Nobody here: keep the answers, for fitting alone", _NOBODY: "Leave these answers out"}


@dataclass(frozen=True)
class Owner:
    mark: UUID
    student: User | None  # unsaved if a new stand-in; None if erased or left out
    is_erased: bool = False


def stand_in(course: str, name: str) -> User:
    """Unsaved: the account for a name in an answers file that is not enrolled."""
    return student_without_sign_in(f"{course}/{name}", name, Origin.IMPORTED)


def owners_of(file: AnswersFile, course: Course) -> list[Owner]:
    """A name stays with the account that it first went to, or joining or leaving a class would double its answers.

    Otherwise a username is sure, and anything else is asked about.
    """
    has_answered = Exists(Record.objects.filter(student=OuterRef("pk"), course=course.slug))
    taking = User.objects.filter(Q(classes__courses=course) | has_answered, role=Role.STUDENT)
    enrolled = {user.username: user for user in taking.exclude(origin=Origin.IMPORTED).order_by("name", "username")}
    known = {user.public_id: user for user in User.objects.filter(username__startswith=f"{course.slug}/")}
    earlier = ImportedPerson.objects.filter(file__course=course, file__undone=False).select_related("student")
    known |= {person.mark: person.student for person in earlier}
    erased, stand_ins = ledger.erased_students(), [stand_in(course.slug, name) for name in file.students]
    found = [known.get(each.public_id) or enrolled.get(folded(each.name)) for each in stand_ins]
    unknown = [at for at, user in enumerate(found) if not user and stand_ins[at].public_id not in erased]
    claimed = {user.username for user in found if user}
    free = _Unclaimed({name: user for name, user in enrolled.items() if name not in claimed}, len(unknown))
    for at in unknown:
        found[at] = free.owner(stand_ins[at], file.names[at] if file.names else file.students[at])
    return [
        Owner(each.public_id, None, is_erased=True) if each.public_id in erased else Owner(each.public_id, user)
        for each, user in zip(stand_ins, found, strict=True)
    ]


class _Unclaimed:
    def __init__(self, students: dict[str, User], strangers: int) -> None:
        self._students, self._are_few = students, strangers <= _MOST_ASKED
        self._by_name: dict[str, list[User]] = defaultdict(list)
        self._taken: set[str] = set()
        for user in students.values():
            self._by_name[loosely(user.name)].append(user)

    def owner(self, stand_in: User, full_name: str) -> User | None:
        """The only student of that name is likely, unless someone else in the file has it too."""
        written = stand_in.name
        alike = self._by_name.get(loosely(full_name), [])
        if by_address := self._students.get(folded(written).partition("@")[0]):
            alike = [by_address] if by_address in alike else [*alike, by_address]
        offered = [*alike, *(self._students.values() if self._are_few else ())][:_MOST_ASKED]
        if not offered:
            return stand_in
        is_likely = len(alike) == 1 and loosely(alike[0].name) == loosely(full_name)
        likely = alike[0].username if is_likely and alike[0].username not in self._taken else _STAND_IN
        readings = {user.username: f"{user.name} ({user.username})" for user in offered} | _OTHERWISE
        known_as = written if full_name in ("", written) else f"{full_name}, {written}"
        self._taken.add(answer := asked(written, f"Who is {known_as}?", readings, likely))
        return None if answer == _NOBODY else self._students.get(answer, stand_in)
