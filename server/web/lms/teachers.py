"""A teacher's pages in the middle of a launch: setting the class up, and choosing content."""

import secrets
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.models import Role
from server.infra.guards.framing import allow
from server.integrations.lms import contexts
from server.integrations.lms.claims import Claims, secure_origin
from server.integrations.lms.deep_linking import offers_in, signed_reply
from server.integrations.lms.models import Context
from server.web.lms.configuration import launch_url
from server.web.shared.params import grade_in
from server.web.shared.replies import refusal
from server.web.shared.roles import Page, PageRequest, only_for

_LAUNCHES = "lms_launches"  # a key of the session
_MOST_AT_ONCE = 5


def begin(request: HttpRequest, context: Context, claims: Claims) -> str:
    """Each launch has its own key, so that two tabs cannot send one course's choice to the other."""
    key = secrets.token_hex(8)
    earlier = list(request.session.get(_LAUNCHES, {}).items())[1 - _MOST_AT_ONCE :]
    request.session[_LAUNCHES] = dict(earlier) | {key: [context.pk, claims.model_dump(by_alias=True)]}
    return reverse("lms:choose" if context.current_class else "lms:set_up", query={"launch": key})


def _in_a_launch(view: Callable[[PageRequest, Context, Claims], HttpResponse]) -> Page:
    @only_for(Role.TUTOR)
    @wraps(view)
    def resumed(request: PageRequest) -> HttpResponse:
        context, claims = request.session.get(_LAUNCHES, {}).get(request.GET.get("launch"), (None, None))
        if not (found := Context.objects.filter(pk=context, platform__enabled=True).first()):
            return HttpResponseRedirect(reverse("lms:closed"))
        return view(request, found, Claims.model_validate(claims))

    return resumed


@_in_a_launch
def set_up(request: PageRequest, context: Context, claims: Claims) -> HttpResponse:
    courses, sent = contexts.courses_offered(context.platform), request.POST
    shown = {"courses": courses, "name": context.title, "ticked": [claims.choice.course] if courses[1:] else None}
    if request.method != "POST":
        return render(request, "lms/set_up.html", shown)
    try:
        if not (ticked := [each for each in courses if each.slug in sent.getlist("course")]):
            raise Refused(gettext("Tick at least one course."))
        contexts.set_up(context, request.user, sent.get("name", ""), grade_in(sent), ticked)
    except Refused as error:
        fault, status = refusal(error)
        typed = {"name": sent.get("name", ""), "grade": sent.get("grade", ""), "ticked": sent.getlist("course")}
        return render(request, "lms/set_up.html", shown | typed | fault, status=status)
    if claims.is_deep_linking:
        return HttpResponseRedirect(reverse("lms:choose", query=request.GET))
    assert context.school_class
    try:
        return HttpResponseRedirect(contexts.follow(context, context.school_class, request.user, claims))
    except Refused as reason:
        return render(request, "lms/refused.html", {"reason": reason}, status=HTTPStatus.FORBIDDEN)


@_in_a_launch
def choose(request: PageRequest, context: Context, claims: Claims) -> HttpResponse:
    school_class, asked = context.current_class, claims.deep_linking
    if not (school_class and asked and request.user in school_class.tutors):
        return HttpResponseRedirect(reverse("lms:closed"))
    courses = {each: offers_in(each, school_class) for each in contexts.courses_offered(context.platform)}
    shown = {"courses": courses, "several": asked.accept_multiple, "class": school_class}
    if request.method != "POST":
        return render(request, "lms/choose.html", shown)
    offers = (offer for shelves in courses.values() for shelf in shelves.values() for offer in shelf)
    chosen = [offer for offer in offers if offer.key in request.POST.getlist("offer")]
    if not chosen or (chosen[1:] and not asked.accept_multiple):
        fault = {"error": gettext("Choose something from the list.")}
        return render(request, "lms/choose.html", shown | fault, status=HTTPStatus.BAD_REQUEST)
    school_class.courses.add(*(offer.course for offer in chosen))
    reply = {"goal": asked.deep_link_return_url, "token": signed_reply(context, asked, chosen, launch_url(request))}
    response = render(request, "lms/returning.html", reply)
    allow(response, "form-action", ["'self'", context.platform.origin, secure_origin(asked.deep_link_return_url) or ""])
    return response
