"""One go at a chapter's quiz, from the first question to the result."""

import random
from dataclasses import dataclass, replace

import numpy as np

from irt.ability import Belief, eap_ability, ml_ability
from irt.strategy import Estimator, Strategy, chapter_prior, choose_strategy
from notions.choosing import Pick, choose
from notions.course import QUIZ_LENGTH, Chapter
from notions.errors import Refused
from notions.grading import Response, check_readable, is_correct
from notions.learner import Learner
from notions.plain import fingerprint
from notions.question import Question
from notions.recommendation import Suggestion, suggest_chapters, suggest_essential
from notions.records import Answer, SittingEnd, Suggested
from notions.release import Release

ESTIMATORS: dict[str, Estimator] = {"eap": eap_ability, "ml": ml_ability}

_HARDER_BY = 0.2  # in chance of a right answer


@dataclass(frozen=True)
class Result:
    chapter: Chapter
    right: int
    asked: int
    ability: float
    strategy: Strategy
    chapters: tuple[Suggestion, ...]
    essential: Suggestion | None


@dataclass(frozen=True, eq=False)
class Sitting:
    """Its id seeds its choices, so a sitting rebuilt from its answers goes on exactly where it stopped."""

    id: str
    chapter: Chapter
    started: float
    harder: bool
    before: Learner
    learner: Learner
    answers: tuple[Answer, ...] = ()

    @classmethod
    def start(cls, id: str, learner: Learner, chapter: str, now: float, *, harder: bool = False) -> "Sitting":
        if chapter not in learner.release.outline.pools:
            raise Refused("This chapter has no questions yet. Choose another.")
        return cls(id, learner.release.outline.graph.chapters[chapter], now, harder, learner, learner)

    @property
    def release(self) -> Release:
        return self.learner.release

    @property
    def length(self) -> int:
        return min(QUIZ_LENGTH, len(self.release.outline.pools[self.chapter.id]))

    @property
    def finished(self) -> bool:
        return len(self.answers) >= self.length

    @property
    def last_time(self) -> float:
        return self.answers[-1].time if self.answers else self.started

    def next_pick(self) -> Pick:
        outline = self.release.outline
        pool = np.setdiff1d(outline.pools[self.chapter.id], self._places(), assume_unique=True)
        target = outline.settings.practice_target - _HARDER_BY * self.harder
        return choose(self.learner, pool, target, random.Random(f"{self.id}/{len(self.answers)}"), self.last_time)

    def answer(self, question: Question, response: Response, id: str, now: float, seconds: float) -> Answer:
        """The record of a response. Raises `Refused` if it cannot be read and should be asked for again."""
        language = self.release.outline.language
        check_readable(question, response, language)
        return Answer(
            id=id,
            course=self.release.manifest.course,
            time=max(now, self.last_time),  # a clock that jumps back must not reorder the quiz
            sitting=self.id,
            position=len(self.answers),
            question=question.id,
            version=question.version,
            release=self.release.id,
            response=response,
            correct=is_correct(question, response, language),
            seconds=round(max(seconds, 0.0), 1),
        )

    def after(self, answer: Answer) -> "Sitting":
        return replace(self, learner=self.learner.after([answer]), answers=(*self.answers, answer))

    def result(self) -> Result:
        outline, right, asked = self.release.outline, sum(a.correct for a in self.answers), len(self.answers)
        ability = self._ability()
        strategy = choose_strategy(ability, self.release.tuning.cut_points[self.chapter.id], right, asked)
        chapters = suggest_chapters(
            outline.graph, self.chapter, strategy, self.learner.past, outline.pools, self.last_time
        )
        essential = suggest_essential(outline.graph, self.chapter, self.learner.grade, set(outline.essentials))
        return Result(self.chapter, right, asked, ability, strategy, chapters, essential)

    def closing_records(self, result: Result) -> tuple[SittingEnd, Suggested]:
        """Their ids come from the last answer's, so closing a sitting twice adds nothing."""
        last = self.answers[-1]
        end = SittingEnd(
            id=fingerprint([last.id, "end"], 32),
            course=last.course,
            time=last.time,
            sitting=self.id,
            chapter=self.chapter.id,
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
        return end, suggested

    def _places(self) -> list[int]:
        return [self.release.outline.bank.index[answer.item] for answer in self.answers]

    def _ability(self) -> float:
        tracer, method = self.release.tracer, self.release.outline.settings.ability
        if method == "ml":
            prior = Belief.newcomer([tracer.parameters.grade_mean(self.chapter.grade)])
        else:
            prior = chapter_prior(self.before.belief(self.started), tracer.parameters.grade_mean(self.before.grade))
        correct = np.array([answer.correct for answer in self.answers])
        return float(ESTIMATORS[method](tracer.items[np.array(self._places())], correct, prior)[0])
