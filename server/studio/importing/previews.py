"""What an uploaded file would change, and the step that changes it."""

from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from notions.course import GRADES
from notions.errors import Refused
from notions.formats.banks.bank import Skipped
from notions.formats.banks.sheets_columns import FIELDS, fault_of
from notions.formats.names import LONGEST_TITLE
from notions.plain import converter
from server.courses.editing import Stale
from server.courses.import_plan import Change, Options, Plan
from server.courses.import_words import outcome_words
from server.courses.importing import Consent, carry_out
from server.courses.media import content_type
from server.courses.merging import differences
from server.courses.models import Course
from server.courses.parts import Parts
from server.pages.roles import Page, PageRequest
from server.studio.access import show, studio_page
from server.studio.importing.uploads import Summary, Upload

_A_PAGE = 10
_WORDS_COMPARED = 500
_EDITS_SHOWN = 5
_CHAPTERS_LISTED = 200
_GROUPS = {
    "changed": "Changed",
    "new": "New",
    "missing": "Missing",
    "skipped": "Skipped",
    "noted": "Worth a look",
    "retired": "Retired earlier",
    "same": "Unchanged",
}


class _OptionsForm(forms.Form):
    chapter = forms.CharField(required=False, max_length=LONGEST_TITLE)
    grade = forms.IntegerField(required=False, min_value=GRADES[0], max_value=GRADES[-1])
    corrects = forms.IntegerField(required=False, min_value=0, max_value=2**62)


def to_preview(course: Course, upload: Upload) -> HttpResponse:
    return redirect(_address("import_preview", course, upload))


def _upload_page(view: Callable[[PageRequest, Course, Upload], HttpResponse]) -> Page:
    @studio_page
    @wraps(view)
    def with_upload(request: PageRequest, course: Course) -> HttpResponse:
        if upload := Upload.find(course, request.user, request.GET.get("upload", "")):
            try:
                return view(request, course, upload)
            except Refused as error:
                return _page(request, course, upload, 400, str(error))
        messages.error(request, "That preview is over: it was imported, cancelled, or left for a day.")
        return redirect("studio:import", course.slug)

    return with_upload


@_upload_page
def preview(request: PageRequest, course: Course, upload: Upload) -> HttpResponse:
    if request.method != "POST":
        return _page(request, course, upload)
    form = _OptionsForm(request.POST)
    if not form.is_valid():
        raise Refused(f"Give a grade from {GRADES[0]} to {GRADES[-1]}, and a title of up to {LONGEST_TITLE} letters.")
    return to_preview(course, upload.again(Options(**form.cleaned_data, columns=upload.summary().options.columns)))


@_upload_page
def columns(request: PageRequest, course: Course, upload: Upload) -> HttpResponse:
    summary = upload.summary()
    if not summary.columns:
        return to_preview(course, upload)
    if request.method != "POST":
        return _columns_page(request, course, upload, summary, summary.options.columns or {})
    fields = [request.POST.get(f"column-{place}", "") for place in range(len(summary.columns.headings))]
    chosen = {h: field if field in FIELDS else "" for h, field in zip(summary.columns.headings, fields, strict=True)}
    if fault := fault_of(list(chosen.values())):
        return _columns_page(request, course, upload, summary, chosen, fault)
    return to_preview(course, upload.again(replace(summary.options, columns=(summary.options.columns or {}) | chosen)))


@_upload_page
@require_POST
def confirm(request: PageRequest, course: Course, upload: Upload) -> HttpResponse:
    if "cancel" in request.POST:
        upload.discard()
        return redirect("studio:import", course.slug)
    if not upload.summary().plan:
        return to_preview(course, upload)
    consent, shown = Consent("retire_missing" in request.POST, "bring_back" in request.POST), upload.prepared()
    try:
        done = carry_out(course.slug, shown, consent)
    except Stale:
        # An edit elsewhere in the course is no reason to ask twice.
        fresh = upload.again(upload.summary().options)
        if not fresh.summary().plan or (now := fresh.prepared()).plan != shown.plan:
            fault = "The draft changed after this preview was made, so nothing was imported. Here it is again."
            return _page(request, course, fresh, 409, fault)
        done = carry_out(course.slug, now, consent)
        fresh.discard()
    upload.discard()
    words = outcome_words(shown.plan, done)
    untagged = any(not chapter.expected for chapter in shown.plan.new_chapters)
    then = "Now tag these chapters, and then publish." if untagged else "Students see it once you publish."
    messages.success(request, f"Imported {shown.plan.file}: {words}. {then}")
    return redirect(reverse("studio:chapters", args=[course.slug], query={"lacks": "expected"} if untagged else None))


@studio_page
def image(request: PageRequest, course: Course) -> HttpResponse:
    """The file's own, or else the draft's."""
    token, _, name = request.GET.get("of", "").partition("?name=")
    upload = Upload.find(course, request.user, token)
    data = upload.image(name) if upload else None
    if data is None and name not in course.media:
        raise Http404
    data = data or Parts(course.slug).read(course.media[name])
    return HttpResponse(data, content_type=content_type(data))


def _address(name: str, course: Course, upload: Upload) -> str:
    return f"{reverse(f'studio:{name}', args=[course.slug])}?upload={upload.token}"


def _page(request: PageRequest, course: Course, upload: Upload, status: int = 200, fault: str = "") -> HttpResponse:
    summary = upload.summary()
    if not (plan := summary.plan):
        return _columns_page(request, course, upload, summary, summary.options.columns or {}, fault)
    counts = summary.counts
    groups = [(group, label, counts[group]) for group, label in _GROUPS.items() if counts[group]]
    group = next((each for each, _, _ in groups if each == request.GET.get("show")), groups[0][0] if groups else "new")
    page = Paginator(upload.listed(group), _A_PAGE).get_page(request.GET.get("page"))
    shown = {
        "upload": upload.token,
        "here": _address("import_preview", course, upload),
        "new_media": f"{reverse('studio:import_image', args=[course.slug])}?of={upload.token}",
        "summary": summary,
        "plan": plan,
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
        shown["changes"] = _described(course, plan, [converter.loads(line, Change) for line in page])
    return show(request, course, "importing/preview", shown, status)


def _described(course: Course, plan: Plan, changes: list[Change]) -> list[dict[str, Any]]:
    ids = [change.question.chapter for change in changes]
    titles = dict(course.chapters.filter(key__in=ids).values_list("key", "title"))
    titles |= {chapter.id: chapter.title for chapter in plan.new_chapters}
    return [
        {
            "change": change,
            "chapter": titles.get(change.question.chapter, ""),
            "differences": differences(change.before, change.question) if change.before else [],
            "edits": _edits(change.before.text, change.question.text) if change.before else [],
        }
        for change in changes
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
