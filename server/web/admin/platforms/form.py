"""Registering a platform. For Moodle and Canvas, the site's address gives all the others."""

from typing import Any

from django import forms
from django.db import IntegrityError, transaction

from notions.errors import Refused
from server.courses.models import Course
from server.integrations.lms.addresses import secure_origin
from server.integrations.lms.models import LONGEST_ID, LONGEST_URL, Platform
from server.web.accounts.forms import RefusableForm, exact
from server.web.admin.people.forms import CheckboxesField

_CANVAS = "https://canvas.instructure.com"
_ENDPOINTS = ("issuer", "login_url", "token_url", "keys_url")
_KINDS = {
    "moodle": "Moodle",
    "canvas": "Canvas, hosted by Instructure",
    "own-canvas": "Canvas, on your own server",
    "other": "Another LMS",
}


def _usual_endpoints(kind: str, site: str) -> dict[str, str]:
    canvas = "https://sso.canvaslms.com" if kind == "canvas" else site
    if kind == "moodle":
        found = [site, *(f"{site}/mod/lti/{script}.php" for script in ("auth", "token", "certs"))]
    elif kind in ("canvas", "own-canvas"):
        lti = f"{canvas}/api/lti"
        found = [_CANVAS, f"{lti}/authorize_redirect", f"{site}/login/oauth2/token", f"{lti}/security/jwks"]
    else:
        return {}
    return dict(zip(_ENDPOINTS, found, strict=True))


def _check_secure(url: str) -> None:
    if not secure_origin(url):
        raise forms.ValidationError("Give a whole address that starts with https://.")


def _address(label: str, help_text: str = "", longest: int = LONGEST_URL, *, required: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, max_length=longest, required=required, validators=[_check_secure]
    )


class PlatformForm(RefusableForm):
    kind = forms.ChoiceField(label="Which LMS", choices=_KINDS, required=False)
    name = forms.CharField(label="A name for it", max_length=100)
    site = _address("Its address", "Of its front page, as students open it.", LONGEST_ID, required=True)
    client_id = exact("Client ID")
    deployments = forms.CharField(label="Deployment ID", help_text="Put spaces between several.", max_length=20_000)
    issuer = forms.CharField(
        label="Issuer (platform ID)",
        help_text="Accounts are tied to it: after a change, everyone gets a new account.",
        max_length=LONGEST_ID,
        required=False,
    )
    login_url = _address("Authentication request URL")
    token_url = _address("Access token URL")
    keys_url = _address("Public keyset URL")
    courses = CheckboxesField(Course.objects.only("title").order_by("title"), "Courses", "{0.title}")
    enabled = forms.BooleanField(label="People may open Cinq from it", required=False)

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
                self.add_error(name, "Copy this from your LMS's details of the tool.")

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
            raise Refused("This issuer and client ID are registered already. Add the deployment ID there.") from None


class ReadmissionForm(RefusableForm):
    subject = exact("Their user id", "Cinq shows it to them when it turns them away.")
