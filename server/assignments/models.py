import time
from typing import Any

from django.db import models
from django.db.models.expressions import RawSQL

from notions.course.release import Release
from notions.learner import assignment
from notions.learner.records import new_id
from server.accounts.models import Origin, User
from server.classes.models import SchoolClass
from server.courses.models import Course, new_revision
from server.traces.learners import live

LONGEST_TITLE = 150
# By today's classes: a student who joins one gets what was not yet over, and one who leaves loses it.
# In SQL, since every sync asks it too.
ASSIGNMENTS_OF_STUDENT = """
    SELECT a.id FROM classes_schoolclass_members m
    JOIN classes_schoolclass c ON c.id = m.schoolclass_id AND NOT c.archived
    JOIN assignments_assignment_classes set_for ON set_for.schoolclass_id = c.id
    JOIN assignments_assignment a ON a.id = set_for.assignment_id AND NOT a.withdrawn
    LEFT JOIN assignments_assignment_chosen chosen ON chosen.assignment_id = a.id AND chosen.user_id = m.user_id
    LEFT JOIN assignments_reopening again ON again.assignment_id = a.id AND again.student_id = m.user_id
    LEFT JOIN classes_stay stay ON stay.school_class_id = c.id AND stay.student_id = m.user_id AND stay."left" IS NULL
    WHERE m.user_id = %s AND (chosen.id IS NOT NULL OR again.id IS NOT NULL OR (
        a.everyone AND (a.closes IS NULL OR stay.id IS NULL OR stay.joined <= a.closes OR stay.joined <= a.created)
    ))
"""


def now() -> float:
    return time.time()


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
    created = models.FloatField(default=now, db_default=0.0)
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
        """Those of the class who were set it, whether or not they are still there."""
        stays, members = school_class.stays.all(), school_class.students.values("pk")
        during = stays.exclude(left__lt=max(self.opens, self.created))
        if self.everyone and self.closes is not None:
            reopened = self.reopenings.values("student")
            during = during.filter(
                models.Q(joined__lte=max(self.closes, self.created)) | models.Q(student__in=reopened)
            )
        always = models.Q(pk__in=members) & ~models.Q(pk__in=stays.filter(left=None).values("student"))
        students = (
            User.objects.filter(always | models.Q(pk__in=during.values("student")))
            .exclude(origin=Origin.TRIAL)
            .order_by("name", "username")
        )
        return students if self.everyone else students.filter(chosen_for=self)

    def extra_minutes(self) -> dict[int, int]:
        """Each student's extra minutes, by primary key."""
        return dict(self.extra_times.values_list("student", "minutes"))

    def as_given(self, extra_minutes: int = 0, reopened_until: float = 0.0) -> assignment.Assignment:
        extra = 60.0 * extra_minutes
        return assignment.Assignment(
            id=self.id,
            course=self.course.slug,
            kind=assignment.Kind(self.kind),
            title=self.title,
            chapters=tuple(self.chapters),
            opens=self.opens,
            closes=None if self.closes is None else max(self.closes + extra, reopened_until),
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


class Reopening(models.Model):
    """A later closing time for one student, such as one who was absent."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="reopenings", db_index=False)
    student = models.ForeignKey(User, models.CASCADE, related_name="reopenings")
    until = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_reopening_each")]
