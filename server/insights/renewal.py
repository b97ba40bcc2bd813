"""What the recurring tasks that renew cards, forecasts and plans have in common."""

import gc
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db.models import QuerySet

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.jobs.queue import failure_logged
from server.infra.locks import try_lock
from server.insights.reports.models import Viewing
from server.releases.models import Release

T = TypeVar("T")

SECONDS = 5.0  # of work, after which the next course or task may run
_SHARE = 256  # students whom one worker takes on at a time, by their numbers
_MOST_AT_ONCE = 550_000  # records in memory
_IN_VIEW = 120.0  # seconds after a page last waited for a class


def renew_each_course(what: str, renew: Callable[[Release, float], bool]) -> bool:
    """Calls `renew` with each live release and a `time.monotonic` deadline. Both return whether work is left."""
    until, more = time.monotonic() + SECONDS, False
    for live in Release.objects.filter(live=True).select_related("course"):
        with failure_logged(f"{what} in {live.course.slug} could not be worked out."), _uncollected():
            more |= renew(live, until)
    return more


@contextmanager
def _uncollected() -> Iterator[None]:
    """A batch holds a million small tuples and no cycles. Searching them for garbage took a fifth of its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def students_of(course: Course, tutor: User | None = None) -> QuerySet[User]:
    """The students in the course's current classes, or only in that tutor's."""
    classes = SchoolClass.objects.current().filter(courses=course)
    if tutor:
        classes = classes.filter(pk__in=SchoolClass.objects.visible_to(tutor))
    return User.objects.filter(pk__in=classes.values("members"), role=Role.STUDENT)


def note_viewed(classes: Sequence[int]) -> None:
    """The workers take these classes first."""
    now = time.time()
    if Viewing.objects.filter(school_class__in=classes, time__gt=now - _IN_VIEW / 2).count() < len(classes):
        rows = [Viewing(school_class_id=pk, time=now) for pk in classes]
        Viewing.objects.bulk_create(rows, update_conflicts=True, update_fields=["time"], unique_fields=["school_class"])


def shares_of(students: QuerySet[User], course: Course) -> Iterator[QuerySet[User]]:
    """Those of the students whom no other worker is renewing: the ones in view, then the rest in no fixed order."""
    in_view = SchoolClass.objects.filter(viewing__time__gt=time.time() - _IN_VIEW, courses=course)
    numbers = list({pk // _SHARE for pk in students.values_list("pk", flat=True)})
    random.shuffle(numbers)
    shares = {"in view": students.filter(pk__in=in_view.values("members"))} if in_view.exists() else {}
    shares |= {str(n): students.filter(pk__gte=n * _SHARE, pk__lt=(n + 1) * _SHARE) for n in numbers}
    for name, share in shares.items():
        with try_lock(f"renewal {course.pk} {name}") as acquired:
            if acquired:
                yield share


def in_batches(waiting: Sequence[T], size: Callable[[T], int], most: int | None = None) -> Iterator[list[T]]:
    """The shortest logs first, so that a very long one keeps nobody waiting. `size` gives a log's length."""
    batch, records = list[T](), 0
    for each in sorted(waiting, key=size):
        if batch and (records + size(each) > _MOST_AT_ONCE or len(batch) == most):
            yield batch
            batch, records = [], 0
        batch.append(each)
        records += size(each)
    if batch:
        yield batch
