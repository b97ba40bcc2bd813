"""Opening and closing a course's survey. Each opening asks every student once."""

from django.db.models import QuerySet
from django.utils import timezone

from server.courses.models import Course
from server.insights.usage.models import EVERY_COURSE, Survey


def open_survey(course: Course) -> None:
    Survey.objects.get_or_create(course=course, closed=None)


def close_survey(course: Course) -> None:
    """Replies that phones still hold are counted when they arrive."""
    course.surveys.filter(closed=None).update(closed=timezone.now())


def surveys_of(course: str) -> QuerySet[Survey]:
    """The latest first. `course` is a slug, or `EVERY_COURSE`."""
    surveys = Survey.objects.select_related("course").order_by("-opened")
    return surveys if course == EVERY_COURSE else surveys.filter(course__slug=course)


def open_survey_of(course: str) -> str:
    """Its id, or nothing. `course` is a slug."""
    return Survey.objects.filter(course__slug=course, closed=None).values_list("key", flat=True).first() or ""
