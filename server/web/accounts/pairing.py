"""The page where a student gets a pairing code, and signs their phones out."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from notions.language import _
from server.classes.cards import invitation_at, qr_of
from server.integrations.lms import pairing
from server.releases.apk import apk_path
from server.web.shared.roles import PageRequest
from server.web.student.access import for_students


@for_students
def pair_a_phone(request: PageRequest) -> HttpResponse:
    """A student with a password gets no code: a passer-by at their computer could use it to stay signed in."""
    student, action = request.user, "" if request.user.has_usable_password() else request.POST.get("action")
    if action == "unpair":
        pairing.unpair(student)
        messages.success(request, _("Your phones are signed out. They keep any answers that they have not sent."))
        return redirect("pair")
    invitation = invitation_at(request.get_host())
    shown = {
        "code": pairing.issue_code(student) if action == "code" else "",
        "minutes": pairing.MINUTES,
        "invitation": invitation,
        "qr": qr_of(invitation),
        "has_apk": apk_path().exists(),
        "phones": student.devices.count(),
    }
    return render(request, "lms/pairing.html", shown)
