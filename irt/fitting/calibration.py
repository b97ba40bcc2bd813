"""Item calibration by marginal maximum likelihood with priors, on sparse answers."""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints, logit
from irt.fitting.ascent import Ascent
from irt.fitting.curves import to_coordinates, to_items
from irt.fitting.marginal import Marginal, Model
from irt.fitting.priors import DEFAULT_PRIORS, Groups, Priors
from irt.items import Items

__all__ = ["DEFAULT_PRIORS", "Calibration", "Groups", "Model", "Priors", "calibrate"]


@dataclass(frozen=True, eq=False)
class Calibration:
    items: Items
    group_means: Floats
    log_likelihood: float  # without the priors
    converged: bool
    cycles: int  # passes over the answers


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
    `start` only shortens the way. `tolerance` bounds the estimated distance left to the optimum.
    An item with no answers is the centre of its priors, as far as the model allows.
    """
    marginal = Marginal(person, item, correct, item_count, model, priors, groups)
    if start is not None and not (len(start) == item_count and np.isfinite(to_coordinates(start)).all()):
        raise ValueError(f"Cannot calibrate: the start must hold {item_count} items, all finite.")
    if len(person) == 0:
        return Calibration(marginal.centres, marginal.expected_means, 0.0, converged=True, cycles=0)
    ascent = Ascent(marginal, _starting_point(marginal, start))
    converged = ascent.climb(tolerance, max_cycles)
    coordinates, means = marginal.split(ascent.at.point)
    items = _centred_where_unanswered(marginal, to_items(coordinates, marginal.guessable))
    return Calibration(items, means, ascent.at.log_likelihood, converged, ascent.cycles)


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
