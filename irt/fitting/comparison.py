"""Judges a candidate against the live models, layer by layer, on learners whom neither has seen."""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Floats, Ints, sigmoid
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor, next_logits, top_chances
from irt.fitting.scores import Scores, score, surprises
from irt.parameters import Models
from irt.tracer import Tracer

_LEAST_GAIN = 1e-4  # in log loss; less is not worth a download to every phone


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
        """A gain that could as well be luck does not justify moving every student's mastery."""
        return self.gain > max(self.gain_error, _LEAST_GAIN)


def compare(candidate: Tracer, live: Tracer, baseline: Predictor, held_out: Answers) -> Comparison:
    correct = held_out.correct
    chances = {name: sigmoid(logits) for name, logits in next_logits(candidate, held_out).items()}
    layers = {name: score(correct, chance) for name, chance in chances.items()}
    kept = min(reversed(layers), key=lambda name: layers[name].log_loss)
    old = top_chances(next_logits(live, held_out))
    gains = surprises(correct, old) - surprises(correct, chances[kept])
    return Comparison(
        baseline=score(correct, top_chances(next_logits(baseline, held_out))),
        live=score(correct, old),
        layers=layers,
        kept=kept,
        gain=float(gains.mean()),
        gain_error=_standard_error(gains, held_out.learner),
    )


def up_to(layer: str, models: Models) -> Models:
    """Silences what lies above `layer`. PB-BoW's file always ships, if need be with no weight."""
    if layer != "history":
        models = models.without("history")
    return models.reweighted("pbbow", 0.0) if layer == "3pl" and "pbbow" in models.networks else models


def _standard_error(values: Floats, learner: Ints) -> float:
    """Of the mean, given that one learner's answers are not independent."""
    _, place = np.unique(learner, return_inverse=True)
    totals = np.bincount(place, values - values.mean())
    return float(np.sqrt((totals**2).sum() * len(totals) / max(len(totals) - 1, 1)) / len(values))
