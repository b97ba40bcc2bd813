"""Simulated classes take an adaptive test. Their true notions are then compared with the diagnosis."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from report import Figure, at_least, at_most

from irt.arrays import Bools, Ints, sigmoid
from irt.fitting.dina.diagnosis import Diagnosis, diagnose, priors_from_curves
from irt.fitting.scores import calibration_error
from irt.items import Items

_GRID = np.linspace(-4, 4, 33)


@dataclass(frozen=True)
class Design:
    students: int = 30
    notions: int = 6
    length: int = 10
    bank: int = 60
    gradual: bool = False  # knowledge comes by degrees, which DINA denies; having a notion is being above average

    def __str__(self) -> str:
        return f"{self.students} students, {self.notions} notions, {self.length} answers{', gradual' * self.gradual}"


def sit(design: Design, rng: np.random.Generator) -> tuple[Bools, list[list[str]], tuple[Ints, Ints, Bools], Items]:
    """Who has what, each item's notions, the answers, and the items as an author's rough labels describe them."""
    needs = np.zeros((design.bank, design.notions), dtype=bool)
    for row in needs:
        row[rng.choice(design.notions, rng.choice([1, 2, 3], p=[0.5, 0.4, 0.1]), replace=False)] = True
    shared = rng.uniform(0.2, 0.7)  # the correlation between notions
    own = rng.normal(size=(design.students, design.notions))
    skill = shared**0.5 * rng.normal(size=(design.students, 1)) + (1 - shared) ** 0.5 * own
    skill += rng.normal(0.2, 0.4) + rng.normal(0, 0.5, design.notions)
    weakest = np.where(needs, skill[:, None], np.inf).min(axis=2)
    hardness, floor = rng.normal(0, 0.8, design.bank), rng.choice([0, 0.25], design.bank)
    margin = 1.7 * weakest if design.gradual else np.where(weakest > 0, 1, -1) * rng.uniform(1, 3, design.bank)
    right = rng.random(margin.shape) < floor + (1 - floor) * sigmoid(margin - hardness)
    labelled = Items(np.ones(design.bank), np.clip(np.round(hardness + rng.normal(0, 0.6, design.bank)), -1, 1), floor)
    item = _adaptive(labelled, right, design.length, rng).ravel()
    person = np.repeat(np.arange(design.students), design.length)
    used, renumbered = np.unique(item, return_inverse=True)
    tags = [[str(notion) for notion in np.flatnonzero(row)] for row in needs[used]]
    return skill > 0, tags, (person, renumbered, right[person, item]), labelled[used]


def _adaptive(items: Items, right: Bools, length: int, rng: np.random.Generator) -> Ints:
    """Each student's items: the unasked one nearest an even chance, and the same first one for all."""
    curves, everyone = items.chance(_GRID[:, None]), np.arange(len(right))
    belief, barred = np.tile(np.exp(-(_GRID**2) / 2), (len(right), 1)), np.zeros(right.shape)
    picks = []
    for position in range(length):
        distance = np.abs(belief @ curves / belief.sum(axis=1, keepdims=True) - 0.5)
        pick = (distance + barred + rng.random(right.shape) * 0.05 * bool(position)).argmin(axis=1)
        barred[everyone, pick] = np.inf
        belief *= np.where(right[everyone, pick, None], curves.T[pick], 1 - curves.T[pick])
        picks.append(pick)
    return np.column_stack(picks)


def diagnosed(design: Design, rng: np.random.Generator) -> tuple[Diagnosis, Bools]:
    """With the truth of each attribute: a merged one is had by whoever has all its notions."""
    has, tags, answers, items = sit(design, rng)
    found = diagnose(tags, *answers, priors_from_curves(items, 0.0))
    return found, np.column_stack([has[:, list(map(int, merged))].all(axis=1) for merged in found.attributes])


def honesty(design: Design, classes: int) -> Iterator[Figure]:
    rng = np.random.default_rng(2026)
    runs = [diagnosed(design, rng) for _ in range(classes)]
    truth = np.concatenate([true[found.asked > 0] for found, true in runs])
    chance, lacks, has = (
        np.concatenate([getattr(found, name)[found.asked > 0] for found, _ in runs])
        for name in ("chances", "lacks", "has")
    )
    members = [
        (true[person], list(group.lacking))
        for found, true in runs
        for group in found.groups()
        if len(group.people) > 1
        for person in group.people
    ]
    yield at_most(f"{design}: calibration error", calibration_error(truth, chance), 0.05)
    yield at_least(f"{design}: “lacks” is right", 1 - truth[lacks].mean(), 0.75)
    yield at_least(f"{design}: “has” is right", truth[has].mean(), 0.75)
    yield Figure(f"{design}: left unsure", 1 - (lacks | has).mean())
    yield Figure(f"{design}: gaps found, of those asked", lacks[~truth].mean())
    within = [not true[gaps].any() for true, gaps in members]
    yield Figure(f"{design}: members lacking all their group's", sum(within) / len(within))
    exact = [not true[gaps].any() and (~true).sum() == len(gaps) for true, gaps in members]
    yield Figure(f"{design}: members lacking just those", sum(exact) / len(exact))
