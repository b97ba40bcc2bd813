"""The students that a tutor is warned of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from server.accounts.models import User
from server.classes.models import SchoolClass
from server.insights.reports.class_cards import ClassCards
from server.insights.warning.models import Forecast
from server.insights.warning.outlook import FEWEST_ANSWERS, Outlook, Prospect, outlook_in
from server.insights.warning.stored_forecasts import ForecastSummary, load_forecasts
from server.insights.warning.track_record import WarningTally, tally_of


@dataclass(frozen=True, eq=False)
class ClassForecasts:
    """The forecasts of one class in one course."""

    school_class: SchoolClass
    course: str
    title: str
    standings: list[ForecastSummary]
    tally: WarningTally

    @property
    def warned(self) -> list[ForecastSummary]:
        return [each for each in self.standings if self.tally.warns(each.lowest, each.score)]

    @property
    def waiting(self) -> int:
        return sum(not each.has_figures for each in self.standings)

    @property
    def earlier(self) -> int:
        """How many forecasts are from before the latest answers, models or set work."""
        return sum(each.has_figures and not each.current for each in self.standings)

    @property
    def too_new(self) -> int:
        return sum(each.has_figures and each.answers < FEWEST_ANSWERS for each in self.standings)

    @property
    def idle(self) -> int:
        """How many students have nothing coming to forecast."""
        return len(self.standings) - self.waiting - self.too_new - self.judged

    @property
    def judged(self) -> int:
        return sum(each.lowest is not None for each in self.standings)


class StudentWarning(NamedTuple):
    watch: ClassForecasts
    standing: ForecastSummary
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


def class_forecasts(
    school_class: SchoolClass, students: QuerySet[User], cards: ClassCards, now: float
) -> ClassForecasts:
    course, title = cards.release.manifest.course, cards.release.outline.title
    return ClassForecasts(school_class, course, title, load_forecasts(students, cards, now), tally_of(course))


def most_at_risk(watches: Iterable[ClassForecasts]) -> list[StudentWarning]:
    """The warnings, worst first and without outlooks. A student in two classes of one course comes once."""
    cases = {(each.student.pk, watch.course): StudentWarning(watch, each) for watch in watches for each in watch.warned}
    return sorted(
        cases.values(),
        key=lambda case: case.standing.score if case.watch.tally.goes_by_score else case.standing.lowest or 0,
    )


def explained(cases: Sequence[StudentWarning]) -> list[StudentWarning]:
    """Adds the outlooks, in one query. A student whose forecast has since been deleted is dropped."""
    rows = Forecast.objects.filter(student__in=[case.standing.student.pk for case in cases], lowest__isnull=False)
    stored = {(student, course): text for student, course, text in rows.values_list("student", "course", "outlook")}
    found = ((case, stored.get((case.standing.student.pk, case.watch.course))) for case in cases)
    return [case._replace(outlook=outlook_in(text)) for case, text in found if text]
