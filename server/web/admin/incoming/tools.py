"""The tools that send statements: their credentials, their files, and how much of their work counts."""

import re
import time
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from notions.errors import Refused
from server.accounts.models import Role
from server.infra.jobs.queue import worker_is_running
from server.integrations.incoming import files, sources
from server.integrations.incoming.models import WAITING_DAYS, Recount, Source
from server.integrations.incoming.receiving import Fate
from server.web.shared.journal import log
from server.web.shared.limits import takes_up_to
from server.web.shared.params import row_asked
from server.web.shared.replies import confirmation, done, refusal
from server.web.shared.roles import PageRequest, only_for

_is_origin = re.compile(r"https?://[a-z0-9.-]{1,200}(:[0-9]{1,5})?").fullmatch


def source_asked(request: PageRequest) -> Source:
    return row_asked(request, "tool", Source.objects.all())


def address_of(source: Source, page: str = "tool") -> str:
    return reverse(f"school:incoming_{page}", query={"tool": source.pk})


@only_for(Role.ADMIN)
def tools(request: PageRequest) -> HttpResponse:
    refused, status = dict[str, Any](), 200
    if request.method == "POST":
        try:
            source = sources.add(request.POST.get("name", ""))
            return done(request, gettext("Added the tool %(name)s.") % {"name": source.name}, address_of(source))
        except Refused as error:
            refused, status = refusal(error)
    rows = [(each, _figures(each)) for each in Source.objects.order_by("name")]
    return render(request, "school/incoming/tools.html", {"rows": rows} | refused, status=status)


@only_for(Role.ADMIN)
def tool(request: PageRequest) -> HttpResponse:
    source = source_asked(request)
    match request.POST.get("action"):
        case "secret":
            return _new_secret(request, source)
        case "revoke":
            return _revoke(request, source)
        case "origin":
            return _set_origin(request, source)
        case "remove":
            return _remove(request, source)
    is_stuck = Recount.objects.exists() and not worker_is_running()
    return _page(request, source, "tool", figures=_figures(source), is_stuck=is_stuck, days=WAITING_DAYS)


@takes_up_to(files.LARGEST_JSON)
@only_for(Role.ADMIN)
@require_POST
def upload(request: PageRequest) -> HttpResponse:
    source = source_asked(request)
    try:
        if not (file := request.FILES.get("file")):
            raise Refused(gettext("Choose a file of statements."))
        loaded = files.load(source, file, time.time())
    except Refused as error:
        return _back(request, source, str(error))
    counts = loaded.counts
    if loaded.unreadable:
        words = gettext("Statements that could not be read: %(count)s.") % {"count": loaded.unreadable}
        messages.error(request, " ".join([words, "; ".join(loaded.faults)]))
    if conflicts := counts[Fate.CONFLICT]:
        words = gettext("Left out, since their id came before with other content: %(count)s.")
        messages.error(request, words % {"count": conflicts})
    words = gettext(
        "Read a file for %(name)s. New answers: %(answers)s. Voidings: %(voidings)s. Repeats: %(repeats)s. "
        "Passed over: %(others)s."
    )
    told = counts | {"name": source.name, "others": counts[Fate.OTHER] + counts[Fate.DROPPED]}
    return done(request, words % told, address_of(source))


def _figures(source: Source) -> dict[str, int]:
    counts = Q(actor__student__isnull=False) & ~Q(activity__course="")
    return source.statements.standing().aggregate(answers=Count("pk"), counting=Count("pk", filter=counts)) | {
        "activities": source.activities.filter(course="").count(),
        "people": source.actors.filter(student=None).count(),
    }


def _page(request: PageRequest, source: Source, name: str, **shown: object) -> HttpResponse:
    endpoint = request.build_absolute_uri(reverse("xapi_statements").removesuffix("statements"))
    return render(request, f"school/incoming/{name}.html", {"tool": source, "endpoint": endpoint, **shown})


def _back(request: PageRequest, source: Source, error: str) -> HttpResponse:
    messages.error(request, error)
    return HttpResponseRedirect(address_of(source))


def _new_secret(request: PageRequest, source: Source) -> HttpResponse:
    question, button = gettext("Replace the secret of %(name)s?") % {"name": source.name}, gettext("Make a new secret")
    lines = [gettext("The tool can send nothing until you give it the new one.")]
    if source.secret_hash and (asked := confirmation(request, question, lines, button, address_of(source))):
        return asked
    log(request, gettext("Made a secret for the tool %(name)s.") % {"name": source.name})
    return _page(request, source, "secret", secret=sources.issue_secret(source))


def _revoke(request: PageRequest, source: Source) -> HttpResponse:
    question = gettext("Revoke the secret of %(name)s?") % {"name": source.name}
    lines = [gettext("The tool can send nothing more. What it has sent still counts.")]
    if asked := confirmation(request, question, lines, gettext("Revoke the secret"), address_of(source)):
        return asked
    sources.revoke(source)
    return done(request, gettext("Revoked the secret of %(name)s.") % {"name": source.name}, address_of(source))


def _set_origin(request: PageRequest, source: Source) -> HttpResponse:
    if (origin := request.POST.get("origin", "").strip().rstrip("/").lower()) and not _is_origin(origin):
        return _back(request, source, gettext("Give the site alone, such as https://h5p.example.org."))
    Source.objects.filter(pk=source.pk).update(origin=origin)
    words = gettext("Pages of %(site)s may send for %(name)s.") if origin else gettext("No page may send for %(name)s.")
    return done(request, words % {"name": source.name, "site": origin}, address_of(source))


def _remove(request: PageRequest, source: Source) -> HttpResponse:
    lines = [
        gettext("Its secret, its mappings and all its statements are deleted. This cannot be undone."),
        gettext("Answers that stop counting: %(count)s.") % {"count": source.statements.counting().count()},
    ]
    question = gettext("Remove the tool %(name)s?") % {"name": source.name}
    if asked := confirmation(request, question, lines, gettext("Remove the tool"), address_of(source)):
        return asked
    sources.remove(source)
    return done(request, gettext("Removed the tool %(name)s.") % {"name": source.name}, reverse("school:incoming"))
