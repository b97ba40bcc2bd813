"""Naming the school's OpenID Connect provider, checking it, and removing it."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from server.accounts.models import Role
from server.accounts.people import find_or_none
from server.integrations.oidc import discovery
from server.integrations.oidc.models import Link, Provider
from server.web.accounts.forms import RefusableForm, exact, secret
from server.web.accounts.provider import redirect_uri
from server.web.shared.replies import confirmation, done
from server.web.shared.roles import PageRequest, only_for


class ProviderForm(RefusableForm):
    issuer = exact(gettext_lazy("Issuer"), gettext_lazy("Such as https://login.example.org/realms/school."))
    client_id = exact(gettext_lazy("Client id"))
    secret = secret(gettext_lazy("Client secret"), "new-password", gettext_lazy("It is never shown again."))
    username_claim = exact(
        gettext_lazy("Claim that holds the Cinq username, if any"), gettext_lazy("Such as preferred_username.")
    )
    is_fixed = forms.BooleanField(label=gettext_lazy("Users cannot choose or change that claim"), required=False)

    def __init__(self, data: Any, saved: Provider | None) -> None:
        shown = {name: getattr(saved, name, "") for name in ("issuer", "client_id", "username_claim")}
        super().__init__(data, initial=shown | {"is_fixed": bool(shown["username_claim"])})
        self._saved = saved
        self.fields["username_claim"].required = False
        if saved:
            self.fields["secret"].required = False
            self.fields["secret"].help_text = gettext(
                "One is saved. Leave this empty to keep it, unless the address changes."
            )

    def provider(self) -> Provider:
        """The settings as typed, not yet saved. The saved secret is never sent to a new issuer."""
        typed, saved = self.cleaned_data, self._saved
        if typed["username_claim"] and not typed["is_fixed"]:
            raise Refused(
                gettext("Whoever can change that claim can open anyone’s account. Tick the box, or clear it.")
            )
        address = discovery.issuer_address(typed["issuer"])
        kept = saved.secret if saved and discovery.issuer_address(saved.issuer) == address else ""
        if not (key := typed["secret"].strip() or kept):
            raise Refused(gettext("Give the client secret for this issuer."))
        metadata = discovery.discover(address)
        chosen = {name: typed[name] for name in ("client_id", "username_claim")}
        return Provider(pk=1, issuer=metadata["issuer"], secret=key, metadata=metadata, **chosen)


class UnlinkForm(RefusableForm):
    username = exact(gettext_lazy("Username"))


@only_for(Role.ADMIN)
def provider(request: PageRequest) -> HttpResponse:
    here, saved, action = reverse("school:provider"), Provider.objects.first(), request.POST.get("action")
    if action == "remove":
        return _remove(request, here)
    form = ProviderForm(request.POST if request.method == "POST" and not action else None, saved)
    unlinking = UnlinkForm(request.POST if action == "unlink" else None)
    if form.is_valid():
        with form.refusing():
            discovery.check(checked := form.provider(), redirect_uri(request))
            checked.save()
            return done(request, gettext("The provider answers, and is saved. The sign-in page now offers it."), here)
    if unlinking.is_valid():
        with unlinking.refusing():
            if not (
                (user := find_or_none(unlinking.cleaned_data["username"])) and user.provider_links.all().delete()[0]
            ):
                raise Refused(gettext("No linked account has that username."))
            return done(request, gettext("%(name)s is no longer linked to the provider.") % {"name": user.name}, here)
    shown = {
        "form": form,
        "unlinking": unlinking,
        "redirect_uri": redirect_uri(request),
        "hosts": discovery.hosts_of(saved) if saved else [],
        "linked": Link.objects.filter(issuer=saved.issuer).count() if saved else 0,
    }
    return (unlinking if action else form).page(request, "school/provider.html", saved=saved, **shown)


def _remove(request: PageRequest, here: str) -> HttpResponse:
    lines = [
        gettext("People will need their Cinq password. Their links are kept, in case you enter this issuer again.")
    ]
    if page := confirmation(request, gettext("Remove the provider?"), lines, gettext("Remove the provider"), here):
        return page
    Provider.objects.all().delete()
    return done(request, gettext("The provider and its secret are removed."), here)
