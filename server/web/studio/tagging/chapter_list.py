"""The list of chapters: search, add, reorder, and act on many at once."""

from typing import Any

from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect

from notions.course.content import Chapter
from notions.errors import Refused
from server.courses.chapters import add_chapter, move_chapter, set_grade
from server.courses.models import Course
from server.courses.tags import tag_chapters, untag_chapters
from server.infra.wording import counted
from server.web.shared.params import page_of
from server.web.shared.replies import refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of
from server.web.studio.tagging.forms import GradeForm, NewChapterForm, selection, ticked
from server.web.studio.tagging.notion_picker import chosen, chosen_or_made, kind_of

_TAGS_SHOWN = 4
_MOST_REMOVED = 50  # their ids travel in an address
_LACKS = {"expected": "No expected notions", "prerequisites": "No prerequisites"}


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
        raise Refused(f"Remove at most {_MOST_REMOVED} chapters at a time.")
    return ids


def _act(request: PageRequest, course: Course) -> str:
    catalogue, form = catalogue_of(course), request.POST
    for direction, step in (("up", -1), ("down", 1)):
        if direction in form:
            chapter = catalogue.chapter(form[direction])
            place = move_chapter(course, chapter.id, catalogue.place(chapter) + step)
            return f"“{chapter.title}” is now number {place} in grade {chapter.grade}."
    ids = _ticked(request, catalogue)
    if form.get("do") == "grade":
        grade = GradeForm(form).read()["grade"]
        return f"Moved {counted(set_grade(course, ids, grade), 'chapter')} to grade {grade}."
    kind = kind_of(form)
    role = "an expected notion" if kind == "expected" else "a prerequisite"
    if form.get("do") == "untag":
        notion = chosen(catalogue, form)
        removed = untag_chapters(course, ids, kind, notion.id)
        return f"“{notion.title}” is no longer {role} of {counted(removed, 'chapter')}."
    with transaction.atomic():
        notion = chosen_or_made(course, catalogue, form)
        added = tag_chapters(course, ids, kind, notion.id)
    others = f" {counted(len(ids) - added, 'chapter')} had it already." if added < len(ids) else ""
    return f"“{notion.title}” is now {role} of {counted(added, 'chapter')}.{others}"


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
