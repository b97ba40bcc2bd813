from django.db import models

from server.accounts.models import User


class Opening(models.Model):
    """How a sitting in a browser began. How far it has got is in the student's log, and nowhere else."""

    id = models.CharField(primary_key=True, max_length=32)  # the sitting's
    student = models.ForeignKey(User, models.CASCADE, related_name="openings")
    course = models.CharField(max_length=50)
    release = models.CharField(max_length=64)  # a digest
    grade = models.PositiveSmallIntegerField()
    brief = models.TextField()  # a notions.learner.brief.Brief, as JSON
    started = models.FloatField()
    number = models.PositiveIntegerField()  # of the log's last record at the start
    secret = models.CharField(max_length=32)  # seeds the order of choices, so no page may hold it
    basis = models.CharField(max_length=100)  # of `learner`; empty when that must be replayed from the log
    learner = models.BinaryField()  # as they were at the start
    running_test = models.BooleanField()
    deadline = models.FloatField(null=True)
    entered = models.JSONField(null=True)  # in a timed test, an item and the response that is entered but not yet sent

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["student", "course"], condition=models.Q(running_test=True), name="one_running_test"
            )
        ]
