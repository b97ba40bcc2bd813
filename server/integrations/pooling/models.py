from django.db import models

from server.courses.models import Course


class Contribution(models.Model):
    """An admin's choice to contribute a course's totals. What students have spent is in `budget`, not here."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    on = models.BooleanField(default=False)
    sent = models.JSONField(default=list)  # the digests of the totals that the owner has taken


class ReceivedTotals(models.Model):
    """One message from a subscriber. It has noise, and names no student."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="received_totals", db_index=False)
    sender = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    body = models.TextField()  # a messages.SentTotals, as JSON

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "sender", "digest"], name="totals_count_once")]
