"""One subscription: checking for an update, its preview with any clashes, and taking it."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import get_language, gettext, gettext_lazy
from django_htmx.http import HttpResponseClientRefresh

from notions.course.release import unpack
from notions.plain import converter
from server.accounts.models import Role
from server.courses.banks.merging import differences
from server.courses.import_plan import QuestionChange
from server.infra.jobs.listing import listed
from server.infra.jobs.queue import worker_is_running
from server.integrations.library import subscribing, updates
from server.integrations.library.models import Subscription
from server.integrations.library.versions import image_in
from server.integrations.pooling import exchange
from server.web.shared import journal
from server.web.shared.media import media_response
from server.web.shared.params import page_of, row_asked
from server.web.shared.replies import confirmation, done
from server.web.shared.roles import PageRequest, only_for
from server.web.studio.vocabulary import translated

_A_PAGE = 10
_MOST_CLASHES = 200
_KINDS = {
    "course": gettext_lazy("course setting"),
    "notion": gettext_lazy("notion"),
    "chapter": gettext_lazy("chapter"),
    "lessons": gettext_lazy("lessons"),
    "essential": gettext_lazy("the Essential"),
    "question": gettext_lazy("question"),
    "file": gettext_lazy("image or recording"),
}


@only_for(Role.ADMIN)
def subscription(request: PageRequest) -> HttpResponse:
    row = row_asked(request, "subscription", Subscription.objects.defer("base", "arrived", "preview"))
    if request.method == "POST":
        return _act(request, row, request.POST.get("action", ""))
    job = listed(row.job) if row.job else None
    if request.htmx:
        return HttpResponse(status=204) if job and job.busy else HttpResponseClientRefresh()
    shown = {"subscription": row, "course": row.course, "card": row.listing.card, "job": job, "here": _address(row)}
    if job and job.busy:
        shown["stuck"] = not worker_is_running()
    elif row.preview:
        shown |= _previewed(request, row, unpack(bytes(row.preview), updates.Preview))
    return render(request, "school/library/subscription.html", shown)


@only_for(Role.ADMIN)
def image(request: PageRequest) -> HttpResponseBase:
    """The update's own, or else the draft's."""
    row, name = row_asked(request, "subscription", Subscription.objects.only("course")), request.GET.get("name", "")
    if not (digest := (row.arrived and image_in(row.arrived, name)) or row.course.media.get(name)):
        raise Http404
    return media_response(request, row.course.slug, digest)


def check(request: PageRequest, row: Subscription) -> HttpResponse:
    Subscription.objects.filter(pk=row.pk).update(language=get_language())
    updates.start(row, updates.check_library)
    return HttpResponseRedirect(_address(row))


def _act(request: PageRequest, row: Subscription, action: str) -> HttpResponse:
    named = {"course": row.course.title}
    match action:
        case "take":
            updates.start(row, updates.take_update, request.POST.get("mark", ""), request.POST.getlist("theirs"))
            journal.log(request, gettext("Asked to take the update of %(course)s.") % named)
            return HttpResponseRedirect(_address(row))
        case "end":
            lines = [gettext("The course stays here as it is. Subscribing again would make a second course.")]
            question = gettext("End the subscription to %(course)s?") % named
            if asking := confirmation(request, question, lines, gettext("End the subscription"), _address(row)):
                return asking
            subscribing.forget(row.listing)
            return done(
                request, gettext("The subscription to %(course)s has ended.") % named, reverse("school:library")
            )
        case "totals" | "delivered":
            return _totals(request, row, is_delivered=action == "delivered")
    return check(request, row)


def _totals(request: PageRequest, row: Subscription, *, is_delivered: bool) -> HttpResponse:
    """The same file is given until it is said to have arrived, so one that is lost costs no more privacy."""
    if not (totals := exchange.totals_to_send(row.course)):
        messages.error(request, gettext("No totals are waiting to be sent."))
        return HttpResponseRedirect(_address(row))
    if is_delivered:
        exchange.note_sent(row.course, totals)
        return done(request, gettext("The totals are marked as delivered."), _address(row))
    journal.log(request, gettext("Downloaded the totals of %(course)s.") % {"course": row.course.title})
    disposition = content_disposition_header(True, f"{row.course.slug}-totals.json") or ""
    return JsonResponse(totals, headers={"Content-Disposition": disposition})


def _previewed(request: PageRequest, row: Subscription, preview: updates.Preview) -> dict[str, Any]:
    page = page_of(request, preview.changes, _A_PAGE)
    changes = [converter.loads(line, QuestionChange) for line in page]
    return {
        "preview": preview,
        "plan": preview.plan,
        "clashes": [(each, _KINDS[each.kind]) for each in preview.clashes[:_MOST_CLASHES]],
        "page": page,
        "changes": [
            (each, list(map(translated, differences(each.before, each.question))) if each.before else [])
            for each in changes
        ],
        "media": reverse("studio:import_image", args=[row.course.slug]),
        "new_media": f"{reverse('school:subscription_image')}?subscription={row.pk}",
    }


def _address(row: Subscription) -> str:
    return f"{reverse('school:subscription')}?subscription={row.pk}"
