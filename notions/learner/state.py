"""What is known of one student in one course: a function of their records and a release."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from irt.ability import Belief
from irt.arrays import Floats, Ints, in_step
from irt.tracer import DAY, State
from notions.course.release import Release
from notions.learner.attempts import Answered, Evidence, was_just_shown
from notions.learner.brief import Purpose
from notions.learner.memory import Memories
from notions.learner.outside import GUESSING_FLOOR, Outside, bearings_of
from notions.learner.past import Past
from notions.learner.records import (
    UNDATED,
    Answer,
    Goal,
    OutsideAnswer,
    Record,
    Regrade,
    SittingEnd,
    Suggested,
    replay_order,
)
from notions.learner.regrades import regraded
from notions.learner.topics import Thread, Topics, follow

_WEAK_EVIDENCE = 0.5  # of an answer: what a skip, a card known, or a right answer just shown, says of mastery
_NO_PLACE = -1  # in the bank, of an answer from another tool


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


@dataclass(frozen=True, eq=False)
class Learner:
    release: Release
    grade: int
    state: State
    tries: dict[int, Try] = field(default_factory=dict)  # by place in the bank
    memories: Memories = field(default_factory=Memories)
    days: dict[int, Day] = field(default_factory=dict)  # by days since 1970
    past: Past = field(default_factory=Past)
    latest: float = UNDATED  # the time of the last record whose place in the order matters
    topics: Topics = field(default_factory=Topics)
    variants: dict[int, dict[str, float]] = field(default_factory=dict)  # by place: when each was last answered
    outside: Outside = field(default_factory=Outside)

    @classmethod
    def new(cls, release: Release, grade: int) -> "Learner":
        return cls(release, grade, release.tracer.start(np.array([grade])))

    def after(self, records: Iterable[Record]) -> "Learner":
        """Takes in records that are later than any taken in so far. A regrade must come with its answer."""
        records = regraded(records, self.release.outline.bank.index)
        answers = sorted((record for record in records if isinstance(record, Answer)), key=replay_order)
        return after_each([self], [answers], [records])[0]

    def can_take_in(self, records: Iterable[Record]) -> bool:
        """False for a regrade, or an answer that belongs before those taken in: replay must then start again."""
        answers = Answer, OutsideAnswer
        return not any(isinstance(r, Regrade) or (isinstance(r, answers) and r.time <= self.latest) for r in records)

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

    def notions_tried(self) -> set[str]:
        listings = self.release.outline.listings
        return {notion for place in self.tries for notion in listings[place].notions}.union(self.outside.notions)

    @property
    def goal(self) -> Goal | None:
        return self.past.goal if self.past.goal and self.past.goal.chapters else None

    @property
    def answer_count(self) -> int:
        """Of those that count as evidence, without answers in other tools."""
        return sum(day.answers for day in self.days.values())

    @property
    def is_newcomer(self) -> bool:
        return not self.days


def after_each(
    learners: Sequence[Learner], answers: Sequence[Sequence[Answered]], records: Sequence[Sequence[Record]]
) -> list[Learner]:
    """As `Learner.after`, for learners of one release. They step together, which is far quicker than one by one.

    Each one's `answers` are in the order of a replay, and their `records` hold the other kinds. Both are regraded.
    """
    batch = _Batch(learners[0].release)
    tallies = [batch.add(*each) for each in zip(learners, answers, records, strict=True)]
    traced = batch.traced([each for each in tallies if each.rows])
    found = []
    for tally, own, others in zip(tallies, answers, records, strict=True):
        learner = traced.get(tally, tally.learner)
        past = learner.past.after(own, others, learner.release.outline)
        times = [each.time for each in (*own[-1:], *(r for r in others if isinstance(r, SittingEnd | Suggested)))]
        found.append(
            learner if past is learner.past else replace(learner, past=past, latest=max([learner.latest, *times]))
        )
    return found


@dataclass(eq=False)
class _Tally:
    """One learner's share of a batch."""

    learner: Learner  # with what needs no model: tries, variants and memories
    rows: range
    seen: list[int]  # the rows that the tracer takes in
    days: dict[int, list[int]]  # how many counted, how many of them were right, and the length of `seen` by its end


