"""Removing chapters, after asking what becomes of their questions and lessons."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from notions.errors import Refused
from server.courses.chapters import contents_of, remove_chapters
from server.courses.models import Course
from server.web.shared.replies import refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of


@studio_page
def remove(request: PageRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    leaving = {id: catalogue.chapter(id) for id in request.GET.getlist("chapter")}
    if not leaving:
        raise Http404
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            heir = _heir(request, catalogue)
            remove_chapters(course, leaving, heir, request.POST.get("drawn_from", ""))
        except Refused as error:
            shown, status = refusal(error)
        else:
            what = f"{len(leaving)} chapters" if len(leaving) > 1 else f"“{next(iter(leaving.values())).title}”"
            where = f" The questions and lessons are now in “{catalogue.chapters[heir].title}”." if heir else ""
            messages.success(request, f"Removed {what}.{where}")
            return redirect(address(course, "chapters"))
    shown |= {
        "leaving": list(leaving.values()),
        "staying": [chapter for id, chapter in catalogue.chapters.items() if id not in leaving],
        "contents": contents_of(course, leaving),
        "heir": request.POST.get("heir"),
    }
    return show(request, course, "tagging/remove_chapters", shown, status)


def _heir(request: PageRequest, catalogue: Catalogue) -> str | None:
    if request.POST.get("fate") == "retire":
        return None
    if (heir := request.POST.get("heir", "")) not in catalogue.chapters:
        raise Refused("Choose the chapter that takes the questions and lessons, or choose to retire them.")
    return heir
