"""Finding a provider from the issuer that an admin typed, and checking that it can sign people in."""

import re
import secrets
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext
from joserfc.jwk import KeySet

from notions.errors import Refused
from server.integrations import outgoing
from server.integrations.addresses import base_address, is_readable_on_the_way
from server.integrations.oidc.client import Client, Failed, failing
from server.integrations.oidc.models import Provider

_DOCUMENT = ".well-known/openid-configuration"
_NEEDED = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_ENDPOINTS = (*_NEEDED, "userinfo_endpoint")
_LISTS = ("token_endpoint_auth_methods_supported", "id_token_signing_alg_values_supported")
_NAMED_HOST = re.compile(r"([a-z0-9-]+\.)+(?!localhost$)[a-z][a-z0-9-]*")


def issuer_address(typed: str) -> str:
    address = base_address(typed, "https://login.example.org/realms/school", _DOCUMENT)
    if is_readable_on_the_way(address):
        raise Refused(gettext("Use https://. Plain http:// is only for a provider on this server."))
    return address


def discover(address: str) -> dict[str, Any]:
    """The part of the provider's metadata that Cinq uses. The server calls no address but these."""
    found = (reply := outgoing.request("GET", address + _DOCUMENT, largest=500_000)).json()
    if not (reply.ok and isinstance(found, dict) and all(name in found for name in ("issuer", *_NEEDED))):
        raise Refused(gettext("No OpenID Connect provider describes itself at %(url)s.") % {"url": address + _DOCUMENT})
    if found["issuer"] not in (address, address.removesuffix("/")):
        raise Refused(gettext("It gives another issuer: %(issuer)s.") % {"issuer": str(found["issuer"])[:200]})
    endpoints = {name: found[name] for name in _ENDPOINTS if name in found}
    for url in endpoints.values():
        if not may_call(url, address):
            raise Refused(gettext("It names an address that Cinq will not call: %(url)s.") % {"url": str(url)[:200]})
    lists = {name: [str(each) for each in found[name]] for name in _LISTS if isinstance(found.get(name), list)}
    return {"issuer": found["issuer"]} | endpoints | lists


def may_call(url: object, issuer: str) -> bool:
    """The issuer's own origin, or HTTPS to a host by its name: Google, for one, spreads its endpoints over several."""
    if not (isinstance(url, str) and url.isascii() and url.isprintable()) or "\\" in url:
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    is_named = parts.scheme == "https" and "@" not in parts.netloc and _NAMED_HOST.fullmatch(parts.hostname or "")
    return parts[:2] == urlsplit(issuer)[:2] or bool(is_named)


def hosts_of(provider: Provider) -> list[str]:
    return sorted({urlsplit(url).netloc for name, url in provider.metadata.items() if name in _ENDPOINTS})


def check(provider: Provider, redirect_uri: str) -> None:
    """Reads its keys, and redeems a made-up code: a provider that knows the client objects to the code alone."""
    client = Client(provider)
    try:
        with failing():
            KeySet.import_key_set(client.fetch_jwk_set())
    except Failed:
        raise Refused(gettext("Its signing keys could not be read.")) from None
    try:
        client.redeem(client.begin(redirect_uri, afresh=False)[1], secrets.token_urlsafe())
    except Failed as error:
        if error.code in ("invalid_client", "unauthorized_client"):
            raise Refused(gettext("It does not accept that client id and secret.")) from None
        if error.code not in ("invalid_grant", "invalid_request"):
            raise Refused(gettext("Its token endpoint failed (%(code)s).") % {"code": error.code}) from None