class _Batch:
    """The answers of several learners, a row for each that is in the bank or from another tool."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self._answers: list[Answered | OutsideAnswer] = []
        self._places: list[int] = []
        self._sittings: list[str] = []
        self._weights: list[float] = []
        self._chapters: list[Thread] = []
        self._notions: list[Thread] = []

    def add(self, learner: Learner, own: Sequence[Answered], others: Sequence[Record]) -> _Tally:
        outline, first = self._release.outline, len(self._answers)
        index, listings, placement = outline.bank.index, outline.listings, Purpose.PLACEMENT
        answers: list[Any] = [answer for answer in own if answer.item in index]
        outside = sorted((record for record in others if isinstance(record, OutsideAnswer)), key=replay_order)
        if bearings := bearings_of(outside, outline):
            elsewhere, just_shown = learner.outside.after(bearings)
            learner = replace(learner, outside=elsewhere, latest=max(learner.latest, elsewhere.latest))
            answers = sorted([*bearings, *answers], key=attrgetter("time"))
            places = [_NO_PLACE if isinstance(each, OutsideAnswer) else index[each.item] for each in answers]
            self._sittings += [each.session if isinstance(each, OutsideAnswer) else each.sitting for each in answers]
        elif answers:
            places = [index[answer.item] for answer in answers]
            self._sittings += [answer.sitting for answer in answers]
        else:
            return _Tally(learner, range(0), [], {})
        tries: dict[int, tuple[float, bool, bool]] = {}
        variants, topics, seen, days = (
            learner.variants.copy(),
            learner.topics.copy(),
            list[int](),
            dict[int, list[int]](),
        )
        of_chapter, of_notion = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
        reviews = defaultdict[str, list[Answered]](list)
        for row, answer, place in zip(count(first), answers, places):
            if place == _NO_PLACE:
                self._weights.append(_WEAK_EVIDENCE if answer.correct and answer.id in just_shown else 1.0)
                of_chapter[bearings[answer].chapter].append(row)
                for notion in bearings[answer].notions:
                    of_notion[notion].append(row)
                continue
            listing, time, correct = listings[place], answer.time, answer.correct
            shown, _, ever_counted = tries.get(place) or learner.tries.get(place) or (UNDATED, False, False)
            if answer.variant:  # the key of one variant does not give away another's
                met = variants.get(place, {})
                shown, variants[place] = met.get(answer.variant, UNDATED), met | {answer.variant: time}
            counts = not (answer.skipped or was_just_shown(time, shown))
            tries[place] = time, correct, counts or ever_counted
            is_weak = answer.skipped or (correct and (listing.is_card or not counts))
            self._weights.append(_WEAK_EVIDENCE if is_weak else 1.0)
            of_chapter[listing.chapter].append(row)
            is_review = counts and answer.purpose != placement and time > UNDATED
            for notion in listing.notions:
                of_notion[notion].append(row)
                if is_review:
                    reviews[notion].append(answer)
            if counts:
                if not listing.is_card:  # a student's own word moves no estimate of ability
                    seen.append(row)
                day = days.setdefault(int(time // DAY), [0, 0, 0])
                day[0], day[1], day[2] = day[0] + 1, day[1] + correct, len(seen)
        self._answers += answers
        self._places += places
        self._chapters += (Thread(topics.chapters, id, outline.whole_pools[id], own) for id, own in of_chapter.items())
        self._notions += (Thread(topics.notions, id, outline.notion_pools[id], own) for id, own in of_notion.items())
        tried = learner.tries | {place: Try(*last) for place, last in tries.items()}
        learner = replace(
            learner, tries=tried, variants=variants, topics=topics, memories=learner.memories.after(reviews)
        )
        return _Tally(learner, range(first, len(self._answers)), seen, days)

    def traced(self, tallies: list[_Tally]) -> dict[_Tally, Learner]:
        """Runs the models over every row."""
        if not tallies:
            return {}
        tracer, tallies = self._release.tracer, sorted(tallies, key=lambda each: -len(each.seen))
        place, state = np.array(self._places), State.joined([each.learner.state for each in tallies])
        correct = np.array([answer.correct for answer in self._answers], bool)
        time = np.array([answer.time for answer in self._answers], float)
        # The mean, variance and time after each row that is seen, and then as each learner began.
        stood = np.empty((3, len(place) + len(tallies)))
        stood[:, len(place) :] = state.mean, state.variance, state.time
        seen = np.array([*chain(*(each.seen for each in tallies))], int)
        for at in in_step(np.array([len(each.seen) for each in tallies])):
            row, going = seen[at], slice(len(at))
            tracer.observe(state, place[row], correct[row], time[row])
            stood[:, row] = state.mean[going], state.variance[going], state.time[going]
        before, grade_mean, found = np.empty_like(place), np.empty_like(time), {}
        for number, tally in enumerate(tallies):
            marks, own = np.array([len(place) + number, *tally.seen]), slice(tally.rows.start, tally.rows.stop)
            before[own] = marks[marks[1:].searchsorted(np.arange(own.start, own.stop))]
            grade_mean[own] = state.grade_mean[number]
            found[tally] = replace(tally.learner, state=state.row(number), days=_days_after(tally, stood[:2, marks]))
        mean, variance, last = stood[:, before]
        ability = replace(state, grade_mean=grade_mean, mean=mean, variance=variance, time=last).belief(
            slice(None), time
        )
        items = tracer.items[place]
        items.a[place == _NO_PLACE], items.c[place == _NO_PLACE] = 0, GUESSING_FLOOR  # so, as hard as its topic
        in_test = [not isinstance(each, OutsideAnswer) and bool(each.assignment) for each in self._answers]
        evidence = Evidence(items, correct, np.array(self._weights), time, self._sittings, in_test, ability)
        follow(self._notions, tracer.items, evidence, wider=follow(self._chapters, tracer.items, evidence))
        return found


def _days_after(tally: _Tally, beliefs: Floats) -> dict[int, Day]:
    """`beliefs` has the mean and the variance after each number of rows seen."""
    days, (means, variances) = tally.learner.days.copy(), beliefs.tolist()
    for number, (answers, right, seen) in tally.days.items():
        if so_far := days.get(number):
            answers, right = so_far.answers + answers, so_far.right + right
        days[number] = Day(answers, right, means[seen], variances[seen])
    return days
