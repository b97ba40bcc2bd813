"""What an uploaded file would change, and the step that changes it."""

from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_noop, pgettext
from django.views.decorators.http import require_POST

from notions.course.content import GRADES
from notions.errors import Refused
from notions.formats.banks.bank import Skipped
from notions.formats.banks.documents.reader import HEADING
from notions.formats.banks.sheets.columns import FIELDS, fault_of
from notions.formats.names import LONGEST_TITLE
from notions.plain import converter
from server.courses.banks.merging import differences
from server.courses.import_plan import ImportPlan, QuestionChange
from server.courses.models import Course
from server.web.shared.doubts import changed_answers
from server.web.shared.media import file_response, media_response
from server.web.shared.params import page_of
from server.web.shared.roles import Page, PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.importing import jobs, work
from server.web.studio.importing.uploads import GONE, Summary, Upload, image_file
from server.web.studio.vocabulary import translated

_A_PAGE = 10
_WORDS_COMPARED = 500
_EDITS_SHOWN = 5
_CHAPTERS_LISTED = 200
_STALE = gettext_noop("The draft changed after this preview was made, so nothing was imported. Here it is again.")
_GROUPS = "changed", "new", "missing", "skipped", "noted", "retired", "same"


class _OptionsForm(forms.Form):
    chapter = forms.CharField(required=False, max_length=LONGEST_TITLE)
    grade = forms.IntegerField(required=False, min_value=GRADES[0], max_value=GRADES[-1])
    corrects = forms.IntegerField(required=False, min_value=0, max_value=2**62)


def planned(request: PageRequest, upload: Upload) -> HttpResponse:
    """Leads to the preview of an upload that was just received."""
    return jobs.run(request, upload.course, _size(upload), work.preview_file, upload.token)


def _size(upload: Upload) -> int:
    """A zip may be a whole course, which is compared with the whole draft."""
    is_zip = upload.name.lower().endswith(".zip")
    return upload.size + (jobs.size_of(upload.course) if is_zip else 0)


def _upload_page(view: Callable[[PageRequest, Course, Upload], HttpResponse]) -> Page:
    @studio_page
    @wraps(view)
    def with_upload(request: PageRequest, course: Course) -> HttpResponse:
        upload = Upload.find(course, request.user, request.GET.get("upload", ""), "summary")
        try:
            if request.method != "POST" and "job" in request.GET:
                return jobs.follow(request, course)
            if upload:
                return view(request, course, upload)
        except Refused as error:
            if upload:
                return _page(request, course, upload, 400, str(error))
        messages.error(request, gettext(GONE))
        return redirect("studio:import", course.slug)

    return with_upload


@_upload_page
def preview(request: PageRequest, course: Course, upload: Upload) -> HttpResponse:
    if request.method != "POST":
        status, fault = (409, gettext(_STALE)) if "stale" in request.GET else (200, "")
        return _page(request, course, upload, status, fault)
    form = _OptionsForm(request.POST)
    if not form.is_valid():
        raise Refused(
            gettext("Give a grade from %(lowest)s to %(highest)s, and a title of up to %(longest_title)s letters.")
            % {"lowest": GRADES[0], "highest": GRADES[-1], "longest_title": LONGEST_TITLE}
        )
    return planned(request, upload.again(replace(upload.summary().options, **form.cleaned_data)))


@_upload_page
def columns(request: PageRequest, course: Course, upload: Upload) -> HttpResponse:
    summary = upload.summary()
    if not summary.columns:
        return redirect(address(course, "import_preview", upload=upload.token))
    if request.method != "POST":
        return _columns_page(request, course, upload, summary, summary.options.columns or {})
    fields = [request.POST.get(f"column-{place}", "") for place in range(len(summary.columns.headings))]
    chosen = {h: field if field in FIELDS else "" for h, field in zip(summary.columns.headings, fields, strict=True)}
    if fault := fault_of(list(chosen.values())):
        return _columns_page(request, course, upload, summary, chosen, fault)
    return planned(request, upload.again(replace(summary.options, columns=(summary.options.columns or {}) | chosen)))


@_upload_page
@require_POST
def confirm(request: PageRequest, course: Course, upload: Upload) -> HttpResponse:
    if "cancel" in request.POST:
        upload.discard()
        return redirect("studio:import", course.slug)
    summary = upload.summary()
    if changed := changed_answers(summary.doubts, request.POST):
        return planned(request, upload.again(replace(summary.options, answers=summary.options.answers | changed)))
    if "reread" in request.POST or not summary.plan:
        return redirect(address(course, "import_preview", upload=upload.token))
    upload.renew()
    ticked = {name: name in request.POST for name in ("retire_missing", "bring_back")}
    return jobs.run(request, course, _size(upload), work.import_file, upload.token, **ticked)


