"""Sign-in cards: choosing whose, and the sheet to print."""

import secrets
from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from notions.errors import Refused
from server.classes.access import class_page, show
from server.classes.first_passwords import IMPORTED, NEEDS_CARD, STARTED, WAITING, give_passwords, with_stage
from server.classes.models import SchoolClass
from server.classes.pages.forms import ticked
from server.joining.cards import checked_address, invitation_at, is_this_machine, qr_of
from server.pages.replies import refusal
from server.pages.roles import PageRequest

_BATCH_LENGTH = 32
_GETS = {
    NEEDS_CARD: "Their first password",
    WAITING: "A new password. Their earlier card stops working.",
    STARTED: "No password: they have signed in, and keep theirs.",
}


@class_page
def cards(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            return show(request, school_class, "classes/sheet", {"cards": _cards(request, school_class)})
        except Refused as error:
            shown, status = refusal(error)
    rows = with_stage(school_class.students).exclude(stage=IMPORTED).values("pk", "name", "username", "stage")
    sent = set(request.POST.getlist("student")) or {str(row["pk"]) for row in rows if row["stage"] == NEEDS_CARD}
    at = request.POST.get("address") or invitation_at(request.get_host()).address
    shown |= {
        "students": [row | {"ticked": str(row["pk"]) in sent, "gets": _GETS[row["stage"]]} for row in rows],
        "address": at,
        "unreachable": is_this_machine(at),
        "batch": secrets.token_hex(_BATCH_LENGTH // 2),
    }
    return show(request, school_class, "classes/cards", shown, status)


def _cards(request: PageRequest, school_class: SchoolClass) -> list[dict[str, Any]]:
    if school_class.archived:
        raise Refused(f"{school_class.name} is archived, so it has no cards.")
    school = invitation_at(checked_address(request.POST.get("address", "").strip()))
    students = ticked(school_class.students, request.POST, "student")
    if not students:
        raise Refused("Tick at least one student first.")
    if len(batch := request.POST.get("batch", "")) != _BATCH_LENGTH:
        raise Refused("That form was not complete. Try again.")
    passwords = give_passwords(students, batch)
    invitations = {student: replace(school, username=student.username) for student in students}
    return [
        {"name": student.name, "invitation": each, "qr": qr_of(each), "password": passwords.get(student.username)}
        for student, each in invitations.items()
    ]
