"""An admin's pages for the platforms that may launch Cinq."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from notions.errors import Refused
from server.accounts.models import Role
from server.integrations.lms import people
from server.integrations.lms.keys import tool_key
from server.integrations.lms.models import Platform
from server.integrations.lms.tokens import fetch_keys
from server.web.admin.platforms.form import PlatformForm, ReadmissionForm
from server.web.lms.configuration import tool_urls
from server.web.shared.params import row_asked
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for


@only_for(Role.ADMIN)
def platforms(request: PageRequest) -> HttpResponse:
    listed = Platform.objects.annotate(classes=Count("contexts__school_class")).prefetch_related("courses")
    shown = {"platforms": listed.order_by("name"), "urls": tool_urls(request), "public_key": tool_key().public}
    return render(request, "school/platforms/platforms.html", shown)


@only_for(Role.ADMIN)
def platform(request: PageRequest) -> HttpResponse:
    row = row_asked(request, "platform", Platform.objects.all()) if "platform" in request.GET else Platform()
    form = PlatformForm.of(request, initial=PlatformForm.initial_for(row))
    if form.is_valid():
        with form.refusing():
            form.save(row)
            _try_keys(request, row)
            return HttpResponseRedirect(reverse("school:platforms"))
    return form.page(request, "school/platforms/platform.html", platform=row)


@only_for(Role.ADMIN)
def readmit(request: PageRequest) -> HttpResponse:
    row, form = row_asked(request, "platform", Platform.objects.all()), ReadmissionForm.of(request)
    if form.is_valid():
        with form.refusing():
            people.readmit(row, form.cleaned_data["subject"])
            return done(request, "Their next launch makes a new, empty account.", reverse("school:platforms"))
    return form.page(request, "school/platforms/readmit.html", platform=row)


def _try_keys(request: PageRequest, row: Platform) -> None:
    """So that a wrong address shows now, and not in a lesson."""
    try:
        if row.enabled:
            fetch_keys(row)
    except Refused as error:
        messages.error(request, f"{row.name} is saved, but launches will fail. {error}")
    else:
        messages.success(request, f"{row.name} is saved{', and its keys were fetched' if row.enabled else ''}.")
