"""The marks of a finished sitting, read from the log."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from notions.advice.result import Result, notions_result, offers_after
from notions.learner.records import Answer, Record, SittingEnd
from notions.learner.regrades import regraded
from notions.learner.state import Learner


@dataclass(frozen=True)
class Marks:
    end: SittingEnd
    answers: tuple[Answer, ...]
    result: Result


def marks_of(sitting: str, records: Iterable[Record], learner: Learner, now: float) -> Marks | None:
    """None until the sitting has ended. The score follows regrades, and the advice is today's."""
    own = [record for record in regraded(records) if getattr(record, "sitting", "") == sitting]
    end = next((record for record in own if isinstance(record, SittingEnd)), None)
    if not end:
        return None
    answers = sorted((record for record in own if isinstance(record, Answer)), key=lambda answer: answer.position)
    result = notions_result([each for each in answers if each.item in learner.release.outline.bank.index], learner, now)
    if end.strategy:
        chapter = learner.release.outline.graph.chapters.get(end.chapter)
        chapters, essential = offers_after(chapter, end.strategy, learner, sitting, end.time) if chapter else ((), None)
        result = replace(result, chapters=chapters, essential=essential, chapter=chapter, strategy=end.strategy)
    right = sum(answer.correct for answer in answers)
    return Marks(end, tuple(answers), replace(result, right=right, asked=end.asked, unanswered=end.unanswered))
