"""Sign-in cards: choosing whose, and the sheet to print."""

import secrets
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from notions.plain import searchable
from server.classes.cards import checked_address, invitation_at, is_this_machine, web_link
from server.classes.first_passwords import IMPORTED, NEEDS_CARD, STARTED, WAITING, at_stage, give_passwords, with_stage
from server.classes.models import SchoolClass
from server.infra.wording import counted
from server.releases.apk import apk_path
from server.web.shared.journal import log
from server.web.shared.params import ticked
from server.web.shared.replies import refusal
from server.web.shared.roles import PageRequest
from server.web.tutor.access import class_page, show

_BATCH_LENGTH = 32
_MOST_AT_ONCE = 120  # each costs a slow hash, and a proxy gives up on a long request
_GETS = {
    NEEDS_CARD: gettext_lazy("Their first password"),
    WAITING: gettext_lazy("A new password. The earlier one stops working."),
    STARTED: gettext_lazy("No password: they have signed in, and keep theirs."),
}


@class_page
def cards(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            sheet = {
                "cards": _cards(request, school_class),
                # With the server's own certificate, only the Android app works offline.
                "for_android": settings.OWN_CERTIFICATE or apk_path().exists(),
                "lacking": at_stage(school_class.students, NEEDS_CARD).count(),
            }
            return show(request, school_class, "classes/sheet", sheet)
        except Refused as error:
            shown, status = refusal(error)
    rows = [row for row in with_stage(school_class.students) if row["stage"] != IMPORTED]
    lacking = [str(row["pk"]) for row in rows if row["stage"] == NEEDS_CARD]
    sent = set(request.POST.getlist("student") or lacking[:_MOST_AT_ONCE])
    at = request.POST.get("address") or invitation_at(request.get_host()).address
    shown |= {
        "students": [row | {"ticked": str(row["pk"]) in sent, "gets": _GETS[row["stage"]]} for row in rows],
        "address": at,
        "most": _MOST_AT_ONCE,
        "unreachable": is_this_machine(at),
        "batch": secrets.token_hex(_BATCH_LENGTH // 2),
    }
    return show(request, school_class, "classes/cards", shown, status)


def _cards(request: PageRequest, school_class: SchoolClass) -> list[dict[str, Any]]:
    if school_class.archived:
        raise Refused(gettext("%(name)s is archived, so it has no cards.") % {"name": school_class.name})
    school = invitation_at(checked_address(request.POST.get("address", "").strip()))
    students = ticked(school_class.students, request.POST, "student")
    if not students:
        raise Refused(gettext("Tick at least one student first."))
    if len(students) > _MOST_AT_ONCE:
        raise Refused(gettext("Tick at most %(most)s students at a time.") % {"most": _MOST_AT_ONCE})
    if len(batch := request.POST.get("batch", "")) != _BATCH_LENGTH:
        raise Refused(gettext("That form was not complete. Try again."))
    passwords = give_passwords(students, batch)
    log(request, f"Printed sign-in cards for {counted(len(students), 'student')}.")
    in_order = sorted(students, key=lambda student: searchable(student.name))
    invitations = {student: replace(school, username=student.username) for student in in_order}
    return [
        {"name": student.name, "invitation": each, "link": web_link(each), "password": passwords.get(student.username)}
        for student, each in invitations.items()
    ]
