"""What the recurring tasks that renew cards, forecasts and plans have in common."""

import time
from collections.abc import Callable

from django.db.models import QuerySet

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.jobs.queue import failure_logged
from server.releases.models import Release

SECONDS = 5.0  # of work, after which the next course or task may run


def renew_each_course(what: str, renew: Callable[[Release, float], bool]) -> bool:
    """Calls `renew` with each live release and a `time.monotonic` deadline. Both return whether work is left."""
    until, more = time.monotonic() + SECONDS, False
    for live in Release.objects.filter(live=True).select_related("course"):
        with failure_logged(f"{what} in {live.course.slug} could not be worked out."):
            more |= renew(live, until)
    return more


def students_of(course: Course, tutor: User | None = None) -> QuerySet[User]:
    """The students in the course's current classes, or only in that tutor's."""
    classes = SchoolClass.objects.current().filter(courses=course)
    if tutor:
        classes = classes.filter(pk__in=SchoolClass.objects.visible_to(tutor))
    return User.objects.filter(pk__in=classes.values("members"), role=Role.STUDENT)
