"""The questions that an expert should look at, likely wrong keys first."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from server.courses.models import Course
from server.insights.quality.models import Concern, Statistics
from server.insights.reports.problems import Reported, open_reports


@dataclass(frozen=True)
class Flagged:
    question: str
    concern: Concern
    reported: Reported | None


def needs_attention(course: Course) -> list[Flagged]:
    """A question drops off the list as soon as its draft's key or choices change, before the next analysis."""
    reports = {reported.question: reported for reported in open_reports(course)}
    flagged = course.statistics.filter(_same_key(course), concern__isnull=False)
    ranks = {
        key: (concern or 0, -urgency) for key, concern, urgency in flagged.values_list("question", "concern", "urgency")
    }
    for key, reported in reports.items():
        ranks[key] = min(rank := (Concern.REPORTED.value, -float(reported.students)), ranks.get(key, rank))
    ordered = sorted(ranks, key=lambda key: (ranks[key], key))
    return [Flagged(key, Concern(ranks[key][0]), reports.get(key)) for key in ordered]


def changed_since_flagged(course: Course) -> QuerySet[Statistics]:
    """Keys that looked wrong and have since been changed, with no regrade ordered."""
    in_draft = Exists(course.questions.filter(key=OuterRef("question")))
    ordered = course.regrades.filter(question=OuterRef("question"), old_item__endswith=OuterRef("key"))
    flagged = course.statistics.filter(in_draft, ~_same_key(course), concern=Concern.WRONG_KEY)
    return flagged.filter(~Exists(ordered.filter(state__in=("waiting", "in force")))).order_by("question")


def _same_key(course: Course) -> Exists:
    return Exists(course.questions.filter(key=OuterRef("question"), draft__version__startswith=OuterRef("key")))
