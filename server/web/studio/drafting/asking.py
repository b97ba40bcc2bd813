"""The page on which an author asks for drafts and watches them come."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from notions.plain import fingerprint
from server.courses.models import Course
from server.infra.jobs.listing import listed
from server.infra.jobs.queue import recover_abandoned
from server.integrations.drafting import jobs
from server.integrations.drafting.decisions import waiting
from server.integrations.drafting.models import Kind, LanguageModel
from server.web.shared.params import ticked
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.writing.chapter_options import chapter_options
from server.web.studio.writing.text_input import form_faults, tidy

_RUNS_SHOWN = jobs.MOST_RUNS
_NO_MORE_POLLING = 286  # htmx's own status


class LessonForm(forms.Form):
    chapter = forms.CharField(strip=False)
    lesson = forms.CharField(required=False, max_length=16)
    questions = forms.IntegerField(label=gettext_lazy("Questions"), min_value=0, max_value=jobs.MOST_QUESTIONS)
    essential = forms.BooleanField(required=False)
    tags = forms.BooleanField(required=False)


@studio_page
def model_drafts(request: PageRequest, course: Course) -> HttpResponse:
    shown, status = dict[str, Any](), 200
    if request.method == "POST":
        try:
            return done(request, _act(request, course), address(course, "model_drafts", chapter=_chapter(request)))
        except Refused as error:
            shown, status = refusal(error)
    chapter = course.chapters.filter(key=_chapter(request)).first() or course.chapters.first()
    lessons = chapter.lessons if chapter else []
    shown |= {
        "model": LanguageModel.objects.values_list("name", flat=True).first(),
        "chapter": chapter,
        "chapter_options": chapter_options(course, chapter.key if chapter else ""),
        "lessons": [(fingerprint(text), text.partition("\n")[0].lstrip("# ")) for text in lessons],
        "most": jobs.MOST_QUESTIONS,
    }
    return show(request, course, "drafting/asking", shown | _progress(course), status)


@studio_page
def progress(request: PageRequest, course: Course) -> HttpResponse:
    shown = _progress(course)
    return show(request, course, "drafting/progress", shown, 200 if shown["busy"] else _NO_MORE_POLLING)


def _chapter(request: PageRequest) -> str:
    return tidy(request.POST.get("chapter") or request.GET.get("chapter", ""))


def _act(request: PageRequest, course: Course) -> str:
    sent = request.POST
    if "stop" in sent:
        ticked(course.drafting_runs.all(), sent, "stop").update(stopped=True)
        return gettext("Nothing more is asked for. The drafts so far are kept.")
    if "question" in sent:
        jobs.ask_from_question(course, tidy(sent["question"]), hints=sent.get("want") == "hints")
    else:
        if not (form := LessonForm(sent)).is_valid():
            raise Refused(" ".join(form_faults(form)))
        asked = form.cleaned_data
        if not (chapter := course.chapters.filter(key=asked["chapter"]).first()):
            raise Refused(gettext("That chapter has been removed. Choose another."))
        others = [kind for kind in (Kind.ESSENTIAL, Kind.TAGS) if asked[kind]]
        jobs.ask_from_lesson(chapter, asked["lesson"], asked["questions"], others)
    return gettext("The model is asked. You can leave this page meanwhile.")


def _progress(course: Course) -> dict[str, Any]:
    recover_abandoned()
    latest = course.drafting_runs.select_related("job__task").order_by("-pk")[:_RUNS_SHOWN]
    runs = [(run, listed(run.job)) for run in latest if run.job]
    return {"runs": runs, "busy": any(job.busy for _, job in runs), "waiting": waiting(course).count()}
