"""The ranking that follows a refit: a queue of models, each tried in a process of its own beside the worker's jobs.

So minutes of training hold up no refit, push or backup, and a model that crashes or runs out of memory fails alone.
"""

import os

from django.db import transaction
from django.db.models import QuerySet

from irt import deep
from server.courses.editing import Stale
from server.fitting.least_data import FEWEST_TO_RANK
from server.infra.jobs.own_process import do_next, run_apart
from server.infra.launching import module_command
from server.releases.deep_models import UNFINISHED
from server.releases.models import Candidate, Entrant

PHONE = "phone"
MOST_MINUTES = 30  # for one model
# Named here, and not read from `evaluating.MODELS`, so that no page loads the fitting libraries.
_QUICK = (PHONE, "question-mean", "3pl", "pbbow")
_SLOW = ("dina", "pbbow-paper")  # on a large course, and never chosen, so they go last


def installed() -> list[str]:
    """Every model of `cinq evaluate` that can run here, in the order in which they are tried."""
    return [*_QUICK, *(deep.NAMES if deep.INSTALLED else ()), *_SLOW]


def may_rank(candidate: Candidate) -> bool:
    later = Candidate.objects.filter(course=candidate.course_id, pk__gt=candidate.pk)
    return bool(candidate.preview) and not later.exists()


def follow(candidate: Candidate) -> None:
    """After a refit. A small course is ranked only when an admin asks."""
    if candidate.report["answers"] >= FEWEST_TO_RANK and may_rank(candidate):
        ask(candidate)


def ask(candidate: Candidate) -> None:
    """Queues each model that is new or has failed. Asking twice changes nothing."""
    if not may_rank(candidate):
        raise Stale("Models are ranked only for the latest refit, and only if it had enough answers.")
    entrants = [Entrant(candidate=candidate, model=name) for name in installed()]
    with transaction.atomic():
        Entrant.objects.bulk_create(entrants, ignore_conflicts=True)
        candidate.entrants.filter(state=Entrant.State.FAILED).update(state=Entrant.State.WAITING, note="")


def try_next() -> bool:
    return do_next(Entrant.objects.filter(state__in=UNFINISHED), "ranking", _try)


def _try(pk: int) -> None:
    fault = _in_a_process(pk)
    running(pk).update(state=Entrant.State.FAILED, note=fault)


def running(pk: int) -> QuerySet[Entrant]:
    """Empty once a refit, a rollback or an erasure has called it off, so that a late result is written nowhere."""
    return Entrant.objects.filter(pk=pk, state=Entrant.State.RUNNING)


def _in_a_process(pk: int) -> str:
    """Returns what to say if it left no result."""
    command = module_command("server.run.worker.ranking_process", pk, os.getpid())
    return run_apart(command, lambda: running(pk).exists(), MOST_MINUTES)
