"""Adding students: one by name, or a file of them. A previewed roster waits in the form, not on the server."""

import base64
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core import signing
from django.http import HttpResponse
from django.utils.translation import gettext

from notions.errors import Refused, Stale
from notions.formats.doubts import InDoubt, doubting
from notions.formats.faults import known_as
from notions.formats.tables.roster_file import LARGEST_ROSTER, RosterRow, entry, read_roster
from server.classes import roster
from server.classes.editing import reachable_by
from server.classes.models import SchoolClass
from server.web.shared.doubts import answers_sent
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
    words = gettext("Added %(name)s, with the username %(username)s. %(note)s") % {
        "name": line.name,
        "username": line.username,
        "note": line.note,
    }
    return done(request, words, address(school_class, "students"))


@takes_up_to(2 * LARGEST_ROSTER)
@class_page
def upload(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    if request.method != "POST":
        return show(request, school_class, "classes/roster", {})
    try:
        return _preview_or_confirm(request, school_class, *_file_sent(request))
    except Refused as error:
        return show(request, school_class, "classes/roster", {"faults": str(error).splitlines()}, status_of(error))


def _preview_or_confirm(request: PageRequest, school_class: SchoolClass, name: str, data: bytes) -> HttpResponse:
    shown: dict[str, object] = {
        "kept": signing.dumps([name, base64.b64encode(data).decode()], salt=_SALT, compress=True)
    }
    status, reachable = 200, reachable_by(request.user)
    with doubting(answers_sent(request.POST)) as doubts, suppress(InDoubt):
        entries = _entries(name, data, school_class)
        if "mark" in request.POST and "reread" not in request.POST:
            try:
                applied = roster.apply(school_class, entries, reachable, request.POST["mark"] or "none")
                return done(request, applied.outcome, address(school_class, "students"))
            except Stale as error:
                shown["error"], status = str(error), status_of(error)
        shown["plan"] = roster.plan(school_class, entries, reachable)
    return show(request, school_class, "classes/roster_preview", shown | {"doubts": doubts.met}, status)


def _file_sent(request: PageRequest) -> tuple[str, bytes]:
    if file := request.FILES.get("file"):
        return file.name or "", file.read()
    if "kept" not in request.POST:
        raise Refused(gettext("Choose a file first."))
    try:
        name, data = signing.loads(request.POST["kept"], salt=_SALT)
    except signing.BadSignature:
        raise Refused(gettext("That preview is no longer valid. Choose the file again.")) from None
    return name, base64.b64decode(data)


def _entries(name: str, data: bytes, school_class: SchoolClass) -> list[RosterRow]:
    with tempfile.TemporaryDirectory() as folder, known_as(path := saved(Path(folder), name, [data]), path.name):
        return read_roster(path, school_class.name)
