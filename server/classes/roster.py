"""Previewing and applying a roster. A roster adds and renames students, and never removes any."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Literal

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop, ngettext

from notions.errors import Refused, Stale
from notions.formats.faults import BadFile, Faults
from notions.formats.tables.roster_file import RosterRow
from notions.plain import fingerprint, folded, searchable
from server.accounts.models import Role, User
from server.accounts.namesakes import loosely
from server.accounts.people import rename
from server.accounts.student_ids import id_for
from server.classes.editing import lock_current
from server.classes.enrolment import enrol
from server.classes.likely_matches import FOR_AN_ADMIN, NEW, LikelyMatches
from server.classes.models import SchoolClass

_LONGEST_MADE = 24  # characters of a username, which a child has to type
_CHANGED = gettext_noop(
    "The class or your answers have changed since the preview. Nothing was added: check the list again."
)


@dataclass(frozen=True)
class RosterLine:
    row: int
    name: str
    username: str
    change: Literal["new", "joins", "renamed", "same", "waits"]
    note: str = ""


@dataclass(frozen=True)
class RosterPlan:
    lines: list[RosterLine]
    unlisted: list[str]  # the names of the class's students whom the roster leaves out

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(line.change for line in self.lines))

    @property
    def changes(self) -> list[RosterLine]:
        return [line for line in self.lines if line.change not in ("same", "waits")]

    @property
    def mark(self) -> str:
        return fingerprint(self.changes)

    @property
    def outcome(self) -> str:
        renamed = self.counts.get("renamed", 0)
        added = len(self.changes) - renamed
        said = []
        if added:
            said.append(ngettext("Added %(count)s student.", "Added %(count)s students.", added) % {"count": added})
        if renamed:
            said.append(ngettext("Changed %(count)s name.", "Changed %(count)s names.", renamed) % {"count": renamed})
        if waits := self.counts.get("waits"):
            said.append(gettext("Left %(count)s for an admin to place.") % {"count": waits})
        return " ".join(said) or gettext("Everyone in the file is in the class.")


def plan(school_class: SchoolClass, entries: Sequence[RosterRow], reachable: QuerySet[User]) -> RosterPlan:
    """`reachable` has the students who may be brought in. Raises `BadFile`, with each row at fault."""
    own = {student.username: student for student in school_class.students.order_by("pk")}
    others = {username: name for username, name in reachable.values_list("username", "name") if username not in own}
    taken = set(User.objects.values_list("username", flat=True))
    _check(entries, own, others, taken)
    given = {entry.username for entry in entries}
    found = _recognised(entries, [student for student in own.values() if student.username not in given])
    taken |= given
    lines, elsewhere = [], LikelyMatches({*own, *given}, others)
    for entry in entries:
        if student := found.get(entry.row):
            note = (
                ""
                if folded(student.name) == folded(entry.name)
                else gettext("The file says “%(name)s”.") % {"name": entry.name}
            )
            lines.append(RosterLine(entry.row, student.name, student.username, "same", note))
        elif student := own.get(entry.username):
            lines.append(_kept(entry, student))
        elif entry.username in others:
            lines.append(RosterLine(entry.row, others[entry.username], entry.username, "joins"))
        elif (same := NEW if entry.username else elsewhere.of(entry)) == FOR_AN_ADMIN:
            lines.append(
                RosterLine(entry.row, entry.name, "", "waits", gettext("An admin can put them in this class."))
            )
        elif same != NEW:
            lines.append(RosterLine(entry.row, others[same], same, "joins"))
        else:
            taken.add(username := entry.username or _free_username(entry.name, taken))
            lines.append(RosterLine(entry.row, entry.name or username, username, "new"))
    listed = {line.username for line in lines}
    unlisted = [student for student in own.values() if student.username not in listed]
    known = others | {student.username: student.name for student in unlisted}
    return RosterPlan(_with_namesakes(lines, known), sorted(student.name for student in unlisted))


@transaction.atomic
def apply(
    school_class: SchoolClass, entries: Sequence[RosterRow], reachable: QuerySet[User], mark: str = ""
) -> RosterPlan:
    """`mark` is the previewed plan's fingerprint. New students have no password until their cards are made."""
    lock_current(school_class)
    planned = plan(school_class, entries, reachable)
    if mark and planned.changes and planned.mark != mark:
        raise Stale(gettext(_CHANGED))
    try:
        User.objects.bulk_create(_account(line) for line in planned.lines if line.change == "new")
    except IntegrityError:
        raise Stale(gettext(_CHANGED)) from None
    for line in planned.lines:
        if line.change == "renamed":
            rename(User.objects.get(username=line.username), line.name)
    enrol(school_class, *User.objects.filter(username__in=[line.username for line in planned.changes]))
    return planned


