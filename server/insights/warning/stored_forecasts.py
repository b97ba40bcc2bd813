"""Loads stored forecasts for one course. One that is out of date stands, marked as such, until it is renewed."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from django.db.models import FilteredRelation, Q, QuerySet

from notions.plain import fingerprint
from server.accounts.models import User
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.reports.class_cards import ClassCards, StudentCard, covers
from server.traces.learners import basis_of
from server.traces.log import last_numbers

_STORED = ("basis", "number", "work", "made", "good_until", "model", "answers", "lowest", "score")


class ForecastSummary(NamedTuple):
    student: StudentCard
    work: str  # a fingerprint of their classes' assignments
    current: bool
    model: str | None = None  # None without a forecast
    answers: int = 0
    lowest: float | None = None
    score: float = 0.0

    @property
    def has_figures(self) -> bool:
        return self.current or self.model is not None


def load_forecasts(students: QuerySet[User], cards: ClassCards, now: float) -> list[ForecastSummary]:
    """The students' forecasts, in three queries. `cards` must be of the same students."""
    course, lines = cards.release.manifest.course, {card.pk: card for card in cards.students}
    own = FilteredRelation("forecasts", condition=Q(forecasts__course=course))
    rows = students.annotate(own=own, last=last_numbers()).values_list("pk", "last", *(f"own__{n}" for n in _STORED))
    work_of, standings = _work(students, course), []
    for pk, logged, basis, number, work, made, good_until, *figures in rows:
        if (card := lines.get(pk)) and logged and basis:
            is_same = (basis, work) == (basis_of(cards.release, card.grade), work_of(pk))
            current = is_same and covers(number, logged, now - made) and now < good_until
            standings.append(ForecastSummary(card, work_of(pk), current, *figures))
        elif card:
            standings.append(ForecastSummary(card, work_of(pk), current=logged is None))
    return standings


def _work(students: QuerySet[User], course: str) -> Callable[[int], str]:
    """Gives a student's fingerprint of assignments, which changes when any of their classes' is edited."""
    places = SchoolClass.members.through.objects.filter(user__in=students.values("pk"), schoolclass__archived=False)
    given = Assignment.objects.filter(course__slug=course, classes__in=places.values("schoolclass"))
    classes, revisions = defaultdict(set), given.values_list("classes", "revision")
    for student, school_class in places.values_list("user", "schoolclass"):
        classes[student].add(school_class)
    by_class = defaultdict(list)
    for school_class, revision in revisions:
        by_class[school_class].append(revision)
    stamp = cache(lambda own: fingerprint(sorted(revision for each in own for revision in by_class[each])))
    return lambda student: stamp(frozenset(classes[student]))
