"""How often the course's warnings were right, compared with warning by the mean score so far."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Count, Max

from notions.plain import converter, fingerprint, to_json
from server.courses.models import Course
from server.insights.warning.models import Forecast, TrackRecord
from server.insights.warning.outlook import Outcome, fails, outcomes_in

FEWEST_STUDENTS = 10
FEWEST_OF_EACH = 20  # warnings, failures, and results with no warning
_CLEARLY = 1.96  # standard errors
_MANY, _RECOUNTED_EVERY = 2000, 600.0  # beyond this many results, recount at most this often (seconds)


@dataclass(frozen=True)
class RuleResult:
    """What one way of warning achieved."""

    warned: int = 0
    caught: int = 0  # of those, the ones that failed
    failed: int = 0  # warned or not

    @property
    def right(self) -> int:
        return round(100 * self.caught / max(self.warned, 1))

    @property
    def found(self) -> int:
        return round(100 * self.caught / max(self.failed, 1))


@dataclass(frozen=True)
class WarningTally:
    results: int = 0
    students: int = 0
    by_level: RuleResult = RuleResult()
    by_score: RuleResult = RuleResult()  # the baseline: equally many warnings, given to the lowest scores
    score_line: float = 0.0  # the highest of those scores
    lead: int = 0  # 1 if the level is clearly the better, and -1 if the score is

    @property
    def enough(self) -> bool:
        counts = self.by_level.warned, self.by_level.failed, self.results - self.by_level.warned
        return self.students >= FEWEST_STUDENTS and min(counts) >= FEWEST_OF_EACH

    @property
    def goes_by_score(self) -> bool:
        return self.enough and self.lead < 0

    @property
    def in_use(self) -> RuleResult:
        return self.by_score if self.goes_by_score else self.by_level

    @property
    def unwarned_failed(self) -> int:
        """The percentage of results with no warning that were failures."""
        return round(100 * (self.in_use.failed - self.in_use.caught) / max(self.results - self.in_use.warned, 1))

    def warns(self, lowest: float | None, score: float) -> bool:
        return lowest is not None and (score <= self.score_line if self.goes_by_score else fails(lowest))


def tally(students: list[list[Outcome]]) -> WarningTally:
    rows = [
        (student, fails(each.expected), fails(each.level), each.score)
        for student, own in enumerate(students)
        for each in own
        if each.level is not None
    ]
    if not rows:
        return WarningTally()
    student, by_level, failed, score = map(np.array, zip(*rows, strict=True))
    by_score = score.argsort(kind="stable").argsort() < by_level.sum()
    # Summed by student, since one student's results are not independent.
    leads = np.bincount(student, failed * (by_level.astype(int) - by_score))
    lead = int(np.sign(leads.sum())) if abs(leads.sum()) > _CLEARLY * np.sqrt((leads**2).sum()) else 0
    level_rule, score_rule = (
        RuleResult(int(w.sum()), int(failed[w].sum()), int(failed.sum())) for w in (by_level, by_score)
    )
    return WarningTally(
        len(rows), len(set(student)), level_rule, score_rule, float(score[by_score].max(initial=0)), lead
    )


def tally_of(course: str) -> WarningTally:
    stored = TrackRecord.objects.filter(course__slug=course).values_list("tally", flat=True).first()
    return converter.loads(stored, WarningTally) if stored else WarningTally()


def recount(course: Course, now: float) -> None:
    forecasts = Forecast.objects.filter(course=course.slug)
    stamp = fingerprint(forecasts.aggregate(Count("pk"), Max("made")))
    last = TrackRecord.objects.filter(course=course).first()
    if last and (
        last.stamp == stamp or (0 <= now - last.made < _RECOUNTED_EVERY and tally_of(course.slug).results > _MANY)
    ):
        return
    counted = tally([outcomes_in(each) for each in forecasts.order_by("pk").values_list("outcomes", flat=True)])
    TrackRecord.objects.update_or_create(
        course=course, defaults={"stamp": stamp, "made": now, "tally": to_json(counted)}
    )
