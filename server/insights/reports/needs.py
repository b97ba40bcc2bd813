"""Who in a class needs help, and with what."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from notions.course.content import Notion
from notions.learner.mastery import MASTERED_QUESTIONS
from server.classes.models import SchoolClass
from server.insights.reports.bands import are_low
from server.insights.reports.sheets import ClassCards, StudentCard

_NAMED = 3


class Gap(NamedTuple):
    notion: Notion
    percent: int


@dataclass(frozen=True)
class Need:
    student: StudentCard
    school_class: SchoolClass
    sheet: ClassCards
    low: int  # notions
    judged: int  # notions on which there is evidence enough
    depth: float  # the mean level of the low ones
    lowest: list[Gap]


class SharedGap(NamedTuple):
    notion: Notion
    low: int  # students
    judged: int


@dataclass(frozen=True)
class ClassNeeds:
    school_class: SchoolClass
    sheet: ClassCards
    needs: list[Need]
    shared: list[SharedGap]  # the widest first

    @property
    def not_begun(self) -> int:
        return sum(line.current and not line.data for line in self.sheet.lines)


def needs_of(school_class: SchoolClass, sheet: ClassCards) -> ClassNeeds:
    """A notion of a later grade counts against nobody."""
    entries, notions = sheet.entries, sheet.syllabus.notions
    judged = ~sheet.ahead & (entries["questions"] >= MASTERED_QUESTIONS)
    low = judged & are_low(entries)
    judged_of = np.bincount(sheet.owners[judged], minlength=len(sheet.lines))
    owners, starts = np.unique(sheet.owners[low], return_index=True)
    needs = []
    for owner, own in zip(owners.tolist(), np.split(entries[low], starts)[1:], strict=True):
        lowest = own[np.argsort(own["level"], kind="stable")[:_NAMED]].tolist()
        gaps = [Gap(notions[notion], round(100 * level)) for notion, level, _ in lowest]
        depth = float(own["level"].mean())
        needs.append(Need(sheet.lines[owner], school_class, sheet, len(own), int(judged_of[owner]), depth, gaps))
    lacking, met = (np.bincount(entries["notion"][each], minlength=len(notions)) for each in (low, judged))
    widest = np.lexsort((met, -lacking))[:_NAMED].tolist()
    shared = [SharedGap(notions[each], int(lacking[each]), int(met[each])) for each in widest if lacking[each] > 1]
    return ClassNeeds(school_class, sheet, needs, shared)


def most_in_need(classes: list[ClassNeeds]) -> list[Need]:
    """By the share of their notions that is low. Two more are counted, or one bad quiz would top the list."""
    needs = (need for each in classes for need in each.needs)
    return sorted(needs, key=lambda need: (-need.low / (need.judged + 2), need.depth))
