"""The page that takes a file in and hands files out."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from typing import IO

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from notions.formats.banks.sheets.template import template
from notions.formats.files import MB
from server.accounts.models import Role
from server.courses.exporting import FORMAT_OF_SUFFIX
from server.courses.import_plan import Options
from server.courses.models import Course
from server.courses.scratch import Scratch
from server.traces.models import imports_of
from server.web.shared.limits import takes_up_to
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.importing import jobs, work
from server.web.studio.importing.previews import planned
from server.web.studio.importing.uploads import Upload

LARGEST_UPLOAD = 100 * MB
LARGEST_ANSWERS = 10 * MB
ROOM_FOR_THE_FORM = 10_000
_FORMAT_NAMES = {"zip": gettext_lazy("a course folder"), "gift": "GIFT", "xml": "Moodle XML"}


@takes_up_to(LARGEST_UPLOAD + ROOM_FOR_THE_FORM)
@studio_page
def start(request: PageRequest, course: Course) -> HttpResponse:
    return start_form(request, course, "file_faults", lambda: planned(request, received(request, course, Options())))


@studio_page
def export(request: PageRequest, course: Course) -> HttpResponse:
    def write() -> HttpResponse:
        if not (format := FORMAT_OF_SUFFIX.get(f".{request.POST.get('format')}")):
            raise Refused(gettext("Choose a format first."))
        return jobs.run(request, course, jobs.size_of(course), work.export_draft, format)

    return start_form(request, course, "export_faults", write)


@studio_page
def exported(request: PageRequest, course: Course) -> HttpResponseBase:
    """What the file could not carry, or with `download` the file itself."""
    if not (scratch := Scratch.find(course, request.user, request.GET.get("export", ""), "export")):
        messages.error(request, gettext("That file is no longer kept. Export the draft again."))
        return redirect("studio:import", course.slug)
    done = scratch.read("export", work.Export)
    name = f"{course.slug}.{done.format}"
    if "download" in request.GET:
        return _download(name, scratch.open("exported"))
    shown = {"export": done, "token": scratch.token, "file": name, "format": _FORMAT_NAMES[done.format]}
    return show(request, course, "importing/export", shown)


@studio_page
def question_template(request: PageRequest, course: Course) -> HttpResponseBase:
    return _download("questions.xlsx", BytesIO(template()))


def start_form(request: PageRequest, course: Course, faults: str, begin: Callable[[], HttpResponse]) -> HttpResponse:
    """Handles one of the page's three forms. A refusal is shown in that form, at once or when its job ends."""
    try:
        if request.method == "POST":
            return begin()
        return jobs.follow(request, course) if "job" in request.GET else _page(request, course)
    except Refused as error:
        return _page(request, course, **{faults: error})


def received(request: PageRequest, course: Course, options: Options) -> Upload:
    options = replace(options, chapter=request.GET.get("chapter", options.chapter))
    if not (file := request.FILES.get("file")):
        if not (pasted := request.POST.get("pasted", "")).strip():
            raise Refused(gettext("Choose a file first."))
        text = BytesIO(codecs.BOM_UTF8 + pasted.encode())
        return Upload.receive(course, request.user, "Pasted text.txt", text, options)
    if not file.size:
        raise Refused(gettext("%(name)s is empty.") % {"name": file.name})
    return Upload.receive(course, request.user, file.name or "", file, options)


def _page(request: PageRequest, course: Course, **faults: Refused) -> HttpResponse:
    shown = {
        "earlier": course.bank_files.order_by("-imported").values("name", "imported")[:5],
        "has_chapters": course.chapters.exists(),
        "has_questions": course.questions.exists(),
        "answer_files": imports_of(course) if request.user.role == Role.ADMIN else (),
        "largest": LARGEST_UPLOAD // MB,
        "largest_answers": LARGEST_ANSWERS // MB,
    }
    lines = {name: str(error).splitlines() for name, error in faults.items()}
    return show(request, course, "importing/start", shown | lines, 400 if faults else 200)


def _download(name: str, file: IO[bytes]) -> FileResponse:
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")
