from typing import Any

from django.db import models
from django.db.models.expressions import RawSQL

from notions.course.release import Release
from notions.learner import assignment
from notions.learner.records import new_id
from server.accounts.models import User
from server.classes.models import SchoolClass
from server.courses.models import Course, new_revision
from server.traces.learners import live

LONGEST_TITLE = 150
# By today's classes: a student who joins one gets what it was set, and one who leaves loses it.
# In SQL, since every sync asks it too.
ASSIGNMENTS_OF_STUDENT = """
    SELECT a.id FROM classes_schoolclass_members m
    JOIN classes_schoolclass c ON c.id = m.schoolclass_id AND NOT c.archived
    JOIN assignments_assignment_classes set_for ON set_for.schoolclass_id = c.id
    JOIN assignments_assignment a ON a.id = set_for.assignment_id AND NOT a.withdrawn
    LEFT JOIN assignments_assignment_chosen chosen ON chosen.assignment_id = a.id AND chosen.user_id = m.user_id
    WHERE m.user_id = %s AND (a.everyone OR chosen.id IS NOT NULL)
"""


class Assignments(models.QuerySet["Assignment"]):
    def given_to(self, student: int) -> "Assignments":
        return self.filter(pk__in=RawSQL(ASSIGNMENTS_OF_STUDENT, [student]))


class Assignment(models.Model):
    """Chapters to study, or a test. Times are seconds since 1970, as records' are."""

    id = models.CharField(primary_key=True, max_length=32, default=new_id)  # a restored backup cannot reuse one
    course = models.ForeignKey(Course, models.PROTECT, related_name="assignments")
    classes = models.ManyToManyField(SchoolClass, related_name="assignments")
    everyone = models.BooleanField(default=True)  # in those classes; or else only the chosen among them
    chosen = models.ManyToManyField(User, related_name="chosen_for")
    kind = models.CharField(max_length=10)  # a notions.learner.assignment.Kind
    title = models.CharField(max_length=LONGEST_TITLE)
    chapters = models.JSONField()  # their keys
    opens = models.FloatField()
    closes = models.FloatField(null=True)
    length = models.PositiveSmallIntegerField(default=assignment.TEST_LENGTH)
    minutes = models.PositiveSmallIntegerField(null=True)  # on the timer
    first = models.CharField(max_length=150, default="")  # a question's key
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="post_tests")
    sealed = models.BooleanField(default=False, db_default=False)  # never changes, since phones may be offline
    withdrawn = models.BooleanField(default=False)  # from the phones; the answers stay
    revision = models.CharField(max_length=16, default=new_revision)  # every save changes it

    objects = Assignments.as_manager()

    def save(self, **options: Any) -> None:
        self.revision = new_revision()
        super().save(**options)

    @property
    def is_test(self) -> bool:
        return self.kind == assignment.Kind.TEST

    def live_release(self) -> Release | None:
        """The one that it takes its questions from."""
        return live(self.course, sealed=self.sealed)

    def students_in(self, school_class: SchoolClass) -> models.QuerySet[User]:
        return school_class.students if self.everyone else school_class.students.filter(chosen_for=self)

    def extra_minutes(self) -> dict[int, int]:
        """Each student's extra minutes, by primary key."""
        return dict(self.extra_times.values_list("student", "minutes"))

    def as_given(self, extra_minutes: int = 0) -> assignment.Assignment:
        extra = 60.0 * extra_minutes
        return assignment.Assignment(
            id=self.id,
            course=self.course.slug,
            kind=assignment.Kind(self.kind),
            title=self.title,
            chapters=tuple(self.chapters),
            opens=self.opens,
            closes=None if self.closes is None else self.closes + extra,
            length=self.length,
            seconds=60.0 * self.minutes + extra if self.minutes else None,
            first=self.first,
            follows=self.follows_id or "",
            sealed=self.sealed,
        )


class ExtraTime(models.Model):
    """Added to one student's timer, and to their closing time."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extra_times", db_index=False)
    student = models.ForeignKey(User, models.CASCADE, related_name="extra_times")
    minutes = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_extra_time_each")]
