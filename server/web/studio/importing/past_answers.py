"""Adding a file of past answers after a preview, and undoing that. Not for experts: it writes to students' records."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from server.accounts.models import Role
from server.courses.import_plan import Options
from server.courses.models import Course
from server.courses.scratch import OF_ANSWERS
from server.traces.models import imports_of
from server.web.shared.doubts import changed_answers
from server.web.shared.limits import takes_up_to
from server.web.shared.params import chosen
from server.web.shared.roles import PageRequest, only_for
from server.web.studio.access import address, show, studio_page
from server.web.studio.importing import jobs, work
from server.web.studio.importing.files import LARGEST_ANSWERS, ROOM_FOR_THE_FORM, received, start_form
from server.web.studio.importing.uploads import Upload

_FAULTS = "answers_faults"
_BYTES_AN_ANSWER = 20


@takes_up_to(LARGEST_ANSWERS + ROOM_FOR_THE_FORM)
@only_for(Role.ADMIN)
@studio_page
def upload(request: PageRequest, course: Course) -> HttpResponse:
    return start_form(request, course, _FAULTS, lambda: _previewed(request, received(request, course, Options())))


@only_for(Role.ADMIN)
@studio_page
def preview(request: PageRequest, course: Course) -> HttpResponse:
    if request.method != "POST" and "job" in request.GET:
        return start_form(request, course, _FAULTS, HttpResponse)
    if not (file := Upload.find(course, request.user, request.GET.get("upload", ""), "outcome")):
        messages.error(request, gettext(work.ANSWERS_GONE))
        return redirect("studio:import", course.slug)
    if request.method == "POST":
        return start_form(request, course, _FAULTS, lambda: _decided(request, file))
    shown = {"upload": file.token, "summary": file.summary(), "outcome": file.read("outcome", dict[str, Any])}
    return show(request, course, "importing/answers", shown)


@only_for(Role.ADMIN)
@studio_page
def undo(request: PageRequest, course: Course) -> HttpResponse:
    def take_out() -> HttpResponse:
        file = chosen(imports_of(course), request.POST, "file")
        size = _BYTES_AN_ANSWER * sum(file.people.values_list("count", flat=True))
        return jobs.run(request, course, size, work.undo_answers, file.pk)

    return start_form(request, course, _FAULTS, take_out)


def _previewed(request: PageRequest, file: Upload) -> HttpResponse:
    file.write_bytes(OF_ANSWERS, b"")
    return jobs.run(request, file.course, _size(file), work.preview_answers, file.token)


def _decided(request: PageRequest, file: Upload) -> HttpResponse:
    summary = file.summary()
    if "cancel" in request.POST:
        file.discard()
        return redirect("studio:import", file.course.slug)
    if changed := changed_answers(summary.doubts, request.POST):
        return _previewed(request, file.again(replace(summary.options, answers=summary.options.answers | changed)))
    if "reread" in request.POST:
        return redirect(address(file.course, "answers_preview", upload=file.token))
    return jobs.run(request, file.course, _size(file), work.add_answers, file.token)


def _size(file: Upload) -> int:
    return file.size + jobs.size_of(file.course)