def add_one(school_class: SchoolClass, entry: RosterRow, reachable: QuerySet[User]) -> RosterLine:
    """Never renames anyone, and makes a namesake only if a username is given."""
    try:
        planned = plan(school_class, [entry], reachable)
    except BadFile as error:
        raise Refused(str(error).removeprefix(f"{_row_of(entry)}: ")) from None
    if (line := planned.lines[0]).change == "waits":
        raise Refused(
            gettext("The school has a %(name)s who is in no class. Ask an admin to place them, or type a new username.")
            % {"name": entry.name}
        )
    if line.change not in ("new", "joins"):
        raise Refused(
            gettext("“%(username)s” is already in this class. For another student, type a new username.")
            % {"username": line.username}
        )
    apply(school_class, [entry], reachable, planned.mark)
    return line


def _row_of(entry: RosterRow) -> str:
    return gettext("Row %(row)s") % {"row": entry.row}


def _account(line: RosterLine) -> User:
    student = User(
        username=line.username, name=line.name, role=Role.STUDENT, public_id=id_for(line.username, line.name)
    )
    student.set_unusable_password()
    return student


def _check(entries: Sequence[RosterRow], own: dict[str, User], others: dict[str, str], taken: set[str]) -> None:
    usernames: dict[str, RosterRow] = {}
    names: dict[str, RosterRow] = {}
    with Faults() as faults:
        for entry in entries:
            with faults.at(_row_of(entry)):
                if not entry.username:
                    _check_spelling(entry, names.setdefault(folded(entry.name), entry))
                elif (first := usernames.setdefault(entry.username, entry)) is not entry:
                    raise Refused(
                        gettext("the username “%(username)s” is also in row %(row)s.")
                        % {"username": entry.username, "row": first.row}
                    )
                elif entry.username not in own:
                    _check_username(entry, others, taken)


def _check_spelling(entry: RosterRow, first: RosterRow) -> None:
    if entry.name != first.name:
        raise Refused(
            gettext(
                "“%(name)s” is the same name as “%(first)s” in row %(row)s. Delete one row or, for two students, "
                "write both names alike."
            )
            % {"name": entry.name, "first": first.name, "row": first.row}
        )


def _check_username(entry: RosterRow, others: dict[str, str], taken: set[str]) -> None:
    if "/" in entry.username:
        raise Refused(gettext("a username cannot hold “/”."))
    theirs = entry.username in others and (not entry.name or loosely(others[entry.username]) == loosely(entry.name))
    if entry.username in taken and not theirs:
        raise Refused(
            gettext(
                "the username “%(username)s” is taken. Choose another, or leave it empty. If it is this "
                "student's own, an admin can move them to this class."
            )
            % {"username": entry.username}
        )


def _recognised(entries: Sequence[RosterRow], students: list[User]) -> dict[int, User]:
    """Matches rows without a username to students by name. Each student matches at most one row."""
    found: dict[int, User] = {}
    spellings: tuple[Callable[[str], str], ...] = (folded, loosely)
    for spelt in spellings:
        claimed = set(found.values())
        free: dict[str, list[User]] = {}
        for student in students:
            if student not in claimed:
                free.setdefault(spelt(student.name), []).append(student)
        for entry in entries:
            if not entry.username and entry.row not in found and (alike := free.get(spelt(entry.name))):
                found[entry.row] = alike.pop(0)
    return found


def _kept(entry: RosterRow, student: User) -> RosterLine:
    if entry.name and folded(entry.name) != folded(student.name):
        return RosterLine(
            entry.row, entry.name, student.username, "renamed", gettext("Was “%(name)s”.") % {"name": student.name}
        )
    return RosterLine(entry.row, student.name, student.username, "same")


def _free_username(name: str, taken: set[str]) -> str:
    """An unused username made from the name, in ASCII letters, which every keyboard has."""
    words = re.findall(r"[a-z0-9]+", re.sub("['-]", "", searchable(name).translate(str.maketrans("łøđı", "lodi"))))
    stem = ".".join(words[:1] + words[1:][-1:])[:_LONGEST_MADE].rstrip(".") or "student"
    return next(each for each in chain([stem], (f"{stem}{n}" for n in count(2))) if each not in taken)


def _with_namesakes(lines: list[RosterLine], known: dict[str, str]) -> list[RosterLine]:
    """Adds a note to each new student who shares a name, since only the tutor can tell if it is a mistake."""
    listed = {line.username for line in lines}
    elsewhere = {loosely(name): username for username, name in known.items() if username not in listed}
    times = Counter(folded(line.name) for line in lines)

    def note(line: RosterLine) -> str:
        if times[folded(line.name)] > 1:
            return gettext("%(count)s students have this name. Each gets their own account.") % {
                "count": times[folded(line.name)]
            }
        if username := elsewhere.get(loosely(line.name)):
            return gettext("“%(username)s” has this name too. If that is the same student, give that username.") % {
                "username": username
            }
        return ""

    return [replace(line, note=note(line)) if line.change == "new" else line for line in lines]
