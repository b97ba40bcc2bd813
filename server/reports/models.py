from django.db import models

from server.traces.models import Derived


class ReportCard(Derived):
    """What a tutor's pages need of one student, so that they replay nobody."""

    made = models.FloatField()
    good_until = models.FloatField()  # mastery fades, so it goes out of date even if nothing happens
    last_answer = models.FloatField(null=True)
    notions = models.BinaryField()  # an array of cards.NOTION
    firsts = models.BinaryField()  # an array of cards.FIRST
