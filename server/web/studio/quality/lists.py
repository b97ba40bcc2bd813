"""The pages on a whole course: what needs attention, every question's figures, and the map."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from notions.course.question import Question
from server.courses.models import Course
from server.courses.stored import drafts_in
from server.infra.jobs.listing import listed
from server.insights.quality.attention import changed_since_flagged, needs_attention
from server.insights.quality.jobs import last_job, queue_analysis
from server.insights.quality.models import FEWEST_TO_JUDGE, Analysis
from server.insights.quality.outdated_marks import offered
from server.insights.quality.responses import key_of, rival_of
from server.traces.regrade_orders import stuck_orders
from server.web.shared.params import choice_asked, page_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.quality import drawing

_A_PAGE = 20
_ORDERS = {
    "students": (gettext_lazy("Students"), "-students"),
    "right": ("Right", "share_right"),
    "difficulty": (gettext_lazy("Difficulty"), "-difficulty"),
    "discrimination": (gettext_lazy("Discrimination"), "discrimination"),
}


@studio_page
def attention(request: PageRequest, course: Course) -> HttpResponse:
    page = page_of(request, needs_attention(course), _A_PAGE)
    drafts = _drafts(course, (flagged.question for flagged in page))
    statistics = {row.item: row for row in course.statistics.filter(question__in=drafts)}
    rows = []
    for flagged in page:
        if question := drafts.get(flagged.question):
            own = statistics.get(question.item)
            rows.append((flagged, question, own, key_of(question), rival_of(question, own.detailed) if own else []))
    judged = course.statistics.filter(current__in=[True], students__gte=FEWEST_TO_JUDGE).count()
    shown = {"page": page, "rows": rows, "judged": judged, "changed": changed_since_flagged(course)[:_A_PAGE]}
    shown["stuck"] = stuck_orders(course)
    shown["outdated"] = sorted({each.question for each in offered(course)})
    return _show(request, course, "attention", shown)


@studio_page
def figures(request: PageRequest, course: Course) -> HttpResponse:
    order = choice_asked(request, "order", _ORDERS, "students")
    search = request.GET.get("search", "").replace("\0", "")[:150]
    rows = course.statistics.filter(current__in=[True]).defer("details").order_by(_ORDERS[order][1], "pk")
    found = rows.filter(question__icontains=search.strip()) if search else rows
    page = page_of(request, found, _A_PAGE)
    shown = {"page": page, "rows": _with_drafts(course, page), "order": order, "orders": _ORDERS, "search": search}
    return _show(request, course, "figures", shown)


@studio_page
def question_map(request: PageRequest, course: Course) -> HttpResponse:
    dots = drawing.map_of(course)
    chapters = dict(course.questions.filter(key__in=[dot.question for dot in dots]).values_list("key", "chapter"))
    titles = dict(course.chapters.filter(key__in=set(chapters.values())).values_list("key", "title"))
    groups = []
    for number in sorted({dot.kind or 0 for dot in dots}):
        own = [dot for dot in dots if dot.kind == number]
        usual = Counter(titles.get(chapters.get(dot.question, "")) for dot in own).most_common(3)
        groups.append((number, len(own), drawing.centre_of(own), [each for each in usual if each[0]]))
    chosen = next((number for number, *_ in groups if str(number) == request.GET.get("group")), 0)
    members = course.statistics.filter(group=chosen).defer("details").order_by("question")
    page = page_of(request, members, _A_PAGE)
    plot, scatter = drawing.scatter_of(course)
    shown = {
        "dots": dots,
        "groups": groups,
        "chosen": chosen,
        "size": drawing.MAP_SIZE,
        "plot": plot,
        "scatter": scatter,
    }
    return _show(request, course, "map", shown | {"page": page, "rows": _with_drafts(course, page)})


@studio_page
@require_POST
def update(request: PageRequest, course: Course) -> HttpResponse:
    queue_analysis(course)
    return redirect("studio:quality", course.slug)


@studio_page
def progress(request: PageRequest, course: Course) -> HttpResponse:
    """Polled while the job runs."""
    state = _state(course)
    return show(request, course, "quality/progress", state) if state["busy"] else HttpResponseClientRefresh()


def _show(request: PageRequest, course: Course, template: str, shown: dict[str, Any]) -> HttpResponse:
    analysis = Analysis.objects.filter(course=course).defer("old_items").first()
    common = {"analysis": analysis, "fewest": FEWEST_TO_JUDGE, "view": template}
    return show(request, course, f"quality/{template}", shown | common | _state(course))


def _state(course: Course) -> dict[str, Any]:
    job = listed(last) if (last := last_job(course)) else None
    return {"job": job, "busy": job is not None and job.busy}


def _drafts(course: Course, keys: Iterable[str]) -> dict[str, Question]:
    return {each.id: each for each in drafts_in(course.questions.filter(key__in=list(keys)).order_by())}


def _with_drafts(course: Course, rows: Iterable[Any]) -> list[tuple[Any, Question]]:
    """Pairs each row with its draft question, dropping questions retired since the analysis."""
    rows = list(rows)
    drafts = _drafts(course, (row.question for row in rows))
    return [(row, drafts[row.question]) for row in rows if row.question in drafts]
