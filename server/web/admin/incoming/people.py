"""Matching a tool's people with students. No account is ever made."""

from typing import Any

from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from notions.errors import Refused
from notions.plain import folded
from server.accounts.models import Role, User
from server.integrations.incoming import mapping
from server.integrations.incoming.models import WAITING_DAYS, Actor, Source, Statement
from server.web.admin.incoming.tools import source_asked
from server.web.shared.params import page_of, ticked
from server.web.shared.replies import confirmation, done, refusal
from server.web.shared.roles import PageRequest, only_for


@only_for(Role.ADMIN)
def people(request: PageRequest) -> HttpResponse:
    source, refused, status = source_asked(request), dict[str, Any](), 200
    if request.method == "POST":
        try:
            return _match(request, source)
        except Refused as error:
            refused, status = refusal(error)
    words = request.GET.get("q", "").replace("\0", "").strip()
    found = source.actors.filter(Q(name__icontains=words) | Q(login__icontains=words)).select_related("student")
    page = page_of(request, found.order_by(F("student__name").asc(nulls_first=True), "name", "pk"))
    likely = mapping.likely_students([each for each in page if not each.student])
    counts = dict(Statement.objects.standing().filter(actor__in=list(page)).values_list("actor").annotate(Count("pk")))
    rows = []
    for actor in page:
        # Only a lone candidate is filled in, and only once: an admin who cleared it has said no.
        sure = [actor.student] if actor.student else [] if actor.was_seen else likely[actor]
        typed = request.POST.get(f"student-{actor.pk}", sure[0].username if len(sure) == 1 else "")
        rows.append((actor, counts.get(actor.pk, 0), likely.get(actor), typed))
    students = User.objects.real_students().order_by("name").values_list("username", "name")
    shown = {"tool": source, "page": page, "rows": rows, "students": students, "days": WAITING_DAYS}
    return render(request, "school/incoming/people.html", shown | refused, status=status)


def _match(request: PageRequest, source: Source) -> HttpResponse:
    here, shown = request.get_full_path(), ticked(source.actors.select_related("student"), request.POST, "actor")
    wanted = {actor: _student(request.POST.get(f"student-{actor.pk}", "")) for actor in shown.order_by("name", "pk")}
    changes = {actor: student for actor, student in wanted.items() if student != actor.student}
    lines = [_change_in_words(actor, student) for actor, student in changes.items()]
    if changes and (asked := confirmation(request, gettext("Save these matches?"), lines, gettext("Save"), here)):
        return asked
    mapping.match_actors(source, changes)
    shown.update(was_seen=True)
    told = {"name": source.name, "count": len(changes)}
    return done(request, gettext("People of %(name)s whose match has changed: %(count)s.") % told, here)


def _student(typed: str) -> User | None:
    if not (username := folded(typed.replace("\0", ""))):
        return None
    if student := User.objects.real_students().filter(username=username).first():
        return student
    raise Refused(gettext("No student has the username “%(username)s”. Nothing was changed.") % {"username": username})


def _change_in_words(actor: Actor, student: User | None) -> str:
    own = Statement.objects.standing().filter(actor=actor).exclude(activity__course="")
    told = {
        "who": f"{actor.name} ({actor.login})" if actor.name else actor.login,
        "count": own.count(),
        "days": WAITING_DAYS,
    }
    if student:
        told |= {"name": student.name, "username": student.username}
        words = gettext("%(who)s is %(name)s (%(username)s). Answers that will count: %(count)s.") % told
    else:
        words = gettext("%(who)s is no student. Their answers are deleted once they are %(days)s days old.") % told
    if actor.student:
        words += " " + gettext("They stop counting for %(name)s.") % {"name": actor.student.name}
    return words
