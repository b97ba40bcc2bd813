"""Training a course's policy, and switching it on and off. Nothing here loads torch, so pages may call it."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django_tasks import TaskContext, task
from threadpoolctl import threadpool_limits

from irt import deep
from notions.errors import Refused, Stale
from server.courses.models import Course
from server.infra.jobs import queue, training
from server.infra.jobs.models import TRAINING
from server.insights.planning.models import PlanOrder, Policy
from server.releases.models import live_release

_UNTRAINED = {"weights": None, "digest": "", "evaluation": None}


def policy_of(course: Course) -> Policy | None:
    return Policy.objects.defer("weights").filter(course=course).first()


@transaction.atomic
def ask(course: Course) -> None:
    """Queues a training, unless one is under way. Plans are switched off until an admin has seen its evaluation."""
    if not deep.INSTALLED:
        raise Refused("Learned plans need the extra deep. Run `make install-deep` on the server.")
    if not live_release(course):
        raise Refused("Publish the course first: plans are learned for the chapters that students have.")
    Policy.objects.get_or_create(course=course)
    _queue(Policy.objects.filter(~Q(state=Policy.State.WAITING) | Q(job=None), course=course))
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
    """After an erasure: deletes weights, stops trainings, and trains again on the remaining answers."""
    _queue(Policy.objects.filter(course__slug__in=courses).exclude(state=Policy.State.FAILED))


def fail(policies: QuerySet[Policy], why: str) -> None:
    """Switches them off, so that the graph planner takes over."""
    policies.update(state=Policy.State.FAILED, note=why, on=False, **_UNTRAINED)


@task(queue_name=TRAINING, takes_context=True)
def train_policy(context: TaskContext) -> None:
    job = queue.job_of(context)
    policy = Policy.objects.filter(job=job, state=Policy.State.WAITING)
    try:
        training.train(_train, policy, job, state=Policy.State.TRAINED)
    except (Refused, training.TrainingFailed) as error:
        fail(policy, str(error))


def _queue(policies: QuerySet[Policy]) -> None:
    """Giving a policy a new job cancels its old one."""
    for pk, slug in policies.values_list("pk", "course__slug"):
        job = queue.enqueue(train_policy, name=f"train plans {slug}", lock="plan-training")
        Policy.objects.filter(pk=pk).update(job=job, state=Policy.State.WAITING, note="", **_UNTRAINED)


def _train(pk: int, progress: Callable[[str], None]) -> training.Fields:
    from server.insights.planning.training import train  # only the child process loads torch

    with threadpool_limits(1):
        return train(Course.objects.get(policy=pk), progress)
