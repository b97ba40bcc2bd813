"""The history layer: what practice, recency and forgetting add to a prediction.

A learner has a running summary, a trail, of all their answers, of those on each notion, and of those on each item.
Training and the phone both read the network's inputs off those trails with `History.inputs`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank, numbered, padded
from irt.parameters import Layer

# Time is counted in ticks, and a gap of one tick as none. An answer is stamped as it is given, so a finer gap
# would tell a fit how long the student thought, which no phone knows while it is choosing the question.
TICK = 600.0  # seconds
_STEP, _TIME, _COUNT = range(3)  # a trail's first columns: when its last answer came, and how many it has had


@dataclass(frozen=True)
class Signal:
    """How a trail remembers one series: as a moving average for each decay, and as its last few values."""

    decays: Sequence[float]
    lags: int


class Trail:
    """A linear recurrence: each answer turns a trail into `trail @ carry + answer @ intake`."""

    def __init__(self, outcomes: Signal, surprises: Signal) -> None:
        self.width = _COUNT + 1 + sum(len(signal.decays) + signal.lags for signal in (outcomes, surprises))
        self._carry = np.zeros((self.width, self.width), dtype=np.float32)
        self._intake = np.eye(5, self.width, dtype=np.float32)  # an answer is (step, tick, 1, outcome, surprise)
        self._intake[_COUNT + 1 :] = 0
        self._carry[_COUNT, _COUNT] = 1
        column = _COUNT + 1
        for source, signal in enumerate((outcomes, surprises), _COUNT + 1):
            for decay in signal.decays:
                self._carry[column, column], self._intake[source, column] = decay, np.sqrt(1 - decay**2)
                column += 1
            for lag in range(signal.lags):
                self._carry[column - 1, column], self._intake[source, column] = lag > 0, lag == 0
                column += 1

    def after(self, trails: Floats, answers: Floats) -> Floats:
        return trails @ self._carry + answers @ self._intake


_WIDE = Trail(Signal((0.5, 0.8, 0.93, 0.98), lags=4), Signal((0.6, 0.85, 0.95, 0.99), lags=2))
_NARROW = Trail(Signal((0.5, 0.9), lags=2), Signal((0.8,), lags=0))  # one per item, so kept small


@dataclass(eq=False)
class Trails:
    """Every array has one row per learner."""

    overall: Floats
    notions: Floats  # (learners, notions + 1, width); the last is a spare for padding
    items: Floats  # (learners, items, width)
    streaks: Floats  # answers in a row: on one item, on one notion, right, wrong
    last_item: Ints  # -1 before the first answer


class History:
    def __init__(self, bank: Bank, layer: Layer) -> None:
        notions = numbered(bank.notion_names)
        self._notion_count, self._item_count = len(notions), len(bank)
        self._notions = padded([[notions[notion] for notion in tags] for tags in bank.notions], len(notions))
        tagged = self._notions < len(notions)
        self._shares = (tagged / np.maximum(tagged.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        # Rows of the network's embedding table for each item and its first notion. Row 0 is "unknown", and the
        # extra last entry serves `last_item` -1.
        of_item, of_notion = numbered(layer.items, 1), numbered(layer.notions, 1 + len(layer.items))
        rows = [
            (of_item.get(item, 0), of_notion.get(tags[0], 0) if tags else 0)
            for item, tags in zip(bank.items, bank.notions, strict=True)
        ]
        self._embedding_rows = np.array([*rows, (0, 0)], dtype=np.int64)

    def empty(self, learners: int) -> Trails:
        return Trails(
            overall=np.zeros((learners, _WIDE.width), dtype=np.float32),
            notions=np.zeros((learners, self._notion_count + 1, _WIDE.width), dtype=np.float32),
            items=np.zeros((learners, self._item_count, _NARROW.width), dtype=np.float32),
            streaks=np.zeros((learners, 4), dtype=np.float32),
            last_item=np.full(learners, -1),
        )

    def add(self, trails: Trails, item: Ints, correct: Bools, expected: Floats, time: Floats) -> None:
        """One answer from each of the first `len(item)` learners. `expected` is its chance under the 3PL model."""
        first, learner = slice(len(item)), np.arange(len(item))
        cells, step = (learner[:, None], self._notions[item]), trails.overall[first, _COUNT]
        on_notions = trails.notions[cells]
        same_notion = ((on_notions[..., _STEP] == step[:, None]) * self._shares[item]).any(axis=1)
        goes_on = np.array([trails.last_item[first] == item, same_notion, correct, ~correct]).T
        trails.streaks[first] = (trails.streaks[first] + 1) * goes_on
        answers = np.array(
            [step + 1, time // TICK, np.ones(len(item)), 2.0 * correct - 1, 2 * (correct - expected)], dtype=np.float32
        ).T
        trails.overall[first] = _WIDE.after(trails.overall[first], answers)
        trails.notions[cells] = _WIDE.after(on_notions, answers[:, None])
        trails.items[learner, item] = _NARROW.after(trails.items[learner, item], answers)
        trails.last_item[first] = item

    def inputs(
        self, trails: Trails, learner: Ints, item: Ints, now: float | Floats, below: Sequence[Floats]
    ) -> tuple[Floats, Ints]:
        """The network's features and embedding rows for each (learner, item). `below` is what lower layers know."""
        overall, last_item = trails.overall[learner], trails.last_item[learner]
        present = np.empty((len(item), 2), dtype=np.float32)
        present[:, _STEP], present[:, _TIME] = overall[:, _COUNT], np.asarray(now) // TICK - 1
        on_notions = _features(trails.notions[learner[:, None], self._notions[item]], present[:, None])
        features = [
            np.array([*below, last_item == item]).T,
            np.log1p(trails.streaks[learner]),
            _features(overall, present),
            np.einsum("rnf,rn->rf", on_notions, self._shares[item]),
            _features(trails.items[learner, item], present),
        ]
        rows = np.concatenate([self._embedding_rows[item], self._embedding_rows[last_item]], axis=1)
        return np.concatenate(features, axis=1, dtype=np.float32), rows


def _features(trails: Floats, present: Floats) -> Floats:
    """Copies of trails, with their stamps turned into gaps since then. Counts and gaps go on a log scale."""
    features = trails.copy()
    stamps = trails[..., :_COUNT]
    features[..., :_COUNT] = np.maximum(present - stamps, 0) * (stamps > 0)
    features[..., : _COUNT + 1] = np.log1p(features[..., : _COUNT + 1])
    return features
