"""What calibration maximises: the marginal likelihood of the answers, times the priors."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.fitting.calibration.curves import FLOOR, SLOPE, Curves, to_coordinates, to_items
from irt.fitting.calibration.item_prior import ItemPrior
from irt.fitting.calibration.m_step import CompleteData, Derivatives
from irt.fitting.calibration.priors import DEFAULT_PRIORS, GROUP_MEAN_SPREAD, NO_PRIORS, Groups, Priors
from irt.fitting.calibration.quadrature import Quadrature, split_terms
from irt.items import Items

Model = Literal["1pl", "2pl", "3pl"]

# Bounds on (slope, intercept, logit c), for items whose likelihood has no finite maximum. The lowest c is 0.001.
LOWEST = (-6.0, -40.0, -7.0)
HIGHEST = (6.0, 40.0, 3.0)
# Under priors. A wrongly keyed item would otherwise flatten until its difficulty ran into the hundreds.
LOWEST_SLOPE = 0.2


@dataclass(frozen=True, eq=False)
class Objective:
    """The objective and its derivatives at one point: the items' coordinates, then the group means."""

    point: Floats
    value: float
    gradient: Floats
    log_likelihood: float
    complete_data: CompleteData
    items: Derivatives
    rough: bool  # summed in single precision, which takes about half the time


class Marginal:
    """The log posterior of items and group means, with abilities integrated out."""

    def __init__(
        self,
        person: Ints,
        item: Ints,
        correct: Bools,
        item_count: int,
        model: Model,
        priors: Priors | None,
        groups: Groups | None,
    ) -> None:
        groups = groups or Groups(np.zeros(int(person.max(initial=0)) + 1, np.int32), np.zeros(1))
        _check(person, item, correct, item_count, model, groups)
        self.item_count, self.model = item_count, model
        priors = priors or NO_PRIORS
        self._spreads = priors.spreads
        self.expected_means: Floats = np.asarray(groups.expected_means, float)
        self.quadrature = Quadrature(person, item, correct.astype(bool, copy=False), item_count, groups)
        answers = self.quadrature.wrong + self.quadrature.right
        self.answer_counts: Floats = answers.sum(axis=1)
        # (items, groups): each group's share of an item's answers.
        self.audience: Floats = answers / np.maximum(self.answer_counts, 1)[:, None]
        centres = priors.centres(self.audience @ self.expected_means)
        self.centres = Items(centres.a, centres.b, centres.c * (model == "3pl"))
        self.guessable: Bools = self.centres.c > 0
        # Items given the default priors wherever they would have none.
        self.steadied: Bools = np.zeros(item_count, bool)

    @property
    def leaves_items_free(self) -> bool:
        """Whether a slope or a difficulty has no prior to keep it finite."""
        return bool(np.isinf(self._spreads[:FLOOR]).any())

    def item_prior(self) -> ItemPrior:
        lent = self.steadied[:, None] & np.isinf(self._spreads)
        weights = 1 / np.where(lent, DEFAULT_PRIORS.spreads, self._spreads)
        if self.model == "1pl":
            weights[:, SLOPE] /= np.sqrt(self.item_count)  # one slope, so one prior between them all
        return ItemPrior(self.centres, weights, shared_slope=self.model == "1pl")

    def bounds(self) -> tuple[Floats, Floats]:
        low, high = (np.tile(bound, (self.item_count, 1)) for bound in (LOWEST, HIGHEST))
        rising = self.steadied | np.isfinite(self._spreads).any()
        low[rising | (self.model == "1pl" and rising.any()), SLOPE] = LOWEST_SLOPE
        unbounded = np.full(len(self.expected_means), np.inf)
        return np.append(low, -unbounded), np.append(high, unbounded)

    def join(self, items: Items, means: Floats) -> Floats:
        return np.append(to_coordinates(items), means)

    def split(self, point: Floats) -> tuple[Floats, Floats]:
        """The items' part (items, 3) of a point, step or gradient, and the groups' part."""
        return point[: 3 * self.item_count].reshape(-1, 3), point[3 * self.item_count :]

    def log_terms(self, curves: Curves, means: Floats) -> Floats:
        """Log chances of wrong and right answers, then the groups' log densities: (terms, knots)."""
        densities = -0.5 * ((curves.abilities - means[:, None]) ** 2 + np.log(2 * np.pi))
        return np.concatenate([np.log(curves.wrong), np.log(curves.right), densities])

    def evaluate(self, point: Floats, *, rough: bool = False) -> Objective:
        coordinates, means = self.split(point)
        knots = self.quadrature.knots
        curves = Curves(to_items(coordinates, self.guessable), knots)
        log_terms = self.log_terms(curves, means).astype(np.float32 if rough else float, copy=False)
        counts, log_likelihood = self.quadrature.expected_counts(log_terms)
        wrong, right, people = split_terms(counts, self.item_count)
        prior = self.item_prior()
        complete_data = CompleteData(knots, wrong, right, prior)
        items = complete_data.derivatives(coordinates)
        drift = (means - self.expected_means) / GROUP_MEAN_SPREAD
        mean_gradient = people @ knots - self.quadrature.group_sizes * means - drift / GROUP_MEAN_SPREAD
        return Objective(
            point=point,
            value=log_likelihood + float(prior.log_density(coordinates).sum()) - 0.5 * float(drift @ drift),
            gradient=np.append(items.gradient, mean_gradient),
            log_likelihood=log_likelihood,
            complete_data=complete_data,
            items=items,
            rough=rough,
        )

    def answerers(self, point: Floats, items: Ints) -> list[tuple[Floats, Floats]]:
        """For each of a few items, the posteriors (people, knots) of those who were wrong and who were right."""
        coordinates, means = self.split(point)
        log_terms = self.log_terms(Curves(to_items(coordinates, self.guessable), self.quadrature.knots), means)
        posteriors = self.quadrature.posteriors_behind(np.append(items, items + self.item_count), log_terms)
        return list(zip(posteriors[: len(items)], posteriors[len(items) :], strict=True))


def _check(person: Ints, item: Ints, correct: Bools, item_count: int, model: Model, groups: Groups) -> None:
    rules = {
        f"the model must be one of {', '.join(get_args(Model))}": model in get_args(Model),
        "person, item and correct must be equally long": len(person) == len(item) == len(correct),
        f"item ids must be from 0 to {item_count - 1}": _within(item, item_count),
        "person ids must be from 0, and each have a group": _within(person, len(groups.of_person)),
    }
    if faults := [rule for rule, kept in rules.items() if not kept]:
        raise ValueError(f"Cannot calibrate: {'; '.join(faults)}.")


def _within(ids: Ints, count: int) -> bool:
    return len(ids) == 0 or bool(ids.min() >= 0 and ids.max() < count)
