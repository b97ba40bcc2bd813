"""One chapter in focus: who teaches what it needs on the left, and who needs what it teaches on the right."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, ngettext

from notions.course.content import Chapter
from server.web.studio.mapping.course_map import CourseMap
from server.web.studio.mapping.drawing import BoxColumn, Drawing, MapBox

_A_SIDE = 12  # chapters


@dataclass(frozen=True)
class _Side:
    chapters: BoxColumn
    notions: list[MapBox]
    links: list[tuple[str, str]]  # from a chapter to a notion


def focus_on(course_map: CourseMap, chapter: Chapter) -> Drawing:
    grade = chapter.grade
    providers = {
        n: [c for c in course_map.catalogue.teaching(n) if course_map.feeds(n, c.grade, grade)]
        for n in chapter.prerequisites
    }
    needers = {
        n: [c for c in course_map.catalogue.needing(n) if course_map.feeds(n, grade, c.grade)] for n in chapter.expected
    }
    before, after = _side(course_map, chapter, "before", providers), _side(course_map, chapter, "after", needers)
    columns = (
        replace(before.chapters, heading=gettext("Builds on")),
        BoxColumn(gettext("Prerequisites"), before.notions),
        BoxColumn(
            gettext("This chapter"),
            [MapBox("focus", chapter.title, {}, gettext("Grade %(grade)s") % {"grade": grade}, "focus")],
        ),
        BoxColumn(gettext("Expected notions"), after.notions),
        replace(after.chapters, heading=gettext("Leads to")),
    )
    links = [
        *before.links,
        *((box.name, "focus") for box in before.notions),
        *(("focus", box.name) for box in after.notions),
        *((notion, needer) for needer, notion in after.links),
    ]
    return Drawing(columns, dict.fromkeys(links, 1), chain=True)


def _side(course_map: CourseMap, chapter: Chapter, side: str, carriers: Mapping[str, list[Chapter]]) -> _Side:
    others = {notion: [each.id for each in some if each.id != chapter.id] for notion, some in carriers.items()}
    every = _nearest_first(course_map, chapter, others)
    rows = {id: row for row, id in enumerate(sorted(every[:_A_SIDE], key=course_map.place.__getitem__))}
    drawn = {notion: [rows[id] for id in ids if id in rows] for notion, ids in others.items()}
    notions = {
        notion: _notion_box(course_map, f"{side}-n{row}", notion, len(others[notion]) - len(drawn[notion]))
        for row, notion in enumerate(sorted(drawn, key=lambda notion: fmean(drawn[notion] or [_A_SIDE])))
    }
    chapters = []
    for id, row in rows.items():
        other, through = course_map.chapters[id], ", ".join(box.title for n, box in notions.items() if row in drawn[n])
        box = MapBox(
            f"{side}-{row}",
            other.title,
            {"chapter": id},
            gettext("Grade %(grade)s") % {"grade": other.grade},
            through=through,
        )
        is_late = side == "before" and other.grade > chapter.grade
        chapters.append(
            replace(box, detail=gettext("Not until grade %(grade)s") % {"grade": other.grade}, look="gap")
            if is_late
            else box
        )
    left = len(every) - len(rows)
    more = gettext("%(left)s more: open a notion to see them.") % {"left": intcomma(left)} if left else ""
    links = [(f"{side}-{row}", box.name) for notion, box in notions.items() for row in drawn[notion]]
    return _Side(BoxColumn("", chapters, more), list(notions.values()), links)


def _nearest_first(course_map: CourseMap, chapter: Chapter, others: Mapping[str, list[str]]) -> list[str]:
    """Each notion's nearest chapter in the course, then each one's second nearest, and so on."""

    def distance(id: str) -> int:
        return abs(course_map.place[id] - course_map.place[chapter.id])

    turns = ((turn, distance(id), id) for ids in others.values() for turn, id in enumerate(sorted(ids, key=distance)))
    return list(dict.fromkeys(id for *_, id in sorted(turns)))


def _notion_box(course_map: CourseMap, name: str, notion: str, left_out: int) -> MapBox:
    box = MapBox(name, course_map.title_of(notion), {"notion": notion}, look="notion")
    if not course_map.catalogue.teaching(notion):
        return replace(box, detail=gettext("Not taught here"), look="notion gap")
    return (
        replace(
            box,
            detail=ngettext("+ %(number)s chapter", "+ %(number)s chapters", left_out) % {"number": intcomma(left_out)},
        )
        if left_out
        else box
    )
