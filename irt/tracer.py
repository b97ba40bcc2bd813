"""The tracer: a learner's state and some items in, the chance of a right answer to each out.

It is a stack. The 3PL model is at the bottom, and each fitted layer corrects the logit of those under it.
A state holds any number of learners, so the phone's one and a refit's thousands run the same code.
"""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from irt import pbbow
from irt.ability import Belief, posterior
from irt.arrays import Bools, Floats, Ints, logit, sigmoid
from irt.bank import Bank
from irt.onnx_runner import Network
from irt.parameters import Models

DAY = 86_400.0
_KEPT_PER_ANSWER = 0.995
_HALF_LIFE = 365 * DAY


@dataclass(eq=False)
class State:
    """Every array has one row per learner."""

    grade_mean: Floats
    mean: Floats
    variance: Floats
    time: Floats  # of the last answer; 0 where answers are undated
    bags: Floats

    def belief(self, learner: Ints | slice, now: float | Floats) -> Belief:
        """Ability as known at `now`: what old answers said has faded towards the grade's mean."""
        last = self.time[learner]
        age = np.where(last > 0, np.maximum(now - last, 0), 0)
        known = Belief(self.mean[learner], self.variance[learner])
        return known.faded(self.grade_mean[learner], _KEPT_PER_ANSWER * 0.5 ** (age / _HALF_LIFE))


class Tracer:
    def __init__(self, bank: Bank, models: Models) -> None:
        parameters = models.parameters
        if parameters.items != bank.items:
            raise ValueError("the item parameters are for other questions")
        self.bank = bank
        self.parameters = parameters
        self.items = parameters.curves()
        self.columns = pbbow.Columns(bank, parameters.pbbow) if parameters.pbbow else None
        self._pbbow = Network(models.networks["pbbow"]) if "pbbow" in models.networks else None

    def start(self, grade_means: Floats) -> State:
        count = len(grade_means)
        bags = self.columns.empty_bags(count) if self.columns else np.zeros((count, 0))
        return State(grade_means, grade_means.copy(), np.ones(count), np.zeros(count), bags)

    def observe(self, state: State, item: Ints, correct: Bools, time: Floats) -> None:
        """Takes in one answer from each of the state's first `len(item)` learners, in place."""
        first = slice(len(item))
        belief = posterior(self.items[item[:, None]], correct[:, None], state.belief(first, time))
        state.mean[first], state.variance[first], state.time[first] = belief.mean, belief.variance, time
        if self.columns:
            self.columns.add(state.bags[first], item, correct)

    def after(self, state: State, item: Ints, correct: Bools, time: Floats) -> State:
        """A single learner's new state after a run of answers."""
        state = deepcopy(state)
        for answer in range(len(item)):
            one = slice(answer, answer + 1)
            self.observe(state, item[one], correct[one], time[one])
        return state

    def layers(self, state: State, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        """The logit for each (learner, item) as it stands after each layer, from the bottom up."""
        belief = state.belief(learner, now)
        logits = {"3pl": logit(self.items[item].expected_chance(belief.mean, belief.variance))}
        if self._pbbow and self.columns and self.parameters.pbbow:
            outputs = self._pbbow(pbbow.encode(state.bags[: learner.max(initial=0) + 1]))
            correction = self.columns.read(outputs, learner, item)
            logits["pbbow"] = logits["3pl"] + self.parameters.pbbow.weight * correction
        return logits

    def chances(self, state: State, item: Ints, now: float) -> Floats:
        """A single learner's chance of answering each item right."""
        *_, top = self.layers(state, np.zeros_like(item), item, now).values()
        return sigmoid(top)
