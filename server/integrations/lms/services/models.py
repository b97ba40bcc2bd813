"""Times are seconds since 1970, as records' are."""

from django.db import models

from server.accounts.models import User
from server.integrations.backoff import wait_after
from server.integrations.lms.models import Context, Link, Platform

_LASTING = 5  # failures in a row, which take about a quarter of an hour
_DAY = 86_400.0
LASTING = models.Q(refused=True) | models.Q(failures__gte=_LASTING)


class Service(models.TextChoices):
    """An LMS may allow one and not the other."""

    GRADES = "grades"
    ROSTER = "roster"


class Retried(models.Model):
    due = models.FloatField(null=True, default=0.0, db_index=True)  # None: there is nothing to try
    failures = models.PositiveIntegerField(default=0)  # in a row
    refused = models.BooleanField(default=False)  # someone must change something first
    trouble = models.TextField(default="")  # in plain words

    class Meta:
        abstract = True

    def note_failure(self, trouble: str, now: float, *, refused: bool, asked: float = 0.0) -> None:
        self.failures, self.refused, self.trouble = self.failures + 1, refused, trouble
        self.due = now + (_DAY if refused else wait_after(self.failures, asked).total_seconds())

    def start_afresh(self, due: float | None) -> None:
        self.due, self.failures, self.refused, self.trouble = due, 0, False, ""


class Outage(Retried):
    """Exists while a whole service is out of reach, so that it gets one request after each wait, not one a grade."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="outages", db_index=False)
    service = models.CharField(max_length=10, choices=Service)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "service"], name="one_outage_per_service")]


class ScoreQuerySet(models.QuerySet["Score"]):
    def wanted(self) -> "ScoreQuerySet":
        """The scores of students who are still in the class, for activities that still have a column."""
        return self.filter(student__classes=models.F("link__context__school_class")).exclude(link__line_item="")

    def expire(self, before: float) -> None:
        """Blanks old scores. The row stays, or a worse but later sitting would replace the grade in the LMS."""
        begun_before = self.filter(finished__lt=before + _DAY)
        begun_before.update(
            given=None, maximum=0, finished=0, stamp=0, evidence="", due=None, refused=False, trouble=""
        )


class Score(Retried):
    """A student's latest grade in an activity. It replaces any earlier one, even one that was never sent."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="scores", db_index=False)
    student = models.ForeignKey(User, models.CASCADE, related_name="lms_scores")
    line_item = models.TextField()  # that it is for
    evidence = models.TextField()  # the sitting and its verdicts
    given = models.PositiveSmallIntegerField(null=True)  # None once its sitting has expired
    maximum = models.PositiveSmallIntegerField()
    finished = models.FloatField()  # the sitting
    stamp = models.FloatField()  # when the grade last changed
    overrules = models.BooleanField(default=False)  # a tutor chose it over a grade that was typed in the LMS
    in_doubt = models.BooleanField(default=False)  # it went, and no answer came back

    objects = ScoreQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "student"], name="one_score_per_link")]


class Bookmark(models.Model):
    """How far a student's log has been read for the grades of one LMS course."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="bookmarks", db_index=False)
    student = models.ForeignKey(User, models.CASCADE, related_name="lms_bookmarks")
    number = models.PositiveIntegerField()
    links = models.CharField(max_length=64)  # a digest of the activities that it was read for

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "student"], name="one_bookmark_per_context")]


class Roster(Retried):
    context = models.OneToOneField(Context, models.CASCADE, related_name="roster")
    read = models.FloatField(null=True)  # whole, for the last time
    missing = models.JSONField(default=list)  # the keys of the class's accounts that it did not list then
