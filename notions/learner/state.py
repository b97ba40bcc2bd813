"""What is known of one student in one course: a function of their records and a release."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from irt.ability import Belief
from irt.arrays import Floats, Ints
from irt.tracer import DAY, State
from notions.course.release import Release
from notions.learner.brief import Purpose
from notions.learner.memory import Memory, reviewed
from notions.learner.records import (
    UNDATED,
    Answer,
    Goal,
    LessonRead,
    Record,
    Regrade,
    SittingEnd,
    Suggested,
    replay_order,
)
from notions.learner.regrades import regraded
from notions.learner.topics import Topics

_JUST_SHOWN = 3600.0  # seconds
_WEAK_EVIDENCE = 0.5  # of an answer: what a skip, a card known, or a right answer just shown, says of mastery
_RECENT = 6  # sittings


def was_just_shown(time: Any, previous_time: Any) -> Any:
    """Whether an answer came so soon after the feedback on the same question that it says nothing of ability.

    Takes numbers or arrays.
    """
    return (previous_time > UNDATED) & (time - previous_time < _JUST_SHOWN)


class Try(NamedTuple):
    """The last go at a question."""

    time: float
    correct: bool
    ever_counted: bool


class Day(NamedTuple):
    """A day's evidence, and the belief about ability that it left."""

    answers: int
    right: int
    mean: float
    variance: float


@dataclass(frozen=True)
class Past:
    """The chapters that a student has finished, been offered, or answered in outside a placement."""

    studied: dict[str, SittingEnd] = field(default_factory=dict)
    suggested: dict[str, float] = field(default_factory=dict)  # when each was last offered, before `last_offer`
    last_offer: Suggested | None = None
    met: frozenset[str] = frozenset()
    tested: dict[str, frozenset[str]] = field(default_factory=dict)  # the ids of the questions that each test asked
    recent: tuple[SittingEnd, ...] = ()  # of any purpose, the latest last
    read: dict[str, dict[int, float]] = field(default_factory=dict)  # when each lesson of a chapter was last read
    goal: Goal | None = None  # the latest, even if it clears the one before
    reviewed: float = UNDATED  # the end of the last review
    is_placed: bool = False  # a level check has been finished


