"""What was done since a backup, taken out of the database that it replaces and put into the restored one.

People go by their public ids, since the same number may have gone to someone else after an earlier restore.
"""

import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BufferedReader
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.color import no_style
from django.db import IntegrityError, connection, transaction

from notions.learner.records import SERVERS_OWN, Answer, from_plain
from server.accounts.models import Device, Origin, StaffAction, User
from server.assignments.models import Assignment, ExtraTime, Reopening
from server.classes.models import SchoolClass, Stay
from server.courses.models import Course
from server.integrations.lms.models import Identity
from server.integrations.oidc.models import Link
from server.lifecycle.backups.later_sharing import Sharing
from server.lifecycle.backups.later_statements import Incoming
from server.releases.models import Release
from server.traces import intake, log
from server.traces.models import EXPIRY, Record

_MARGIN = 86_400.0  # seconds before the backup's date, for a long dump or a clock that was put back
_ACCESS = ("password", "is_active", "sessions_ended", "role")
Row = Any  # a dictionary, as `values` gives it


@dataclass
class Carried:
    records: int = 0
    people: int = 0
    assignments: int = 0
    not_kept: dict[str, list[str]] = field(default_factory=dict)  # by class; “” is the school as a whole


@dataclass
class _School:
    users: list[Row]
    devices: list[Row]
    identities: list[Row]
    links: list[Row]
    classes: list[tuple[Row, list[str], list[int]]]  # with its courses and members
    stays: list[Row]
    assignments: list[tuple[Row, str, list[int], list[int]]]  # with its course, classes and chosen students
    arrangements: list[tuple[Any, Row]]
    actions: list[Row]
    revisions: dict[str, tuple[str, str | None]]  # of each course: its draft's and its live release's
    sharing: Sharing
    incoming: Incoming | None = None  # None if an earlier version set it aside


def set_aside(path: Path, since: float) -> None:
    """Raises a database error if it cannot be read."""
    classes = SchoolClass.objects.values()
    school = _School(
        users=list(User.objects.values()),
        devices=list(Device.objects.values()),
        identities=list(Identity.objects.values()),
        links=list(Link.objects.values()),
        stays=list(Stay.objects.values()),
        classes=[(row, _of(Course, "slug", classes=row["id"]), _of(User, "pk", classes=row["id"])) for row in classes],
        assignments=[
            (
                row,
                row.pop("course__slug"),
                _of(SchoolClass, "pk", assignments=row["id"]),
                _of(User, "pk", chosen_for=row["id"]),
            )
            for row in Assignment.objects.filter(created__gt=since - _MARGIN)
            .order_by("created")
            .values(*_columns(Assignment), "course__slug")
        ],
        arrangements=[(kind, row) for kind in (ExtraTime, Reopening) for row in kind.objects.values()],
        actions=list(StaffAction.objects.values("time", "by_id", "words", "course")),
        revisions=_revisions(),
        sharing=Sharing.as_it_is(),
        incoming=Incoming.since(since - _MARGIN),
    )
    later = Record.objects.filter(received__gt=since - _MARGIN).exclude(kind__in=(EXPIRY, *SERVERS_OWN))
    with path.open("wb") as file:
        pickle.dump(school, file)
        for student in later.values_list("student", flat=True).distinct():
            pickle.dump(
                (
                    student,
                    list(
                        later.filter(student=student)
                        .order_by("number")
                        .plain_with("received", "grade", "imported", "graded_by")
                    ),
                ),
                file,
            )


def carry_over(path: Path, *, with_work: bool) -> Carried:
    """Without work, only passwords and access are."""
    with path.open("rb") as file, transaction.atomic():
        carrier = _Carrier(pickle.load(file))
        carrier.access()
        if with_work:
            carrier.people_and_classes()
            for student, rows in _rest(file):
                carrier.records(student, rows)
            carrier.statements()
    return carrier.report()


