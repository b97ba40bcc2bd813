"""Estimating ability from answers to items whose parameters are known.

Answers lie along the last axis. Any axes before it are learners or patterns, and are estimated together.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from irt.arrays import Bools, Floats
from irt.items import Items

ML_CLAMP = 4.0

_NODES = np.linspace(-5, 5, 31)  # in standard deviations of the prior
_LOG_WEIGHTS = -0.5 * _NODES**2
_MOMENTS = np.exp(_LOG_WEIGHTS) * _NODES ** np.arange(3)[:, None]  # (powers, nodes)
_SEARCH = np.linspace(-1, 1, 81)


@dataclass(frozen=True, eq=False)
class Belief:
    """A normal distribution over ability."""

    mean: Floats
    variance: Floats

    @classmethod
    def newcomer(cls, grade_mean: ArrayLike) -> "Belief":
        """The prior for someone with no answers: their grade's mean, and a variance of 1, which sets the scale."""
        mean = np.array(grade_mean, dtype=float)
        return cls(mean, np.ones_like(mean))

    def nodes(self) -> Floats:
        """The abilities that a posterior is summed over: (..., nodes)."""
        return self.mean[..., None] + np.sqrt(self.variance)[..., None] * _NODES

    def faded(self, grade_mean: float | Floats, kept: float | Floats) -> "Belief":
        """The belief about a later ability, whose correlation with this one is `kept`."""
        return Belief(grade_mean + kept * (self.mean - grade_mean), 1 + kept**2 * (self.variance - 1))


def log_likelihood(items: Items, correct: Bools, abilities: Floats) -> Floats:
    """`correct` is (..., answers). `abilities` and the result are (..., nodes)."""
    chance = Items(items.a[..., None], items.b[..., None], items.c[..., None]).chance(abilities[..., None, :])
    likelihood = np.where(correct[..., None], chance, 1 - chance)
    total: Floats = np.log(likelihood + 1e-300).sum(axis=-2)
    return total


def posterior(items: Items, correct: Bools, prior: Belief) -> Belief:
    """The posterior's mean, which is the EAP estimate, and its variance."""
    nodes = prior.nodes()
    return weighed(nodes, log_likelihood(items, correct, nodes))


def after_answer(item: Items, correct: Bools, prior: Belief) -> Belief:
    """`posterior` for one answer from each learner. One chance cannot underflow, so it is spared the logarithms."""
    spread = np.sqrt(prior.variance)
    standard = Items((item.a * spread)[:, None], ((item.b - prior.mean) / spread)[:, None], item.c[:, None])
    likelihood = np.abs(standard.chance(_NODES) - 1.0 * ~correct[:, None]) + 1e-300
    total, first, second = np.einsum("ln,pn->pl", likelihood, _MOMENTS)  # `@` rounds by how many learners there are
    shift = first / total
    return Belief(prior.mean + spread * shift, prior.variance * np.maximum(second / total - shift**2, 0))


def weighed(nodes: Floats, log_likelihoods: Floats) -> Belief:
    """The posterior, from the log-likelihood at each of a prior's nodes."""
    log_weights = log_likelihoods + _LOG_WEIGHTS
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    mean = (weights * nodes).sum(axis=-1)
    return Belief(mean, (weights * (nodes - mean[..., None]) ** 2).sum(axis=-1))


def eap_ability(items: Items, correct: Bools, prior: Belief) -> Floats:
    return posterior(items, correct, prior).mean


def ml_ability(items: Items, correct: Bools, prior: Belief) -> Floats:
    """Maximum likelihood. It is infinite for several patterns, so it is clamped around the prior's mean."""
    return highest_peak(lambda abilities: log_likelihood(items, correct, abilities), prior.mean, np.array(ML_CLAMP))


def highest_peak(height: Callable[[Floats], Floats], centre: Floats, reach: Floats) -> Floats:
    """Searches ever finer grids, because a 3PL likelihood can have several peaks."""
    low, high = (centre - reach)[..., None], (centre + reach)[..., None]
    for _ in range(3):
        grid = np.clip(centre[..., None] + reach[..., None] * _SEARCH, low, high)
        heights = height(grid)
        best = heights.argmax(axis=-1)[..., None]
        centre = np.take_along_axis(np.broadcast_to(grid, heights.shape), best, axis=-1)[..., 0]
        reach = reach * (_SEARCH[1] - _SEARCH[0])
    return centre
