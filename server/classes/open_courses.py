"""Opening a course to every student."""

from django.db import transaction

from server.accounts.models import User
from server.classes.enrolment import remember_courses
from server.courses.models import Course


@transaction.atomic
def set_open(course: Course, is_open: bool) -> None:
    """Closing a course remembers who took it, so that answers still on their phones are graded on arrival."""
    if course.open and not is_open:
        takers = User.objects.filter(records__course=course.slug).values("pk")
        remember_courses(User.objects.filter(pk__in=takers).only("pk"), [course])
    course.open = is_open
    course.save(update_fields=["open"])