class _Carrier:
    def __init__(self, school: _School) -> None:
        self._school, self._done, self._lost = school, Carried(), Counter[tuple[str, str]]()
        here: dict[UUID, User] = User.objects.in_bulk(field_name="public_id")
        self._users = {row["id"]: here[row["public_id"]] for row in school.users if row["public_id"] in here}
        self._class_of = {
            pk: row["name"] for row, _, members in school.classes if not row["archived"] for pk in members
        }
        self._languages = dict(Course.objects.values_list("slug", "language"))

    def access(self) -> None:
        """A password that was changed stays changed, and whoever was shut out stays out."""
        for row in self._school.users:
            if (user := self._users.get(row["id"])) and any(getattr(user, name) != row[name] for name in _ACCESS):
                User.objects.filter(pk=user.pk).update(**{name: row[name] for name in _ACCESS})
        held = {row["token_hash"] for row in self._school.devices}
        known = {user.pk for user in self._users.values()}
        for device in Device.objects.all():
            if device.token_hash not in held and device.user_id in known:
                device.delete()
        Link.objects.filter(user__in=known).delete()
        self._links()
        self._school.sharing.carry()
        if self._school.incoming:
            self._school.incoming.carry_access()

    def people_and_classes(self) -> None:
        for row in (
            row for row in self._school.users if row["id"] not in self._users and row["origin"] != Origin.IMPORTED
        ):
            if made := _made(User, row):
                User.objects.filter(pk=made.pk).update(created=row["created"])
                self._users[row["id"]], self._done.people = made, self._done.people + 1
            else:
                self._lose(row["id"], "accounts whose username is someone else's in the backup")
        self._devices()
        self._links()
        for row in self._school.identities:
            if user := self._users.get(row["user_id"]):
                _made(Identity, row | {"user_id": user.pk, "platform_id": None})
        classes = {row["id"]: self._class(row, courses, members) for row, courses, members in self._school.classes}
        Stay.objects.filter(school_class__in=classes).delete()
        Stay.objects.bulk_create(
            Stay(**row | {"id": None, "student_id": self._users[row["student_id"]].pk})
            for row in self._school.stays
            if row["student_id"] in self._users
        )
        with connection.cursor() as cursor:  # classes keep their numbers, which are in staff's bookmarks
            for statement in connection.ops.sequence_reset_sql(no_style(), [SchoolClass]):
                cursor.execute(statement)
        for row, slug, own, chosen in self._school.assignments:
            self._assignment(row, slug, [classes[pk] for pk in own], chosen)
        for kind, row in self._school.arrangements:
            if (user := self._users.get(row["student_id"])) and Assignment.objects.filter(
                pk=row["assignment_id"]
            ).exists():
                _made(kind, row | {"student_id": user.pk})
        last = StaffAction.objects.order_by("time").values_list("time", flat=True).last()
        for row in (row for row in self._school.actions if not last or row["time"] > last):
            line = StaffAction.objects.create(
                by=self._users.get(row["by_id"]), words=row["words"], course=row["course"]
            )
            StaffAction.objects.filter(pk=line.pk).update(time=row["time"])

    def records(self, student: int, rows: list[tuple[Row, float, int | None, bool, int | None]]) -> None:
        user = self._users.get(student)
        known = set(log.known_ids(user.pk, [plain["id"] for plain, *_ in rows])) if user else set()
        new = [row for row in rows if row[0]["id"] not in known]
        for (received, grade, is_imported), alike in groupby(new, lambda row: row[1:4]):
            found = [(record, bool(row[4])) for row in alike for record in from_plain([row[0]])]
            if is_imported or not user:
                self._lose(
                    student,
                    "imported answers: import their file again" if is_imported else "records of those accounts",
                    len(found),
                )
                continue
            entries = [
                log.entry(record, vouched=was_graded and self._can_grade(student, record))
                for record, was_graded in found
            ]
            self._done.records += len(log.append(user.pk, entries, grade, received))

    def statements(self) -> None:
        if self._school.incoming:
            self._school.incoming.carry_work(self._users)

    def report(self) -> Carried:
        now = _revisions()
        for slug in (slug for slug, revisions in self._school.revisions.items() if now.get(slug) != revisions):
            self._done.not_kept.setdefault("", []).append(f"later edits or releases of the course {slug}")
        for (name, what), count in sorted(self._lost.items()):
            self._done.not_kept.setdefault(name, []).append(f"{count:,} {what}")
        return self._done

    def _can_grade(self, student: int, record: object) -> bool:
        if isinstance(record, Answer) and intake.verdict(record, self._languages) is None:
            self._lose(student, "marks, of answers to questions that the backup lacks: publish those again")
            return False
        return True

    def _devices(self) -> None:
        here = set(Device.objects.values_list("token_hash", flat=True))
        for row in self._school.devices:
            if row["token_hash"] not in here and (user := self._users.get(row["user_id"])):
                _made(Device, row | {"user_id": user.pk})

    def _links(self) -> None:
        for row in self._school.links:
            if user := self._users.get(row["user_id"]):
                _made(Link, row | {"user_id": user.pk})

    def _class(self, row: Row, courses: list[str], members: list[int]) -> SchoolClass:
        """As it stood, since who is in a class decides who may see whom."""
        same = SchoolClass.objects.filter(pk=row["id"]).first() or SchoolClass.objects.create(
            **row | {"join_code": None}
        )
        SchoolClass.objects.filter(join_code=row["join_code"]).update(join_code=None)
        SchoolClass.objects.filter(pk=same.pk).update(**row)
        same.courses.set(Course.objects.filter(slug__in=courses))
        wanted = [self._users[pk] for pk in members if pk in self._users]
        same.members.set(wanted)
        return same

    def _assignment(self, row: Row, slug: str, classes: list[SchoolClass], chosen: list[int]) -> None:
        if Assignment.objects.filter(pk=row["id"]).exists():
            return
        if not (course := Course.objects.filter(slug=slug).first()):
            self._lost.update((each.name, "assignments in a course that the backup lacks") for each in classes)
            return
        follows = Assignment.objects.filter(pk=row["follows_id"]).first()
        made = Assignment.objects.create(**row | {"course_id": course.pk, "follows_id": follows and follows.pk})
        made.classes.set(classes)
        made.chosen.set(self._users[pk] for pk in chosen if pk in self._users)
        self._done.assignments += 1

    def _lose(self, student: int, what: str, count: int = 1) -> None:
        self._lost[self._class_of.get(student, ""), what] += count


def _of(model: Any, column: str, **among: object) -> list[Any]:
    return list(model.objects.filter(**among).values_list(column, flat=True))


def _columns(model: Any) -> list[str]:
    return [each.attname for each in model._meta.concrete_fields]


def _revisions() -> dict[str, tuple[str, str | None]]:
    live = dict(Release.objects.filter(live=True).values_list("course__slug", "digest"))
    return {slug: (revision, live.get(slug)) for slug, revision in Course.objects.values_list("slug", "revision")}


def _made(model: Any, row: Row) -> Any:
    """A new row like that one, or None if its place is taken."""
    try:
        with transaction.atomic():
            return model.objects.create(**{name: value for name, value in row.items() if name != "id"})
    except IntegrityError:
        return None


def _rest(file: BufferedReader) -> Iterator[Any]:
    while file.peek(1):
        yield pickle.load(file)