@studio_page
def image(request: PageRequest, course: Course) -> HttpResponseBase:
    """The file's own, or else the draft's."""
    token, name = request.GET.get("upload", ""), request.GET.get("name", "")
    if (upload := Upload.find(course, request.user, token, "summary")) and upload.holds(image_file(name)):
        return file_response(request, upload.read_bytes(image_file(name)))
    if name not in course.media:
        raise Http404
    return media_response(request, course.slug, course.media[name])


def _page(request: PageRequest, course: Course, upload: Upload, status: int = 200, fault: str = "") -> HttpResponse:
    summary = upload.summary()
    if not (summary.plan or summary.columns):
        return show(request, course, "importing/doubts", {"upload": upload.token, "summary": summary})
    if not (plan := summary.plan):
        return _columns_page(request, course, upload, summary, summary.options.columns or {}, fault)
    counts = summary.counts
    groups = [(group, _label(group), counts[group]) for group in _GROUPS if counts[group]]
    group = next((each for each, _, _ in groups if each == request.GET.get("show")), groups[0][0] if groups else "new")
    page = page_of(request, upload.listed(group), _A_PAGE)
    titles = _titles(course, plan, list(plan.lessons))
    shown = {
        "upload": upload.token,
        "here": address(course, "import_preview", upload=upload.token),
        "new_media": address(course, "import_image", upload=upload.token),
        "summary": summary,
        "plan": plan,
        "doubts": [each for each in summary.doubts if not each.name.startswith(HEADING)],
        "headings": [each for each in summary.doubts if each.name.startswith(HEADING)],
        "lessons": [(titles[id], lessons) for id in titles if (lessons := plan.lessons.get(id))][:_CHAPTERS_LISTED],
        "counts": counts,
        "groups": groups,
        "group": group,
        "page": page,
        "fault": fault,
        "can_import": plan.changes_something or any(counts[each] for each in ("changed", "new", "missing", "retired")),
        "earlier": course.bank_files.order_by("-imported").values("pk", "name", "imported")[:_CHAPTERS_LISTED],
        "corrected": course.bank_files.filter(pk=plan.corrects or 0).values("name", "imported").first(),
        "new_chapters": plan.new_chapters[:_CHAPTERS_LISTED],
        "changed_chapters": plan.changed_chapters[:_CHAPTERS_LISTED],
        "typed": request.POST if "grade" in request.POST else summary.options,
    }
    if group == "skipped":
        shown["skipped"] = [converter.loads(line, Skipped) for line in page]
    else:
        shown["changes"] = _described(course, plan, [converter.loads(line, QuestionChange) for line in page])
    return show(request, course, "importing/preview", shown, status)


def _label(group: str) -> str:
    return {
        "changed": pgettext("questions", "Changed"),
        "new": pgettext("questions", "New"),
        "missing": pgettext("questions", "Missing"),
        "skipped": pgettext("questions", "Skipped"),
        "noted": pgettext("questions", "Worth a look"),
        "retired": pgettext("questions", "Retired earlier"),
        "same": pgettext("questions", "Unchanged"),
    }[group]


def _titles(course: Course, plan: ImportPlan, ids: list[str]) -> dict[str, str]:
    titles = dict(course.chapters.filter(key__in=ids).values_list("key", "title"))
    return titles | {chapter.id: chapter.title for chapter in plan.new_chapters}


def _described(course: Course, plan: ImportPlan, changes: list[QuestionChange]) -> list[dict[str, Any]]:
    titles = _titles(course, plan, [change.question.chapter for change in changes])
    return [
        {
            "change": change,
            "chapter": titles.get(change.question.chapter, ""),
            "differences": parts,
            "parts": list(map(translated, parts)),
            "edits": _edits(change.before.text, change.question.text) if change.before else [],
        }
        for change in changes
        for parts in [differences(change.before, change.question) if change.before else []]
    ]


def _edits(before: str, after: str) -> list[tuple[str, str]]:
    """The first few runs of words that differ, since a mended typo is hard to spot side by side."""
    old, new = before.split()[:_WORDS_COMPARED], after.split()[:_WORDS_COMPARED]
    runs = SequenceMatcher(None, old, new).get_opcodes()
    return [(" ".join(old[a:b]), " ".join(new[c:d])) for step, a, b, c, d in runs if step != "equal"][:_EDITS_SHOWN]


def _columns_page(
    request: PageRequest, course: Course, upload: Upload, summary: Summary, chosen: dict[str, str], fault: str = ""
) -> HttpResponse:
    table = summary.columns
    assert table
    described = [
        (heading, [row[place] for row in table.rows[:3] if row[place]], (table.guesses | chosen)[heading])
        for place, heading in enumerate(table.headings)
    ]
    shown = {"upload": upload.token, "file": summary.file, "columns": described, "fields": FIELDS, "fault": fault}
    return show(request, course, "importing/columns", shown, 400 if fault else 200)
