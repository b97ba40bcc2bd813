from django.db import models

from server.courses.models import Course


class Dismissal(models.Model):
    """A suggested tag that an expert turned down. Chapter and notion go by key, since an import replaces their rows."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="dismissals", db_index=False)
    chapter = models.CharField(max_length=150)
    notion = models.CharField(max_length=150)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "chapter", "notion"], name="one_dismissal_per_tag")]


class AnswerSearch(models.Model):
    """The last search of a course's answers for prerequisites. It holds nothing about any one student."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="answer_search")
    finished = models.DateTimeField(auto_now=True)
    students = models.PositiveIntegerField()
    searched = models.CharField(max_length=60)  # the draft's revision and the count of answers, when searched
    links = models.JSONField()  # chapter -> [[notion, students], ...], strongest first
