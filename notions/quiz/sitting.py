"""One go at a quiz, from the first question to the last answer."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from irt.arrays import Ints
from notions.course.content import Chapter
from notions.course.grading import ASKED_FOR_HELP, Response, check_readable, is_correct
from notions.course.question import Question
from notions.course.release import Release
from notions.errors import Refused
from notions.language import N_, _
from notions.learner.brief import Brief, Purpose
from notions.learner.records import Answer, Problem, ProblemReport, Record, SittingEnd
from notions.learner.state import Learner
from notions.quiz import choosing_in_tests, problem_parts, question_pools
from notions.quiz.choosing import Pick, choose, choose_variant

LONGEST_NOTE = 300
NO_QUESTIONS = N_("There are no questions on this yet. Choose something else.")


@dataclass(frozen=True, eq=False)
class Sitting:
    """Its id seeds its choices, so a sitting rebuilt from its records goes on exactly where it stopped."""

    id: str
    brief: Brief
    started: float
    before: Learner
    learner: Learner
    pools: tuple[Ints, ...]
    size: int  # different questions in the pools
    answers: tuple[Answer, ...] = ()
    used: tuple[int, ...] = ()  # the places of the questions answered or set aside
    stopped: float | None = None  # when a test's time ran out
    reported: frozenset[str] = frozenset()  # items

    @classmethod
    def start(cls, id: str, learner: Learner, brief: Brief, now: float) -> "Sitting":
        pools = tuple(question_pools.groups(brief, learner))
        if not pools:
            raise Refused(_(NO_QUESTIONS))
        return cls(id, brief, now, learner, learner, pools, len({place for pool in pools for place in pool.tolist()}))

    @property
    def release(self) -> Release:
        return self.learner.release

    @property
    def chapter(self) -> Chapter | None:
        return self.release.outline.graph.chapters.get(self.brief.chapter)

    @property
    def length(self) -> int:
        """A question that is set aside is replaced, as long as there is another."""
        return min(question_pools.length(self.brief), self.size - len(self.used) + len(self.answers))

    @property
    def finished(self) -> bool:
        return self.stopped is not None or len(self.answers) >= self.length

    @property
    def is_test(self) -> bool:
        """In a test, no verdict is shown until it is finished."""
        return self.brief.purpose is Purpose.TEST

    @property
    def deadline(self) -> float | None:
        return None if self.brief.seconds is None else self.started + self.brief.seconds

    @property
    def last_time(self) -> float:
        return self.answers[-1].time if self.answers else self.started

    @cached_property
    def question(self) -> Question:
        """The one to ask now."""
        if not (question := self.release.question(place := self._pick.place)).variation:
            return question
        # The parts of a problem keep to one set of numbers, where they have the same variables.
        before = (each.variant for each in self.answers if each.question == question.after)
        shared = next((name for name in before if name in question.variation.by_name), "")
        return question.as_variant(shared or choose_variant(self.learner, place, random.Random(f"{self.id}/{place}")))

    def next_pick(self) -> Pick:
        return self._pick

    @cached_property
    def _pick(self) -> Pick:
        outline, learner, tries, own = self.release.outline, self.learner, self.learner.tries, self._answered
        if not outline.part_before:
            return self._best_pick()
        answered = own if self.is_test else [*sorted(tries.keys() - own, key=lambda place: tries[place].time), *own]
        renewed = (part for part, before in outline.part_before.items() if before in own and learner.can_be_fresh(part))
        place = problem_parts.next_part(outline, self.pools, answered, {*answered}.difference(renewed).union(self.used))
        if place is None or problem_parts.has_run_long(outline, own):
            pick = self._best_pick()
            if (place := problem_parts.first_due(outline, pick.place, set(answered))) == pick.place:
                return pick
        return Pick(
            place, float(learner.chances(np.array([place]), self.last_time)[0]), not learner.can_be_fresh(place)
        )

    @property
    def _answered(self) -> list[int]:
        return [self.release.outline.bank.index[answer.item] for answer in self.answers]

    def _best_pick(self) -> Pick:
        rng = random.Random(f"{self.id}/{len(self.used)}")
        if self.is_test and not self.used:
            return choosing_in_tests.first_pick(self.brief, self.learner, self.pools, self.last_time)
        if self.is_test:
            return choosing_in_tests.next_pick(self.brief, self.learner, self.pools, self.used, rng, self.last_time)
        pool = question_pools.next_pool(self.brief, self.pools, self.used, rng)
        return choose(self.learner, pool, question_pools.aim(self.brief, self.before), rng, self.last_time)

    def answer(self, question: Question, response: Response, id: str, now: float, seconds: float) -> Answer:
        """The record of a response. Raises `Refused` if it cannot be read and should be asked for again."""
        language = self.release.outline.language
        if response != ASKED_FOR_HELP:
            check_readable(question, response, language)
        return Answer(
            id=id,
            course=self.release.manifest.course,
            time=max(now, self.last_time),  # a clock that jumps back must not reorder the quiz
            sitting=self.id,
            purpose=self.brief.purpose,
            position=len(self.answers),
            question=question.id,
            version=question.version,
            variant=question.variant,
            release=self.release.id,
            response=response,
            correct=is_correct(question, response, language),
            seconds=round(max(seconds, 0.0), 1),
            assignment=self.brief.assignment,
        )

    def report(self, question: Question, problem: Problem, note: str, id: str, now: float) -> ProblemReport:
        return ProblemReport(
            id=id,
            course=self.release.manifest.course,
            time=max(now, self.last_time),
            sitting=self.id,
            question=question.id,
            version=question.version,
            variant=question.variant,
            problem=problem,
            note=note[:LONGEST_NOTE],
        )

    def after(self, record: Answer | ProblemReport) -> "Sitting":
        """A question reported before it is answered is set aside: it counts for neither the score nor the model."""
        place = self.release.outline.bank.index[record.item]
        if isinstance(record, ProblemReport):
            return replace(self.without(place), reported=self.reported | {record.item})
        return replace(self, learner=self.learner.after([record]), answers=(*self.answers, record)).without(place)

    def resumed(self, records: Iterable[Record]) -> "Sitting":
        """The sitting after replaying its own records, which must be in the order in which they were written."""
        sitting = self
        for record in records:
            if getattr(record, "sitting", "") != self.id or (
                sitting.finished and not sitting._reports_answered(record)
            ):
                continue
            if isinstance(record, Answer | ProblemReport):
                sitting = sitting.after(record)
            elif isinstance(record, SittingEnd) and sitting.is_test:
                sitting = replace(sitting, stopped=record.time)
        return sitting

    def _reports_answered(self, record: Record) -> bool:
        return isinstance(record, ProblemReport) and any(answer.item == record.item for answer in self.answers)

    def without(self, place: int) -> "Sitting":
        """The question at that place will not be asked again. If it was not answered, nor will its later parts."""
        if place in self.used:
            return self
        later = [] if place in self._answered else problem_parts.later_parts(self.release.outline, place, self.pools)
        return replace(self, used=tuple(dict.fromkeys((*self.used, place, *later))))

    def at(self, now: float) -> "Sitting":
        """Finished, if its timer has run out by `now`. A test's closing time never stops one that has begun."""
        return self.out_of_time(now) if self.deadline is not None and now >= self.deadline else self

    def out_of_time(self, now: float) -> "Sitting":
        """Questions not reached count against the score. They leave no answer, so mastery and fits never see them."""
        if self.finished:
            return self
        return replace(self, stopped=max(min(now, self.deadline or now), self.last_time))

    @property
    def is_to_be_closed(self) -> bool:
        """A test none of whose questions could be shown must not use up the student's go."""
        return self.finished and self.length > 0
