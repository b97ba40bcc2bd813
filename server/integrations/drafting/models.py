from django.db import models

from server.courses.models import Course
from server.infra.jobs.models import Job


class LanguageModel(models.Model):
    """The OpenAI-compatible endpoint that an admin named. At most one row, and none at first."""

    only = models.BooleanField(default=True, unique=True)
    address = models.CharField(max_length=500)  # ends with a slash
    name = models.CharField(max_length=254)
    key = models.CharField(max_length=1000, default="")
    seconds = models.PositiveSmallIntegerField(default=120)  # for one reply


class Kind(models.TextChoices):
    QUESTION = "question", "A question"
    ESSENTIAL = "essential", "An Essential"
    TAGS = "tags", "Notion tags"
    HINTS = "hints", "Hints"
    VARIABLES = "variables", "Variants with other numbers"
    SIBLING = "sibling", "A variant in other words"


class Run(models.Model):
    """What an author asked for at one time, and how far the job has got."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="drafting_runs")
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="+")
    title = models.CharField(max_length=400)
    chapter = models.CharField(max_length=150)
    lesson = models.CharField(max_length=16, default="")  # a fingerprint; empty for all the chapter's
    question = models.CharField(max_length=150, default="")
    wanted = models.JSONField()  # a `Kind` for each draft
    tried = models.PositiveSmallIntegerField(default=0)
    kept = models.PositiveSmallIntegerField(default=0)
    dropped = models.JSONField(default=dict)  # a count of replies for each cause, in Cinq's own words
    stopped = models.BooleanField(default=False)  # by an author
    fault = models.TextField(default="")  # why it ended early


class State(models.TextChoices):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    DISCARDED = "discarded"


class ModelDraft(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="model_drafts")
    kind = models.CharField(max_length=20, choices=Kind)
    chapter = models.CharField(max_length=150)
    source = models.CharField(max_length=150, default="")  # the question that it rests on, or else
    passage = models.TextField(default="")  # the lesson's own paragraphs that hold its quotation
    body = models.JSONField()  # the shape of its kind
    model = models.CharField(max_length=254)
    edited = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    decided = models.DateTimeField(null=True)
    question = models.CharField(max_length=150, default="", db_index=True)  # the one that accepting it made or changed

    class Meta:
        ordering = ["pk"]
