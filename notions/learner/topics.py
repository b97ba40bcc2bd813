"""A student's belief for each chapter and notion that they have answered on. Only its own answers move one."""

from dataclasses import dataclass, field

import numpy as np

from irt import knowledge
from irt.ability import Belief
from irt.arrays import Floats, Ints
from irt.items import Items, above_guessing
from notions.course.content import QUIZ_LENGTH
from notions.course.release import Release
from notions.learner.records import UNDATED, Answer


@dataclass(frozen=True, slots=True)
class Topic:
    belief: tuple[float, ...]  # the chance of each of `knowledge.LEVELS`
    time: float  # of its last answer
    sitting: str
    run: int  # answers in that sitting whose feedback is not yet allowed for

    def at(self, now: float) -> Floats:
        return knowledge.faded(np.array(self.belief), max(now - self.time, 0) if self.time > UNDATED else 0)

    def before(self, answer: Answer) -> tuple[Floats, int]:
        """The belief and the run that an answer finds. Learning comes between quizzes, so order in one is no matter."""
        if answer.sitting == self.sitting and self.run < QUIZ_LENGTH:
            return self.at(answer.time), self.run
        return knowledge.practised(self.at(answer.time), self.run), 0

    def level(self, now: float) -> float:
        return float(knowledge.level_of(self.at(now)))


def foretold_level(items: Items, ability: Belief) -> float:
    """The share of `items` that ability at large suggests a student could answer without guessing."""
    return float(above_guessing(items.expected_chance(ability.mean, ability.variance), items.c).mean())


@dataclass(frozen=True)
class Topics:
    chapters: dict[str, Topic] = field(default_factory=dict)
    notions: dict[str, Topic] = field(default_factory=dict)

    def copy(self) -> "Topics":
        return Topics(self.chapters.copy(), self.notions.copy())

    def take_in(self, release: Release, answer: Answer, weight: float, ability: Belief) -> None:
        """In place. The answer counts as `weight` of one, and `ability` is as it stood before."""
        outline, items = release.outline, release.tracer.items
        place = outline.bank.index[answer.item]
        listing, item = outline.listings[place], items[np.array(place)]

        def after(topic: Topic | None, pool: Ints, wider: Floats | None = None) -> Topic:
            if topic:
                belief, run = topic.before(answer)
            else:
                belief, run = knowledge.first_belief(foretold_level(items[pool], ability)), 0
            if wider is not None:
                belief = knowledge.carried_along(belief, wider)
            belief = knowledge.answered(belief, item, items.b[pool].mean(), answer.correct, weight)
            return Topic(tuple(belief.tolist()), answer.time, answer.sitting, run + 1)

        chapter = after(self.chapters.get(listing.chapter), outline.whole_pools[listing.chapter])
        self.chapters[listing.chapter] = chapter
        for notion in listing.notions:
            self.notions[notion] = after(
                self.notions.get(notion), outline.notion_pools[notion], np.array(chapter.belief)
            )
