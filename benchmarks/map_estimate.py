"""The maximum a posteriori estimate of ability, which reference packages report and Cinq does not use."""

import numpy as np

from irt.ability import Belief, highest_peak, log_likelihood
from irt.arrays import Bools, Floats
from irt.items import Items


def map_ability(items: Items, correct: Bools, prior: Belief) -> Floats:
    def log_posterior(abilities: Floats) -> Floats:
        log_prior = -0.5 * (abilities - prior.mean[..., None]) ** 2 / prior.variance[..., None]
        return log_likelihood(items, correct, abilities) + log_prior

    return highest_peak(log_posterior, prior.mean, 6 * np.sqrt(prior.variance))
