"""The tracer: a learner's state and some items in, the chance of a right answer to each out.

It is a stack. The 3PL model is at the bottom, and each fitted layer corrects the logit of those under it.
A state holds any number of learners, so the phone's one and a refit's thousands run the same code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from irt import pbbow
from irt.ability import Belief, after_answer
from irt.arrays import Bools, Floats, Ints, logit, sigmoid
from irt.bank import Bank
from irt.history import History, Trails
from irt.offsets import Offsets
from irt.onnx_runner import Network, Unsupported
from irt.parameters import Layer, Models

T = TypeVar("T")

DAY = 86_400.0
_KEPT_PER_ANSWER = 0.995
_HALF_LIFE = 365 * DAY
_ITEMS_AT_ONCE = 512  # the history layer needs 4 kB for each, and a phone may ask about a whole course


@dataclass(eq=False)
class State:
    """Every array has one row per learner."""

    grade_mean: Floats
    mean: Floats
    variance: Floats
    time: Floats  # of the last answer; 0 where answers are undated
    bags: Floats
    trails: Trails | None
    offsets: Floats | None

    def belief(self, learner: Ints | slice, now: float | Floats) -> Belief:
        """Ability as known at `now`: what old answers said has faded towards the grade's mean."""
        last = self.time[learner]
        age = np.where(last > 0, np.maximum(now - last, 0), 0)
        known = Belief(self.mean[learner], self.variance[learner])
        return known.faded(self.grade_mean[learner], _KEPT_PER_ANSWER * 0.5 ** (age / _HALF_LIFE))

    @classmethod
    def joined(cls, states: Sequence["State"]) -> "State":
        return _combined(states, np.concatenate)

    def row(self, learner: int) -> "State":
        return _combined([self], lambda arrays: arrays[0][learner : learner + 1].copy())


def _combined(wholes: Sequence[T], combine: Callable[[list[Any]], Any]) -> T:
    """Combines them array by array."""
    if isinstance(first := wholes[0], State | Trails):
        parts = {name: _combined([vars(each)[name] for each in wholes], combine) for name in vars(first)}
        return cast(T, type(first)(**parts))
    return cast(T, None if first is None else combine(list(wholes)))


class Tracer:
    """A layer that has parameters but no network yet predicts nothing. It only keeps the state to train on."""

    def __init__(self, bank: Bank, models: Models) -> None:
        parameters = models.parameters
        if parameters.items != bank.items:
            raise ValueError("the item parameters are for other questions")
        if unknown := {*models.networks, *parameters.layers} - {"pbbow", "history"}:
            raise Unsupported(f"the layer {min(unknown)} is not known")
        if stray := models.networks.keys() - parameters.layers.keys():
            raise ValueError(f"the layer {min(stray)} has no parameters")
        self.bank = bank
        self.parameters = parameters
        self.items = parameters.curves()
        self._offsets = Offsets(bank) if parameters.notion_step and not parameters.layers else None
        self.columns = pbbow.Columns(bank, parameters.layers.get("pbbow", Layer((), ())))
        self._history = History(bank, parameters.layers["history"]) if "history" in parameters.layers else None
        self._networks = {name: Network(onnx) for name, onnx in models.networks.items()}
        self._evidence = np.log1p(parameters.answered)

    def grade_means(self, grades: Ints) -> Floats:
        distinct, places = np.unique(grades, return_inverse=True)
        return np.array([self.parameters.grade_mean(grade) for grade in distinct.tolist()])[places]

    def start(self, grades: Ints) -> State:
        count, means = len(grades), self.grade_means(grades)
        trails = self._history.empty(count) if self._history else None
        bags, offsets = self.columns.empty_bags(count), self._offsets.start(count) if self._offsets else None
        return State(means, means.copy(), np.ones(count), np.zeros(count), bags, trails, offsets)

    def observe(self, state: State, item: Ints, correct: Bools, time: Floats) -> None:
        """Takes in one answer from each of the state's first `len(item)` learners, in place."""
        first = slice(len(item))
        prior, curves = state.belief(first, time), self.items[item]
        if self._history and state.trails:
            expected = curves.expected_chance(prior.mean, prior.variance)
            self._history.add(state.trails, item, correct, expected, time)
        if self._offsets and state.offsets is not None:
            self._offsets.observe(state.offsets, item, curves, correct, prior)
        if self.columns.count:
            self.columns.add(state.bags[first], item, correct)
        belief = after_answer(curves, correct, prior)
        state.mean[first], state.variance[first], state.time[first] = belief.mean, belief.variance, time

    def layers(self, state: State, learner: Ints, item: Ints, now: float | Floats) -> dict[str, Floats]:
        """The logit for each (learner, item) as it stands after each layer, from the bottom up."""
        logits, inputs = self.under_history(state, learner, item, now)
        if inputs and "history" in self._networks:
            *_, below = logits.values()
            logits["history"] = below + self._weight("history") * self._networks["history"](*inputs)[:, 0]
        return logits

    def under_history(
        self, state: State, learner: Ints, item: Ints, now: float | Floats
    ) -> tuple[dict[str, Floats], tuple[Floats, Ints] | None]:
        """The logits of the lower layers, and the history network's inputs."""
        belief, items = state.belief(learner, now), self.items[item]
        offset = self._offsets.read(state.offsets, learner, item) if self._offsets and state.offsets is not None else 0
        logits = {"3pl": logit(items.expected_chance(belief.mean + offset, belief.variance))}
        correction: Floats = np.zeros(len(item))
        if "pbbow" in self._networks:
            outputs = self._networks["pbbow"](pbbow.encode(state.bags[: learner.max(initial=0) + 1]))
            correction = self.columns.read(outputs, learner, item)
            logits["pbbow"] = logits["3pl"] + self._weight("pbbow") * correction
        if not (self._history and state.trails):
            return logits, None
        known = logits["3pl"], correction, belief.mean, belief.variance, items.a, items.b, items.c, self._evidence[item]
        return logits, self._history.inputs(state.trails, learner, item, now, known)

    def chances(self, state: State, item: Ints, now: float) -> Floats:
        """A single learner's chance of answering each item right."""
        logits = np.empty(len(item))
        for first in range(0, len(item), _ITEMS_AT_ONCE):
            some = item[first : first + _ITEMS_AT_ONCE]
            *_, logits[first : first + len(some)] = self.layers(state, np.zeros_like(some), some, now).values()
        return sigmoid(logits)

    def _weight(self, layer: str) -> float:
        return self.parameters.layers[layer].weight
