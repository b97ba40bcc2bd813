"""Standard errors of item parameters, from the observed information (Louis, 1982).

That is the information there would be were abilities known, less the variance of each person's score
over their posterior. In a small bank the whole matrix is inverted. In a large one items hardly covary,
and each is taken alone.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag
from threadpoolctl import threadpool_limits

from irt.arrays import Bools, Floats, Ints
from irt.fitting.calibration.curves import FLOOR, INTERCEPT, SLOPE, Curves
from irt.fitting.calibration.fit import Calibration
from irt.fitting.calibration.marginal import Marginal, Model, Objective
from irt.fitting.calibration.priors import DEFAULT_PRIORS, Groups, Priors
from irt.items import Items

MOST_ITEMS_JOINTLY = 200
LARGEST_JOINT = 1e8  # people × items², which the whole matrix's cost follows
SHORT_TEST = 20  # items that covary too much to be taken alone, whatever the cost
RIDGE = 1e-8


def standard_errors(
    person: Ints,
    item: Ints,
    correct: Bools,
    fit: Calibration,
    *,
    model: Model = "3pl",
    priors: Priors | None = DEFAULT_PRIORS,
    groups: Groups | None = None,
) -> Items:
    """The errors of a, b and c, given the arguments that `fit` was made with.

    Under priors they are posterior standard deviations, so an item with no answers has its priors'
    spreads. A c that is fixed has an error of 0. The group means are taken as known.
    """
    marginal = Marginal(person, item, correct, len(fit.items), model, priors, groups)
    marginal.steadied = fit.steadied
    at = marginal.evaluate(marginal.join(fit.items, fit.group_means))
    curves = Curves(fit.items, marginal.quadrature.knots)
    log_terms = marginal.log_terms(curves, fit.group_means)
    slopes = curves.logit_gradient()
    scores = np.concatenate([-curves.right[:, None] * slopes, curves.wrong[:, None] * slopes])  # (terms, 3, knots)
    covariance = None
    if _worth_taking_jointly(marginal):
        complete = _padded(marginal, at.items.observed_information)
        with threadpool_limits(1):  # the products are too brief to be worth sharing out
            covariance = _joint_covariance(marginal, complete, _joint_score_variance(marginal, scores, log_terms))
    if covariance is None:
        covariance = _separate_covariance(marginal, at, _score_variance(marginal, at, scores, log_terms), fit.items.a)
    return _delta_method(fit.items, covariance)


def _worth_taking_jointly(marginal: Marginal) -> bool:
    count, people = marginal.item_count, marginal.quadrature.group_sizes.sum()
    return bool(count <= SHORT_TEST or (count <= MOST_ITEMS_JOINTLY and people * count**2 <= LARGEST_JOINT))


def _padded(marginal: Marginal, information: Floats) -> Floats:
    """A fixed c gets unit information, unconnected to the rest, so that the matrix can be inverted."""
    padded: Floats = information + RIDGE * np.eye(3) + np.diag([0, 0, 1]) * ~marginal.guessable[:, None, None]
    return padded


def _score_variance(marginal: Marginal, at: Objective, scores: Floats, log_terms: Floats) -> Floats:
    """For each item (items, 3, 3), summed over its answers: the mean square less the squared mean."""
    counts = np.concatenate([at.complete_data.wrong, at.complete_data.right])
    variance = (scores * counts[:, None]) @ scores.mT
    for block in marginal.quadrature.blocks:
        weights = block.posterior_at_knots(log_terms)[0]
        for terms, people in block.answerers(len(scores)):
            means = weights[people] @ scores[terms].mT  # (terms, answers, 3)
            variance[terms] -= means.mT @ means
    by_item: Floats = variance.reshape(2, -1, 3, 3).sum(axis=0)
    return by_item


def _joint_score_variance(marginal: Marginal, scores: Floats, log_terms: Floats) -> Floats:
    """As `_score_variance`, but between all the coordinates: (3 × items, 3 × items)."""
    terms, _, knots = scores.shape
    size = 3 * marginal.item_count
    together = np.zeros((knots, terms, terms))  # people at each knot who gave both answers
    squared_mean = np.zeros((size, size))
    for block in marginal.quadrature.blocks:
        weights, gave = block.posterior_at_knots(log_terms)[0], block.terms[:, :terms].toarray(order="F")
        for pairs, weight in zip(together, np.ascontiguousarray(weights.T), strict=True):
            pairs += (gave.T * weight) @ gave
        means = (weights @ scores.reshape(-1, knots).T) * np.repeat(gave, 3, axis=1)
        means = means[:, :size] + means[:, size:]
        squared_mean += means.T @ means
    mean_square = np.einsum("tiq,qtu,ujq->tiuj", scores, together, scores).reshape(2, size, 2, size).sum(axis=(0, 2))
    variance: Floats = mean_square - squared_mean
    return variance


def _joint_covariance(marginal: Marginal, complete: Floats, score_variance: Floats) -> Floats | None:
    """Each item's covariance (items, 3, 3) from the whole matrix; None unless that is positive definite."""
    count = marginal.item_count
    information = block_diag(*complete) - score_variance
    parameter = np.arange(3 * count)
    if marginal.model == "1pl":
        parameter[SLOPE::3] = SLOPE
    parameter = np.unique(parameter, return_inverse=True)[1]
    ties = sparse.csr_array((np.ones(3 * count), (np.arange(3 * count), parameter)))
    information = ties.T @ information @ ties
    if np.linalg.eigvalsh(information)[0] <= 0:
        return None
    own = parameter.reshape(count, 3)
    covariance: Floats = np.linalg.inv(information)[own[:, :, None], own[:, None, :]]
    return covariance


def _separate_covariance(marginal: Marginal, at: Objective, score_variance: Floats, slopes: Floats) -> Floats:
    """Each item's covariance with the others held still, plus that of the scale which they share."""
    information = _padded(marginal, at.items.observed_information) - score_variance
    # An item stopped by a bound is not at a peak, and its observed curvature may have either sign.
    peaked = np.linalg.eigvalsh(information)[:, 0] > 0
    information[~peaked] = _padded(marginal, at.items.expected_information)[~peaked]
    if marginal.model == "1pl":
        through_intercept = information[:, SLOPE, INTERCEPT] ** 2 / information[:, INTERCEPT, INTERCEPT]
        shared = np.sum(information[:, SLOPE, SLOPE] - through_intercept)
        information[:, SLOPE, SLOPE] = shared + through_intercept
    # n people fix the scale's spread to a variance of 1/2n, and its origin to 1/n.
    scale = np.diag([0.5, 1, 0]) / max(1, marginal.quadrature.group_sizes.sum())
    covariance: Floats = np.linalg.inv(information)
    return covariance + scale * (slopes**2 * (marginal.answer_counts > 0))[:, None, None]


def _delta_method(items: Items, covariance: Floats) -> Items:
    b_gradient = np.column_stack([items.b, np.ones(len(items)), np.zeros(len(items))]) / items.a[:, None]
    return Items(
        np.sqrt(covariance[:, SLOPE, SLOPE]),
        np.sqrt(np.einsum("ij,ijk,ik->i", b_gradient, covariance, b_gradient)),
        np.sqrt(covariance[:, FLOOR, FLOOR]) * items.c * (1 - items.c),
    )
