"""The forms of a person's own account."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Self

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.text import capfirst
from django.utils.translation import gettext_noop

from mobile_app.screens import words
from notions.errors import Refused
from notions.language import N_, _, spoken
from server.accounts.people import Declined
from server.accounts.throttling import Throttled
from server.web.shared.replies import status_of

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PASSWORD_RULE = N_("At least 8 characters, and not a common one.")
_FIELD_AT_FAULT = {"taken": "username", "weak_password": "new_password", "wrong_password": "password"}


def exact(label: "StrOrPromise", help_text: "StrOrPromise" = "", autocomplete: str = "off") -> forms.CharField:
    """A field for a username or a code, which a phone's keyboard must not correct."""
    attributes = {"autocapitalize": "none", "spellcheck": "false", "autocomplete": autocomplete}
    return forms.CharField(label=label, help_text=help_text, max_length=254, widget=forms.TextInput(attributes))


def secret(label: "StrOrPromise", autocomplete: str, help_text: "StrOrPromise" = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, help_text=help_text, max_length=1000, strip=False, widget=widget)


def words_for(error: Refused) -> str:
    """In English, the server's exact message. In other languages, the translated wording of its reason."""
    return (
        words.declined_words(error.reason) if isinstance(error, Declined) and spoken() != "en" else capfirst(str(error))
    )


class RefusableForm(forms.Form):
    refusal: Refused | None = None

    @classmethod
    def of(cls, request: HttpRequest, **options: Any) -> Self:
        return cls(request.POST if request.method == "POST" else None, **options)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Catches `Refused`, and shows it as an error beside the field that caused it."""
        try:
            yield
        except Refused as error:
            self.refusal = error
            field = _FIELD_AT_FAULT.get(error.reason, error.reason) if isinstance(error, Declined) else None
            self.add_error(field if field in self.fields else None, words_for(error))

    def page(self, request: HttpRequest, template: str, **shown: Any) -> HttpResponse:
        with translation.override(spoken()):  # for Django's own words, such as “This field is required”
            response = render(request, template, {"form": self} | shown)
        if isinstance(self.refusal, Throttled):
            response.status_code, response["Retry-After"] = HTTPStatus.TOO_MANY_REQUESTS, self.refusal.seconds
        elif self.errors:
            response.status_code = status_of(self.refusal) if self.refusal else HTTPStatus.BAD_REQUEST
        return response


class NewPasswordForm(RefusableForm):
    new_password = secret(words.NEW_PASSWORD, "new-password", PASSWORD_RULE)
    again = secret(words.PASSWORD_AGAIN, "new-password")

    def clean_again(self) -> None:
        if self.cleaned_data.get("new_password") not in (None, self.cleaned_data["again"]):
            raise forms.ValidationError(_(words.PASSWORDS_DIFFER))


class ChangePasswordForm(NewPasswordForm):
    password = secret(words.PASSWORD_NOW, "current-password")
    field_order = ["password"]


class EmailForm(RefusableForm):
    email = forms.EmailField(label=gettext_noop("E-mail address"), required=False, max_length=254)
    password = secret(gettext_noop("Your password"), "current-password")


class ForgottenForm(RefusableForm):
    who = exact(N_("Your username or e-mail address"), autocomplete="username")


class ResetCodeForm(NewPasswordForm):
    username = exact(words.USERNAME, autocomplete="username")
    reset_code = exact(words.RESET_CODE, N_("From your teacher. It works once."), "one-time-code")
    field_order = ["username", "reset_code"]
