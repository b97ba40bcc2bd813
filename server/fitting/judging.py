"""Trains a deep model on a refit's training answers, and scores it beside the phone's tracer on the held-out ones."""

import time
from dataclasses import asdict, dataclass

import numpy as np

from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.evaluation.comparison import gain_over
from irt.fitting.replay import Predictor, next_logits, top_chances
from irt.fitting.scores import score
from irt.fitting.tracer.stack import Progress
from irt.parameters import Models
from irt.tracer import Tracer
from notions.course.outline import Outline
from notions.course.release import digest_of, pack
from notions.errors import Refused
from server.courses.drafts import load_finished
from server.fitting import evaluating, steps
from server.fitting.evidence import load_evidence
from server.fitting.least_data import FEWEST_JUDGES, FEWEST_JUDGES_OF_DEEP
from server.fitting.ranking import PHONE
from server.fitting.refitting import every_question
from server.releases.deep_models import is_clear
from server.releases.models import Candidate, Entrant


@dataclass(frozen=True)
class _Trained:
    predictor: Predictor
    size: int
    seconds: float | None
    weights: bytes | None = None


def judge(entrant: Entrant, progress: Progress) -> dict[str, object]:
    """Returns the entrant's result fields, and stores nothing."""
    candidate = entrant.candidate
    progress(steps.READING)
    outline = every_question(load_finished(candidate.course), candidate.rival)
    training, test = _split(candidate, outline)
    phone = _phone(candidate, outline)
    progress("Training")
    seed = candidate.report["seed"]
    trained = phone if entrant.model == PHONE else _train(entrant.model, outline.bank, training, seed, progress)
    progress(steps.COMPARING)
    chances = top_chances(next_logits(trained.predictor, test))
    if not np.isfinite(chances).all():
        raise ValueError("some of its chances are not numbers")
    standard = chances if trained is phone else top_chances(next_logits(phone.predictor, test))
    gain, error = gain_over(standard, chances, test.correct, test.learner)
    weights = trained.weights if is_clear(gain, error) and test.learner_count >= FEWEST_JUDGES_OF_DEEP else None
    return {
        "scores": asdict(score(test.correct, chances)),
        "gain": gain,
        "gain_error": error,
        "size": trained.size,
        "seconds": trained.seconds,
        "weights": weights,
        "digest": digest_of(weights) if weights else "",
    }


def _split(candidate: Candidate, outline: Outline) -> tuple[Answers, Answers]:
    """The refit's training and test answers. Later answers are left out, since the phone's tracer never saw them."""
    evidence = load_evidence(candidate.course.slug, outline)
    read = evidence.record <= (candidate.last_record or np.inf)
    training, test = evidence.answers[read & ~evidence.held_out], evidence.answers[read & evidence.held_out]
    if not len(training) or test.learner_count < FEWEST_JUDGES:
        raise Refused("Too few of the refit’s answers are left.")
    return training, test


def _phone(candidate: Candidate, outline: Outline) -> _Trained:
    """The phone's tracer is not trained again, so its time is that of the refit that made it."""
    fit = candidate.standard
    models: Models = outline.models(fit.load() if fit else None)
    size = len(pack(models.parameters)) + sum(map(len, models.networks.values()))
    return _Trained(Tracer(outline.bank, models), size, fit.report.get("seconds") if fit else None)


def _train(name: str, bank: Bank, answers: Answers, seed: int, progress: Progress) -> _Trained:
    model, began = evaluating.deep_model(name), time.perf_counter()
    weights = model.train(bank, answers, seed, progress)
    seconds = time.perf_counter() - began
    return _Trained(model.load(weights, bank), len(weights), seconds, weights)
