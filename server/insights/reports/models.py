from django.db import models

from server.classes.models import SchoolClass
from server.traces.models import Derived


class ReportCard(Derived):
    """One student's mastery and first answers, cached so that a tutor's pages need no replay."""

    release = models.CharField(max_length=64, default="")  # whose places its arrays use
    made = models.FloatField()
    good_until = models.FloatField()  # mastery fades, so it goes out of date even if nothing happens
    last_answer = models.FloatField(null=True)
    notions = models.BinaryField()  # an array of cards.NOTION
    firsts = models.BinaryField()  # an array of cards.FIRST


class Timeline(Derived):
    """What the phone's tracer made of each of a student's answers. It is worked out when a tutor first looks."""

    taken = models.PositiveIntegerField()  # answers, from the first
    total = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)  # of the answers taken; a late one or a regrade changes it
    steps = models.BinaryField()  # an array of timeline.STEP
    levels = models.BinaryField()  # an array of timeline.LEVEL
    learner = models.BinaryField()  # a snapshot of the learner after the answers taken


class Viewing(models.Model):
    """When a page last waited for a class's figures."""

    school_class = models.OneToOneField(SchoolClass, models.CASCADE, primary_key=True)
    time = models.FloatField()
