from django.db import models

from server.accounts.models import Origin, Role, User
from server.courses.models import Course


class Classes(models.QuerySet["SchoolClass"]):
    def visible_to(self, user: User) -> "Classes":
        """Includes archived classes, whose test results can still be read."""
        if user.role == Role.ADMIN:
            return self
        return self.filter(members=user) if user.role == Role.TUTOR else self.none()

    def current(self) -> "Classes":
        return self.filter(archived=False)


class SchoolClass(models.Model):
    name = models.CharField(max_length=150)
    key = models.CharField(max_length=400, db_index=True)  # the name, folded; two tutors may each have a 7A
    grade = models.PositiveSmallIntegerField()
    courses = models.ManyToManyField(Course, related_name="classes")
    members = models.ManyToManyField(User, related_name="classes")  # its students and its tutors
    join_code = models.CharField(max_length=20, null=True, unique=True)  # None while it is closed
    archived = models.BooleanField(default=False)  # it then gives no grade and no courses
    archived_at = models.FloatField(null=True)  # its tutors see no work that was done later
    year_ended = models.DateField(null=True)  # when the end-of-year step archived it
    left_school = models.BooleanField(default=False)  # at that step

    objects = Classes.as_manager()

    @property
    def students(self) -> "models.QuerySet[User]":
        return self.members.filter(role=Role.STUDENT).exclude(origin=Origin.TRIAL).order_by("name", "username")

    @property
    def tutors(self) -> "models.QuerySet[User]":
        return self.members.filter(role=Role.TUTOR).order_by("name", "username")


class PastCourse(models.Model):
    """A course that a student once had from a class. Answers to it that arrive late are still graded."""

    student = models.ForeignKey(User, models.CASCADE, related_name="past_courses")
    course = models.ForeignKey(Course, models.CASCADE, related_name="past_students")
    until = models.FloatField(null=True)  # when they last had it from a class

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "course"], name="one_row_per_past_course")]


class Stay(models.Model):
    """A student's time in a class. A member who has none has always been there."""

    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="stays")
    student = models.ForeignKey(User, models.CASCADE, related_name="stays")
    joined = models.FloatField(default=0.0)
    left = models.FloatField(null=True)
