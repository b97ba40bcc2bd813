"""Simulated answers with the structure that each layer exists to find."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.tracer import history_training, pbbow_training

DAY = 86_400.0
BANK = Bank(
    tuple(f"q{n}" for n in range(60)), tuple((f"n{n % 6}", "n0") if n % 10 == 7 else (f"n{n % 6}",) for n in range(60))
)


def cohort(learners, length=40, seed=0):
    """Learners differ by notion, notions go in pairs, and practice helps until a long gap wipes it out."""
    difficulty, rng = np.random.default_rng(99).normal(0, 1, 60), np.random.default_rng(seed)
    rows = []
    for learner in range(learners):
        skill = rng.normal(0, 0.7) + np.repeat(rng.normal(0, 1.1, 3), 2)
        practice, now = np.zeros(6), 1e9
        for _ in range(length // 5):
            gap = rng.choice([1, 60]) * DAY
            now, practice = now + gap, practice * (gap == DAY)
            for item in rng.choice(10, 5, replace=False) * 6 + rng.integers(6):
                now += 30
                chance = 1 / (1 + np.exp(difficulty[item] + 0.8 - skill[item % 6] - min(practice.sum() / 4, 2)))
                rows.append((learner, item, rng.random() < chance, now, 7))
                practice[item % 6] += 1
    return Answers(*map(np.array, zip(*rows, strict=True)))


def state_after(tracer, state, item, correct, time):
    """A single learner's new state after a run of answers."""
    state = deepcopy(state)
    for row in range(len(item)):
        tracer.observe(state, item[[row]], correct[[row]], time[[row]])
    return state


def train_briefly(monkeypatch, steps):
    """For a test of something other than how well the networks learn."""
    monkeypatch.setattr(history_training, "_FEWEST_STEPS", steps)
    for name in ("_IN_ORDER", "_AT_RANDOM"):
        monkeypatch.setattr(pbbow_training, name, replace(getattr(pbbow_training, name), fewest_steps=steps))
