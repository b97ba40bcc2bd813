"""A course's policy, from the request to train it to the switch. Nothing here loads torch, so pages may call it.

Its training waits in a queue of its own beside the worker's jobs, so that it holds up no refit, push or backup.
"""

import os
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from irt import deep
from notions.errors import Refused
from server.courses.editing import Stale
from server.courses.models import Course
from server.infra.jobs.own_process import do_next, run_apart
from server.infra.launching import module_command
from server.insights.planning.models import PlanOrder, Policy
from server.releases.models import live_release

MOST_MINUTES = 30
UNFINISHED = (Policy.State.WAITING, Policy.State.RUNNING)

_UNTRAINED = {"state": Policy.State.WAITING, "note": "", "weights": None, "digest": "", "evaluation": None}


def policy_of(course: Course) -> Policy | None:
    return Policy.objects.defer("weights").filter(course=course).first()


@transaction.atomic
def ask(course: Course) -> None:
    """Switches learned plans off, since nobody has seen the next evaluation. A training that is under way will do."""
    if not deep.INSTALLED:
        raise Refused("Learned plans need the extra deep. Run `make install-deep` on the server.")
    if not live_release(course):
        raise Refused("Publish the course first: plans are learned for the chapters that students have.")
    Policy.objects.get_or_create(course=course)
    Policy.objects.filter(course=course).exclude(state__in=UNFINISHED).update(**_UNTRAINED)
    switch_off(course)


def switch_on(course: Course, shown: str) -> None:
    """`shown` is the digest of the weights whose evaluation the admin saw."""
    trained = Policy.objects.filter(course=course, state=Policy.State.TRAINED, digest=shown)
    if not (deep.INSTALLED and trained.update(on=True)):
        raise Stale("The evaluation has changed since you opened this page. Look at it again before you switch.")


@transaction.atomic
def switch_off(course: Course) -> None:
    Policy.objects.filter(course=course).update(on=False)
    PlanOrder.objects.filter(policy__course=course).delete()


def unlearn(courses: Iterable[str]) -> None:
    """For an erasure: weights that are kept or in the making go, and are trained again from what is left."""
    Policy.objects.filter(course__slug__in=courses).exclude(state=Policy.State.FAILED).update(**_UNTRAINED)


def train_next() -> bool:
    unfinished = Policy.objects.filter(state__in=UNFINISHED)
    return do_next(unfinished, "plan-training", lambda pk: fail(running(pk), _in_a_process(pk)))


def running(pk: int) -> QuerySet[Policy]:
    """Empty once an erasure has called it off, so that a late result is written nowhere."""
    return Policy.objects.filter(pk=pk, state=Policy.State.RUNNING)


def fail(policies: QuerySet[Policy], why: str) -> None:
    """The graph planner takes over."""
    policies.update(**_UNTRAINED | {"state": Policy.State.FAILED, "note": why[:500], "on": False})


def _in_a_process(pk: int) -> str:
    command = module_command("server.run.worker.training_process", pk, os.getpid())
    return run_apart(command, lambda: running(pk).exists(), MOST_MINUTES)
