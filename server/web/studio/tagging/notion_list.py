"""The list of notions, by area and unit: search, add, group, and choose some to merge."""

from collections.abc import Callable
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy, ngettext

from notions.course.content import Notion
from notions.errors import Refused
from notions.plain import searchable
from server.courses.models import Course
from server.courses.notions import MOST_MERGED, create_notion, group_notions
from server.web.shared.params import page_of
from server.web.shared.replies import refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of
from server.web.studio.tagging.forms import GroupForm, selection, ticked

_FILTERS: dict[str, tuple[Promise, Callable[[Catalogue, Notion], bool]]] = {
    "untaught": (
        gettext_lazy("Needed but not taught"),
        lambda known, n: bool(known.needing(n.id) and not known.teaching(n.id)),
    ),
    "unused": (gettext_lazy("On no chapter"), lambda known, n: not known.uses(n.id)),
    "ungrouped": (gettext_lazy("In no unit or area"), lambda _, n: not (n.unit or n.area)),
}


@studio_page
def notions(request: PageRequest, course: Course) -> HttpResponse:
    if request.method != "POST":
        return _list(request, course, {})
    try:
        if request.POST.get("do") == "add":
            notion = create_notion(course, request.POST.get("title", ""))
            return _list(request, course, {"added": notion})
        catalogue = catalogue_of(course)
        ids = ticked(request, [notion.id for notion in _found(request, catalogue)], catalogue.notions, "notion")
        if request.POST.get("do") != "merge":
            return _list(request, course, {"news": _group(request, course, ids)})
        if not 2 <= len(ids) <= MOST_MERGED:
            raise Refused(gettext("Tick from 2 to %(most_merged)s notions to merge.") % {"most_merged": MOST_MERGED})
        return redirect(address(course, "merge_notions", notion=ids))
    except Refused as error:
        shown, status = refusal(error)
        return _list(request, course, {"adding_error": shown["error"]} if "title" in request.POST else shown, status)


def _group(request: PageRequest, course: Course, ids: list[str]) -> str:
    count = len(ids)
    if request.POST.get("do") == "ungroup":
        group_notions(course, ids, {"unit": "", "area": ""})
        return ngettext(
            "Took %(number)s notion out of any unit and area.",
            "Took %(number)s notions out of any unit and area.",
            count,
        ) % {"number": intcomma(count)}
    groups = {field: name for field, name in GroupForm(request.POST).read().items() if name}
    if not groups:
        raise Refused(gettext("Type the name of a unit, of an area, or of both."))
    group_notions(course, ids, groups)
    unit, area = groups.get("unit"), groups.get("area")
    if unit and area:
        return ngettext(
            "Put %(number)s notion in the unit “%(unit)s” and the area “%(area)s”.",
            "Put %(number)s notions in the unit “%(unit)s” and the area “%(area)s”.",
            count,
        ) % {"number": intcomma(count), "unit": unit, "area": area}
    if unit:
        return ngettext(
            "Put %(number)s notion in the unit “%(unit)s”.", "Put %(number)s notions in the unit “%(unit)s”.", count
        ) % {"number": intcomma(count), "unit": unit}
    return ngettext(
        "Put %(number)s notion in the area “%(area)s”.", "Put %(number)s notions in the area “%(area)s”.", count
    ) % {"number": intcomma(count), "area": area}


def _found(request: PageRequest, catalogue: Catalogue) -> list[Notion]:
    found = catalogue.find_notions(request.GET.get("q", ""))
    for field in ("area", "unit"):
        if name := request.GET.get(field):
            found = [notion for notion in found if getattr(notion, field) == name]
    if only := _FILTERS.get(request.GET.get("only", "")):
        found = [notion for notion in found if only[1](catalogue, notion)]
    return sorted(found, key=lambda n: (not n.area, n.area, not n.unit, n.unit, searchable(n.title)))


def _list(request: PageRequest, course: Course, shown: dict[str, Any], status: int = 200) -> HttpResponse:
    catalogue = catalogue_of(course)
    found = _found(request, catalogue)
    page = page_of(request, found)
    listing = {
        "catalogue": catalogue,
        "page": page,
        "rows": [(n, len(catalogue.teaching(n.id)), len(catalogue.needing(n.id))) for n in page],
        "everything": selection([notion.id for notion in found]),
        "ticked": set(request.POST.getlist("ticked")),
        "filters": {name: label for name, (label, _) in _FILTERS.items()},
        "units": catalogue.groups("unit"),
        "areas": catalogue.groups("area"),
        "grouping": GroupForm(initial=request.POST.dict()),
    }
    return show(request, course, "tagging/notions", listing | shown, status)
