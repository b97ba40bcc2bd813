from django.db import models

from server.accounts.models import Role, User
from server.courses.models import Course


class Classes(models.QuerySet["SchoolClass"]):
    def visible_to(self, user: User) -> "Classes":
        if user.role == Role.ADMIN:
            return self
        return self.filter(members=user) if user.role == Role.TUTOR else self.none()


class SchoolClass(models.Model):
    name = models.CharField(max_length=150)
    key = models.CharField(max_length=400, unique=True)  # the name, folded
    grade = models.PositiveSmallIntegerField()
    courses = models.ManyToManyField(Course, related_name="classes")
    members = models.ManyToManyField(User, related_name="classes")  # its students and its tutors

    objects = Classes.as_manager()
