"""The drawings of a course: all of it by grade, some chapters with their neighbours, or one chapter in focus."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

from notions.course import Chapter, Course
from server.studio.mapping.drawing import Box, Column, Drawing, Links, untangled

MOST_BOXES = 120  # beyond this, chapters are drawn in groups
MOST_ROWS = 24
_GROUPS_A_GRADE = 12
_NEIGHBOURS = 30
_NEIGHBOURS_A_GRADE = 8
_A_SIDE = 12  # chapters before and after the one in focus
_LINKS_IN = 12  # to each box: the strongest


@dataclass(frozen=True)
class Group:
    title: str
    chapters: Sequence[Chapter]


class Atlas:
    def __init__(self, course: Course) -> None:
        self.chapters = {chapter.id: chapter for chapter in sorted(course.chapters, key=lambda each: each.grade)}
        self.notions = {notion.id: notion for notion in course.notions}
        self._place = {chapter: place for place, chapter in enumerate(self.chapters)}
        self._teachers: dict[str, list[Chapter]] = defaultdict(list)
        self._needers: dict[str, list[Chapter]] = defaultdict(list)
        for chapter in self.chapters.values():
            for notion in chapter.expected:
                self._teachers[notion].append(chapter)
            for notion in chapter.prerequisites:
                self._needers[notion].append(chapter)

    @property
    def fits(self) -> bool:
        grades = Counter(chapter.grade for chapter in self.chapters.values())
        return len(self.chapters) <= MOST_BOXES and max(grades.values(), default=0) <= MOST_ROWS

    def title_of(self, notion: str) -> str:
        return self.notions[notion].title if notion in self.notions else notion

    def search(self, words: str) -> list[Chapter]:
        """The chapters that have every word in their title, their id or their notions, whatever its case and accents."""
        wanted, names = _folded(words).split(), {id: _folded(f"{id} {n.title}") for id, n in self.notions.items()}
        texts = (
            (each, " ".join([_folded(f"{each.id} {each.title}"), *(names.get(n, n) for n in each.notions)]))
            for each in self.chapters.values()
        )
        return [chapter for chapter, text in texts if all(word in text for word in wanted)]

    def carrying(self, notion: str) -> list[Chapter]:
        """Those that teach it come first."""
        return list(dict.fromkeys(self._teachers[notion] + self._needers[notion]))

    def groups(self, grade: int) -> list[Group]:
        """By unit or by area where that gives a few groups, or else in runs that follow the course's order."""
        chapters = [chapter for chapter in self.chapters.values() if chapter.grade == grade]
        for level in ("unit", "area"):
            named = defaultdict(list)
            for chapter in chapters:
                names = Counter(getattr(self.notions[n], level) for n in chapter.expected if n in self.notions)
                named[next((name for name, _ in names.most_common() if name), "Other")].append(chapter)
            if 1 < len(named) <= _GROUPS_A_GRADE:
                return [Group(name, named[name]) for name in sorted(named)]
        size = max(_GROUPS_A_GRADE, ceil(len(chapters) / _GROUPS_A_GRADE))
        runs = [chapters[start : start + size] for start in range(0, len(chapters), size)]
        return [Group(f"{run[0].title} …" if run[1:] else run[0].title, run) for run in runs]

    def overview(self) -> Drawing:
        columns, members = [], {}
        for grade in dict.fromkeys(chapter.grade for chapter in self.chapters.values()):
            boxes = []
            for number, group in enumerate(self.groups(grade)):
                name, query = f"g{grade}-{number}", {"grade": grade, "group": number}
                boxes.append(Box(name, group.title, query, _counted(len(group.chapters), "chapter"), "group"))
                members[name] = group.chapters
            columns.append(Column(f"Grade {grade}", boxes))
        return Drawing(columns, self._links(members))

    def by_grade(self, chapters: Collection[Chapter], marked: Mapping[str, str] | None = None) -> Drawing:
        """`marked` has a word for each chapter that was asked for. The others are then drawn plainer."""
        columns = []
        for grade, some in groupby(sorted(chapters, key=lambda each: self._place[each.id]), lambda each: each.grade):
            boxes = [self._marked_box(chapter, marked) for chapter in some]
            columns.append(Column(f"Grade {grade}", boxes))
        links = self._links({self._name(chapter): [chapter] for chapter in sorted(chapters, key=self._name)})
        ordered = untangled(columns, links)
        return Drawing([replace(c, boxes=sorted(c.boxes, key=lambda b: b.look != "found")) for c in ordered], links)

    def with_neighbours(self, chapters: Sequence[Chapter]) -> list[Chapter]:
        """Adds those most linked to them."""
        needed = Counter(notion for chapter in chapters for notion in chapter.prerequisites)
        taught = Counter(notion for chapter in chapters for notion in chapter.expected)
        asked, ties = {chapter.id for chapter in chapters}, Counter[str]()
        for wanted, carriers in ((needed, self._teachers), (taught, self._needers)):
            for notion, count in wanted.items():
                for other in carriers[notion]:
                    ties[other.id] += count
        by_grade: dict[int, list[Chapter]] = defaultdict(list)
        for id, _ in ties.most_common():
            other = self.chapters[id]
            if id not in asked and len(by_grade[other.grade]) < _NEIGHBOURS_A_GRADE:
                by_grade[other.grade].append(other)
        near = sorted((each for some in by_grade.values() for each in some), key=lambda each: -ties[each.id])
        return [*chapters, *near[:_NEIGHBOURS]]

    def focus(self, chapter: Chapter) -> Drawing:
        """Who teaches what it needs, on the left; who needs what it teaches, on the right."""
        before, needs, taught = self._side(chapter, "before", chapter.prerequisites, self._teachers)
        after, teaches, needed = self._side(chapter, "after", chapter.expected, self._needers)
        middle = Column("This chapter", [Box("focus", chapter.title, {}, f"Grade {chapter.grade}", "focus")])
        links = [*taught, *((box.name, "focus") for box in needs), *(("focus", box.name) for box in teaches)]
        columns = before, Column("Prerequisites", needs), middle, Column("Expected", teaches), after
        return Drawing(columns, dict.fromkeys(links + [link[::-1] for link in needed], 1), chain=True)

    def _side(
        self, chapter: Chapter, side: str, notions: Sequence[str], carriers: Mapping[str, list[Chapter]]
    ) -> tuple[Column, list[Box], list[tuple[str, str]]]:
        """The chapters on one side, the notions that lead to them, and links from the first to the second."""
        here = self._place[chapter.id]
        others = {notion: [each for each in carriers[notion] if each.id != chapter.id] for notion in notions}
        turns = sorted(  # each notion's nearest chapter, then each one's second nearest
            (turn, abs(self._place[each.id] - here), each.id)
            for some in others.values()
            for turn, each in enumerate(sorted(some, key=lambda each: abs(self._place[each.id] - here)))
        )
        every = list(dict.fromkeys(id for *_, id in turns))
        rows = {id: row for row, id in enumerate(sorted(every[:_A_SIDE], key=self._place.__getitem__))}
        drawn = {notion: [each.id for each in some if each.id in rows] for notion, some in others.items()}
        ordered = sorted(
            notions, key=lambda n: sum(map(rows.__getitem__, drawn[n])) / len(drawn[n]) if drawn[n] else 99
        )
        boxes = [self._notion_box(f"{side}-n{row}", side, n, len(others[n])) for row, n in enumerate(ordered)]
        links = [(f"{side}-{rows[id]}", box.name) for n, box in zip(ordered, boxes, strict=True) for id in drawn[n]]
        chapters = [self._side_box(f"{side}-{row}", side, self.chapters[id], chapter) for id, row in rows.items()]
        more = f"{len(every) - len(rows):,} more: open a notion to see them." if len(every) > len(rows) else ""
        return Column("Builds on" if side == "before" else "Leads to", chapters, more), boxes, links

    def _side_box(self, name: str, side: str, chapter: Chapter, focus: Chapter) -> Box:
        box = Box(name, chapter.title, {"chapter": chapter.id}, f"Grade {chapter.grade}")
        return replace(box, detail=f"{box.detail} (later)") if side == "before" and chapter.grade > focus.grade else box

    def _notion_box(self, name: str, side: str, notion: str, others: int) -> Box:
        box = Box(name, self.title_of(notion), {"notion": notion}, look="notion")
        if side == "before" and not self._teachers[notion]:
            return replace(box, detail="No chapter teaches it", look="notion gap")
        verb = "Taught in" if side == "before" else "Needed in"
        return replace(box, detail=f"{verb} {_counted(others, 'chapter')}") if others else box

    def _marked_box(self, chapter: Chapter, marked: Mapping[str, str] | None) -> Box:
        box = Box(self._name(chapter), chapter.title, {"chapter": chapter.id})
        if marked is not None:
            return replace(box, detail=marked.get(chapter.id, ""), look="found" if chapter.id in marked else "near")
        return box if chapter.notions else replace(box, detail="No tags yet", look="near")

    def _name(self, chapter: Chapter) -> str:
        return f"c{self._place[chapter.id]}"

    def _links(self, members: Mapping[str, Sequence[Chapter]]) -> Links:
        """Between boxes of one chapter or many. A later grade's teaching counts only if nothing earlier teaches it."""
        teachers = defaultdict(list)
        for name, chapters in members.items():
            for notion in {notion for chapter in chapters for notion in chapter.expected}:
                teachers[notion].append((name, chapters[0].grade))
        links = {}
        for name, chapters in members.items():
            grade = chapters[0].grade
            shared = Counter(
                teacher
                for notion in dict.fromkeys(notion for chapter in chapters for notion in chapter.prerequisites)
                for teacher, taught_in in teachers[notion]
                if teacher != name and taught_in <= max(grade, self._teachers[notion][0].grade)
            )
            links |= {(teacher, name): count for teacher, count in shared.most_common(_LINKS_IN)}
        return links


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
