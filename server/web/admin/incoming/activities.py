"""Mapping a tool's activities to chapters and notions."""

from collections import defaultdict

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext

from server.accounts.models import Role
from server.integrations.incoming import mapping
from server.integrations.incoming.mapping import Offered, Target
from server.integrations.incoming.models import Activity, Source, Statement
from server.web.admin.incoming.tools import source_asked
from server.web.shared.params import page_of, ticked
from server.web.shared.replies import confirmation, done
from server.web.shared.roles import PageRequest, only_for

_NAMED = 20  # in a preview
_NOTHING = "nothing"


@only_for(Role.ADMIN)
def activities(request: PageRequest) -> HttpResponse:
    source, offered = source_asked(request), mapping.targets()
    words = request.GET.get("q", "").replace("\0", "").strip()
    found = source.activities.filter(
        Q(title__icontains=words) | Q(within__icontains=words) | Q(address__icontains=words)
    )
    if request.method == "POST":
        return _map(
            request, source, found if "all" in request.POST else ticked(found, request.POST, "activity"), offered
        )
    page = page_of(request, found.order_by("course", "within", "title", "pk"))
    answers = Statement.objects.standing().filter(activity__in=list(page))
    counts = dict(answers.values_list("activity").annotate(Count("pk")))
    groups = defaultdict(list)
    for target, each in offered.items():
        groups[f"{each.course} · {gettext('Chapters') if target.chapter else gettext('Notions')}"].append(
            (_value(target), each.title)
        )
    shown = {
        "tool": source,
        "page": page,
        "rows": [(each, counts.get(each.pk, 0), offered.get(mapping.target_of(each))) for each in page],
        "groups": list(groups.items()),
        "nothing": _NOTHING,
    }
    return render(request, "school/incoming/activities.html", shown)


def _value(target: Target) -> str:
    return "/".join(target)


def _map(
    request: PageRequest, source: Source, chosen: QuerySet[Activity], offered: dict[Target, Offered]
) -> HttpResponse:
    here, by_value = request.get_full_path(), {_value(each): each for each in offered} | {_NOTHING: Target()}
    if (target := by_value.get(request.POST.get("target", ""))) is None or not chosen.exists():
        messages.error(request, gettext("Tick some activities, and choose what they count towards."))
        return HttpResponseRedirect(here)
    told = {"name": source.name, "count": chosen.count()}
    if target.course:
        told |= offered[target]._asdict()
        question = gettext("Count these towards “%(title)s”, in %(course)s?")
        outcome = gettext("Activities of %(name)s that now count towards “%(title)s”: %(count)s.")
    else:
        question, outcome = (
            gettext("Stop counting these?"),
            gettext("Activities of %(name)s that no longer count: %(count)s."),
        )
    if asked := confirmation(request, question % told, _preview(chosen, target), gettext("Save"), here):
        return asked
    mapping.map_activities(source, chosen, target)
    return done(request, outcome % told, here)


def _preview(chosen: QuerySet[Activity], target: Target) -> list[str]:
    lines = list(chosen.order_by("within", "title").values_list("title", flat=True)[:_NAMED])
    if more := chosen.count() - len(lines):
        lines.append(gettext("Other activities: %(count)s.") % {"count": more})
    answers = Statement.objects.standing().filter(activity__in=chosen)
    if leaving := answers.counting().filter(activity__in=chosen.exclude(**target._asdict())).count():
        lines.append(gettext("Answers that stop counting where they do now: %(count)s.") % {"count": leaving})
    if target.course:
        counts = answers.aggregate(
            answers=Count("actor__student"),
            right=Count("actor__student", filter=Q(correct=True)),
            students=Count("actor__student", distinct=True),
            waiting=Count("pk", filter=Q(actor__student=None)),
        )
        lines.append(
            gettext("Answers that will count: %(answers)s. Right: %(right)s. Students: %(students)s.") % counts
        )
        if counts["waiting"]:
            lines.append(gettext("Answers that wait for their person to be matched: %(waiting)s.") % counts)
    return lines
