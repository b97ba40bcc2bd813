"""One question's page, where a regrade is ordered."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_noop

from notions.errors import Refused
from server.courses.models import Course
from server.fitting.small_counts import FEWEST_STUDENTS
from server.insights.quality.jobs import queue_analysis
from server.insights.quality.models import FEWEST_TO_JUDGE
from server.insights.quality.outdated_marks import offered
from server.insights.quality.regrade_offers import regrade_offers
from server.insights.quality.responses import key_of, picks_of, rival_of
from server.insights.reports.problems import reports_on
from server.traces.regrade_orders import KeyHistory, cancel_regrade, key_history, order_regrade, order_same_key
from server.web.shared.replies import status_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.quality.drawing import curve_of

_BEGUN = gettext_noop("The answers are being regraded. Each phone gets the new marks at its next sync.")


@studio_page
def question_quality(request: PageRequest, course: Course) -> HttpResponse:
    key = request.GET.get("question", "")
    if "\0" in key or not course.versions.filter(question=key).exists():
        raise Http404
    if not (history := key_history(course, key)):
        return redirect(
            address(course, "question", question=key)
        )  # which says that it is retired, and can bring it back
    if request.method != "POST":
        return _page(request, course, history)
    try:
        messages.success(request, _decide(request, course, key))
    except Refused as error:
        messages.error(request, str(error))
        return _page(request, course, history, status_of(error))
    return redirect(request.get_full_path())


def _decide(request: PageRequest, course: Course, key: str) -> str:
    old, new = (request.POST.get(name, "").replace("\0", "") for name in ("old", "new"))
    by = request.user.name or request.user.username
    if item := request.POST.get("same_key", "").replace("\0", ""):
        order_same_key(course, key, item, by)
        queue_analysis(course)
        return gettext(_BEGUN)
    if "cancel" in request.POST:
        cancel_regrade(course, old)
        return gettext("The regrade is cancelled.")
    if not order_regrade(course, key, old, new, by).began:
        return gettext("The answers will be regraded when you publish the new key.")
    queue_analysis(course)
    return gettext(_BEGUN)


def _page(request: PageRequest, course: Course, history: KeyHistory, status: int = 200) -> HttpResponse:
    draft = history.draft
    statistics = {row.item: row for row in course.statistics.filter(question=draft.id)}
    keys = {each.item: each for each in (draft, *history.earlier)}
    # Until the new key has answers of its own, the old one's are what there is to look at.
    measured = next((each for item, each in keys.items() if item in statistics), draft)
    reports = reports_on(course, draft.id)
    orders = course.regrades.filter(question=draft.id).order_by("-pk")
    shown: dict[str, object] = {
        "question": draft,
        "chapter": course.chapters.filter(key=draft.chapter).values_list("title", flat=True).first(),
        "key": key_of(draft),
        "is_live": history.live is not None and history.live.item == draft.item,
        "offers": [(offer, key_of(offer.old)) for offer in regrade_offers(course, history)],
        "outdated": [(each, key_of(keys[each.item])) for each in offered(course) if each.item in keys],
        "orders": [(order, key_of(keys[order.old_item]), key_of(keys[order.new_item])) for order in orders],
        "reports": sorted(((version != draft.version, own) for version, own in reports.items()), key=lambda r: r[0]),
        "fewest": FEWEST_TO_JUDGE,
        "fewest_shown": FEWEST_STUDENTS,
    }
    if row := statistics.get(measured.item):
        shown |= {
            "statistics": row,
            "is_old": measured is not draft,
            "curve": curve_of(row.detailed),
            "picks": picks_of(measured, row.detailed, course.language),
            "rival": rival_of(measured, row.detailed),
        }
    return show(request, course, "quality/question", shown, status)
