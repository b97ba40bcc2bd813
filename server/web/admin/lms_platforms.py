"""Registering the LMS platforms that may launch Cinq. For Moodle and Canvas, the site's address gives the others."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.db.models import Count
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from server.accounts.models import Role
from server.courses.models import Course
from server.integrations.lms import people
from server.integrations.lms.claims import secure_origin
from server.integrations.lms.keys import tool_key
from server.integrations.lms.models import LONGEST_ID, LONGEST_URL, Platform
from server.integrations.lms.tokens import fetch_keys
from server.web.accounts.forms import RefusableForm, exact
from server.web.admin.people.forms import CheckboxesField
from server.web.lms.configuration import tool_urls
from server.web.shared.params import row_asked
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_ENDPOINTS = ("issuer", "login_url", "token_url", "keys_url")
_KINDS = {
    "moodle": "Moodle",
    "canvas": gettext_lazy("Canvas, hosted by Instructure"),
    "own-canvas": gettext_lazy("Canvas, on your own server"),
    "other": gettext_lazy("Another LMS"),
}


def _usual_endpoints(kind: str, site: str) -> dict[str, str]:
    stage = next((f"{each}." for each in ("beta", "test") if kind == "canvas" and f".{each}.instructure." in site), "")
    canvas = f"https://sso.{stage}canvaslms.com" if kind == "canvas" else site
    if kind == "moodle":
        found = [site, *(f"{site}/mod/lti/{script}.php" for script in ("auth", "token", "certs"))]
    elif kind in ("canvas", "own-canvas"):
        lti = f"{canvas}/api/lti"
        found = [
            f"https://canvas.{stage}instructure.com",
            f"{lti}/authorize_redirect",
            f"{site}/login/oauth2/token",
            f"{lti}/security/jwks",
        ]
    else:
        return {}
    return dict(zip(_ENDPOINTS, found, strict=True))


def _check_secure(url: str) -> None:
    if not secure_origin(url):
        raise forms.ValidationError(gettext("Give a whole address that starts with https://."))


def _address(
    label: "StrOrPromise", help_text: "StrOrPromise" = "", longest: int = LONGEST_URL, *, required: bool = False
) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, max_length=longest, required=required, validators=[_check_secure]
    )


class PlatformForm(RefusableForm):
    kind = forms.ChoiceField(label=gettext_lazy("Which LMS"), choices=_KINDS, required=False)
    name = forms.CharField(label=gettext_lazy("A name for it"), max_length=100)
    site = _address(
        gettext_lazy("Its address"), gettext_lazy("Of its front page, as students open it."), LONGEST_ID, required=True
    )
    client_id = exact("Client ID")
    deployments = forms.CharField(
        label="Deployment ID", help_text=gettext_lazy("Put spaces between several."), max_length=20_000
    )
    issuer = forms.CharField(
        label="Issuer (platform ID)",
        help_text=gettext_lazy("Accounts are tied to it: after a change, everyone gets a new account."),
        max_length=LONGEST_ID,
        required=False,
    )
    login_url = _address("Authentication request URL")
    token_url = _address("Access token URL")
    keys_url = _address("Public keyset URL")
    courses = CheckboxesField(Course.objects.only("title").order_by("title"), gettext_lazy("Courses"), "{0.title}")
    enabled = forms.BooleanField(label=gettext_lazy("People may open Cinq from it"), required=False)

    @staticmethod
    def initial_for(platform: Platform) -> dict[str, Any]:
        courses = list(platform.courses.all()) if platform.pk else []
        return vars(platform) | {"deployments": " ".join(platform.deployments), "courses": courses}

    @property
    def endpoints(self) -> list[forms.BoundField]:
        return [self[name] for name in _ENDPOINTS]

    @property
    def lacks_endpoints(self) -> bool:
        return any(field.errors for field in self.endpoints)

    def clean_site(self) -> str:
        return str(self.cleaned_data["site"]).partition("?")[0].partition("#")[0].rstrip("/")

    def clean_deployments(self) -> list[str]:
        return str(self.cleaned_data["deployments"]).split()

    def clean(self) -> None:
        given = self.cleaned_data
        if "site" not in given:
            return
        usual = _usual_endpoints(given.get("kind", ""), given["site"])
        for name in [name for name in _ENDPOINTS if given.get(name) == ""]:
            given[name] = usual.get(name)
            if not given[name]:
                self.add_error(name, gettext("Copy this from your LMS's details of the tool."))

    def save(self, platform: Platform) -> None:
        given = self.cleaned_data
        if given["keys_url"] != platform.keys_url:
            platform.key_set, platform.keys_fetched = {}, 0
        for name in ("name", "site", "client_id", "deployments", "enabled", *_ENDPOINTS):
            setattr(platform, name, given[name])
        try:
            with transaction.atomic():
                platform.save()
                platform.courses.set(given["courses"])
        except IntegrityError:
            raise Refused(
                gettext("This issuer and client ID are registered already. Add the deployment ID there.")
            ) from None


class ReadmissionForm(RefusableForm):
    subject = exact(gettext_lazy("Their user id"), gettext_lazy("Cinq shows it to them when it turns them away."))


@only_for(Role.ADMIN)
def platforms(request: PageRequest) -> HttpResponse:
    listed = Platform.objects.annotate(classes=Count("contexts__school_class")).prefetch_related("courses")
    shown = {"platforms": listed.order_by("name"), "urls": tool_urls(request), "public_key": tool_key().public}
    return render(request, "school/platforms/platforms.html", shown)


@only_for(Role.ADMIN)
def platform(request: PageRequest) -> HttpResponse:
    row = row_asked(request, "platform", Platform.objects.all()) if "platform" in request.GET else Platform()
    form = PlatformForm.of(request, initial=PlatformForm.initial_for(row))
    if form.is_valid():
        with form.refusing():
            form.save(row)
            _try_keys(request, row)
            return HttpResponseRedirect(reverse("school:platforms"))
    return form.page(request, "school/platforms/platform.html", platform=row)


@only_for(Role.ADMIN)
def readmit(request: PageRequest) -> HttpResponse:
    row, form = row_asked(request, "platform", Platform.objects.all()), ReadmissionForm.of(request)
    if form.is_valid():
        with form.refusing():
            people.readmit(row, form.cleaned_data["subject"])
            return done(request, gettext("Their next launch makes a new, empty account."), reverse("school:platforms"))
    return form.page(request, "school/platforms/readmit.html", platform=row)


def _try_keys(request: PageRequest, row: Platform) -> None:
    """Fetches the platform's keys, so that a wrong address shows now and not in a lesson."""
    try:
        if row.enabled:
            fetch_keys(row)
    except Refused as error:
        messages.error(
            request,
            gettext("%(name)s is saved, but launches will fail. %(reason)s") % {"name": row.name, "reason": error},
        )
    else:
        words = (
            gettext("%(name)s is saved, and its keys were fetched.") if row.enabled else gettext("%(name)s is saved.")
        )
        messages.success(request, words % {"name": row.name})
