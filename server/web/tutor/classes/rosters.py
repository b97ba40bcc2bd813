"""Adding students: one by name, or a file of them. A previewed roster waits in the form, not on the server."""

import tempfile
from dataclasses import astuple
from pathlib import Path
from typing import Any

from django.core import signing
from django.http import HttpResponse

from notions.errors import Refused, Stale
from notions.formats.faults import known_as
from notions.formats.tables.roster_file import LARGEST_ROSTER, RosterRow, entry, read_roster
from server.classes import roster
from server.classes.editing import reachable_by
from server.classes.models import SchoolClass
from server.web.shared.limits import takes_up_to
from server.web.shared.replies import done, status_of
from server.web.shared.roles import PageRequest
from server.web.studio.importing.uploads import saved
from server.web.tutor.access import address, class_page, show
from server.web.tutor.classes.students import list_action

_SALT = "roster"


@list_action
def add_one(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    typed = entry(1, request.POST.get("name", ""), request.POST.get("username", ""))
    line = roster.add_one(school_class, typed, reachable_by(request.user))
    words = f"Added {line.name}, with the username {line.username}. {line.note}"
    return done(request, words, address(school_class, "students"))


@takes_up_to(2 * LARGEST_ROSTER)
@class_page
def upload(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    try:
        if "entries" in request.POST:
            return _confirm(request, school_class)
        if request.method == "POST":
            return _preview(request, school_class, _uploaded(request, school_class), {}, 200)
    except Refused as error:
        faults = str(error).splitlines()
        return show(request, school_class, "classes/roster", {"faults": faults}, status_of(error))
    return show(request, school_class, "classes/roster", {})


def _uploaded(request: PageRequest, school_class: SchoolClass) -> list[RosterRow]:
    if not (file := request.FILES.get("file")):
        raise Refused("Choose a file first.")
    with tempfile.TemporaryDirectory() as folder:
        path = saved(Path(folder), file.name or "", file.chunks())
        with known_as(path, path.name):
            return read_roster(path, school_class.name)


def _preview(
    request: PageRequest, school_class: SchoolClass, entries: list[RosterRow], shown: dict[str, Any], status: int
) -> HttpResponse:
    shown |= {
        "plan": roster.plan(school_class, entries, reachable_by(request.user)),
        "entries": signing.dumps(list(map(astuple, entries)), salt=_SALT, compress=True),
    }
    return show(request, school_class, "classes/roster_preview", shown, status)


def _confirm(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    try:
        entries = [RosterRow(*each) for each in signing.loads(request.POST["entries"], salt=_SALT)]
    except signing.BadSignature:
        raise Refused("That preview is no longer valid. Choose the file again.") from None
    try:
        applied = roster.apply(school_class, entries, reachable_by(request.user), request.POST.get("mark", "none"))
    except Stale as error:
        return _preview(request, school_class, entries, {"error": str(error)}, status_of(error))
    return done(request, applied.outcome, address(school_class, "students"))
