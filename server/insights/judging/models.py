from django.db import models

from server.accounts.models import User
from server.courses.models import Course

RATINGS = {1: "Irrelevant", 2: "Weak", 3: "Suitable", 4: "Just right"}
LOWEST_GOOD = 3


class Judgement(models.Model):
    """One expert on one case. Chapters are named by their keys, since an import replaces their rows."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="judgements")
    expert = models.ForeignKey(User, models.SET_NULL, null=True, related_name="judgements")
    chapter = models.CharField(max_length=150)
    strategy = models.CharField(max_length=20)
    pick = models.CharField(max_length=150)
    offered = models.JSONField()  # Cinq's chapters when the pick was made, the main one first
    ratings = models.JSONField(default=list)  # one of `RATINGS` for each of those; empty until they are given
    made = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "expert", "chapter", "strategy"], name="one_judgement_per_case")
        ]

    @property
    def rank(self) -> int:
        """Of the expert's pick among Cinq's, from 1, or 0 if it is not there."""
        return self.offered.index(self.pick) + 1 if self.pick in self.offered else 0
