"""One notion: where it is used, renaming it, merging it with others, and removing it."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from notions.course.content import Notion
from notions.errors import Refused
from server.courses.editing import draft_rows
from server.courses.models import Course
from server.courses.notions import (
    MOST_MERGED,
    NameTaken,
    edit_notion,
    merge_notions,
    questions_naming,
    remove_notion,
    rows_naming,
)
from server.infra.merging import marks_of
from server.web.shared.journal import undoable
from server.web.shared.replies import refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import catalogue_of
from server.web.studio.tagging.forms import NotionForm
from server.web.studio.tagging.notion_picker import chosen


@studio_page
def notion(request: PageRequest, course: Course) -> HttpResponse:
    own = catalogue_of(course).notion(request.GET.get("notion", ""))
    if request.method != "POST":
        return _page(request, course, own, {})
    form = NotionForm(request.POST)
    try:
        if request.POST.get("do") == "merge":
            return redirect(address(course, "merge_notions", notion=[own.id, _other(request, course, own).id]))
        if request.POST.get("do") == "remove":
            with transaction.atomic(), undoable(request, *draft_rows(course, rows_naming(course, [own.id]))):
                remove_notion(course, own.id)
            messages.success(request, gettext("Removed “%(title)s”.") % {"title": own.title})
            return redirect(address(course, "notions"))
        edit_notion(course, Notion(own.id, **form.read()), request.POST.get("drawn_from", ""))
    except Refused as error:
        shown, status = refusal(error)
        if isinstance(error, NameTaken):
            shown["merge_instead"] = address(course, "merge_notions", notion=[own.id, error.holder])
        return _page(request, course, own, shown if "do" in request.POST else shown | {"form": form}, status)
    messages.success(request, gettext("Saved “%(title)s”.") % {"title": form.read()["title"]})
    return redirect(address(course, "notion", notion=own.id))


@studio_page
def merge(request: PageRequest, course: Course) -> HttpResponse:
    """Asks which of the notions in the address stays."""
    catalogue = catalogue_of(course)
    merged = {id: catalogue.notion(id) for id in request.GET.getlist("notion")}
    if not 2 <= len(merged) <= MOST_MERGED:
        raise Http404
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            if (into := request.POST.get("into", "")) not in merged:
                raise Refused(gettext("Choose the notion to keep."))
            with transaction.atomic(), undoable(request, *draft_rows(course, rows_naming(course, merged))):
                merge_notions(course, merged, into)
        except Refused as error:
            shown, status = refusal(error)
        else:
            messages.success(
                request,
                gettext("Merged %(number)s notions into “%(title)s”.")
                % {"number": len(merged), "title": merged[into].title},
            )
            return redirect(address(course, "notion", notion=into))
    most_used_first = sorted(merged.values(), key=lambda each: -catalogue.uses(each.id))
    shown["rows"] = [(n, len(catalogue.teaching(n.id)), len(catalogue.needing(n.id))) for n in most_used_first]
    return show(request, course, "tagging/merge_notions", shown, status)


def _other(request: PageRequest, course: Course, own: Notion) -> Notion:
    other = chosen(catalogue_of(course), request.POST)
    if other.id == own.id:
        raise Refused(gettext("Choose another notion to merge this one with."))
    return other


def _page(request: PageRequest, course: Course, own: Notion, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    catalogue = catalogue_of(course)
    page = {
        "notion": own,
        "form": NotionForm(initial=vars(own)),
        "drawn_from": marks_of(vars(own)),
        "carriers": {"expected": catalogue.teaching(own.id), "prerequisites": catalogue.needing(own.id)},
        "questions": len(questions_naming(course, [own.id])),
        "units": catalogue.groups("unit"),
        "areas": catalogue.groups("area"),
    }
    return show(request, course, "tagging/notion", page | shown, status)
