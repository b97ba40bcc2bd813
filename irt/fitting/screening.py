"""Keeps any one learner from bending a fit: streams that nobody could honestly give, and a cap on the others."""

from typing import Literal

import numpy as np

from irt.arrays import Bools, Floats, Ints

Reason = Literal["too_fast", "too_wrong"]

MOST_IN_A_BURST, BURST = 1000, 1800.0  # answers, and seconds: under two seconds each, for half an hour
FEWEST_TO_DOUBT = 200  # answers
_LEAST_RIGHT = 0.05  # the share of them, where nothing can be guessed
_NEVER_CAPPED = 200  # answers
_TIMES_THE_MEAN = 3
_LARGEST_SHARE = 0.01  # of all answers, which is the higher cap among more than 300 learners


def is_too_fast(times: Floats) -> bool:
    """`times` are one learner's, in order."""
    return bool((times[MOST_IN_A_BURST:] - times[:-MOST_IN_A_BURST] < BURST).any())


def is_too_wrong(correct: Bools, floors: Floats) -> bool:
    """Under half as many right as blind guessing would give, which takes knowing the keys or not trying at all."""
    return len(correct) >= FEWEST_TO_DOUBT and bool(correct.mean() < max(floors.mean() / 2, _LEAST_RIGHT))


def most_each(counts: Ints) -> int:
    """The cap on a learner's answers, given how many each has.

    The mean and the total are those after capping, or a flood would raise its own cap.
    """
    cap = int(counts.max(initial=0))
    share = max(_TIMES_THE_MEAN / max(len(counts), 1), _LARGEST_SHARE)
    while (allowed := max(int(share * np.minimum(counts, cap).sum()), _NEVER_CAPPED)) < cap:
        cap = allowed
    return cap
