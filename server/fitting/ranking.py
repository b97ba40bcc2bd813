"""After a refit, trains each deep model as a job of its own, to see whether early warning should use one."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django_tasks import TaskContext, task
from threadpoolctl import threadpool_limits

from irt import deep
from notions.errors import Refused, Stale
from server.fitting.least_data import FEWEST_JUDGES_OF_DEEP, FEWEST_TO_RANK
from server.infra.jobs import queue, training
from server.infra.jobs.models import TRAINING
from server.releases.models import Candidate, Entrant

PHONE = "phone"  # the model to beat: it is scored, but not trained again


def installed() -> list[str]:
    """The models of a ranking. Without the deep ones there is nothing to choose from."""
    return [PHONE, *deep.NAMES] if deep.INSTALLED else []


def may_rank(candidate: Candidate) -> bool:
    later = Candidate.objects.filter(course=candidate.course_id, pk__gt=candidate.pk)
    return bool(candidate.preview) and not later.exists()


def follow(candidate: Candidate) -> None:
    """Queues the ranking after a refit, if it has the data to choose a model. An admin can ask for it with less."""
    answers, judges = candidate.report["answers"], candidate.report["held_out_students"]
    if answers >= FEWEST_TO_RANK and judges >= FEWEST_JUDGES_OF_DEEP and may_rank(candidate):
        ask(candidate)


@transaction.atomic
def ask(candidate: Candidate) -> None:
    """Queues each model that is new or has failed. Asking twice changes nothing."""
    if not may_rank(candidate):
        raise Stale("Models are ranked only for the latest refit, and only if it had enough answers.")
    Entrant.objects.bulk_create([Entrant(candidate=candidate, model=m) for m in installed()], ignore_conflicts=True)
    untried = Q(state=Entrant.State.FAILED) | Q(state=Entrant.State.WAITING, job=None)
    _queue(candidate.entrants.filter(untried, model__in=installed()))


def unlearn(courses: Iterable[str]) -> None:
    """After an erasure: deletes weights, stops trainings, and trains those models again on the remaining answers."""
    _queue(Entrant.objects.filter(Q(state=Entrant.State.WAITING) | ~Q(digest=""), candidate__course__slug__in=courses))


@task(queue_name=TRAINING, takes_context=True)
def rank(context: TaskContext) -> None:
    job = queue.job_of(context)
    entrant = Entrant.objects.filter(job=job, state=Entrant.State.WAITING)
    try:
        training.train(_judge, entrant, job, state=Entrant.State.SCORED)
    except Refused as error:
        entrant.update(state=Entrant.State.LEFT_OUT, note=str(error))
    except training.TrainingFailed as error:
        entrant.update(state=Entrant.State.FAILED, note=str(error))


def _queue(entrants: QuerySet[Entrant]) -> None:
    """Giving an entrant a new job cancels its old one."""
    for pk, model in entrants.order_by("pk").values_list("pk", "model"):
        job = queue.enqueue(rank, name=f"rank {model}", lock="ranking")
        Entrant.objects.filter(pk=pk).update(job=job, state=Entrant.State.WAITING, note="", weights=None, digest="")


def _judge(pk: int, progress: Callable[[str], None]) -> training.Fields:
    from server.fitting.judging import judge  # only the child process loads the fitting libraries

    with threadpool_limits(1):
        return judge(Entrant.objects.get(pk=pk), progress)
