"""Judges a candidate against the live models, layer by layer, on learners whom neither has seen."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from irt.arrays import Bools, Floats, Ints, sigmoid
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor, next_logits, top_chances
from irt.fitting.scores import Scores, band_of, score, surprises
from irt.parameters import Models
from irt.tracer import Tracer

_LEAST_GAIN = 1e-4  # in log loss; less is not worth a download to every phone
_FEWEST_IN_A_BAND = 10  # answers


@dataclass(frozen=True)
class Comparison:
    baseline: Scores
    live: Scores
    layers: dict[str, Scores]  # the candidate after each layer
    kept: str  # the highest layer worth shipping
    gain: float  # log loss saved over the live models, with the layers up to `kept`
    gain_error: float

    @property
    def better(self) -> bool:
        """The gain must exceed its standard error, since new models move every student's mastery."""
        return self.gain > max(self.gain_error, _LEAST_GAIN)


@dataclass(frozen=True, eq=False)
class Predictions:
    """Each model's chance for every held-out answer, given only that learner's earlier ones."""

    correct: Bools
    learner: Ints
    baseline: Floats
    live: Floats
    layers: dict[str, Floats]  # the candidate after each layer


@dataclass(frozen=True)
class CalibrationBin:
    """The answers that were given about the same chance: one point of a calibration plot."""

    predicted: float
    observed: float
    answers: int


def predict(candidate: Tracer, live: Tracer, baseline: Predictor, held_out: Answers) -> Predictions:
    with threadpool_limits(1):  # as in the fit itself
        layers = {name: sigmoid(logits) for name, logits in next_logits(candidate, held_out).items()}
        plain, old = (top_chances(next_logits(model, held_out)) for model in (baseline, live))
    return Predictions(held_out.correct, held_out.learner, plain, old, layers)


def compare(predicted: Predictions) -> Comparison:
    correct = predicted.correct
    layers = {name: score(correct, chance) for name, chance in predicted.layers.items()}
    kept = min(reversed(layers), key=lambda name: layers[name].log_loss)
    gain, gain_error = gain_over(predicted.live, predicted.layers[kept], correct, predicted.learner)
    return Comparison(
        baseline=score(correct, predicted.baseline),
        live=score(correct, predicted.live),
        layers=layers,
        kept=kept,
        gain=gain,
        gain_error=gain_error,
    )


def gain_over(old: Floats, new: Floats, correct: Bools, learner: Ints) -> tuple[float, float]:
    """The log loss that the new chances save, and its standard error."""
    gains = surprises(correct, old) - surprises(correct, new)
    return float(gains.mean()), _standard_error(gains, learner)


def bands(correct: Bools, chance: Floats) -> list[CalibrationBin]:
    """The points of a calibration plot. Bins with too few answers to be reliable are left out."""
    band = band_of(chance)
    groups = (band == number for number in np.flatnonzero(np.bincount(band) >= _FEWEST_IN_A_BAND))
    return [CalibrationBin(float(chance[rows].mean()), float(correct[rows].mean()), int(rows.sum())) for rows in groups]


def up_to(layer: str, models: Models) -> Models:
    """The models without the layers above `layer`. PB-BoW's file always ships, with a weight of 0 if need be."""
    if layer != "history":
        models = models.without("history")
    return models.reweighted("pbbow", 0.0) if layer == "3pl" and "pbbow" in models.networks else models


def _standard_error(values: Floats, learner: Ints) -> float:
    """The standard error of the mean, clustered by learner, since one learner's answers are correlated."""
    _, place = np.unique(learner, return_inverse=True)
    totals = np.bincount(place, values - values.mean())
    return float(np.sqrt((totals**2).sum() * len(totals) / max(len(totals) - 1, 1)) / len(values))
