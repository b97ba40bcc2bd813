"""Choosing, previewing and running the end-of-year step, and the list of leavers."""

from datetime import timedelta
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Max
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from notions.errors import Refused
from notions.plain import fingerprint
from server.accounts.models import Role, User
from server.classes import editing, year_end
from server.classes.leavers import all_leavers, unplaced
from server.classes.models import SchoolClass
from server.lifecycle.privacy import erasure
from server.lifecycle.privacy.vacuum import scrub
from server.web.shared.journal import undoable
from server.web.shared.limits import takes_up_to
from server.web.shared.params import page_of
from server.web.shared.replies import csv_response, done, refusal
from server.web.shared.roles import PageRequest, only_for

_RECENT = timedelta(days=180)


@takes_up_to(1_000_000)
@only_for(Role.ADMIN)
def end_year(request: PageRequest) -> HttpResponse:
    choices, today = _choices(request.POST), timezone.localdate()
    last = SchoolClass.objects.aggregate(day=Max("year_ended"))["day"]
    shown: dict[str, Any] = {"fates": year_end.FATES, "last": last, "recent": last and today - last < _RECENT}
    status = 200
    try:
        if "run" in request.POST:
            grades = editing.all_students().values("id", "chosen_grade")
            with undoable(request, *editing.rows_of(SchoolClass.objects.all()), grades):
                ran = year_end.run(choices, request.POST.get("mark", ""), today)
            words = (
                gettext("The new year has begun.")
                if ran
                else gettext("The new year has begun. The step ran only once.")
            )
            return done(request, words, reverse("school:leavers"))
        if "preview" in request.POST:
            year_end.check(planned := year_end.plan(choices))
            return render(request, "school/year/preview.html", shown | {"step": planned})
    except Refused as error:
        said, status = refusal(error)
        shown |= said
    return render(request, "school/year/choose.html", shown | {"step": year_end.plan(choices)}, status=status)


def _choices(sent: QueryDict) -> year_end.Choices:
    keys = SchoolClass.objects.values_list("pk", flat=True)
    fates = {pk: sent.get(f"fate-{pk}", "") for pk in keys}
    return {
        pk: (year_end.Fate(fate), sent.get(f"name-{pk}", "")) for pk, fate in fates.items() if fate in year_end.FATES
    }


@only_for(Role.ADMIN)
def leavers(request: PageRequest) -> HttpResponse:
    gone = all_leavers()
    if "csv" in request.GET:
        return csv_response("leavers", ("Name", "Username", "Last class", "Left"), (each[:-1] for each in gone))
    shown: dict[str, Any] = {"page": page_of(request, gone), "mark": fingerprint([each.pk for each in gone])}
    shown["unplaced"] = unplaced().count() - len(gone)
    if request.method != "POST":
        return render(request, "school/year/leavers.html", shown)
    if (request.POST.get("mark"), request.POST.get("count", "").strip()) != (shown["mark"], str(len(gone))):
        shown["error"] = gettext("That is not the number of leavers now. Look at the list again. Nobody was erased.")
        return render(request, "school/year/leavers.html", shown, status=400)
    for each in gone:
        erasure.erase(User(pk=each.pk))
    scrub()
    words = ngettext("Erased %(number)s leaver.", "Erased %(number)s leavers.", len(gone))
    return done(request, words % {"number": intcomma(len(gone))}, reverse("school:leavers"))
