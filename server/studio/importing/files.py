"""The page that takes a file in and hands files out."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from notions.errors import Refused
from notions.formats.banks.sheets_template import template
from notions.formats.files import MB
from server.accounts.models import Role
from server.cli.command import counted
from server.courses.drafts import load_draft
from server.courses.exporting import FORMAT_OF_SUFFIX, as_file, not_carried
from server.courses.import_plan import Options
from server.courses.models import Course
from server.guards.limits import takes_up_to
from server.pages.roles import PageRequest, only_for
from server.studio.access import show, studio_page
from server.studio.importing.previews import to_preview
from server.studio.importing.uploads import Upload, saved

LARGEST_UPLOAD = 100 * MB
LARGEST_ANSWERS = 10 * MB  # what a request can store before a browser gives up on it
_ROOM_FOR_THE_FORM = 10_000
_MOST_MESSAGES = 20
_LOSSY_FORMATS = {"gift": "GIFT", "xml": "Moodle XML"}


@takes_up_to(LARGEST_UPLOAD + _ROOM_FOR_THE_FORM)
@studio_page
def start(request: PageRequest, course: Course) -> HttpResponse:
    if request.method != "POST":
        return _page(request, course)
    try:
        file = _chosen(request)
        options = Options(chapter=request.GET.get("chapter", ""))
        return to_preview(course, Upload.receive(course, request.user, file.name or "", file.chunks(), options))
    except Refused as error:
        return _page(request, course, file_faults=error)


@takes_up_to(LARGEST_ANSWERS + _ROOM_FOR_THE_FORM)
@only_for(Role.ADMIN)
@studio_page
@require_POST
def answers(request: PageRequest, course: Course) -> HttpResponse:
    """Not for experts: it writes to students' own records, for good."""
    from server.traces.importing import import_answers  # a server that only syncs need not load the fitting code

    try:
        file = _chosen(request)
        with TemporaryDirectory() as folder, saved(Path(folder), file.name or "", file.chunks()) as path:
            done = import_answers(path, course, time.time(), lambda step: None)
    except Refused as error:
        return _page(request, course, answers_faults=error)
    messages.success(
        request,
        f"Added {counted(done.added, 'answer')} from {counted(done.students, 'student')}. "
        f"The course already had {done.answers - done.added:,} of the file's answers."
        + (f" Left out {counted(done.erased, 'erased student')}." if done.erased else ""),
    )
    for line in done.left_out[:_MOST_MESSAGES]:
        messages.error(request, f"Left out: {line}")
    if more := done.left_out[_MOST_MESSAGES:]:
        messages.error(request, f"…and {len(more):,} more. `cinq import-answers` lists them all.")
    return redirect("studio:import", course.slug)


@studio_page
def export(request: PageRequest, course: Course) -> HttpResponse:
    if not (format := FORMAT_OF_SUFFIX.get(f".{request.GET.get('format', '')}")):
        raise Http404
    try:
        return _download(f"{course.slug}.{format}", as_file(load_draft(course), format))
    except Refused as error:
        return _page(request, course, export_faults=error)


@studio_page
def before_export(request: PageRequest, course: Course) -> HttpResponse:
    if (format := request.GET.get("format", "")) not in _LOSSY_FORMATS:
        raise Http404
    losses = not_carried(load_draft(course), FORMAT_OF_SUFFIX[f".{format}"])
    return show(
        request, course, "importing/export", {"format": format, "name": _LOSSY_FORMATS[format], "not_carried": losses}
    )


@studio_page
def question_template(request: PageRequest, course: Course) -> HttpResponse:
    return _download("questions.xlsx", template())


def _chosen(request: PageRequest) -> "UploadedFile[bytes]":
    if not (file := request.FILES.get("file")):
        raise Refused("Choose a file first.")
    if not file.size:
        raise Refused(f"{file.name} is empty.")
    return file


def _page(request: PageRequest, course: Course, **faults: Refused) -> HttpResponse:
    shown = {
        "earlier": course.bank_files.order_by("-imported").values("name", "imported")[:5],
        "has_chapters": course.chapters.exists(),
        "has_questions": course.questions.exists(),
        "largest": LARGEST_UPLOAD // MB,
        "largest_answers": LARGEST_ANSWERS // MB,
    }
    lines = {name: str(error).splitlines() for name, error in faults.items()}
    return show(request, course, "importing/start", shown | lines, 400 if faults else 200)


def _download(name: str, data: bytes) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(data, content_type="application/octet-stream", headers={"Content-Disposition": disposition})
