"""How well a learner knows each notion, as people are shown it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from notions.learner import Learner

MASTERED_LEVEL = 0.8
MASTERED_QUESTIONS = 3


class Standing(StrEnum):
    NOT_ASSESSED = "not assessed"
    NOT_STARTED = "not started"
    LEARNING = "learning"
    MASTERED = "mastered"


@dataclass(frozen=True)
class Mastery:
    level: float | None  # 0 to 1, guessing taken out; None for a notion with no questions
    questions: int  # different ones answered: the evidence behind the level

    @property
    def standing(self) -> Standing:
        if self.level is None:
            return Standing.NOT_ASSESSED
        if not self.questions:
            return Standing.NOT_STARTED
        mastered = self.level >= MASTERED_LEVEL and self.questions >= MASTERED_QUESTIONS
        return Standing.MASTERED if mastered else Standing.LEARNING


def mastery(learner: Learner, notions: Iterable[str], now: float) -> dict[str, Mastery]:
    """A notion's level is the mean predicted chance over its questions, above what guessing would give."""
    pools = learner.release.outline.notion_pools
    found = dict.fromkeys(notions, Mastery(None, 0))
    assessed = [notion for notion in found if notion in pools]
    if not assessed:
        return found
    places = np.concatenate([pools[notion] for notion in assessed])
    floor = learner.release.tracer.items.c[places]
    known = np.maximum(learner.chances(places, now) - floor, 0) / (1 - floor)
    ends = np.cumsum([len(pools[notion]) for notion in assessed])
    for notion, levels in zip(assessed, np.split(known, ends[:-1]), strict=True):
        tries = (learner.tries.get(place) for place in pools[notion].tolist())
        found[notion] = Mastery(float(levels.mean()), sum(last.ever_counted for last in tries if last))
    return found
