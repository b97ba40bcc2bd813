"""A student's work over time: week by week, area by area, and sitting by sitting."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from irt.ability import Belief
from irt.tracer import DAY
from notions.course.content import Chapter
from notions.course.outline import Listing, Outline
from notions.course.question import Question
from notions.course.release import Release
from notions.learner.brief import Brief, Purpose
from notions.learner.mastery import Mastery, Standing, mastery
from notions.learner.records import Answer, Record, SittingEnd, replay_order
from notions.learner.regrades import regraded
from notions.learner.state import Learner
from notions.learner.topics import foretold_level

WEEKS_SHOWN = 8


@dataclass(frozen=True)
class Week:
    start: float
    answers: int
    right: int
    level: float | None  # share of their grade's questions that they could answer by its end; None before any answer


def weeks(learner: Learner, now: float, count: int) -> list[Week]:
    """The last `count` spans of seven days, the oldest first and the last ending today."""
    outline, today = learner.release.outline, int(now // DAY)
    grades = np.array(outline.item_grades)
    gaps = np.abs(grades - learner.grade)
    items = learner.release.tracer.items[np.flatnonzero(gaps == gaps.min(initial=len(gaps) + 99))]
    found = []
    for first in range(today - 7 * count + 1, today + 1, 7):
        days = [learner.days[day] for day in range(first, first + 7) if day in learner.days]
        level, last = None, max((day for day in learner.days if day < first + 7), default=None)
        if last is not None:
            level = foretold_level(
                items, Belief(np.array(learner.days[last].mean), np.array(learner.days[last].variance))
            )
        found.append(Week(first * DAY, sum(day.answers for day in days), sum(day.right for day in days), level))
    return found


@dataclass(frozen=True)
class Area:
    title: str  # empty for the notions that their authors put in none
    learning: dict[str, Mastery]  # by notion, the nearest to being mastered first
    mastered: dict[str, Mastery]
    notions: int  # all those that have questions


def areas(learner: Learner, now: float) -> list[Area]:
    """The areas in which the student has begun, in the course's order."""
    outline = learner.release.outline
    known = mastery(learner, sorted(learner.notions_tried()), now)
    grouped: dict[str, list[str]] = {}
    for notion in outline.notions:
        if notion.id in outline.notion_pools:
            grouped.setdefault(notion.area, []).append(notion.id)

    def standing_at(standing: Standing, notions: list[str]) -> dict[str, Mastery]:
        found = [
            (notion, known[notion]) for notion in notions if notion in known and known[notion].standing is standing
        ]
        return dict(sorted(found, key=lambda each: -(each[1].level or 0)))

    every = (
        Area(title, standing_at(Standing.LEARNING, notions), standing_at(Standing.MASTERED, notions), len(notions))
        for title, notions in grouped.items()
    )
    return [area for area in every if area.learning or area.mastered]


@dataclass(frozen=True)
class PastSitting:
    answers: tuple[Answer, ...]
    end: SittingEnd | None  # None if it was left unfinished

    @property
    def time(self) -> float:
        return self.answers[-1].time

    @property
    def purpose(self) -> Purpose:
        return self.answers[0].purpose

    @property
    def right(self) -> int:
        return sum(answer.correct for answer in self.answers)

    def brief(self, outline: Outline) -> Brief:
        """What it was for, as far as today's course can tell."""
        chapter, notion = self.chapter(outline), self.notion(outline)
        title = self.end.title if self.end else ""
        return Brief(self.purpose, chapter.id if chapter else "", (notion,) if notion else (), title=title)

    def chapter(self, outline: Outline) -> Chapter | None:
        """The chapter of a chapter's quiz. None if it has left the course."""
        if self.end:
            return outline.graph.chapters.get(self.end.chapter)
        return next((outline.graph.chapters[listing.chapter] for listing in self._listings(outline)), None)

    def notion(self, outline: Outline) -> str | None:
        """The notion of a finished practice. If it has since been merged, it is found through its questions."""
        if not self.end or not self.end.notions:
            return None
        if self.end.notions[0] in outline.notion_titles:
            return self.end.notions[0]
        listings = self._listings(outline)
        tested = listings[0].notions if listings else ()
        return next((notion for notion in tested if all(notion in listing.notions for listing in listings)), None)

    def _listings(self, outline: Outline) -> list[Listing]:
        index = outline.bank.index
        return [outline.listings[index[answer.item]] for answer in self.answers if answer.item in index]


def past_sittings(records: Iterable[Record]) -> list[PastSitting]:
    """The latest first. Imported answers belong to none."""
    answers: dict[str, list[Answer]] = {}
    ends = {}
    for record in sorted(regraded(records), key=replay_order):
        if isinstance(record, Answer) and record.response is not None:
            answers.setdefault(record.sitting, []).append(record)
        elif isinstance(record, SittingEnd):
            ends[record.sitting] = record
    return sorted((PastSitting(tuple(own), ends.get(id)) for id, own in answers.items()), key=lambda past: -past.time)


def question_of(answer: Answer, release: Release) -> Question | None:
    """The question as worded today. None if it has been retired, or given another key or other choices."""
    place = release.outline.bank.index.get(answer.item)
    try:
        return None if place is None else release.question(place).as_variant(answer.variant)
    except KeyError:
        return None
