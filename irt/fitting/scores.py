"""How well predicted chances match what happened."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import roc_auc_score

from irt.arrays import Bools, Floats


@dataclass(frozen=True)
class Scores:
    auc: float | None  # None when every answer is right, or every one wrong
    accuracy: float
    log_loss: float


def log_loss(correct: Bools, chance: Floats) -> float:
    return float(-np.log(np.maximum(np.where(correct, chance, 1 - chance), 1e-7)).mean())


def score(correct: Bools, chance: Floats) -> Scores:
    auc = float(roc_auc_score(correct, chance)) if correct.any() and not correct.all() else None
    return Scores(auc, float(((chance >= 0.5) == correct).mean()), log_loss(correct, chance))
