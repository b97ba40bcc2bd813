"""Keeps forecasts up to date. It may load a deep model, so it is for the worker and never for a page."""

import time
from functools import lru_cache, partial

from django_tasks import task

from server.accounts.models import User
from server.courses.models import Course
from server.insights.renewal import renew_each_course, students_of
from server.insights.reports.class_cards import load_cards
from server.insights.warning.forecasting import LoadedModel, write_forecasts
from server.insights.warning.stored_forecasts import load_forecasts
from server.insights.warning.track_record import recount
from server.releases import deep_models
from server.releases.models import Release as ReleaseRow
from server.traces.learners import opened

_AT_ONCE = 32  # students in a deep model's batch, which holds all their records in memory


@task(queue_name="insights")
def renew_forecasts(tutor: User | None = None) -> bool:
    return renew_each_course("The early warning", partial(_renew, tutor))


def _renew(tutor: User | None, live: ReleaseRow, until: float) -> bool:
    students = students_of(live.course, tutor)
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
def _loaded(course: Course, release: str, name: str, digest: str) -> LoadedModel | None:
    """`release` is part of the key, since the model is loaded for its bank."""
    model = deep_models.chosen(course)
    return LoadedModel(name, digest, model) if model else None
