from django.db import models

from server.courses.models import Course
from server.traces.models import Derived


class Forecast(Derived):
    """What is expected of one student. Only the worker writes it, and only their tutors and admins are shown it."""

    work = models.CharField(max_length=16)  # a fingerprint of their classes' assignments
    model = models.CharField(max_length=64)  # the digest of the deep model; empty for the phone's tracer
    made = models.FloatField()
    good_until = models.FloatField()
    answers = models.PositiveIntegerField()  # that count as evidence
    lowest = models.FloatField(null=True)  # of the levels expected; None with too few answers, or nothing coming
    score = models.FloatField()  # the share of those answers that were right
    outlook = models.TextField()  # an outlook.Outlook, as JSON
    outcomes = models.TextField()  # a list of outlook.Outcome, as JSON


class TrackRecord(models.Model):
    """Totals only, so nothing here needs erasing with a student."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    stamp = models.CharField(max_length=16)  # of the forecasts that were counted
    made = models.FloatField()
    tally = models.TextField()  # a track_record.WarningTally, as JSON
