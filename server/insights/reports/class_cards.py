"""A class's report cards in one course. One that is out of date is shown, marked as such, until it is renewed."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import F, FilteredRelation, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from irt.arrays import Bools, Ints
from notions.course.release import Release, UnusableRelease
from server.accounts.models import Origin, User
from server.accounts.namesakes import shown_name
from server.classes.models import SchoolClass
from server.insights.reports.cards import KINDS, Syllabus, moved, syllabus_of
from server.traces.learners import basis_of, opened
from server.traces.log import last_numbers

# Each sync may force a whole replay. So a log longer than any real one is left for this many seconds a record.
_LONG_LOG, _REST = 30_000, 0.003


class StudentCard(NamedTuple):
    pk: int
    name: str
    username: str
    simulated: bool
    grade: int | None
    current: bool
    made: datetime | None = None
    last_answer: datetime | None = None
    data: bytes = b""
    records: int = 0  # in their log
    tools: tuple[str, ...] = ()  # others whose answers count towards their mastery

    @property
    def has_figures(self) -> bool:
        return self.current or self.made is not None


@dataclass(frozen=True)
class ClassCards:
    release: Release
    students: list[StudentCard] = field(repr=False)
    part: str | None  # which array was loaded into each card's `data`: "notions" or "firsts"

    @property
    def syllabus(self) -> Syllabus:
        return syllabus_of(self.release)

    @property
    def behind(self) -> list[StudentCard]:
        return [card for card in self.students if not card.current]

    @property
    def left_out(self) -> list[StudentCard]:
        """Those who have no figures yet, not even earlier ones."""
        return [card for card in self.students if not card.has_figures]

    @property
    def oldest(self) -> datetime | None:
        return min((card.made for card in self.students if card.made), default=None)

    @cached_property
    def entries(self) -> np.ndarray:
        """The entries of every student's card, concatenated."""
        return np.frombuffer(b"".join(card.data for card in self.students), KINDS[self.part or "notions"])

    @cached_property
    def owners(self) -> Ints:
        """The index in `students` of each entry's student."""
        counts = np.array([len(card.data) // self.entries.itemsize for card in self.students], int)
        return np.repeat(np.arange(len(self.students)), counts)

    @cached_property
    def grades(self) -> Ints:
        """For each student, the last grade whose notions they should know."""
        outline = self.release.outline
        own = np.array([outline.grade_or_first(card.grade) for card in self.students], int)
        return own.clip(min=outline.grade_or_first(None))

    @cached_property
    def ahead(self) -> Bools:
        """For each entry of notions, whether it is of a later grade. A student who looks ahead is not behind."""
        ahead: Bools = self.syllabus.grades[self.entries["notion"]] > self.grades[self.owners]
        return ahead


def releases_of(school_class: SchoolClass) -> list[Release]:
    """The live release of each of its courses that has one.

    None once it is archived: mastery follows students into their next class, which its tutors may not see.
    """
    if school_class.archived:
        return []
    live = school_class.courses.filter(releases__live=True).order_by("title", "slug")
    return [opened(slug, digest) for slug, digest in live.values_list("slug", "releases__digest")]


def load_cards(students: QuerySet[User], release: Release, now: float, part: str | None = None) -> ClassCards:
    """The students' report cards, in one query. `part` names the array to load: "notions" or "firsts"."""
    of_class = SchoolClass.objects.current().filter(members=OuterRef("pk")).values("members").annotate(top=Max("grade"))
    own = FilteredRelation("reportcards", condition=Q(reportcards__course=release.manifest.course))
    stored = ("release", "basis", "number", "good_until", "made", "last_answer", *([part] if part else []))
    rows = students.annotate(
        shown=shown_name(),
        card=own,
        last=last_numbers(),
        grade=Coalesce(Subquery(of_class.values("top")), F("chosen_grade")),
    ).values_list("pk", "shown", "username", "origin", "grade", "last", *(f"card__{name}" for name in stored))
    lines = []
    for pk, name, username, origin, grade, logged, digest, basis, number, good_until, made, answered, *data in rows:
        card = StudentCard(pk, name, username, origin == Origin.SIMULATED, grade, not logged, records=logged or 0)
        if logged and digest:
            is_same = basis == basis_of(release, grade)
            with suppress(UnusableRelease):
                if part and not is_same:
                    data = [moved(data[0], part, opened(release.manifest.course, digest), release)]
                current = is_same and covers(number, logged, now - made) and now < good_until
                card = card._replace(
                    current=current, made=moment(made), last_answer=moment(answered), data=b"".join(data)
                )
        lines.append(card)
    return ClassCards(release, lines, part)


def covers(number: int, logged: int, age: float) -> bool:
    """Whether what was worked out `age` seconds ago, from a log up to `number`, will do for one up to `logged`."""
    return bool(number == logged or (number > _LONG_LOG and 0 <= age < number * _REST))


def moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
