"""Signing in, changing a password, and choosing a new one with a reset code or an e-mailed link."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from notions.language import _
from server.accounts import known_devices, mail
from server.accounts.known_devices import known_as
from server.accounts.models import Role
from server.accounts.people import change_password, confirm_password
from server.accounts.reset_codes import use_code
from server.accounts.signing_in import lacks_admin
from server.accounts.throttling import Throttled, address_of
from server.integrations.oidc.models import Provider
from server.web.accounts.forms import ChangePasswordForm, EmailForm, ForgottenForm, NewPasswordForm, ResetCodeForm
from server.web.shared.language import in_their_language
from server.web.shared.roles import PageRequest, only_for


@method_decorator(in_their_language, name="dispatch")
class SignIn(LoginView):
    redirect_authenticated_user = True
    extra_context = {"lacks_admin": lacks_admin, "has_provider": Provider.objects.exists}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return known_as(form.get_user(), self.request, super().form_valid(form))

    def post(self, request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
        try:
            return super().post(request, *arguments, **named)
        except Throttled as error:
            form = self.get_form_class()(request, initial={"username": request.POST.get("username")})
            return self.render_to_response(
                self.get_context_data(form=form, throttled=error),
                status=HTTPStatus.TOO_MANY_REQUESTS,
                headers={"Retry-After": error.seconds},
            )


@only_for(*Role)
@in_their_language
def account(request: PageRequest) -> HttpResponse:
    form = ChangePasswordForm.of(request)
    if form.is_valid():
        with form.refusing():
            confirm_password(request, request.user, form.cleaned_data["password"])
            change_password(request.user, form.cleaned_data["new_password"])
            update_session_auth_hash(request, request.user)
            words = _("Your password is changed, and you are signed out everywhere else.")
            return known_as(request.user, request, _done(request, words, "account"))
    return form.page(request, "accounts/account.html", sends_mail=mail.is_set_up())


@only_for(Role.EXPERT, Role.TUTOR, Role.ADMIN)
def email(request: PageRequest) -> HttpResponse:
    """Asks for the password, since whoever sets the address can have a reset link sent to it."""
    form = EmailForm.of(request, initial={"email": request.user.email})
    if form.is_valid():
        with form.refusing():
            confirm_password(request, request.user, form.cleaned_data["password"])
            request.user.email = form.cleaned_data["email"]
            request.user.save(update_fields=["email"])
            words = (
                gettext("Your e-mail address is saved.")
                if request.user.email
                else gettext("Your e-mail address is removed.")
            )
            return _done(request, words, "account")
    return form.page(request, "accounts/email.html")


@never_cache
@in_their_language
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm.of(request)
    if mail.is_set_up() and form.is_valid():
        with form.refusing():
            mail.send_links(form.cleaned_data["who"], address_of(request))
            words = gettext(
                "If that is a staff account with an e-mail address, a link is on its way. It works for an hour. "
                "If nothing comes, ask your school's admin."
            )
            return _done(request, words, "login")
    return form.page(request, "accounts/forgotten.html", sends_mail=mail.is_set_up())


@never_cache
def new_password(request: HttpRequest) -> HttpResponse:
    """The token is in the query, which no log holds. Opening the link does not use it up, as mail scanners do."""
    if not (owner := mail.owner_of(request.GET.get("token", ""))):
        return render(request, "accounts/new_password.html", status=HTTPStatus.BAD_REQUEST)
    form = NewPasswordForm.of(request)
    if form.is_valid():
        with form.refusing():
            change_password(owner, form.cleaned_data["new_password"])
            words = gettext("Your password is changed. Sign in as %(username)s.") % {"username": owner.username}
            return known_as(owner, request, _done(request, words, "login"))
    return form.page(request, "accounts/new_password.html", owner=owner)


@never_cache
@in_their_language
def reset_code(request: HttpRequest) -> HttpResponse:
    form = ResetCodeForm.of(request)
    if form.is_valid():
        with form.refusing():
            typed, known = form.cleaned_data, known_devices.in_browser(request)
            student = use_code(
                typed["username"], typed["reset_code"], typed["new_password"], address_of(request), known
            )
            if getattr(request.user, "role", "") == Role.STUDENT:  # another child, who left this browser signed in
                logout(request)
            words = _("Your password is changed. Sign in with it: all your answers are kept.")
            return known_as(student, request, _done(request, words, "login"))
    return form.page(request, "accounts/reset_code.html")


def _done(request: HttpRequest, message: str, page: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(page)
