"""Keeps forecasts up to date. It may load a deep model, so it is for the worker and never for a page."""

import time
from functools import lru_cache

from django.db.models import QuerySet

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.jobs.isolation import contained
from server.infra.locks import turn_if_free
from server.insights.reports.class_cards import load_cards
from server.insights.warning.forecasting import Deep, write_forecasts
from server.insights.warning.stored_forecasts import load_forecasts
from server.insights.warning.track_record import recount
from server.releases import deep_models
from server.releases.models import Release as Published
from server.traces.learners import opened

_SECONDS = 5.0  # after which queued jobs get their turn
_AT_ONCE = 32  # students for a deep model, whose records are all in memory


def keep_watch(tutor: User | None = None) -> bool:
    """For every student in a current class, or in one of that tutor's. True if there is more to do."""
    until, more = time.monotonic() + _SECONDS, False
    classes = SchoolClass.objects.current()
    if tutor:
        classes = classes.filter(pk__in=SchoolClass.objects.visible_to(tutor))
    with turn_if_free("forecasts") as ours:
        for live in Published.objects.filter(live=True).select_related("course") if ours else ():
            with contained(f"The early warning in {live.course.slug} could not be worked out."):
                more |= _watch(live, classes.filter(courses=live.course), until)
    return more


def _watch(live: Published, classes: QuerySet[SchoolClass], until: float) -> bool:
    students = User.objects.filter(pk__in=classes.values("members"), role=Role.STUDENT)
    release, now, entrant = opened(live.course.slug, live.digest), time.time(), deep_models.choice(live.course)
    deep = _loaded(live.course, live.digest, entrant.model, entrant.digest) if entrant else None
    wanted = None, deep.digest if deep else ""
    standings = load_forecasts(students, load_cards(students, release, now), now)
    waiting = [each for each in standings if not each.current or each.model not in wanted]
    at_once = _AT_ONCE if deep else 1
    for first in range(0, len(waiting), at_once):
        if first and time.monotonic() > until:
            return True
        write_forecasts(waiting[first : first + at_once], release, deep)
    recount(live.course, time.time())
    return False


@lru_cache(maxsize=4)
def _loaded(course: Course, release: str, name: str, digest: str) -> Deep | None:
    """`release` is part of the key, since the model is loaded for its bank."""
    model = deep_models.chosen(course)
    return Deep(name, digest, model) if model else None
