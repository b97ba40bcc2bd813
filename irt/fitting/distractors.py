"""One item's answers set against ability: how often each level is right, and what each level picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irt.arrays import Bools, Floats, Ints

FEWEST_IN_BAND = 10
MOST_BANDS = 8
FEWEST_FOR_RIVAL = 5
RIVAL_Z = 3.0  # an item has several wrong responses, and a bank has many items
_Z95 = 1.96


@dataclass(frozen=True)
class Band:
    ability: float
    answers: int
    right: int

    @property
    def share(self) -> float:
        return self.right / self.answers

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        pull = _Z95**2 / self.answers
        centre = (self.share + pull / 2) / (1 + pull)
        reach = float(np.sqrt(pull * self.share * (1 - self.share) + pull**2 / 4)) / (1 + pull)
        return centre - reach, centre + reach


def levels(ability: Floats, count: int) -> Ints:
    """Which of `count` equal groups each answer is in, from the weakest.

    Ties are broken by a seeded draw, since the order of the rows may follow the score.
    """
    order = np.lexsort((np.random.default_rng(0).random(len(ability)), ability))
    level: Ints = np.argsort(order) * count // len(ability)
    return level


def bands(ability: Floats, correct: Bools) -> list[Band]:
    count = min(len(ability) // FEWEST_IN_BAND, MOST_BANDS)
    level = levels(ability, count)
    members = [level == each for each in range(count)]
    return [Band(round(float(ability[own].mean()), 3), int(own.sum()), int(correct[own].sum())) for own in members]


def rival(ability: Floats, correct: Bools, responses: Sequence[str]) -> tuple[str, float] | None:
    """The wrong response whose givers are most surely stronger than the key's, and by how many standard errors.

    They must be stronger than everyone else too, as those who give a true key are. "" is an unknown response.
    """
    given, spread = np.array(responses), float(ability.std())
    names, counts = np.unique(given[~correct & (given != "")], return_counts=True)
    found = []
    for name in names[counts >= FEWEST_FOR_RIVAL].tolist() if spread > 1e-3 else []:
        own = (given == name) & ~correct
        others = [~own, correct] if correct.sum() >= FEWEST_FOR_RIVAL else [~own]
        if not own.all() and min(leads := [_lead(ability, own, other) / spread for other in others]) > 0:
            found.append((leads[-1], name))
    lead, name = max(found, default=(0.0, ""))
    return (name, lead) if lead > RIVAL_Z else None


def _lead(ability: Floats, these: Bools, those: Bools) -> float:
    return float((ability[these].mean() - ability[those].mean()) / np.sqrt(1 / these.sum() + 1 / those.sum()))
