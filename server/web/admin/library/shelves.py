"""Browsing what other schools offer, in their libraries or as files, and subscribing."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from notions.errors import Refused
from notions.formats.archive import LARGEST_ZIP
from server.accounts.models import Role
from server.integrations.library import client, subscribing
from server.integrations.library.cards import Catalogue
from server.integrations.library.models import Library, Listing, Subscription
from server.web.accounts.forms import RefusableForm, secret
from server.web.admin.library.subscriptions import check
from server.web.shared import journal
from server.web.shared.limits import takes_up_to
from server.web.shared.params import chosen
from server.web.shared.replies import confirmation, done
from server.web.shared.roles import PageRequest, only_for


class LibraryForm(RefusableForm):
    address = forms.CharField(
        label=gettext_lazy("Address"),
        max_length=499,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
    )
    key = secret(gettext_lazy("Library key"), "new-password")

    def clean_address(self) -> str:
        try:
            return client.library_address(self.cleaned_data["address"])
        except Refused as error:
            raise forms.ValidationError(str(error)) from None


@only_for(Role.ADMIN)
def library(request: PageRequest) -> HttpResponse:
    if action := request.POST.get("action"):
        try:
            return _act(request, action)
        except Refused as error:
            return _refused(request, error)
    form = LibraryForm.of(request)
    if form.is_valid():
        with form.refusing():
            return _browsed(
                request, subscribing.connect(form.cleaned_data["address"], form.cleaned_data["key"].strip())
            )
    subscriptions = Subscription.objects.select_related("course").defer("base", "arrived", "arrived_card", "preview")
    return form.page(
        request,
        "school/library/library.html",
        subscriptions=subscriptions.order_by("course__title"),
        waiting=set(Subscription.objects.exclude(preview=None).values_list("pk", flat=True)),
        listings=Listing.objects.filter(subscription=None).select_related("library").order_by("pk"),
        libraries=Library.objects.order_by("address"),
    )


@takes_up_to(LARGEST_ZIP)
@only_for(Role.ADMIN)
@require_POST
def upload(request: PageRequest) -> HttpResponse:
    try:
        if not (files := request.FILES.getlist("file")):
            raise Refused(gettext("Choose a file first."))
        listing = subscribing.receive_file(files[0].name or "", files[0].read())
    except Refused as error:
        return _refused(request, error)
    if subscription := Subscription.objects.filter(listing=listing).first():
        return check(request, subscription)
    return done(request, gettext("The file’s course is listed below."), reverse("school:library"))


def _act(request: PageRequest, action: str) -> HttpResponse:
    here = reverse("school:library")
    if action == "subscribe":
        subscription = subscribing.subscribe(chosen(Listing.objects.all(), request.POST, "listing"), request.user)
        journal.log(request, gettext("Subscribed to %(course)s.") % {"course": subscription.course.title})
        return check(request, subscription)
    if action == "discard":
        subscribing.forget(chosen(Listing.objects.filter(subscription=None), request.POST, "listing"))
        return HttpResponseRedirect(here)
    asked = chosen(Library.objects.all(), request.POST, "library")
    if action == "browse":
        return _browsed(request, subscribing.browse(asked))
    question = gettext("Remove the library at %(address)s?") % {"address": asked.address}
    lines = [gettext("Its courses stay here as they are, and can get no more updates.")]
    if asking := confirmation(request, question, lines, gettext("Remove the library"), here):
        return asking
    asked.delete()
    return done(request, gettext("The library is removed."), here)


def _browsed(request: PageRequest, catalogue: Catalogue) -> HttpResponse:
    words = gettext("The library answers. Courses on offer: %(number)s.") % {"number": len(catalogue.courses)}
    if catalogue.preparing:
        words += " " + gettext("It is still packing others, so look again in a minute.")
    return done(request, words, reverse("school:library"))


def _refused(request: PageRequest, error: Refused) -> HttpResponse:
    messages.error(request, str(error))
    return HttpResponseRedirect(reverse("school:library"))
