from django.db import models

from server.courses.models import Course
from server.traces.models import Derived


class Policy(models.Model):
    """The model that orders a course's learned plans. Its weights are in the database, out of phones' reach."""

    class State(models.TextChoices):
        WAITING = "waiting"  # for its job to end
        TRAINED = "trained"
        FAILED = "failed"

    course = models.OneToOneField(Course, models.CASCADE, related_name="policy")
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    note = models.CharField(max_length=500, default="")  # why it failed
    on = models.BooleanField(default=False)  # an admin's choice
    weights = models.BinaryField(null=True)
    digest = models.CharField(max_length=64, default="")  # of the weights; empty without them
    chapters = models.CharField(max_length=64, default="")  # a stamp of the chapters and links that it learned
    evaluation = models.JSONField(null=True)  # totals only: it names no student
    trained = models.DateTimeField(null=True)


class PlanOrder(Derived):
    """One student's learned plan. Only the worker writes it."""

    policy = models.ForeignKey(Policy, models.CASCADE, related_name="plans")
    digest = models.CharField(max_length=64)  # of the weights that made it
    made = models.FloatField()
    body = models.TextField()  # a LearnedPlan, as JSON; empty if there is nothing to plan
