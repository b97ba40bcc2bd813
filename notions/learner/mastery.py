"""How well a learner knows each notion, as people are shown it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from irt.arrays import Ints
from irt.items import above_guessing
from notions.learner.state import Learner

MASTERED_LEVEL = 0.75  # four in five right, among four choices
MASTERED_QUESTIONS = 3


def is_mastered(level: Any, questions: Any) -> Any:
    """Takes numbers or arrays."""
    return (level >= MASTERED_LEVEL) & (questions >= MASTERED_QUESTIONS)


def shown_percent(level: float) -> int:
    """A level as students and tutors read it. One that falls short of mastery is never rounded up to it."""
    percent, mastered = round(100 * level), round(100 * MASTERED_LEVEL)
    return percent if level >= MASTERED_LEVEL else min(percent, mastered - 1)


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
        return Standing.MASTERED if is_mastered(self.level, self.questions) else Standing.LEARNING


def mastery(learner: Learner, notions: Iterable[str], now: float) -> dict[str, Mastery]:
    """A notion's level is the mean predicted chance over its questions, above what guessing would give."""
    return _of_pools(learner, notions, learner.release.outline.notion_pools, now)


def chapter_mastery(learner: Learner, chapters: Iterable[str], now: float) -> dict[str, Mastery]:
    """As `mastery`, but over each chapter's own questions."""
    return _of_pools(learner, chapters, learner.release.outline.pools, now)


def _of_pools(learner: Learner, names: Iterable[str], pools: Mapping[str, Ints], now: float) -> dict[str, Mastery]:
    found = dict.fromkeys(names, Mastery(None, 0))
    assessed = [name for name in found if name in pools]
    if not assessed:
        return found
    places = np.concatenate([pools[name] for name in assessed])
    known = above_guessing(learner.chances(places, now), learner.release.tracer.items.c[places])
    ends = np.cumsum([len(pools[name]) for name in assessed])
    for name, levels in zip(assessed, np.split(known, ends[:-1]), strict=True):
        tries = (learner.tries.get(place) for place in pools[name].tolist())
        found[name] = Mastery(float(levels.mean()), sum(last.ever_counted for last in tries if last))
    return found
