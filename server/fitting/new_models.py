"""The models that a refit puts forward."""

from dataclasses import replace

from irt.arrays import Ints
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress, fit_stack
from irt.parameters import Models, Parameters
from notions.course.outline import Outline
from server.fitting.small_counts import in_whole_batches, without_small_counts


def new_models(
    outline: Outline,
    training: Answers,
    record: Ints,
    shared: dict[str, float],
    start: Parameters | None,
    seed: int,
    progress: Progress,
) -> Models:
    """What other schools have `shared` centres the priors, and goes on serving for questions that nobody answered."""
    guess, batched = outline.parameters(Parameters(shared=shared)), in_whole_batches(training, record)
    models = fit_stack(outline.bank, training, guess, start, seed, progress, calibrated_on=batched)
    models = without_small_counts(models, outline.bank, batched, guess)
    return replace(models, parameters=replace(models.parameters, shared=shared))
