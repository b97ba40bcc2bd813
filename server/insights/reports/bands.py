"""What a level of mastery means to a tutor."""

from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext_noop

from irt.arrays import Bools
from notions.learner.mastery import MASTERED_LEVEL, MASTERED_QUESTIONS, is_mastered, shown_percent

LOW_LEVEL = 0.395  # under 40% once rounded, which is about half right among four choices


class MasteryBand(NamedTuple):
    name: str
    sign: str  # so that colour is not the only signal
    words: str


LOW = MasteryBand("low", "!", gettext_noop("Low"))
MIDDLE = MasteryBand("middle", "", gettext_noop("Learning"))
HIGH = MasteryBand("high", "", gettext_noop("Learning"))
MASTERED = MasteryBand("mastered", "✓", gettext_noop("Mastered"))
UNSURE = MasteryBand("unsure", "?", gettext_noop("Too early to say"))


class MasteryLevel(NamedTuple):
    percent: int
    band: MasteryBand

    @property
    def text(self) -> str:
        return f"{self.percent}{self.band.sign}"


def level_of(level: float, questions: int, *, mastered: bool) -> MasteryLevel:
    if mastered or questions < MASTERED_QUESTIONS:
        return MasteryLevel(shown_percent(level), MASTERED if mastered else UNSURE)
    return MasteryLevel(shown_percent(level), LOW if level < LOW_LEVEL else MIDDLE if level < MASTERED_LEVEL else HIGH)


def are_low(notions: np.ndarray) -> Bools:
    """Which entries are low. Being called low takes as many questions as being called mastered."""
    low: Bools = (notions["level"] < LOW_LEVEL) & (notions["questions"] >= MASTERED_QUESTIONS)
    return low


def are_mastered(notions: np.ndarray) -> Bools:
    mastered: Bools = is_mastered(notions["level"], notions["questions"])
    return mastered
