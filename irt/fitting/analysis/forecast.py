"""The level that a model predicts for a learner on some items, from only their first N answers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from irt.arrays import Floats, Ints
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor, batches, top_chances
from irt.items import above_guessing


class LevelQuery(NamedTuple):
    learner: int
    seen: int  # how many of their answers the model may know: at least one
    items: Ints
    floors: Floats  # of those items
    time: float


def expected_level(chances: Floats, floors: Floats) -> float:
    """The share of the items that could be answered without guessing."""
    return float(above_guessing(chances, floors).mean())


def expected_levels(model: Predictor, answers: Answers, asks: Sequence[LevelQuery]) -> Floats:
    """A level for each query, or NaN if its learner has too few answers. All learners are replayed together."""
    levels = np.full(len(asks), np.nan)
    due = defaultdict(list)
    for place, ask in enumerate(asks):
        due[ask.learner, ask.seen].append(place)
    for state, steps in batches(model, answers):
        for seen, rows in enumerate(steps, 1):
            model.observe(state, answers.item[rows], answers.correct[rows], answers.time[rows])
            for row, learner in enumerate(answers.learner[rows].tolist()):
                for place in due.get((learner, seen), ()):
                    ask = asks[place]
                    layers = model.layers(state, np.full(len(ask.items), row), ask.items, ask.time)
                    levels[place] = expected_level(top_chances(layers), ask.floors)
    return levels
