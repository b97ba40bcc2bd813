"""Item calibration by marginal maximum likelihood with priors, on sparse answers."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from irt.arrays import Bools, Floats, Ints, logit
from irt.fitting.calibration.curves import FLOOR, SLOPE, to_coordinates, to_items
from irt.fitting.calibration.marginal import HIGHEST, Marginal, Model, Objective
from irt.fitting.calibration.optimiser import Optimiser
from irt.fitting.calibration.priors import DEFAULT_PRIORS, Groups, Priors
from irt.items import Items

__all__ = ["DEFAULT_PRIORS", "Calibration", "Groups", "Model", "Priors", "calibrate"]

# Without priors, an item beyond these limits has no usable estimate.
FEWEST_ANSWERS = 10
FARTHEST_DIFFICULTY = 15.0  # from its audience. A real test, SAT12, has a true maximum at 12.7.
STEEP = 3.0  # a slope beyond this must be known to within 1
CYCLES_BETWEEN_CHECKS = 8


@dataclass(frozen=True, eq=False)
class Calibration:
    items: Items
    group_means: Floats
    log_likelihood: float  # without the priors
    converged: bool
    cycles: int  # passes over the answers
    steadied: Bools  # in a fit without priors, the items that needed the default priors to stay finite


def calibrate(
    person: Ints,
    item: Ints,
    correct: Bools,
    item_count: int,
    *,
    model: Model = "3pl",
    priors: Priors | None = DEFAULT_PRIORS,
    groups: Groups | None = None,
    start: Items | None = None,
    tolerance: float = 1e-4,
    max_cycles: int = 500,
) -> Calibration:
    """Fit items to first answers, one a row. Ids count from 0, and an id need not have a row.

    Without `priors` this is plain marginal maximum likelihood, and without `groups` everyone is N(0, 1).
    An item whose answers alone give no usable estimate is `steadied` by the default priors.
    `start` only speeds the fit up. `tolerance` bounds the estimated distance left to the optimum.
    An item with no answers is the centre of its priors, as far as the model allows.
    """
    marginal = Marginal(person, item, correct, item_count, model, priors, groups)
    if start is not None and not (len(start) == item_count and np.isfinite(to_coordinates(start)).all()):
        raise ValueError(f"Cannot calibrate: the start must hold {item_count} items, all finite.")
    if len(person) == 0:
        return Calibration(marginal.centres, marginal.expected_means, 0.0, True, 0, np.zeros(item_count, bool))
    if marginal.leaves_items_free:
        marginal.steadied = _too_little_known(marginal)
    optimiser = Optimiser(marginal, _starting_point(marginal, start))
    climb = partial(_climb_steadying_runaways, marginal, optimiser) if marginal.leaves_items_free else optimiser.climb
    converged = climb(tolerance, max_cycles)
    coordinates, means = marginal.split(optimiser.at.point)
    items = _centred_where_unanswered(marginal, to_items(coordinates, marginal.guessable))
    return Calibration(items, means, optimiser.at.log_likelihood, converged, optimiser.cycles, marginal.steadied)


def _too_little_known(marginal: Marginal) -> Bools:
    right, answers = marginal.quadrature.right.sum(axis=1), marginal.answer_counts
    scant: Bools = (answers < FEWEST_ANSWERS) | (right == 0) | (right == answers)
    return scant


def _climb_steadying_runaways(marginal: Marginal, optimiser: Optimiser, tolerance: float, max_cycles: int) -> bool:
    while True:
        pause = min(optimiser.cycles + CYCLES_BETWEEN_CHECKS, max_cycles)
        converged = optimiser.climb(tolerance, pause)
        coordinates, means = marginal.split(optimiser.at.point)
        runaways = _runaways(marginal, optimiser.at)
        if runaways.any() and optimiser.cycles < max_cycles:
            marginal.steadied |= runaways
            afresh = to_coordinates(_from_success_rates(marginal))
            if marginal.model == "1pl" and not runaways.all():
                afresh[:, SLOPE] = coordinates[:, SLOPE]
            optimiser.restart(np.append(np.where(runaways[:, None], afresh, coordinates), means))
        elif converged or optimiser.cycles < pause or optimiser.cycles >= max_cycles:
            return converged and not runaways.any()


def _runaways(marginal: Marginal, at: Objective) -> Bools:
    """Items with no prior whose curve is becoming a step or a level line."""
    coordinates = marginal.split(at.point)[0]
    items = to_items(coordinates, marginal.guessable)
    (on_slope, on_both), (_, on_intercept) = at.items.answer_information[:, :FLOOR, :FLOOR].transpose(1, 2, 0)
    vague = (on_slope * on_intercept - on_both**2 < on_intercept) & (marginal.model != "1pl")
    step = np.abs(items.a) >= np.where(vague, STEEP, HIGHEST[SLOPE])
    level = (np.abs(items.b - marginal.centres.b) > FARTHEST_DIFFICULTY) | (coordinates[:, FLOOR] >= HIGHEST[FLOOR])
    runaways: Bools = (step | level) & ~marginal.steadied
    return runaways


def _starting_point(marginal: Marginal, start: Items | None) -> Floats:
    items = _from_success_rates(marginal) if start is None else start
    a = np.full(len(items), items.a.mean()) if marginal.model == "1pl" else items.a
    # Logit c has no gradient at c = 0, so a floor that began there would never rise.
    c = np.where(items.c > 0, items.c, marginal.centres.c)
    items = _centred_where_unanswered(marginal, Items(a, items.b, c))
    return marginal.join(items, marginal.expected_means)


def _from_success_rates(marginal: Marginal) -> Items:
    """Items as hard as their share of right answers suggests, with a few imagined answers at the centre."""
    centres, imagined = marginal.centres, 4
    ability = marginal.audience @ marginal.expected_means
    right = marginal.quadrature.right.sum(axis=1) + imagined * centres.expected_chance(ability, 1)
    known = (right / (marginal.answer_counts + imagined) - centres.c) / (1 - centres.c)
    margin = logit(np.clip(known, 0.03, 0.99)) * np.sqrt(centres.a**-2 + np.pi / 8)
    return Items(centres.a, ability - margin, centres.c)


def _centred_where_unanswered(marginal: Marginal, items: Items) -> Items:
    answered, centres = marginal.answer_counts > 0, marginal.centres
    return Items(
        np.where(answered | (marginal.model == "1pl"), items.a, centres.a),
        np.where(answered, items.b, centres.b),
        np.where(answered, items.c, centres.c),
    )
