"""A class's mastery as a table of students by notions, units or areas."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext

from irt.arrays import Bools, Floats, Ints
from notions.course.content import Notion
from server.insights.reports.bands import MasteryLevel, are_mastered, level_of
from server.insights.reports.class_cards import ClassCards

COLUMNS_A_PAGE = 20
_FIELDS = {"notion": ("id",), "unit": ("area", "unit"), "area": ("area",)}  # the fields that identify a column


class HeatColumn(NamedTuple):
    title: str
    scope: dict[str, str]  # the query that looks at it alone


@dataclass(frozen=True)
class HeatMap:
    by: str
    ways: list[str]  # that this part of the course can be shown by
    columns: list[HeatColumn]
    untouched: int  # notions that have questions, and that nobody has begun
    not_assessed: int
    levels: Floats  # (students, columns): the mean over the notions begun, and NaN where there is none
    questions: Ints  # behind the best known of those notions
    mastered: np.ndarray  # every notion of the column
    lowest_first: list[int]  # the students

    def cell(self, student: int, column: int) -> MasteryLevel | None:
        if not (questions := self.questions.item(student, column)):
            return None
        return level_of(self.levels.item(student, column), questions, mastered=self.mastered.item(student, column))

    def average(self, column: int) -> MasteryLevel:
        """The column's mean, over the students who have begun it."""
        level, questions = float(np.nanmean(self.levels[:, column])), int(self.questions[:, column].sum())
        return level_of(level, questions, mastered=False)


def heat_map(cards: ClassCards, scope: Mapping[str, str], by: str | None) -> HeatMap:
    """`scope` may name an area, a unit or a notion. Only columns that somebody has begun are kept."""
    syllabus = cards.syllabus
    inside = np.ones(len(syllabus.notions), bool)
    for name, value in scope.items():
        inside &= np.array([getattr(n, "id" if name == "notion" else name) == value for n in syllabus.notions], bool)
    chosen = inside[cards.entries["notion"]]
    entries, owners = cards.entries[chosen], cards.owners[chosen]
    begun = [syllabus.notions[place] for place in np.flatnonzero(np.bincount(entries["notion"])).tolist()]
    ways = [way for way in _FIELDS if way == "notion" or (way not in scope and any(getattr(n, way) for n in begun))]
    ways = ways[:1] if "notion" in scope else ways
    if by is None or by not in ways:
        by = next((way for way in ways if len({_key(n, way) for n in begun}) <= COLUMNS_A_PAGE), ways[-1])
    heads = {_key(notion, by): notion for notion in _side_by_side(begun)}
    numbers = {key: number for number, key in enumerate(heads)}
    column_of = np.array([numbers.get(_key(notion, by), -1) for notion in syllabus.notions], int)
    sizes = np.bincount(column_of[(column_of >= 0) & inside & syllabus.assessed], minlength=len(heads))
    return HeatMap(
        by,
        ways,
        [_column(notion, by) for notion in heads.values()],
        int((inside & syllabus.assessed).sum()) - len(begun),
        int((inside & ~syllabus.assessed).sum()),
        *_rolled_up(entries, owners * len(heads) + column_of[entries["notion"]], len(cards.students), sizes),
        _lowest_first(cards, chosen),
    )


def _lowest_first(cards: ClassCards, chosen: Bools) -> list[int]:
    """Orders students by their mean level. Later grades' notions count only if there is nothing else."""
    due = chosen & ~cards.ahead
    counted = due if due.any() else chosen
    owners, students = cards.owners[counted], len(cards.students)
    begun = np.bincount(owners, minlength=students)
    sums = np.bincount(owners, cards.entries["level"][counted], students)
    order: list[int] = np.argsort(np.where(begun, sums / np.maximum(begun, 1), np.inf), kind="stable").tolist()
    return order


def _rolled_up(entries: np.ndarray, cells: Ints, students: int, sizes: Ints) -> tuple[Floats, Ints, np.ndarray]:
    shape = students, len(sizes)

    def total(weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(cells, weights, students * len(sizes)).reshape(shape)

    questions, begun = np.zeros(students * len(sizes), np.int32), total(None)
    np.maximum.at(questions, cells, entries["questions"])
    levels = np.divide(total(entries["level"]), begun, out=np.full(shape, np.nan), where=begun > 0)
    return levels, questions.reshape(shape), total(are_mastered(entries)) == sizes


def _side_by_side(notions: list[Notion]) -> list[Notion]:
    """Groups the notions by area and unit, and otherwise keeps the course's order."""
    seen: dict[tuple[str, ...], int] = {}
    for notion in notions:
        for way in ("area", "unit"):
            seen.setdefault(_key(notion, way), len(seen))
    return sorted(notions, key=lambda notion: (seen[_key(notion, "area")], seen[_key(notion, "unit")]))


def _key(notion: Notion, by: str) -> tuple[str, ...]:
    return tuple([getattr(notion, name) for name in _FIELDS[by]])


def _column(notion: Notion, by: str) -> HeatColumn:
    if by == "notion":
        return HeatColumn(notion.title, {"notion": notion.id})
    other = (
        gettext("Other notions in %(area)s") % {"area": notion.area}
        if by == "unit" and notion.area
        else gettext("Other notions")
    )
    return HeatColumn(getattr(notion, by) or other, dict(zip(_FIELDS[by], _key(notion, by), strict=True)))
