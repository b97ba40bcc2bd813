"""Array types, and the two transforms between chances and logits."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def sigmoid(x: Floats) -> Floats:
    # Through tanh, which cannot overflow.
    chance: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)
    return chance


def logit(chance: ArrayLike) -> Floats:
    p: Floats = np.clip(chance, 1e-6, 1 - 1e-6)
    return np.log(p / (1 - p))
