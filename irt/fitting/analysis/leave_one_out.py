"""Leave-one-out estimates: for each answer, the person's ability according to their other answers."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from irt.arrays import Bools, Floats, Ints
from irt.fitting.analysis.item_fit import SUREST
from irt.fitting.calibration.fit import Calibration, Groups

_NODES = 61
_REACH = 4.0  # standard deviations beyond the groups' means
_ROWS_AT_ONCE = 20_000


def leave_one_out(person: Ints, item: Ints, correct: Bools, fit: Calibration, groups: Groups) -> tuple[Floats, Floats]:
    """Each row's ability and chance of being right. The row itself is left out, so a wrong key has no effect."""
    nodes = np.linspace(fit.group_means.min() - _REACH, fit.group_means.max() + _REACH, _NODES)
    right = np.clip(fit.items[np.arange(len(fit.items))[:, None]].chance(nodes), SUREST, 1 - SUREST)
    log_terms, term = np.log(np.concatenate([1 - right, right])), item + correct * len(right)
    gave = sparse.csr_array((np.ones(len(term)), (person, term)), shape=(len(groups.of_person), len(log_terms)))
    log_posterior = gave @ log_terms - 0.5 * (nodes - fit.group_means[groups.of_person, None]) ** 2
    ability, chance = np.empty((2, len(term)))
    for first in range(0, len(term), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        weights = softmax(log_posterior[person[rows]] - log_terms[term[rows]], axis=1)
        ability[rows], chance[rows] = weights @ nodes, np.sum(weights * right[item[rows]], axis=1)
    return ability, chance
