"""The list of chapters: search, add, reorder, and act on many at once."""

from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy, ngettext

from notions.course.content import Chapter
from notions.errors import Refused
from server.courses.chapters import add_chapter, move_chapter, set_grade
from server.courses.models import Course
from server.courses.tags import tag_chapters, untag_chapters
from server.web.shared.params import page_of
from server.web.shared.replies import refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of
from server.web.studio.tagging.forms import GradeForm, NewChapterForm, selection, ticked
from server.web.studio.tagging.notion_picker import chosen, chosen_or_made, kind_of

_TAGS_SHOWN = 4
_MOST_REMOVED = 50  # their ids travel in an address
_LACKS = {"expected": gettext_lazy("No expected notions"), "prerequisites": gettext_lazy("No prerequisites")}


@studio_page
def chapters(request: PageRequest, course: Course) -> HttpResponse:
    if request.method != "POST":
        return _list(request, course, {})
    adding = NewChapterForm(request.POST) if request.POST.get("do") == "add" else None
    try:
        if adding:
            return redirect(address(course, "chapter", chapter=add_chapter(course, **adding.read())))
        if request.POST.get("do") == "remove":
            return redirect(address(course, "remove_chapters", chapter=_to_remove(request, catalogue_of(course))))
        return _list(request, course, {"news": _act(request, course)})
    except Refused as error:
        shown, status = refusal(error)
        return _list(request, course, {"adding": adding, "adding_error": shown["error"]} if adding else shown, status)


def _ticked(request: PageRequest, catalogue: Catalogue) -> list[str]:
    return ticked(request, [chapter.id for chapter in _found(request, catalogue)], catalogue.chapters, "chapter")


def _to_remove(request: PageRequest, catalogue: Catalogue) -> list[str]:
    ids = _ticked(request, catalogue)
    if len(ids) > _MOST_REMOVED:
        raise Refused(gettext("Remove at most %(most_removed)s chapters at a time.") % {"most_removed": _MOST_REMOVED})
    return ids


def _act(request: PageRequest, course: Course) -> str:
    catalogue, form = catalogue_of(course), request.POST
    for direction, step in (("up", -1), ("down", 1)):
        if direction in form:
            chapter = catalogue.chapter(form[direction])
            place = move_chapter(course, chapter.id, catalogue.place(chapter) + step)
            return gettext("“%(title)s” is now number %(place)s in grade %(grade)s.") % {
                "title": chapter.title,
                "place": place,
                "grade": chapter.grade,
            }
    ids = _ticked(request, catalogue)
    if form.get("do") == "grade":
        grade = GradeForm(form).read()["grade"]
        moved = set_grade(course, ids, grade)
        return ngettext(
            "Moved %(number)s chapter to grade %(grade)s.", "Moved %(number)s chapters to grade %(grade)s.", moved
        ) % {"number": intcomma(moved), "grade": grade}
    kind = kind_of(form)
    if form.get("do") == "untag":
        notion = chosen(catalogue, form)
        removed = untag_chapters(course, ids, kind, notion.id)
        if kind == "expected":
            return ngettext(
                "“%(title)s” is no longer an expected notion of %(number)s chapter.",
                "“%(title)s” is no longer an expected notion of %(number)s chapters.",
                removed,
            ) % {"title": notion.title, "number": intcomma(removed)}
        return ngettext(
            "“%(title)s” is no longer a prerequisite of %(number)s chapter.",
            "“%(title)s” is no longer a prerequisite of %(number)s chapters.",
            removed,
        ) % {"title": notion.title, "number": intcomma(removed)}
    with transaction.atomic():
        notion = chosen_or_made(course, catalogue, form)
        added = tag_chapters(course, ids, kind, notion.id)
    if kind == "expected":
        news = ngettext(
            "“%(title)s” is now an expected notion of %(number)s chapter.",
            "“%(title)s” is now an expected notion of %(number)s chapters.",
            added,
        ) % {"title": notion.title, "number": intcomma(added)}
    else:
        news = ngettext(
            "“%(title)s” is now a prerequisite of %(number)s chapter.",
            "“%(title)s” is now a prerequisite of %(number)s chapters.",
            added,
        ) % {"title": notion.title, "number": intcomma(added)}
    if others := len(ids) - added:
        news += " " + ngettext("%(number)s chapter had it already.", "%(number)s chapters had it already.", others) % {
            "number": intcomma(others)
        }
    return news


def _found(request: PageRequest, catalogue: Catalogue) -> list[Chapter]:
    asked = request.GET
    found = catalogue.find_chapters(asked.get("q", ""))
    if grade := asked.get("grade"):
        found = [chapter for chapter in found if str(chapter.grade) == grade]
    if notion := asked.get("notion"):
        found = [chapter for chapter in found if notion in chapter.notions]
    if (kind := asked.get("lacks", "")) in _LACKS:
        found = [chapter for chapter in found if not getattr(chapter, kind)]
    return found


def _list(request: PageRequest, course: Course, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    catalogue = catalogue_of(course)
    found = _found(request, catalogue)
    page = page_of(request, found)
    questions = course.questions.filter(chapter__in=[chapter.id for chapter in page]).order_by()
    counts = dict(questions.values_list("chapter").annotate(Count("id")))

    def tags(ids: tuple[str, ...]) -> dict[str, Any]:
        return {"first": [catalogue.titles[id] for id in ids[:_TAGS_SHOWN]], "more": len(ids[_TAGS_SHOWN:])}

    listing = {
        "catalogue": catalogue,
        "page": page,
        "rows": [(c, (tags(c.prerequisites), tags(c.expected)), counts.get(c.id, 0)) for c in page],
        "everything": selection([chapter.id for chapter in found]),
        "ticked": set(request.POST.getlist("ticked")),
        "lacks": _LACKS,
        "notion": catalogue.notions.get(request.GET.get("notion", "")),
        # A search hides a chapter's neighbours, so a move would seem to do nothing.
        "can_reorder": not any(request.GET.get(name) for name in ("q", "notion", "lacks")),
        "adding": NewChapterForm(initial={"grade": request.GET.get("grade")}),
    }
    return show(request, course, "tagging/chapters", listing | shown, status)
