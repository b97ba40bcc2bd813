"""The students that a tutor is warned of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from server.accounts.models import User
from server.classes.models import SchoolClass
from server.insights.reports.sheets import ClassCards
from server.insights.warning.models import Forecast
from server.insights.warning.outlook import FEWEST_ANSWERS, Outlook, Prospect, outlook_in
from server.insights.warning.standings import Standing, standings_of
from server.insights.warning.track_record import Tally, tally_of


@dataclass(frozen=True, eq=False)
class Watch:
    """One class in one course."""

    school_class: SchoolClass
    course: str
    title: str
    standings: list[Standing]
    tally: Tally

    @property
    def warned(self) -> list[Standing]:
        return [each for each in self.standings if self.tally.warns(each.lowest, each.score)]

    @property
    def waiting(self) -> int:
        return sum(not each.current for each in self.standings)

    @property
    def too_new(self) -> int:
        return sum(each.current and each.answers < FEWEST_ANSWERS for each in self.standings)

    @property
    def idle(self) -> int:
        """Those for whom nothing is coming."""
        return len(self.standings) - self.waiting - self.too_new - self.judged

    @property
    def judged(self) -> int:
        return sum(each.lowest is not None for each in self.standings)


class Case(NamedTuple):
    watch: Watch
    standing: Standing
    outlook: Outlook = Outlook()

    @property
    def worst(self) -> Prospect:
        return self.outlook.prospects[0]

    @property
    def others(self) -> list[Prospect]:
        return [each for each in self.outlook.prospects[1:] if each.fails]

    @property
    def score(self) -> int:
        return round(100 * self.standing.score)


def watch_of(school_class: SchoolClass, students: QuerySet[User], sheet: ClassCards, now: float) -> Watch:
    course, title = sheet.release.manifest.course, sheet.release.outline.title
    return Watch(school_class, course, title, standings_of(students, sheet, now), tally_of(course))


def most_at_risk(watches: Iterable[Watch]) -> list[Case]:
    """With no outlooks yet. A student in two classes of one course comes once."""
    cases = {(each.student.pk, watch.course): Case(watch, each) for watch in watches for each in watch.warned}
    return sorted(
        cases.values(),
        key=lambda case: case.standing.score if case.watch.tally.goes_by_score else case.standing.lowest or 0,
    )


def explained(cases: Sequence[Case]) -> list[Case]:
    """One query. It drops a student whose forecast has gone since the list was read."""
    rows = Forecast.objects.filter(student__in=[case.standing.student.pk for case in cases], lowest__isnull=False)
    stored = {(student, course): text for student, course, text in rows.values_list("student", "course", "outlook")}
    found = ((case, stored.get((case.standing.student.pk, case.watch.course))) for case in cases)
    return [case._replace(outlook=outlook_in(text)) for case, text in found if text]
