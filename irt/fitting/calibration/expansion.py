"""One step of parameter-expanded EM, as a linear map from a gradient to a step.

Plain EM moves each item with the abilities held still. When records are long, that all but freezes
the moves in which items and abilities go together: shifting or stretching a group's scale. So those
few moves get a Newton step of their own (Liu, Rubin and Wu, 1998), added to each item's own.
"""

import numpy as np
from scipy.linalg import block_diag, null_space

from irt.arrays import Bools, Floats
from irt.fitting.calibration.curves import FLOOR, INTERCEPT, SLOPE
from irt.fitting.calibration.marginal import Marginal, Objective
from irt.fitting.calibration.priors import GROUP_MEAN_SPREAD

RIDGE = 1e-6  # keeps the information in one answer, or in none, invertible
STRIDE = 2.0  # about the longest step that an item takes where its information is scant
NEAR_PEAK = 0.1  # squared standard errors


class ExpandedStep:
    """Approximates the inverse of the objective's curvature at one point.

    The scale's moves are ordered: each group's stretch, each group's shift, each group's mean.
    """

    def __init__(self, marginal: Marginal, at: Objective, free: Bools) -> None:
        self._marginal = marginal
        coordinates, means = marginal.split(at.point)
        self._slopes = coordinates[:, SLOPE]
        self._free = marginal.split(free.astype(float))[0]
        self._item_inverse = self._invert_items(at)
        # (items, groups): an item follows the groups that answer it. Items that share a slope all stretch.
        unanswered = (marginal.answer_counts == 0) & (marginal.model == "1pl")
        self._follows = marginal.audience + unanswered[:, None] / len(means)
        moves = _allowed_moves(marginal)
        curvature = moves.T @ (self._item_curvature(at) + _group_curvature(marginal, means)) @ moves
        self._scale_inverse = moves @ np.linalg.solve(curvature + RIDGE * np.eye(len(curvature)), moves.T)

    def __call__(self, gradient: Floats) -> Floats:
        by_item, by_mean = self._marginal.split(gradient)
        step = np.einsum("ijk,ik->ij", self._item_inverse, by_item)
        # Abilities becoming (1 + stretch) θ + shift take a × (stretch, shift) off (slope, intercept).
        lever = -self._slopes[:, None] * self._free[:, :FLOOR]
        pull = np.append((lever * by_item[:, :FLOOR]).T @ self._follows, by_mean)
        moves = (self._scale_inverse @ pull).reshape(3, -1)
        step[:, :FLOOR] += lever * (self._follows @ moves[:2].T)
        if self._marginal.model == "1pl":
            step[:, SLOPE] = step[:, SLOPE].mean()  # equal but for rounding
        return np.append(step, moves[2])

    def _invert_items(self, at: Objective) -> Floats:
        """Each item's inverse information (items, 3, 3), over the coordinates that it may move alone."""
        alone = self._free.copy()
        alone[:, SLOPE] *= self._marginal.model != "1pl"
        pairs = alone[:, :, None] * alone[:, None, :]
        # Damping by the gradient fades at the optimum, so it costs no speed there.
        damping = RIDGE + np.abs(self._marginal.split(at.gradient)[0]) / STRIDE
        expected, observed = (
            _inverse(information + damping[:, :, None] * np.eye(3)) * pairs
            for information in (at.items.expected_information * pairs, _upright(at.items.observed_information * pairs))
        )
        # The observed curvature is right at a peak, even a badly fitting item's, but misleads on the way there.
        distance = np.einsum("ij,ijk,ik->i", at.items.gradient, expected, at.items.gradient)
        return np.where((distance < NEAR_PEAK)[:, None, None], observed, expected)

    def _item_curvature(self, at: Objective) -> Floats:
        """The items' curvature along the scale's moves: from their priors, and from being shared by groups."""
        follows, groups = self._follows, self._follows.shape[1]
        curvature = np.zeros((3, groups, 3, groups))
        for j in (SLOPE, INTERCEPT):
            for k in (SLOPE, INTERCEPT):
                answers = self._slopes**2 * at.items.answer_information[:, j, k]
                prior = self._slopes**2 * at.items.prior_information[:, j, k]
                moved = self._free[:, j] * self._free[:, k]
                # Not through BLAS, which would wake its threads for a large bank.
                together = np.einsum("ig,ih->gh", follows * ((prior - answers) * moved)[:, None], follows)
                curvature[j, :, k] = together + np.diag(np.einsum("i,ig->g", answers * moved, follows))
        return curvature.reshape(3 * groups, -1)


def _group_curvature(marginal: Marginal, means: Floats) -> Floats:
    """The curvature along the scale's moves of the groups' normal densities and of their means' priors."""
    sizes, one = marginal.quadrature.group_sizes, np.eye(len(means))
    off_centre = np.hstack([np.diag(means), one, -one])
    own = np.concatenate([2 * sizes, np.zeros_like(sizes), np.full_like(sizes, GROUP_MEAN_SPREAD**-2)])
    curvature: Floats = (off_centre.T * sizes) @ off_centre + np.diag(own)
    return curvature


def _allowed_moves(marginal: Marginal) -> Floats:
    """A basis, in columns, of the moves that keep the mean ability and, under 1PL, keep all slopes equal."""
    sizes = marginal.quadrature.group_sizes
    each = np.eye(len(sizes))
    stretches = np.ones((len(sizes), 1)) if marginal.model == "1pl" else each
    basis: Floats = block_diag(stretches, each, null_space(sizes[None]))
    return basis


def _upright(information: Floats) -> Floats:
    """Flips the negative eigenvalues of symmetric matrices, so that Newton's step always goes uphill."""
    upright = information.copy()
    (aa, ad, ac), (_, dd, dc), (_, _, cc) = information.transpose(1, 2, 0)
    minor = aa * dd - ad**2
    # Sylvester's test spares nearly every item its eigenvalues.
    bent = (aa <= 0) | (minor <= 0) | (cc * minor - aa * dc**2 + 2 * ad * ac * dc - dd * ac**2 < 0)
    curvatures, axes = np.linalg.eigh(information[bent])
    upright[bent] = (axes * np.abs(curvatures)[:, None]) @ axes.mT
    return upright


def _inverse(matrices: Floats) -> Floats:
    """Inverts symmetric 3 × 3 matrices by cofactors, several times faster than LAPACK does one by one."""
    (aa, ad, ac), (_, dd, dc), (_, _, cc) = matrices.transpose(1, 2, 0)
    first = [dd * cc - dc * dc, ac * dc - ad * cc, ad * dc - ac * dd]
    second = [first[1], aa * cc - ac * ac, ad * ac - aa * dc]
    third = [first[2], second[2], aa * dd - ad * ad]
    determinant = aa * first[0] + ad * first[1] + ac * first[2]
    inverse: Floats = np.array([first, second, third]) / determinant
    return inverse.transpose(2, 0, 1)
