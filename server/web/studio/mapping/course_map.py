"""The drawings of a course: all of it by grade, or some chapters with their neighbours."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, ngettext, pgettext

from notions.course.content import Chapter
from notions.plain import searchable
from server.web.studio.mapping.drawing import LONG_TITLE, BoxColumn, Drawing, Links, MapBox, untangled
from server.web.studio.tagging.catalogue import Catalogue

MOST_BOXES = 120  # beyond this, chapters are drawn in groups
MOST_ROWS = 24
_GROUPS_A_GRADE = 12
_NEIGHBOURS = 30
_ROWS_WITH_NEIGHBOURS = 8
_LINKS_IN = 12  # to each box: the strongest


@dataclass(frozen=True)
class ChapterGroup:
    title: str
    chapters: Sequence[Chapter]


class CourseMap:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.chapters, self.notions = catalogue, catalogue.chapters, catalogue.notions
        self.place = {chapter: place for place, chapter in enumerate(self.chapters)}

    @property
    def fits(self) -> bool:
        grades = Counter(chapter.grade for chapter in self.chapters.values())
        return len(self.chapters) <= MOST_BOXES and max(grades.values(), default=0) <= MOST_ROWS

    def title_of(self, notion: str) -> str:
        return self.catalogue.titles.get(notion, notion)

    def feeds(self, notion: str, taught_in: int, needed_in: int) -> bool:
        """Whether teaching in one grade serves a need in another. A later grade does only if no earlier one can."""
        return taught_in <= max(needed_in, self.catalogue.teaching(notion)[0].grade)

    def search(self, words: str) -> list[Chapter]:
        """The chapters that match, first those with the words in their title."""
        wanted = " ".join(searchable(words).split())
        return sorted(self.catalogue.find_chapters(words), key=lambda chapter: wanted not in searchable(chapter.title))

    def carrying(self, notion: str) -> list[Chapter]:
        """The chapters that teach the notion, then those that need it."""
        return list(dict.fromkeys(self.catalogue.teaching(notion) + self.catalogue.needing(notion)))

    def groups(self, grade: int) -> list[ChapterGroup]:
        """Groups a grade's chapters by unit or area if that gives a few groups, or else in consecutive runs."""
        chapters = [chapter for chapter in self.chapters.values() if chapter.grade == grade]
        for level in ("unit", "area"):
            named = defaultdict(list)
            for chapter in chapters:
                names = Counter(getattr(self.notions[n], level) for n in chapter.expected if n in self.notions)
                named[
                    next((name for name, _ in names.most_common() if name), pgettext("group of chapters", "Other"))
                ].append(chapter)
            if 1 < len(named) <= _GROUPS_A_GRADE:
                return [ChapterGroup(name, named[name]) for name in sorted(named)]
        size = max(_GROUPS_A_GRADE, ceil(len(chapters) / _GROUPS_A_GRADE))
        runs = [chapters[start : start + size] for start in range(0, len(chapters), size)]
        return [ChapterGroup(f"{run[0].title} …" if run[1:] else run[0].title, run) for run in runs]

    def overview(self) -> Drawing:
        columns, members = [], {}
        for grade in dict.fromkeys(chapter.grade for chapter in self.chapters.values()):
            boxes = []
            for number, group in enumerate(self.groups(grade)):
                name, query = f"g{grade}-{number}", {"grade": grade, "group": number}
                boxes.append(
                    MapBox(
                        name,
                        group.title,
                        query,
                        ngettext("%(number)s chapter", "%(number)s chapters", len(group.chapters))
                        % {"number": intcomma(len(group.chapters))},
                        "group",
                    )
                )
                members[name] = group.chapters
            columns.append(BoxColumn(gettext("Grade %(grade)s") % {"grade": grade}, boxes))
        return Drawing(columns, self._links(members))

    def by_grade(self, chapters: Collection[Chapter], marked: Mapping[str, str] | None = None) -> Drawing:
        """Draws chapters in a column for each grade. `marked` labels some by id, and the others are then dimmed."""
        columns = []
        for grade, some in groupby(sorted(chapters, key=lambda each: self.place[each.id]), lambda each: each.grade):
            boxes = [self._marked_box(chapter, marked) for chapter in some]
            columns.append(BoxColumn(gettext("Grade %(grade)s") % {"grade": grade}, boxes))
        links = self._links({self._name(chapter): [chapter] for chapter in sorted(chapters, key=self._name)})
        return Drawing(untangled(columns, links), links)

    def with_neighbours(self, chapters: Sequence[Chapter]) -> list[Chapter]:
        """The chapters with those most linked to them, as far as each grade's column has room."""
        needed = Counter(notion for chapter in chapters for notion in chapter.prerequisites)
        taught = Counter(notion for chapter in chapters for notion in chapter.expected)
        asked, ties = {chapter.id for chapter in chapters}, Counter[str]()
        for wanted, carriers in ((needed, self.catalogue.teaching), (taught, self.catalogue.needing)):
            for notion, count in wanted.items():
                for other in carriers(notion):
                    ties[other.id] += count
        heights, near = Counter(chapter.grade for chapter in chapters), []
        for other in (self.chapters[id] for id, _ in ties.most_common() if id not in asked):
            heights[other.grade] += 1
            if heights[other.grade] <= _ROWS_WITH_NEIGHBOURS:
                near.append(other)
        return [*chapters, *near[:_NEIGHBOURS]]

    def _marked_box(self, chapter: Chapter, marked: Mapping[str, str] | None) -> MapBox:
        code = chapter.id if len(chapter.title) > LONG_TITLE else ""  # titles that are cut short may all begin alike
        box = MapBox(self._name(chapter), chapter.title, {"chapter": chapter.id}, code)
        if marked is not None:
            return replace(box, detail=marked.get(chapter.id, code), look="found" if chapter.id in marked else "near")
        return box if chapter.notions else replace(box, detail=gettext("No tags yet"), look="near")

    def _name(self, chapter: Chapter) -> str:
        return f"c{self.place[chapter.id]}"

    def _links(self, members: Mapping[str, Sequence[Chapter]]) -> Links:
        """The links between boxes. `members` gives each box's chapters, which are all of one grade."""
        providers = defaultdict(list)
        for name, chapters in members.items():
            for notion in {notion for chapter in chapters for notion in chapter.expected}:
                providers[notion].append((name, chapters[0].grade))
        links: dict[tuple[str, str], int] = {}
        for name, chapters in members.items():
            grade = chapters[0].grade
            shared = Counter(
                provider
                for notion in dict.fromkeys(notion for chapter in chapters for notion in chapter.prerequisites)
                for provider, taught_in in providers[notion]
                if provider != name and self.feeds(notion, taught_in, grade)
            )
            links |= {(provider, name): count for provider, count in shared.most_common(_LINKS_IN)}
        return links
