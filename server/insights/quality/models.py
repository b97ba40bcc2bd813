"""Each question's stored statistics. Ability counts from the mean in its chapter's grade."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db import models

from notions.course.question import item_of
from notions.plain import converter
from server.courses.models import Course

FEWEST_TO_JUDGE = 20  # students; with fewer, nothing is flagged and nothing is split by level


class Estimate(NamedTuple):
    value: float
    low: float  # the 95% interval
    high: float


class CurvePoint(NamedTuple):
    ability: float
    students: int
    right: Estimate


class ResponseShares(NamedTuple):
    response: str  # a choice's id, a pairing, or the text as typed
    shares: tuple[float, float, float]  # of the weakest, middle and strongest thirds


@dataclass(frozen=True)
class QuestionDetails:
    a: Estimate
    b: Estimate
    c: Estimate
    points: tuple[CurvePoint, ...] = ()
    picks: tuple[ResponseShares, ...] = ()
    rival: tuple[str, ...] = ()  # the response that looks more like the key than the key does


class Concern(models.IntegerChoices):
    """In the order of "needs attention"."""

    WRONG_KEY = 1, "Key may be wrong"
    REPORTED = 2, "Reported by students"
    TOO_HARD = 3, "No better than guessing"
    FLAT = 4, "Tells little"
    POOR_FIT = 5, "Behaves oddly"
    TOO_EASY = 6, "Nearly everyone is right"


class Analysis(models.Model):
    """The latest analysis of a course's answers."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="analysis")
    answers = models.PositiveIntegerField()  # first answers only
    students = models.PositiveIntegerField()
    old_items = models.JSONField(default=list)  # keys that the draft no longer had, but some answers still did
    outdated = models.JSONField(default=list)  # of server.insights.quality.outdated_marks.Outdated
    made = models.DateTimeField(auto_now=True)


class Statistics(models.Model):
    """The statistics of one question under one key. None is stored until enough students make it anonymous."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="statistics", db_index=False)
    question = models.CharField(max_length=150)
    key = models.CharField(max_length=8)  # the first half of a version
    current = models.BooleanField()  # the draft had this key
    students = models.PositiveIntegerField()
    share_right = models.FloatField()
    difficulty = models.FloatField()  # b, from the mean ability in its chapter's grade
    discrimination = models.FloatField()
    concern = models.PositiveSmallIntegerField(choices=Concern, null=True)
    urgency = models.FloatField()  # among those with the same concern
    group = models.PositiveSmallIntegerField(null=True)  # on the map, from 1
    x = models.FloatField(null=True)
    y = models.FloatField(null=True)
    details = models.TextField()  # a server.insights.quality.models.QuestionDetails, as JSON

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "question", "key"], name="one_row_per_key")]
        indexes = [
            models.Index(fields=["course", "concern"], name="statistics_by_concern"),
            models.Index(fields=["course", "group"], name="statistics_by_group"),
            models.Index(fields=["course", "current", "students"], name="statistics_by_students"),
        ]

    @property
    def item(self) -> str:
        return item_of(self.question, self.key)

    @cached_property
    def detailed(self) -> QuestionDetails:
        return converter.loads(self.details, QuestionDetails)
