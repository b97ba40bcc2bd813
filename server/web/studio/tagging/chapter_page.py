"""One chapter: its tags, what they make the app offer, its title and grade, and removing it."""

from typing import Any

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from irt.strategy import Strategy
from notions.course.content import Chapter
from notions.errors import Refused
from server.assignments.cautions import open_work_on
from server.courses.chapters import Details, contents_of, cycle_of_grade, edit_chapter, move_chapter, remove_chapters
from server.courses.editing import draft_rows
from server.courses.models import Course
from server.courses.tags import tag_chapters, untag_chapters
from server.infra.merging import marks_of
from server.web.shared.journal import undoable
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of
from server.web.studio.tagging.forms import ChapterForm
from server.web.studio.tagging.notion_picker import as_first_option, chosen, chosen_or_made, kind_of
from server.web.studio.tagging.preview import preview_of
from server.web.studio.tagging.rulings import rule


@studio_page
def chapter(request: PageRequest, course: Course) -> HttpResponse:
    source = catalogue_of(course).chapter(request.GET.get("chapter", ""))
    if request.method != "POST":
        return _page(request, course, source.id, {})
    form = ChapterForm(request.POST)
    try:
        _save(request, course, source, form.read())
    except Refused as error:
        shown, status = refusal(error)
        return _page(request, course, source.id, {"form": form, "form_error": shown["error"]}, status)
    messages.success(request, gettext("Saved."))
    return redirect(address(course, "chapter", chapter=source.id))


@studio_page
def tags(request: PageRequest, course: Course) -> HttpResponse:
    """Adds or removes a tag, and gives the parts of the page that tags change."""
    source = catalogue_of(course).chapter(request.GET.get("chapter", ""))
    try:
        shown, status = _retag(request, course, source) if request.method == "POST" else {}, 200
    except Refused as error:
        shown, status = refusal(error)
    if not request.htmx:
        return _page(request, course, source.id, shown, status)
    return show(request, course, "tagging/tagged", _live(course, source.id) | shown, status)


@studio_page
def chapter_options(request: PageRequest, course: Course) -> HttpResponse:
    """Fetched when the list is first wanted, since a large course's would slow every chapter's page."""
    return show(request, course, "tagging/chapter_options", {"chapters": catalogue_of(course).chapters.values()})


@studio_page
@require_POST
def rulings(request: PageRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    source = catalogue.chapter(request.GET.get("chapter", ""))
    try:
        news = rule(course, catalogue, source, request.POST)
    except Refused as error:
        shown, status = refusal(error)
        return _page(request, course, source.id, {"ruling_error": shown["error"]}, status)
    return done(request, news, address(course, "chapter", chapter=source.id))


def _save(request: PageRequest, course: Course, source: Chapter, typed: dict[str, Any]) -> None:
    details = Details(typed["title"], typed["grade"], typed["cycle"])
    with transaction.atomic():
        edit_chapter(course, source.id, details, request.POST.get("drawn_from", ""))
        if typed["place"] and str(typed["place"]) != request.POST.get("drawn_place"):
            move_chapter(course, source.id, typed["place"])


def _retag(request: PageRequest, course: Course, source: Chapter) -> dict[str, Any]:
    catalogue, kind = catalogue_of(course), kind_of(request.POST)
    if request.POST.get("do") == "untag":
        notion = chosen(catalogue, request.POST)
        untag_chapters(course, [source.id], kind, notion.id)
        return {
            "news": gettext("Removed “%(title)s”.") % {"title": notion.title},
            "undo": {"kind": kind, "notion": notion.id},
        }
    with transaction.atomic():
        notion = chosen_or_made(course, catalogue, as_first_option(catalogue, request.POST, getattr(source, kind)))
        if not tag_chapters(course, [source.id], kind, notion.id):
            return {"news": gettext("“%(title)s” was there already.") % {"title": notion.title}}
    if notion.id in catalogue.notions:
        return {"news": gettext("Added “%(title)s”.") % {"title": notion.title}}
    return {"news": gettext("Added “%(title)s”, a new notion.") % {"title": notion.title}}


def _live(course: Course, id: str) -> dict[str, Any]:
    catalogue = catalogue_of(course)
    source = catalogue.chapter(id)
    return {
        "chapter": source,
        "prerequisites": [(catalogue.notions[n], not catalogue.teaching(n)) for n in source.prerequisites],
        "expected": [(catalogue.notions[n], False) for n in source.expected],
        "preview": preview_of(course, catalogue, source),
    }


def _page(request: PageRequest, course: Course, id: str, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    catalogue = catalogue_of(course)
    source = catalogue.chapter(id)
    details, place = Details(source.title, source.grade, source.cycle), catalogue.place(source)
    own_cycle = "" if source.cycle == cycle_of_grade(course, source.grade) else source.cycle
    page = {
        "form": ChapterForm(initial=details._asdict() | {"cycle": own_cycle, "place": place}),
        "drawn_from": marks_of(details._asdict() | {"cycle": own_cycle}),
        "drawn_place": request.POST.get("drawn_place", place),
        "cycles": sorted({each.cycle for each in catalogue.chapters.values()} - {""}),
        "previous": catalogue.graph.beside(source, -1),
        "next": catalogue.graph.beside(source, 1),
        "strategies": list(Strategy),
        "rulings": [(each, catalogue.chapters[each.chapter]) for each in source.rulings],
        "questions": course.questions.filter(chapter=id).count(),
        "lessons": len(course.chapters.values_list("lessons", flat=True).get(key=id)),
    }
    return show(request, course, "tagging/chapter", page | _live(course, id) | shown, status)


@studio_page
def remove(request: PageRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    leaving = {id: catalogue.chapter(id) for id in request.GET.getlist("chapter")}
    if not leaving:
        raise Http404
    status, shown = 200, dict[str, Any]()
    if request.method == "POST":
        try:
            heir = _heir(request, catalogue)
            with undoable(request, *draft_rows(course, course.questions.filter(chapter__in=leaving))):
                remove_chapters(course, leaving, heir, request.POST.get("drawn_from", ""))
        except Refused as error:
            shown, status = refusal(error)
        else:
            if len(leaving) > 1:
                news = ngettext("Removed %(number)s chapter.", "Removed %(number)s chapters.", len(leaving)) % {
                    "number": intcomma(len(leaving))
                }
            else:
                news = gettext("Removed “%(title)s”.") % {"title": next(iter(leaving.values())).title}
            if heir:
                news += " " + gettext("The questions and lessons are now in “%(title)s”.") % {
                    "title": catalogue.chapters[heir].title
                }
            messages.success(request, news)
            return redirect(address(course, "chapters"))
    shown |= {
        "leaving": list(leaving.values()),
        "staying": [chapter for id, chapter in catalogue.chapters.items() if id not in leaving],
        "contents": contents_of(course, leaving),
        "heir": request.POST.get("heir"),
    }
    shown["set_work"] = open_work_on(course, leaving)
    return show(request, course, "tagging/remove_chapters", shown, status)


def _heir(request: PageRequest, catalogue: Catalogue) -> str | None:
    if request.POST.get("fate") == "retire":
        return None
    if (heir := request.POST.get("heir", "")) not in catalogue.chapters:
        raise Refused(gettext("Choose the chapter that takes the questions and lessons, or choose to retire them."))
    return heir
