"""What a student has done, apart from what the models make of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from notions.course.outline import Outline
from notions.learner.attempts import Answered
from notions.learner.brief import Purpose
from notions.learner.records import UNDATED, Goal, LessonRead, Record, SittingEnd, Suggested, replay_order

RECENT = 6  # sittings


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

    def after(self, answers: Sequence[Answered], records: Sequence[Record], outline: Outline) -> "Past":
        """Answers among `records` are passed over."""
        past = _with_goals_and_lessons(self, records)
        every = sorted((record for record in records if isinstance(record, SittingEnd)), key=replay_order)
        offers = sorted((record for record in records if isinstance(record, Suggested)), key=replay_order)
        if not (answers or every or offers):
            return past
        ends = {end.chapter: end for end in every if end.purpose is Purpose.CHAPTER}
        reviews = (end.time for end in every if end.purpose is Purpose.REVIEW)
        placement, index = Purpose.PLACEMENT, outline.bank.index
        items = {answer.item for answer in answers if answer.purpose != placement}
        met = {outline.listings[index[item]].chapter for item in items if item in index}
        earlier = [*filter(None, [past.last_offer]), *offers][:-1]
        suggested = {chapter: offer.time for offer in earlier for chapter in offer.chapters}
        return Past(
            past.studied | ends if ends else past.studied,
            past.suggested | suggested if suggested else past.suggested,
            offers[-1] if offers else past.last_offer,
            past.met if met <= past.met else past.met | met,
            _tested_after(past.tested, answers),
            tuple(sorted({*past.recent, *every}, key=replay_order)[-RECENT:]) if every else past.recent,
            past.read,
            past.goal,
            max([past.reviewed, *reviews]),
            past.is_placed or any(end.purpose is placement for end in every),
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


def _tested_after(tested: dict[str, frozenset[str]], answers: Iterable[Answered]) -> dict[str, frozenset[str]]:
    for answer in answers:
        if test := answer.assignment:
            tested = tested | {test: tested.get(test, frozenset()) | {answer.item.rpartition("@")[0]}}
    return tested
