"""Counting students and making totals, in the worker."""

from django_tasks import task

from server.courses.drafts import find_course
from server.courses.models import Course
from server.infra.jobs import queue
from server.integrations.pooling.models import Contribution


def ask_for_totals(course: Course) -> None:
    queue.enqueue(make_totals, course.slug, name=f"totals of {course.slug}", lock="totals")


def nightly() -> None:
    for each in Contribution.objects.filter(on=True).select_related("course"):
        ask_for_totals(each.course)


@task
def make_totals(slug: str) -> str:
    from server.integrations.pooling import contributing  # an idle worker need not hold the fitting libraries

    return "New totals are ready." if contributing.prepare(find_course(slug)) else "No new totals."
