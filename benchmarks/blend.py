"""Several models as one: a weighted sum of their logits."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from irt.arrays import Bools, Floats, logit, sigmoid
from irt.fitting.scores import log_loss


@dataclass(frozen=True, eq=False)
class Blend:
    weights: Floats  # one for each model; none is negative

    @classmethod
    def of(cls, chances: Floats, correct: Bools) -> "Blend":
        """`chances` is (models, answers), for learners whom no model has learned from."""
        logits, count = logit(chances), len(chances)

        def cost(weights: Floats) -> tuple[float, Floats]:
            chance = sigmoid(weights @ logits)
            return log_loss(correct, chance), logits @ (chance - correct) / len(correct)

        return cls(minimize(cost, np.full(count, 1 / count), jac=True, bounds=[(0, None)] * count).x)

    def chances(self, chances: Floats) -> Floats:
        return sigmoid(self.weights @ logit(chances))
