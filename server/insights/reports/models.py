from django.db import models

from server.traces.models import Derived


class ReportCard(Derived):
    """What a tutor's pages need of one student, so that they replay nobody."""

    made = models.FloatField()
    good_until = models.FloatField()  # mastery fades, so it goes out of date even if nothing happens
    last_answer = models.FloatField(null=True)
    notions = models.BinaryField()  # an array of cards.NOTION
    firsts = models.BinaryField()  # an array of cards.FIRST


class Timeline(Derived):
    """What the phone's tracer made of each of a student's answers. It is worked out when a tutor first looks."""

    taken = models.PositiveIntegerField()  # answers, from the first
    total = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)  # of those taken, which a late arrival or a regrade changes
    steps = models.BinaryField()  # an array of timeline.STEP
    levels = models.BinaryField()  # an array of timeline.LEVEL
    learner = models.BinaryField()  # after those taken
