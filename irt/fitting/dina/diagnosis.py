"""One class's diagnosis from one test: who has which notions, and who lacks the same ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irt.arrays import Bools, Floats, Ints, logit, sigmoid
from irt.fitting.dina.evidence import DinaEvidence, ItemPriors, QMatrix
from irt.fitting.dina.higher_order import fit_higher_order
from irt.items import Items

LACKS_UNDER, HAS_OVER = 0.25, 0.75
# A class gives each item only a few answers, so the priors weigh as much as this many.
_IMAGINED_ANSWERS = 20
_ABILITY_GAP = 1.5  # from the grade's mean to someone who has an item's notions, and to someone who does not
# DINA treats mastery as all or nothing, so it is overconfident. Its log odds are scaled by this.
_SURENESS = 0.8
_TOLERANCE, _MOST_CYCLES = 0.005, 25


@dataclass(frozen=True)
class GapGroup:
    lacking: tuple[int, ...]  # attributes
    people: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Diagnosis:
    attributes: tuple[tuple[str, ...], ...]  # the notions that are merged in each
    chances: Floats  # (people, attributes)
    asked: Ints  # the same shape: the answers that needed the attribute

    @cached_property
    def lacks(self) -> Bools:
        """Nobody is said to have or to lack what they were never asked."""
        return (self.chances < LACKS_UNDER) & (self.asked > 0)

    @cached_property
    def has(self) -> Bools:
        return (self.chances > HAS_OVER) & (self.asked > 0)

    def groups(self) -> list[GapGroup]:
        """People who probably lack just the same attributes, largest group first. A group may have one person."""
        alike = defaultdict(list)
        for person in np.flatnonzero(self.lacks.any(axis=1)).tolist():
            alike[tuple(np.flatnonzero(self.lacks[person]).tolist())].append(person)
        groups = [GapGroup(lacking, tuple(people)) for lacking, people in alike.items()]
        return sorted(groups, key=lambda group: (-len(group.people), -len(group.lacking), group.lacking))


def priors_from_curves(items: Items, mean_ability: float | Floats) -> ItemPriors:
    """An adaptive test gives strong students hard items. Missing one must say less than missing an easy one."""
    slip, guess = 1 - items.chance(mean_ability + _ABILITY_GAP), items.chance(mean_ability - _ABILITY_GAP)
    return ItemPriors(np.clip(slip, 0.05, 0.95), np.clip(guess, 0.05, 0.95), _IMAGINED_ANSWERS)


def diagnose(
    notions: Sequence[Sequence[str]], person: Ints, item: Ints, correct: Bools, priors: ItemPriors
) -> Diagnosis:
    """`notions` has a row for each item that someone answered, since only those can tell notions apart."""
    q = QMatrix.of(notions)
    evidence = DinaEvidence(q, person, item, correct)
    asked = np.zeros((evidence.people, len(q.attributes)), dtype=np.intp)
    if not q.attributes:
        return Diagnosis((), asked.astype(float), asked)
    fit = fit_higher_order(evidence, priors, _TOLERANCE, _MOST_CYCLES)
    answer, attribute = np.nonzero(q.needs[q.demand[item]])
    np.add.at(asked, (person[answer], attribute), 1)
    return Diagnosis(q.attributes, sigmoid(_SURENESS * logit(fit.chances())), asked)
