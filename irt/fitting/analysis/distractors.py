"""One item's answers set against ability: how often each level is right, and what each level picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, logsumexp, ndtri

from irt.arrays import Bools, Floats, Ints
from irt.fitting.analysis.item_fit import SUREST
from irt.items import Items

FEWEST_IN_BAND = 10
MOST_BANDS = 8
FEWEST_FOR_RIVAL = 5
RIVAL_Z = 3.0  # or odds of 90 to 1: an item has several wrong responses, and a bank has many items
_SLOPES = (0.5, 1.0, 1.5, 2.5)
_DIFFICULTIES = 1.5 * ndtri(np.linspace(0.02, 0.98, 21))  # quantiles of the prior
_EVENNESS = (0.3, 1.0, 3.0)
_Z95 = 1.96


@dataclass(frozen=True)
class AbilityBand:
    ability: float
    answers: int
    right: int

    @property
    def share(self) -> float:
        return self.right / self.answers

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval."""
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


def bands(ability: Floats, correct: Bools) -> list[AbilityBand]:
    count = min(len(ability) // FEWEST_IN_BAND, MOST_BANDS)
    level = levels(ability, count)
    members = [level == each for each in range(count)]
    return [
        AbilityBand(round(float(ability[own].mean()), 3), int(own.sum()), int(correct[own].sum())) for own in members
    ]


def rival(ability: Floats, correct: Bools, responses: Sequence[str], floor: float) -> tuple[str, float] | None:
    """The wrong response that looks most like the true key, and how surely, in standard errors.

    Students who gave it must be stronger than those who gave the key, and than the rest. "" is unknown.
    """
    given = np.array(responses)
    ability, correct, given = (column[given != ""] for column in (ability, correct, given))
    if len(ability) < FEWEST_FOR_RIVAL or (spread := float(ability.std())) < 1e-3:
        return None
    names, counts = np.unique(given[~correct], return_counts=True)
    found = []
    for place in np.flatnonzero(counts >= FEWEST_FOR_RIVAL).tolist():
        own = (given == names[place]) & ~correct
        others = [~own, correct] if correct.sum() >= FEWEST_FOR_RIVAL else [~own]
        if not own.all() and min(leads := [_lead(ability, own, other) / spread for other in others]) > 0:
            as_key = _log_evidence(ability, own, np.append(np.delete(counts, place), correct.sum()), floor)
            log_odds = as_key - _log_evidence(ability, correct, counts, floor)
            found.append((max(leads[-1], float(np.sqrt(2 * max(log_odds, 0)))), str(names[place])))
    sureness, name = max(found, default=(0.0, ""))
    return (name, sureness) if sureness > RIVAL_Z else None


def _log_evidence(ability: Floats, keyed: Bools, other_counts: Ints, floor: float) -> float:
    """How likely the responses are if `keyed` are the right ones, averaged over plausible items.

    The key follows a rising curve, and the other responses share the rest, evenly or not (Dirichlet-multinomial).
    """
    a, b, c = (each.reshape(-1, 1) for each in np.meshgrid(_SLOPES, _DIFFICULTIES, [floor, floor / 3]))
    chance = np.clip(Items(a, b, c).chance(ability - ability.mean()), SUREST, 1 - SUREST)
    on_curve = np.log(np.where(keyed, chance, 1 - chance)).sum(axis=1)
    shared = [_log_sharing(other_counts, evenness) for evenness in _EVENNESS]
    return float(logsumexp(on_curve) + logsumexp(shared))


def _log_sharing(counts: Ints, evenness: float) -> float:
    total = evenness * len(counts)
    each = gammaln(counts + evenness) - gammaln(evenness)
    return float(gammaln(total) - gammaln(total + counts.sum()) + each.sum())


def _lead(ability: Floats, these: Bools, those: Bools) -> float:
    return float((ability[these].mean() - ability[those].mean()) / np.sqrt(1 / these.sum() + 1 / those.sum()))
