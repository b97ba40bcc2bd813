"""The page is a frame. Its parts load one by one, and long work goes in short steps."""

import time
from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_POST

from notions.authoring.gaps import Finding, Gap, notion_gaps
from notions.errors import Refused
from server.assignments.cautions import open_work_on
from server.courses.models import Course
from server.insights.quality import used_up
from server.releases import preparing, review
from server.releases.changes import Changes
from server.releases.live_parts import frame_of
from server.releases.models import live_release
from server.releases.publishing import publish_draft, waiting_fit
from server.releases.snapshot import FrozenDraft, snapshot
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.publishing.long_chapters import waits_for_worker
from server.web.studio.tagging.catalogue import catalogue_of

STEP = 0.06  # seconds of work in one request
LAST_STEP = 5.0  # that a publish spends on chapters which the page has not checked
_CHAPTERS_A_PAGE = 15
_FINDINGS_A_GAP = 8
_FINDINGS_A_PAGE = 100

_STALE = gettext_noop(
    "The draft changed after this page was drawn, so nothing was published. Look at it again, then publish."
)
_PARAMETERS = {
    "chapter": "chapter",
    "questions": "chapter",
    "lessons": "chapter",
    "question": "question",
    "notion": "notion",
    "merge_notions": "notion",
}


@studio_page
def publish(request: PageRequest, course: Course) -> HttpResponse:
    if request.method != "POST":
        return _page(request, course)
    draft = snapshot(course)
    if request.POST.get("revision") != draft.course.revision:
        return _page(request, course, gettext(_STALE), 409)
    if preparing.prepare(draft, LAST_STEP):
        return _page(request, course, gettext("The draft is still being checked. Publish when that is done."), 409)
    try:
        done = publish_draft(draft)
    except Refused as refusal:
        return _page(request, course, str(refusal), 400)
    if done.new_content:
        messages.success(
            request,
            gettext("Release %(release)s is live. Students get it at their next sync.") % {"release": done.release},
        )
        if not (course.open or course.classes.exists()):
            messages.info(
                request, gettext("No class takes this course yet. A tutor or an admin gives it one under Classes.")
            )
    else:
        messages.success(
            request, gettext("Nothing had changed, so release %(release)s stays live.") % {"release": done.release}
        )
    return redirect("studio:publish", course.slug)


@studio_page
@require_POST
def check(request: PageRequest, course: Course) -> HttpResponse:
    """One step of checking, or once that is done, the errors and the advice."""
    draft = snapshot(course)
    if left := preparing.prepare(draft, STEP):
        step = {"done": len(draft.stamps) - left, "of": len(draft.stamps), "waits": waits_for_worker(draft)}
        return show(request, course, "publishing/checking", step)
    chapters = preparing.prepared(draft)
    shown = {
        "errors": _shown(course, "errors", review.errors(draft, chapters)),
        "advice": _shown(course, "content", review.content_advice(draft, chapters)),
    }
    return show(request, course, "publishing/review", shown)


@studio_page
def changes(request: PageRequest, course: Course) -> HttpResponse:
    """The button is here, so that it names the very revision whose changes are listed."""
    draft, live = snapshot(course), live_release(course)
    if preparing.prepare(draft, STEP):
        return show(request, course, "publishing/changes", {"moved_on": True})
    chapters = preparing.prepared(draft)
    found = Changes(draft, chapters, live)
    page = page_of(request, found.chapters, _CHAPTERS_A_PAGE)
    shown = {
        "revision": draft.course.revision,
        "moved_on": request.GET.get("revision", draft.course.revision) != draft.course.revision,
        "live": live,
        "differs": bool(found),
        "blocked": bool(review.errors(draft, chapters)),
        "set_work": live
        and open_work_on(course, {c.id for c in frame_of(live.open()).chapters} - {c.id for c in draft.frame.chapters}),
        "older_apps": review.older_apps_warning(draft, chapters, live),
        "general": _linked(course, found.course),
        "chapters": [(change, _linked(course, change.lines)) for change in map(found.of_chapter, page)],
        "page": page,
    }
    return show(request, course, "publishing/changes", shown)


@studio_page
def notion_advice(request: PageRequest, course: Course) -> HttpResponse:
    return _advice(request, course, "notions", gettext("The prerequisites and notions fit together."))


@studio_page
@require_POST
def count_answers(request: PageRequest, course: Course) -> HttpResponse:
    """One step of counting answers, then what the count found."""
    if not used_up.count(course, time.time(), STEP):
        return show(request, course, "publishing/counting", {})
    return redirect("studio:publish_used_up", course.slug)


@studio_page
def used_up_advice(request: PageRequest, course: Course) -> HttpResponse:
    return _advice(request, course, "usage", gettext("Students are not running out of questions."))


@studio_page
def findings(request: PageRequest, course: Course) -> HttpResponse:
    """The whole of one list, of which the publish page shows the start."""
    if not (gaps := _TOPICS.get(request.GET.get("topic", ""))):
        raise Http404
    if not (gap := next((gap for gap in gaps(course) if gap.title == request.GET.get("title")), None)):
        return redirect("studio:publish", course.slug)  # it has been mended
    page = page_of(request, gap.findings, _FINDINGS_A_PAGE)
    return show(request, course, "publishing/findings", {"gap": gap, "page": page, "lines": _linked(course, page)})


def _page(request: PageRequest, course: Course, refusal: str = "", status: int = 200) -> HttpResponse:
    live = live_release(course)
    shown = {"live": live, "refit_waits": live and waiting_fit(course, live), "refusal": refusal}
    return show(request, course, "publishing/publish", shown, status)


def _advice(request: PageRequest, course: Course, topic: str, all_clear: str) -> HttpResponse:
    shown = {"gaps": _shown(course, topic, _TOPICS[topic](course)), "all_clear": all_clear}
    return show(request, course, "publishing/gaps", shown)


def _shown(course: Course, topic: str, gaps: list[Gap]) -> list[dict[str, Any]]:
    return [{"gap": gap, "topic": topic, "lines": _linked(course, gap.findings[:_FINDINGS_A_GAP])} for gap in gaps]


def _once_checked(gaps: Callable[[FrozenDraft, review.Chapters], list[Gap]]) -> Callable[[Course], list[Gap]]:
    def of(course: Course) -> list[Gap]:
        draft = snapshot(course)
        return [] if preparing.prepare(draft, STEP) else gaps(draft, preparing.prepared(draft))

    return of


def _notion_gaps(course: Course) -> list[Gap]:
    frame = catalogue_of(course).frame
    return notion_gaps(frame.chapters, frame.notions)


_TOPICS: dict[str, Callable[[Course], list[Gap]]] = {
    "errors": _once_checked(review.errors),
    "content": _once_checked(review.content_advice),
    "notions": _notion_gaps,
    "usage": _once_checked(review.usage_advice),
}


def _linked(course: Course, findings: Iterable[Finding]) -> list[tuple[Finding, str]]:
    return [(finding, _address(course, finding)) for finding in findings]


def _address(course: Course, finding: Finding) -> str:
    query = [(_PARAMETERS[finding.where], id) for id in (finding.id, finding.other) if id]
    return reverse(f"studio:{finding.where}", args=[course.slug], query=query)
