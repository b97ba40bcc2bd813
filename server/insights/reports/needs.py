"""Who in a class needs help, and with what."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from notions.course.content import Notion
from notions.learner.mastery import MASTERED_QUESTIONS, shown_percent
from server.classes.models import SchoolClass
from server.insights.reports.bands import are_low
from server.insights.reports.class_cards import ClassCards, StudentCard

_NAMED = 3


class LowNotion(NamedTuple):
    notion: Notion
    percent: int


@dataclass(frozen=True)
class StudentNeed:
    student: StudentCard
    school_class: SchoolClass
    cards: ClassCards
    low: int  # notions
    judged: int  # notions on which there is evidence enough
    depth: float  # the mean level of the low ones
    lowest: list[LowNotion]


class SharedGap(NamedTuple):
    notion: Notion
    low: int  # students
    judged: int


@dataclass(frozen=True)
class ClassNeeds:
    school_class: SchoolClass
    cards: ClassCards
    needs: list[StudentNeed]
    shared: list[SharedGap]  # the widest first

    @property
    def not_begun(self) -> int:
        return sum(card.has_figures and not card.data for card in self.cards.students)


def needs_of(school_class: SchoolClass, cards: ClassCards) -> ClassNeeds:
    """A notion of a later grade counts against nobody."""
    entries, notions = cards.entries, cards.syllabus.notions
    judged = ~cards.ahead & (entries["questions"] >= MASTERED_QUESTIONS)
    low = judged & are_low(entries)
    judged_of = np.bincount(cards.owners[judged], minlength=len(cards.students))
    owners, starts = np.unique(cards.owners[low], return_index=True)
    needs = []
    for owner, own in zip(owners.tolist(), np.split(entries[low], starts)[1:], strict=True):
        lowest = own[np.argsort(own["level"], kind="stable")[:_NAMED]].tolist()
        gaps = [LowNotion(notions[notion], shown_percent(level)) for notion, level, _ in lowest]
        depth = float(own["level"].mean())
        needs.append(
            StudentNeed(cards.students[owner], school_class, cards, len(own), int(judged_of[owner]), depth, gaps)
        )
    lacking, met = (np.bincount(entries["notion"][each], minlength=len(notions)) for each in (low, judged))
    widest = np.lexsort((met, -lacking))[:_NAMED].tolist()
    shared = [SharedGap(notions[each], int(lacking[each]), int(met[each])) for each in widest if lacking[each] > 1]
    return ClassNeeds(school_class, cards, needs, shared)


def most_in_need(classes: list[ClassNeeds]) -> list[StudentNeed]:
    """Sorted by the share of low notions. The total is padded by 2, so that one bad quiz cannot top the list."""
    needs = (need for each in classes for need in each.needs)
    return sorted(needs, key=lambda need: (-need.low / (need.judged + 2), need.depth))
