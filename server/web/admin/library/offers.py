"""Offering courses: a key for each school, and what it opens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from notions.formats.files import LARGEST_COURSE_FILE
from server.accounts.models import Role
from server.courses.models import Course
from server.infra.jobs.queue import worker_is_running
from server.integrations.library import offering
from server.integrations.library.editions import edition_of
from server.integrations.library.models import Offer, Scope, Subscriber
from server.web.accounts.forms import RefusableForm
from server.web.shared import journal
from server.web.shared.limits import takes_up_to
from server.web.shared.params import chosen, row_asked
from server.web.shared.replies import confirmation, done
from server.web.shared.roles import PageRequest, only_for


class _CourseField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.title)


class OfferForm(RefusableForm):
    course = _CourseField(
        Course.objects.filter(releases__live=True).order_by("title"),
        label=gettext_lazy("Published course"),
        empty_label=None,
    )
    scope = forms.ChoiceField(label=gettext_lazy("Questions to send"), choices=Scope.choices)

    def offer_to(self, subscriber: Subscriber) -> str:
        course, scope = self.cleaned_data["course"], Scope(self.cleaned_data["scope"])
        subscriber.offers.update_or_create(defaults={"scope": scope}, course=course)
        words = gettext("%(course)s is offered to %(school)s. %(scope)s.")
        return words % {"course": course.title, "school": subscriber.name, "scope": scope.label}


class FirstOfferForm(OfferForm):
    name = forms.CharField(label=gettext_lazy("The other school’s name"), max_length=150)

    def clean_name(self) -> str:
        if Subscriber.objects.filter(name=(name := str(self.cleaned_data["name"]))).exists():
            raise forms.ValidationError(gettext("That school has a key already. Open it in the list."))
        return name


@only_for(Role.ADMIN)
def offers(request: PageRequest) -> HttpResponse:
    form = FirstOfferForm.of(request)
    if form.is_valid():
        with transaction.atomic():
            key = offering.issue_key(school := Subscriber(name=form.cleaned_data["name"]))
            journal.log(request, form.offer_to(school))
        return _key_page(request, school, key)
    schools = Subscriber.objects.order_by("name").prefetch_related("offers__course")
    return form.page(request, "school/library/offers.html", schools=schools)


@takes_up_to(LARGEST_COURSE_FILE)
@only_for(Role.ADMIN)
def subscriber(request: PageRequest) -> HttpResponse:
    school = row_asked(request, "school", Subscriber.objects.all())
    if action := request.POST.get("action"):
        try:
            return _act(request, school, action)
        except Refused as error:
            messages.error(request, str(error))
            return HttpResponseRedirect(_address(school))
    form = OfferForm.of(request)
    if form.is_valid():
        return done(request, form.offer_to(school), _address(school))
    offered = [(offer, edition_of(offer)) for offer in school.offers.select_related("course").order_by("course__title")]
    shown = {"school": school, "offered": offered, "has_worker": worker_is_running()}
    return form.page(request, "school/library/subscriber.html", **shown)


def _act(request: PageRequest, school: Subscriber, action: str) -> HttpResponse:
    here, named = _address(school), {"school": school.name}
    if action == "key":
        lines = [gettext("Its present key stops working at once.")]
        question = gettext("Make a new key for %(school)s?") % named
        if asking := confirmation(request, question, lines, gettext("Make a new key"), here):
            return asking
        journal.log(request, gettext("Made a new key for %(school)s.") % named)
        return _key_page(request, school, offering.issue_key(school))
    if action == "revoke":
        question = gettext("Revoke the key of %(school)s?") % named
        if asking := confirmation(request, question, _losses(), gettext("Revoke the key"), here):
            return asking
        offering.revoke(school)
        return done(request, gettext("The key of %(school)s is revoked.") % named, reverse("school:offers"))
    return _act_on(request, chosen(school.offers.all(), request.POST, "offer"), action)


def _act_on(request: PageRequest, offer: Offer, action: str) -> HttpResponse:
    here, named = _address(offer.subscriber), {"school": offer.subscriber.name, "course": offer.course.title}
    if action == "file":
        disposition = content_disposition_header(True, f"{offer.course.slug}.cinq.zip") or ""
        response = HttpResponse(
            offering.as_file(offer), "application/zip", headers={"Content-Disposition": disposition}
        )
        journal.log(request, gettext("Downloaded %(course)s for %(school)s.") % named)
        return response
    if action == "totals":
        offering.take_totals(offer, b"".join(each.read() for each in request.FILES.getlist("file")))
        return done(request, gettext("Received the totals of %(school)s.") % named, here)
    question = gettext("Stop offering %(course)s to %(school)s?") % named
    if asking := confirmation(request, question, _losses(), gettext("Stop offering it"), here):
        return asking
    offering.withdraw(offer)
    return done(request, gettext("%(course)s is no longer offered to %(school)s.") % named, here)


def _losses() -> list[str]:
    return [
        gettext("It gets no more updates, and keeps what it has already taken."),
        gettext("The totals that it sent are forgotten."),
    ]


def _address(school: Subscriber) -> str:
    return f"{reverse('school:subscriber')}?school={school.pk}"


def _key_page(request: PageRequest, school: Subscriber, key: str) -> HttpResponse:
    shown = {"school": school, "key": key, "address": request.build_absolute_uri("/"), "next": _address(school)}
    return render(request, "school/library/key.html", shown)
