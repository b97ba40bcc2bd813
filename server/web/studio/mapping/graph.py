"""The graph's page: the whole course, or the chapter, notion, group or search that the address names."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext, pgettext
from django.views.decorators.http import require_safe

from notions.course.content import Chapter
from notions.errors import Refused
from server.courses.models import Course
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.mapping.course_map import CourseMap
from server.web.studio.mapping.focus import focus_on
from server.web.studio.tagging.catalogue import catalogue_of

_A_PAGE = 16  # chapters asked for
_LONGEST_SEARCH = 200


@studio_page
@require_safe
def graph(request: PageRequest, course: Course) -> HttpResponse:
    course_map, status = CourseMap(catalogue_of(course)), 200
    try:
        shown = _asked_for(course_map, request.GET)
    except Refused as refusal:
        shown, status = _whole(course_map) | {"error": str(refusal)}, 404
    return show(request, course, "mapping/graph", shown | {"total": len(course_map.chapters)}, status)


def _asked_for(course_map: CourseMap, query: QueryDict) -> dict[str, Any]:
    page = query.get("page")
    if key := query.get("chapter"):
        if key not in course_map.chapters:
            raise Refused(gettext("That chapter is not in the course any more. Here is the whole course."))
        return {"chapter": course_map.chapters[key], "drawing": focus_on(course_map, course_map.chapters[key])}
    if notion := query.get("notion"):
        if notion not in course_map.notions:
            raise Refused(gettext("That notion has been merged or removed. Here is the whole course."))
        some = _some(course_map, course_map.carrying(notion), page, lambda each: _role(each, notion), neighbours=False)
        return some | {"heading": course_map.title_of(notion), "notion": notion}
    if words := query.get("q", "").strip()[:_LONGEST_SEARCH]:
        return _some(course_map, course_map.search(words), page, lambda _: pgettext("chapter", "Found")) | {
            "heading": gettext("“%(words)s”") % {"words": words},
            "words": words,
        }
    if "grade" in query:
        grade, number = (_number(query.get(name, "")) for name in ("grade", "group"))
        groups = course_map.groups(grade)
        if not 0 <= number < len(groups):
            raise Refused(gettext("That group is not in the course any more. Here is the whole course."))
        some = _some(course_map, groups[number].chapters, page, lambda _: gettext("In this group"))
        return some | {
            "heading": gettext("Grade %(grade)s: %(title)s") % {"grade": grade, "title": groups[number].title}
        }
    return _whole(course_map)


def _whole(course_map: CourseMap) -> dict[str, Any]:
    if not course_map.chapters:
        return {}
    return {
        "drawing": course_map.by_grade(course_map.chapters.values()) if course_map.fits else course_map.overview(),
        "grouped": not course_map.fits,
    }


def _some(
    course_map: CourseMap,
    chapters: Sequence[Chapter],
    number: str | None,
    mark: Callable[[Chapter], str],
    neighbours: bool = True,
) -> dict[str, Any]:
    page = Paginator(chapters, _A_PAGE).get_page(number)
    drawn = course_map.with_neighbours(list(page)) if neighbours else list(page)
    return {
        "page": page,
        "drawing": course_map.by_grade(drawn, {each.id: mark(each) for each in page}) if drawn else None,
    }


def _role(chapter: Chapter, notion: str) -> str:
    if notion not in chapter.expected:
        return gettext("Needs it")
    return gettext("Needs and teaches it") if notion in chapter.prerequisites else gettext("Teaches it")


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 4 else -1