@dataclass(frozen=True, eq=False)
class Learner:
    release: Release
    grade: int
    state: State
    tries: dict[int, Try] = field(default_factory=dict)  # by place in the bank
    memories: dict[str, Memory] = field(default_factory=dict)  # by notion
    days: dict[int, Day] = field(default_factory=dict)  # by days since 1970
    past: Past = field(default_factory=Past)
    latest: float = UNDATED  # the time of the last record whose place in the order matters
    topics: Topics = field(default_factory=Topics)
    variants: dict[int, dict[str, float]] = field(default_factory=dict)  # by place: when each was last answered

    @classmethod
    def new(cls, release: Release, grade: int) -> "Learner":
        return cls(release, grade, release.tracer.start(np.array([grade])))

    def after(self, records: Iterable[Record]) -> "Learner":
        """Takes in records that are later than any taken in so far. A regrade must come with its answer."""
        records = regraded(records, self.release.outline.bank.index)
        past = _with_goals_and_lessons(self.past, records)
        records = sorted((r for r in records if isinstance(r, Answer | SittingEnd | Suggested)), key=replay_order)
        if not records:
            return self if past is self.past else replace(self, past=past)
        learner = replace(self, past=self._past_after(past, records), latest=max(self.latest, records[-1].time))
        if answers := [record for record in records if isinstance(record, Answer)]:
            copies = {name: getattr(self, name).copy() for name in ("tries", "memories", "days", "topics", "variants")}
            learner = replace(learner, state=deepcopy(self.state), **copies)
            for answer in answers:
                learner._take_in(answer)
        return learner

    def can_take_in(self, records: Iterable[Record]) -> bool:
        """False for a regrade, or an answer that belongs before those taken in: replay must then start again."""
        return not any(isinstance(r, Regrade) or (isinstance(r, Answer) and r.time <= self.latest) for r in records)

    def chances(self, places: Ints, now: float) -> Floats:
        return self.release.tracer.chances(self.state, places, now)

    def belief(self, now: float) -> Belief:
        return self.state.belief(slice(1), now)

    def unseen(self, places: Ints) -> Ints:
        return places[[place not in self.tries for place in places.tolist()]]

    def unseen_variants(self, place: int) -> list[str]:
        variation, met = self.release.question(place).variation, self.variants.get(place, {})
        return [name for name in variation.by_name if name not in met] if variation else []

    def can_be_fresh(self, place: int) -> bool:
        """Whether the question can be asked in words that this student has not met."""
        return place not in self.tries or (place in self.variants and bool(self.unseen_variants(place)))

    @property
    def goal(self) -> Goal | None:
        return self.past.goal if self.past.goal and self.past.goal.chapters else None

    @property
    def is_newcomer(self) -> bool:
        return not self.days

    def _take_in(self, answer: Answer) -> None:
        """Changes the learner in place, so call it only on a fresh copy."""
        outline = self.release.outline
        if (place := outline.bank.index.get(answer.item)) is None:
            return
        is_card = outline.listings[place].is_card
        last = self.tries.get(place, Try(UNDATED, correct=False, ever_counted=False))
        shown = last.time
        if answer.variant:  # the key of one variant does not give away another's
            met = self.variants.get(place, {})
            shown, self.variants[place] = met.get(answer.variant, UNDATED), met | {answer.variant: answer.time}
        counts = not answer.skipped and not was_just_shown(answer.time, shown)
        self.tries[place] = Try(answer.time, answer.correct, counts or last.ever_counted)
        weight = _WEAK_EVIDENCE if answer.skipped or (answer.correct and (is_card or not counts)) else 1.0
        self.topics.take_in(self.release, answer, weight, self.belief(answer.time))
        if not counts:
            return
        if not is_card:  # a student's own word moves no estimate of ability
            seen = np.array([place]), np.array([answer.correct]), np.array([answer.time])
            self.release.tracer.observe(self.state, *seen)
        so_far = self.days.get(day := int(answer.time // DAY), Day(0, 0, 0, 0))
        mean, variance = float(self.state.mean[0]), float(self.state.variance[0])
        self.days[day] = Day(so_far.answers + 1, so_far.right + answer.correct, mean, variance)
        if answer.purpose is not Purpose.PLACEMENT and answer.time > UNDATED:
            for notion in outline.bank.notions[place]:
                self.memories[notion] = reviewed(self.memories.get(notion), answer)

    def _past_after(self, past: Past, records: list[Answer | SittingEnd | Suggested]) -> Past:
        outline = self.release.outline
        every = [record for record in records if isinstance(record, SittingEnd)]
        ends = {end.chapter: end for end in every if end.purpose is Purpose.CHAPTER}
        reviews = (end.time for end in every if end.purpose is Purpose.REVIEW)
        offers = [record for record in records if isinstance(record, Suggested)]
        items = (r.item for r in records if isinstance(r, Answer) and r.purpose is not Purpose.PLACEMENT)
        met = {outline.listings[outline.bank.index[item]].chapter for item in items if item in outline.bank.index}
        earlier = [*filter(None, [past.last_offer]), *offers][:-1]
        suggested = {chapter: offer.time for offer in earlier for chapter in offer.chapters}
        return Past(
            past.studied | ends if ends else past.studied,
            past.suggested | suggested if suggested else past.suggested,
            offers[-1] if offers else past.last_offer,
            past.met if met <= past.met else past.met | met,
            _tested_after(past.tested, records),
            tuple(sorted({*past.recent, *every}, key=replay_order)[-_RECENT:]) if every else past.recent,
            past.read,
            past.goal,
            max([past.reviewed, *reviews]),
            past.is_placed or any(end.purpose is Purpose.PLACEMENT for end in every),
        )


def _with_goals_and_lessons(past: Past, records: Iterable[Record]) -> Past:
    """The result does not depend on their order, so a goal that arrives late never forces a replay."""
    for record in records:
        if isinstance(record, Goal):
            past = replace(past, goal=max(record, past.goal or record, key=replay_order))
        elif isinstance(record, LessonRead):
            read = past.read.get(record.chapter, {})
            read = read | {record.lesson: max(record.time, read.get(record.lesson, UNDATED))}
            past = replace(past, read=past.read | {record.chapter: read})
    return past


def _tested_after(tested: dict[str, frozenset[str]], records: Iterable[Record]) -> dict[str, frozenset[str]]:
    for answer in records:
        if isinstance(answer, Answer) and answer.assignment:
            tested = tested | {answer.assignment: tested.get(answer.assignment, frozenset()) | {answer.question}}
    return tested
