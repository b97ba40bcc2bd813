"""A quiz of the draft on the student's own screens, before anything is published."""

from dataclasses import replace
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext

from mobile_app.pages import rendering
from mobile_app.screens.addresses import action_at, address_of
from mobile_app.screens.commands import Command, GiveAnswer, GoOn, SendReport
from mobile_app.screens.places import Place, ToReport, ToSitting
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import landing, screen_at
from notions.errors import Refused
from notions.formats.text.html import to_html
from server.courses.models import Course
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.beginning.trial_study import TrialStudy


@studio_page
def screen(request: PageRequest, course: Course, name: str) -> HttpResponse:
    study, back = TrialStudy(course, request.session), address(course, "next_steps")

    def link(place: Place) -> str:
        root = reverse("studio:trial", args=[course.slug, "start"]).removesuffix("start/")
        return root + address_of(place) if isinstance(place, ToSitting | ToReport) else back

    if name == "start" and course.chapters.filter(key=(chapter := request.POST.get("chapter", "").replace("\0", ""))):
        try:
            return HttpResponseRedirect(link(ToSitting(study.begin(chapter).id)))
        except Refused:
            messages.error(request, gettext("That chapter has no finished question to practise with."))
    place = action_at(f"{name}/?{request.META.get('QUERY_STRING', '')}", Place)
    if not isinstance(place, ToSitting | ToReport) or not (sitting := study.sitting(place.sitting)):
        return HttpResponseRedirect(back)
    entered, problem = dict(request.POST.lists()), ""
    if isinstance(command := action_at(request.POST.get("do", ""), Command), GiveAnswer | GoOn | SendReport):
        try:
            return HttpResponseRedirect(link(perform(study, command, entered)))
        except Refused as refusal:
            problem = str(refusal)
    if not isinstance(landed := landing(study, place), ToSitting | ToReport):
        right = sum(answer.correct for answer in sitting.answers)
        return done(
            request,
            gettext("You got %(right)s of %(total)s. Nothing of it is kept.")
            % {"right": right, "total": len(sitting.answers)},
            back,
        )
    shown = replace(screen_at(study, landed), problem=problem)
    site = rendering.Site(
        link(landed),
        link,
        lambda passage: to_html(passage.source, lambda file: f"{address(course, 'media')}?{urlencode({'name': file})}"),
        {"csrfmiddlewaretoken": get_token(request)},
        entered,
        None,
    )
    return show(request, course, "importing/trial", {"screen": mark_safe(rendering.render(shown, site))})
