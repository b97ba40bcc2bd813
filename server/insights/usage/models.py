"""The stored count of the app's use, the scopes that it is split by, and surveys."""

from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_noop

from notions.learner.records import new_id
from server.courses.models import Course

EVERY_COURSE = ""
PERIODS = {7: gettext_noop("Last 7 days"), 30: gettext_noop("Last 30 days"), 0: gettext_noop("All that is kept")}
WEEKS = 12  # in the chart of visits
ESSENTIAL = 0  # its rank
MINUTES_BETWEEN_VISITS = 30


class UseScope(NamedTuple):
    origin: str  # of the students
    course: str
    days: int  # one of `PERIODS`

    def __str__(self) -> str:
        return f"{self.origin}/{self.course}/{self.days}"


class UseCount(models.Model):
    """The last count of the app's use. Totals only, so nothing here needs erasing with a student."""

    counted = models.DateTimeField()
    last_record = models.PositiveBigIntegerField()  # the newest on the server when the count began
    tallies = models.JSONField()  # a UseScope, as text -> a figure's name -> its count


class Survey(models.Model):
    """One opening of the survey in a course. The replies are in the students' logs."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="surveys")
    key = models.CharField(max_length=32, default=new_id)
    opened = models.DateTimeField(auto_now_add=True)
    closed = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course"], condition=models.Q(closed=None), name="one_open_survey")
        ]


class DeviceTrouble(models.Model):
    """A browser in which the web app would not start. Nothing ties it to a student or an address."""

    class Reason(models.TextChoices):
        INSECURE = "insecure", "The browser does not trust the certificate"
        UNSUPPORTED = "unsupported", "The browser is too old"
        ENGINE = "engine", "The app would not start in this browser"
        STORAGE = "storage", "The browser lets it store nothing, as in private browsing"

    device = models.CharField(primary_key=True, max_length=20)  # random, and made by the browser
    reason = models.CharField(max_length=11, choices=Reason)
    reported = models.DateTimeField()
