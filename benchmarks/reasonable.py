"""The forgetting paper's check of a recommended question: is it within the learner's reach, and still worth asking?"""

from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.deep.forgetting import ForgettingState, ForgettingTracer
from irt.fitting.replay import top_chances

THRESHOLD = 0.5  # the paper names no value; this one passes a typical item up to a chance of 0.75


@dataclass(frozen=True, eq=False)
class Margins:
    """For each item, the least and the most that mastery exceeds its demand by, over its notions."""

    least: Floats
    most: Floats

    @classmethod
    def of(cls, owner: Ints, mastery: Floats, shares: Floats, chance: Floats) -> "Margins":
        """Equation 25. `chance` has an entry for each item; the others have one for each of its notions, in a run."""
        margins = mastery - shares * (1 - chance[owner])
        starts = np.searchsorted(owner, np.arange(len(chance)))
        return cls(np.minimum.reduceat(margins, starts), np.maximum.reduceat(margins, starts))

    @property
    def too_hard(self) -> Bools:
        return self.least <= 0

    def too_easy(self, threshold: float = THRESHOLD) -> Bools:
        return ~self.too_hard & (self.most > threshold)

    def reasonable(self, threshold: float = THRESHOLD) -> Bools:
        return ~self.too_hard & ~self.too_easy(threshold)


def margins(
    tracer: ForgettingTracer, state: ForgettingState, learner: Ints, item: Ints, now: float | Floats
) -> Margins:
    """For each (learner, item). The softmax of equation 24 is the tracer's attention over the item's notions."""
    owner, notion, shares = tracer.attention(item)
    mastery = tracer.mastery(state, learner[owner], notion, np.broadcast_to(now, learner.shape)[owner])
    return Margins.of(owner, mastery, shares, top_chances(tracer.layers(state, learner, item, now)))
