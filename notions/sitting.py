"""One go at a quiz, from the first question to the result."""

import random
from dataclasses import dataclass, replace

from irt.arrays import Ints
from notions import drawing
from notions.brief import Brief, Purpose
from notions.choosing import Pick, choose
from notions.course import Chapter
from notions.errors import Refused
from notions.grading import Response, check_readable, is_correct
from notions.language import _
from notions.learner import Learner
from notions.plain import fingerprint
from notions.question import Question
from notions.records import Answer, Problem, ProblemReport, Record, SittingEnd, Suggested
from notions.release import Release
from notions.result import Result, chapter_result, notions_result

LONGEST_NOTE = 300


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

    @classmethod
    def start(cls, id: str, learner: Learner, brief: Brief, now: float) -> "Sitting":
        pools = tuple(drawing.groups(brief, learner))
        if not pools:
            raise Refused(_("There are no questions on this yet. Choose something else."))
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
        return min(drawing.length(self.brief), self.size - len(self.used) + len(self.answers))

    @property
    def finished(self) -> bool:
        return len(self.answers) >= self.length

    @property
    def last_time(self) -> float:
        return self.answers[-1].time if self.answers else self.started

    def next_pick(self) -> Pick:
        rng = random.Random(f"{self.id}/{len(self.used)}")
        pool = drawing.next_pool(self.brief, self.pools, self.used, rng)
        return choose(self.learner, pool, drawing.aim(self.brief, self.before), rng, self.last_time)

    def answer(self, question: Question, response: Response, id: str, now: float, seconds: float) -> Answer:
        """The record of a response. Raises `Refused` if it cannot be read and should be asked for again."""
        language = self.release.outline.language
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
            release=self.release.id,
            response=response,
            correct=is_correct(question, response, language),
            seconds=round(max(seconds, 0.0), 1),
        )

    def report(self, question: Question, problem: Problem, note: str, id: str, now: float) -> ProblemReport:
        return ProblemReport(
            id=id,
            course=self.release.manifest.course,
            time=max(now, self.last_time),
            sitting=self.id,
            question=question.id,
            version=question.version,
            problem=problem,
            note=note[:LONGEST_NOTE],
        )

    def after(self, record: Answer | ProblemReport) -> "Sitting":
        """A question reported before it is answered is set aside: it counts for neither the score nor the model."""
        place = self.release.outline.bank.index[record.item]
        if isinstance(record, ProblemReport):
            return self.without(place)
        return replace(self.without(place), learner=self.learner.after([record]), answers=(*self.answers, record))

    def without(self, place: int) -> "Sitting":
        """The question at that place will not be asked again."""
        return self if place in self.used else replace(self, used=(*self.used, place))

    def result(self) -> Result:
        if self.brief.purpose is Purpose.CHAPTER and self.chapter:
            return chapter_result(self.chapter, self.answers, self.before, self.started, self.last_time)
        return notions_result(self.answers, self.learner, self.last_time)

    def closing_records(self, result: Result) -> list[Record]:
        """Their ids come from the last answer's, so closing a sitting twice adds nothing."""
        if not self.answers:
            return []
        last = self.answers[-1]
        end = SittingEnd(
            id=fingerprint([last.id, "end"], 32),
            course=last.course,
            time=last.time,
            sitting=self.id,
            purpose=self.brief.purpose,
            chapter=self.brief.chapter,
            notions=self.brief.notions,
            right=result.right,
            asked=result.asked,
            strategy=result.strategy,
        )
        suggested = Suggested(
            id=fingerprint([last.id, "suggested"], 32),
            course=last.course,
            time=last.time,
            sitting=self.id,
            chapters=tuple(suggestion.chapter.id for suggestion in result.chapters),
        )
        return [end, suggested]
