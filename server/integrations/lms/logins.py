"""The first half of a launch: an OpenID Connect login, tied to one browser and good for one use."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core import signing
from django.db import IntegrityError, transaction

from notions.errors import Refused
from server.accounts.tokens import hashed
from server.integrations.lms.models import Platform, SpentNonce

SECONDS = 600  # that a login may take
_SALT = "lms login"


@dataclass(frozen=True)
class Login:
    """The nonce is the hash of a secret in the browser's cookie, so nothing is stored until a signed token comes."""

    platform: Platform
    nonce: str

    @classmethod
    def begin(cls, platform: Platform) -> tuple["Login", str]:
        """A new login, and the secret to put in its cookie."""
        secret = secrets.token_urlsafe(32)
        return cls(platform, hashed(secret)), secret

    @classmethod
    def from_state(cls, state: str) -> "Login":
        try:
            platform, nonce = signing.loads(state, salt=_SALT, max_age=SECONDS)
        except signing.BadSignature:
            raise Refused("The launch's state is missing, is not this server's, or is over ten minutes old.") from None
        return cls(_switched_on(Platform.objects.filter(pk=platform).first()), nonce)

    @property
    def state(self) -> str:
        return signing.dumps([self.platform.pk, self.nonce], salt=_SALT)

    @property
    def cookie(self) -> str:
        """The cookie's name. Each login has its own, since a course's page may hold several frames."""
        return f"__Host-launch-{self.nonce[:16]}"

    def began_in(self, cookies: Mapping[str, str]) -> bool:
        return secrets.compare_digest(hashed(cookies.get(self.cookie, "")), self.nonce)

    def authentication_request(self, hints: Mapping[str, str], redirect_uri: str) -> str:
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.platform.client_id,
            "redirect_uri": redirect_uri,
            "state": self.state,
            "nonce": self.nonce,
        } | {name: hints[name] for name in ("login_hint", "lti_message_hint") if name in hints}
        return self.platform.login_url + ("&" if "?" in self.platform.login_url else "?") + urlencode(query)

    def spend(self) -> None:
        """A spent nonce is kept for a day, far longer than its state lasts, in case servers' clocks differ."""
        now = time.time()
        try:
            with transaction.atomic():
                SpentNonce.objects.create(nonce=self.nonce, expires=now + 86_400)
        except IntegrityError:
            raise Refused("This launch's nonce has been used already.") from None
        SpentNonce.objects.filter(expires__lt=now).delete()


def platform_asking(sent: Mapping[str, str]) -> Platform:
    """The platform that sent a login. Of its parameters, only `iss` and `login_hint` are sure to be there."""
    issuer, client_id = sent.get("iss", ""), sent.get("client_id", "")
    if not (issuer and sent.get("login_hint")):
        raise Refused("The login has no iss or no login_hint. This address is for an LMS to call.")
    found = [each for each in Platform.objects.all() if each.issuer == issuer and client_id in ("", each.client_id)]
    if len(found) > 1:
        found = [each for each in found if sent.get("lti_deployment_id") in each.deployments]
    if len(found) != 1:
        raise Refused(f"No platform is registered with the issuer “{issuer:.255}” and client ID “{client_id:.255}”.")
    return _switched_on(found[0])


def _switched_on(platform: Platform | None) -> Platform:
    if not (platform and platform.enabled):
        raise Refused("This platform is switched off in Cinq.")
    return platform
