"""Trains one model on a refit's own training answers, and scores it beside the phone's tracer on the held-out ones."""

import logging
import time
from dataclasses import asdict, dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from irt import deep
from irt.fitting.answers import Answers
from irt.fitting.evaluation.comparison import gain_over
from irt.fitting.replay import Predictor, next_logits, top_chances
from irt.fitting.scores import score
from irt.parameters import Models
from irt.tracer import Tracer
from notions.course.outline import Outline
from notions.course.release import digest_of, pack
from notions.errors import Refused
from server.courses.drafts import load_finished
from server.fitting import evaluating, steps
from server.fitting.evidence import load_evidence
from server.fitting.least_data import FEWEST_JUDGES, FEWEST_JUDGES_OF_DEEP
from server.fitting.ranking import PHONE, running
from server.fitting.refitting import every_question
from server.releases.deep_models import is_clear
from server.releases.models import Candidate, Entrant

_LONGEST_NOTE = 500

_log = logging.getLogger("django.jobs")


@dataclass(frozen=True)
class _Trained:
    predictor: Predictor
    size: int
    seconds: float | None
    weights: bytes | None = None


def judge(pk: int) -> None:
    """Of an entrant that is marked as running. Whatever goes wrong is written on it."""
    if not (entrant := running(pk).first()):
        return
    try:
        with threadpool_limits(1):
            found = _findings(entrant)
    except Refused as error:
        found = {"state": Entrant.State.LEFT_OUT, "note": str(error)[:_LONGEST_NOTE]}
    except Exception as error:
        _log.exception("The model %s could not be ranked.", entrant.model)
        found = {"state": Entrant.State.FAILED, "note": f"{type(error).__name__}: {error}"[:_LONGEST_NOTE]}
    running(pk).update(**found)


def _findings(entrant: Entrant) -> dict[str, object]:
    def tell(step: str) -> None:
        running(entrant.pk).update(note=step[:_LONGEST_NOTE])

    candidate = entrant.candidate
    tell(steps.READING)
    outline = every_question(load_finished(candidate.course), candidate.rival)
    training, test = _split(candidate, outline)
    phone = _phone(candidate, outline)
    tell("Training")
    task = evaluating.Task(outline.bank, training, in_order=True, seed=candidate.report["seed"], progress=tell)
    trained = phone if entrant.model == PHONE else _train(entrant.model, task)
    tell(steps.COMPARING)
    chances = top_chances(next_logits(trained.predictor, test))
    if not np.isfinite(chances).all():
        raise ValueError("some of its chances are not numbers")
    standard = chances if trained is phone else top_chances(next_logits(phone.predictor, test))
    gain, error = gain_over(standard, chances, test.correct, test.learner)
    weights = trained.weights if is_clear(gain, error) and test.learner_count >= FEWEST_JUDGES_OF_DEEP else None
    return {
        "state": Entrant.State.SCORED,
        "note": "",
        "scores": asdict(score(test.correct, chances)),
        "gain": gain,
        "gain_error": error,
        "size": trained.size,
        "seconds": trained.seconds,
        "weights": weights,
        "digest": digest_of(weights) if weights else "",
    }


def _split(candidate: Candidate, outline: Outline) -> tuple[Answers, Answers]:
    """Without the answers that have come since, which the phone's tracer could not learn from."""
    evidence = load_evidence(candidate.course.slug, outline)
    read = evidence.record <= (candidate.last_record or np.inf)
    training, test = evidence.answers[read & ~evidence.held_out], evidence.answers[read & evidence.held_out]
    if not len(training) or test.learner_count < FEWEST_JUDGES:
        raise Refused("Too few of the refit’s answers are left.")
    return training, test


def _phone(candidate: Candidate, outline: Outline) -> _Trained:
    """It is not trained again: its time is that of the refit which made it."""
    fit = candidate.standard
    models: Models = outline.models(fit.load() if fit else None)
    size = len(pack(models.parameters)) + sum(map(len, models.networks.values()))
    return _Trained(Tracer(outline.bank, models), size, fit.report["seconds"] if fit else None)


def _train(name: str, task: evaluating.Task) -> _Trained:
    if not (name in deep.NAMES and deep.INSTALLED):
        began = time.perf_counter()
        return _Trained(*evaluating.MODELS[name](task), time.perf_counter() - began)
    from irt.deep.models import MODELS

    began = time.perf_counter()
    weights = MODELS[name].train(task.bank, task.answers, task.seed, task.progress)
    seconds = time.perf_counter() - began
    return _Trained(MODELS[name].load(weights, task.bank), len(weights), seconds, weights)
