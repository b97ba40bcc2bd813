"""Keeps forecasts up to date. It may load a deep model, so it is for the worker and never for a page."""

import time
from functools import lru_cache, partial

from django_tasks import task

from server.accounts.models import User
from server.courses.models import Course
from server.insights.renewal import in_batches, renew_each_course, shares_of, students_of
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
    release, entrant = opened(live.course.slug, live.digest), deep_models.choice(live.course)
    deep = _loaded(live.course, live.digest, entrant.model, entrant.digest) if entrant else None
    wanted, has_worked = (None, deep.digest if deep else ""), False
    for students in shares_of(students_of(live.course, tutor), live.course):
        standings = load_forecasts(students, load_cards(students, release, now := time.time()), now)
        waiting = [each for each in standings if not each.current or each.model not in wanted]
        for batch in in_batches(waiting, lambda each: each.student.records, _AT_ONCE if deep else None):
            if has_worked and time.monotonic() > until:
                return True
            write_forecasts(batch, release, deep)
            has_worked = True
    recount(live.course, time.time())
    return False


@lru_cache(maxsize=4)
def _loaded(course: Course, release: str, name: str, digest: str) -> LoadedModel | None:
    """`release` is part of the key, since the model is loaded for its bank."""
    model = deep_models.chosen(course)
    return LoadedModel(name, digest, model) if model else None
