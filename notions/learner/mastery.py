"""How well a learner knows each notion, as people are shown it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from irt.arrays import Ints
from notions.learner.state import Learner
from notions.learner.topics import Topic, foretold_level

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
    def is_mastered(self) -> bool:
        return self.standing is Standing.MASTERED

    @property
    def standing(self) -> Standing:
        if self.level is None:
            return Standing.NOT_ASSESSED
        if not self.questions:
            return Standing.NOT_STARTED
        return Standing.MASTERED if is_mastered(self.level, self.questions) else Standing.LEARNING


_NOT_ASSESSED = Mastery(None, 0)


def mastery(learner: Learner, notions: Iterable[str], now: float) -> dict[str, Mastery]:
    """A notion's level comes from its own answers. Until it has one, it is what ability at large foretells."""
    pools, topics = learner.release.outline.notion_pools, learner.topics.notions
    return _of_topics(learner, notions, pools, topics, learner.outside.notions, now)


def chapter_mastery(learner: Learner, chapters: Iterable[str], now: float) -> dict[str, Mastery]:
    """As `mastery`, but from each chapter's own questions. One that cannot be practised is not assessed."""
    outline = learner.release.outline
    found = dict.fromkeys(chapters, _NOT_ASSESSED)
    practised = (chapter for chapter in found if chapter in outline.pools)
    return found | _of_topics(
        learner, practised, outline.whole_pools, learner.topics.chapters, learner.outside.chapters, now
    )


def _of_topics(
    learner: Learner,
    names: Iterable[str],
    pools: Mapping[str, Ints],
    topics: Mapping[str, Topic],
    outside: Counter[str],
    now: float,
) -> dict[str, Mastery]:
    items, ability = learner.release.tracer.items, learner.belief(now)

    def of(name: str) -> Mastery:
        if name not in topics:
            return Mastery(foretold_level(items[pools[name]], ability), 0)
        tries = map(learner.tries.get, pools[name].tolist())
        return Mastery(topics[name].level(now), sum(last.ever_counted for last in tries if last) + outside[name])

    return {name: of(name) if name in pools else _NOT_ASSESSED for name in names}
