"""A student's belief for each chapter and notion that they have answered on. Only its own answers move one."""

from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from irt import knowledge
from irt.ability import Belief
from irt.arrays import Floats, Ints, in_step
from irt.items import Items, above_guessing
from notions.course.content import QUIZ_LENGTH
from notions.learner.attempts import Evidence
from notions.learner.records import UNDATED


@dataclass(frozen=True, slots=True)
class Topic:
    belief: tuple[float, ...]  # the chance of each of `knowledge.LEVELS`
    time: float  # of its last answer
    sitting: str
    run: int  # answers in that sitting whose feedback is not yet allowed for

    def at(self, now: float) -> Floats:
        return knowledge.faded(np.array(self.belief), _gap(self.time, now))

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


class Thread(NamedTuple):
    """One learner's new answers on one topic."""

    topics: dict[str, Topic]
    name: str
    pool: Ints  # the places of the topic's questions
    rows: list[int]  # of the evidence


def follow(threads: list[Thread], items: Items, evidence: Evidence, wider: Floats | None = None) -> Floats:
    """Puts each thread's new topic in its `topics`. All take their nth answer together.

    Returns the belief after each row. Given as `wider`, the chapters' beliefs carry their notions along.
    """
    threads = sorted(threads, key=lambda thread: -len(thread.rows))
    known = [each.topics.get(each.name) or _unmet(each, items, evidence) for each in threads]
    lengths, rows = (
        np.array([len(each.rows) for each in threads], int),
        np.array([*chain(*(t.rows for t in threads))], int),
    )
    feedback: list[int] = []
    runs = [_runs(topic, thread.rows, evidence, feedback) for topic, thread in zip(known, threads, strict=True)]
    time, practice = evidence.time[rows], np.array(feedback)
    previous = np.concatenate([time[:1], time[:-1]])
    previous[lengths.cumsum() - lengths] = [topic.time for topic in known]
    gaps, difficulty = _gap(previous, time), np.array([items.b[each.pool].mean() for each in threads])
    beliefs, after = np.array([topic.belief for topic in known]), np.empty((len(evidence.time), len(knowledge.LEVELS)))
    for at in in_step(lengths):
        row, going = rows[at], slice(len(at))
        belief = knowledge.practised(knowledge.faded(beliefs[going], gaps[at]), practice[at])
        if wider is not None:
            belief = knowledge.carried_along(belief, wider[row])
        answer = evidence.items[row], difficulty[going], evidence.correct[row], evidence.weight[row]
        beliefs[going] = after[row] = knowledge.answered(belief, *answer)
    for thread, final, run in zip(threads, beliefs.tolist(), runs, strict=True):
        last = thread.rows[-1]
        thread.topics[thread.name] = Topic(tuple(final), float(evidence.time[last]), evidence.sitting[last], run)
    return after


def _unmet(thread: Thread, items: Items, evidence: Evidence) -> Topic:
    ability = Belief(evidence.ability.mean[thread.rows[0]], evidence.ability.variance[thread.rows[0]])
    return Topic(tuple(knowledge.first_belief(foretold_level(items[thread.pool], ability))), UNDATED, "", 0)


def _runs(topic: Topic, rows: list[int], evidence: Evidence, feedback: list[int]) -> int:
    """Adds to `feedback` how many answers have been learnt from just before each row, and returns the last run.

    Learning comes between quizzes, so the order within one, or within a test of any length, is no matter.
    """
    sitting, run, sittings = topic.sitting, topic.run, evidence.sitting
    for row in rows:
        if sittings[row] == sitting and (run < QUIZ_LENGTH or evidence.in_test[row]):
            feedback.append(0)
            run += run < QUIZ_LENGTH
        else:
            feedback.append(run)
            sitting, run = sittings[row], 1
    return run


def _gap(last: float | Floats, now: float | Floats) -> Floats:
    seconds: Floats = np.maximum(now - last, 0) * (last > UNDATED)
    return seconds
