"""Array types, and the two transforms between chances and logits."""

from collections.abc import Iterator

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


def in_step(lengths: Ints) -> Iterator[Ints]:
    """For runs that lie end to end, the longest first: the places of each one's first row, then second, and so on."""
    starts = lengths.cumsum() - lengths
    for step, going in enumerate(np.searchsorted(-lengths, -np.arange(lengths.max(initial=0))).tolist()):
        yield starts[:going] + step
