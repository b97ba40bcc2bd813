"""How well predicted chances match what happened."""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Scores:
    auc: float | None  # None when every answer is right, or every one wrong
    accuracy: float
    log_loss: float
    calibration_error: float


def surprises(correct: Bools, chance: Floats) -> Floats:
    surprise: Floats = -np.log(np.maximum(np.where(correct, chance, 1 - chance), 1e-7))
    return surprise


def log_loss(correct: Bools, chance: Floats) -> float:
    return float(surprises(correct, chance).mean())


def band_of(chance: Floats) -> Ints:
    return np.minimum(chance * 10, 9).astype(int)


def calibration_error(correct: Bools, chance: Floats) -> float:
    """Expected calibration error: the gap between predicted and observed success, over ten equal bands of chance."""
    return float(np.abs(np.bincount(band_of(chance), chance - correct)).sum() / len(correct))


def area_under_curve(correct: Bools, chance: Floats) -> float:
    """How often a right answer had a higher chance than a wrong one. scikit-learn's takes a second to import."""
    wrong, right = np.sort(chance[~correct]), np.sort(chance[correct])
    beaten = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")  # a tie counts half
    return float(beaten.mean() / (2 * len(wrong)))


def score(correct: Bools, chance: Floats) -> Scores:
    auc = area_under_curve(correct, chance) if correct.any() and not correct.all() else None
    accuracy = float(((chance >= 0.5) == correct).mean())
    return Scores(auc, accuracy, log_loss(correct, chance), calibration_error(correct, chance))
