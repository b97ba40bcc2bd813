"""Bringing a student in: the join page with its app, signing up with a class code, and pairing a phone."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mobile_app.screens import words
from notions.formats.names import LONGEST_TITLE
from notions.language import N_, _, spoken
from server.accounts import pairing_codes
from server.accounts.known_devices import known_as
from server.accounts.models import Role, User
from server.classes import signing_up
from server.classes.cards import invitation_at
from server.integrations.oidc.models import Provider
from server.releases.apk import apk_path
from server.web.accounts.forms import PASSWORD_RULE, NewPasswordForm, exact, secret
from server.web.accounts.provider import BY_PROVIDER
from server.web.shared.language import in_their_language
from server.web.shared.roles import PageRequest
from server.web.student.access import for_students


class SignUpForm(NewPasswordForm):
    class_code = exact(words.CLASS_CODE)
    name = forms.CharField(label=N_("Your name"), help_text=N_("As your teacher knows you."), max_length=LONGEST_TITLE)
    username = exact(words.USERNAME, autocomplete="username")
    new_password = secret(words.PASSWORD, "new-password", PASSWORD_RULE)
    field_order = ["class_code", "name", "username"]


@never_cache
@in_their_language
def sign_up(request: HttpRequest) -> HttpResponse:
    form = SignUpForm.of(request, initial={"class_code": request.GET.get("code", "")})
    if form.is_valid():
        with form.refusing():
            typed = (form.cleaned_data[name] for name in ("class_code", "username", "new_password", "name"))
            student, joined = signing_up.sign_up(request, *typed)
            words = _("You are in {name}. Here and in the app, you sign in as {username}.")
            messages.success(request, words.format(name=joined.name, username=student.username))
            if isinstance(request.user, User) and request.user.role != Role.STUDENT:
                return redirect("join")  # a teacher who helps at their own computer stays signed in
            login(request, student)
            return known_as(student, request, redirect("play:home"))
    return form.page(request, "joining/sign_up.html")


@require_safe
@never_cache  # the address is the one that this visitor used, and must not be shown to another
@in_their_language
def join(request: HttpRequest) -> HttpResponse:
    with translation.override(spoken()):  # for the size of the app
        return render(request, "joining/join.html", _for_android(request) | {"has_provider": Provider.objects.exists()})


@require_safe
def apk(request: HttpRequest) -> FileResponse:
    """For other WSGI servers: `cinq serve` sends the file itself."""
    try:
        file = apk_path().open("rb")
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(file, as_attachment=True, content_type="application/vnd.android.package-archive")


@for_students
def pair_a_phone(request: PageRequest) -> HttpResponse:
    """A student with a password gets no code: a passer-by at their computer could use it to stay signed in.

    One who came through the school's provider may never have been told theirs.
    """
    has_password = request.user.has_usable_password() and BY_PROVIDER not in request.session
    student, action = request.user, "" if has_password else request.POST.get("action")
    if action == "unpair":
        pairing_codes.unpair(student)
        messages.success(request, _("Your phones are signed out. They keep any answers that they have not sent."))
        return redirect("pair")
    shown = _for_android(request) | {
        "code": pairing_codes.issue_code(student) if action == "code" else "",
        "has_password": has_password,
        "minutes": pairing_codes.MINUTES,
        "phones": student.devices.count(),
    }
    with translation.override(spoken()):
        return render(request, "lms/pairing.html", shown)


def _for_android(request: HttpRequest) -> dict[str, object]:
    size = apk_path().stat().st_size if apk_path().exists() else None
    return {"invitation": invitation_at(request.get_host()), "apk_size": size}
