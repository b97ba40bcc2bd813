"""Checks a launch's token, by section 5.1.3 of the 1EdTech Security Framework."""

import time
from typing import Any

from pydantic import ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration

from notions.errors import Refused
from server.integrations import outgoing
from server.integrations.lms.claims import Claims
from server.integrations.lms.logins import Login
from server.integrations.lms.models import Platform

_CLOCK_SKEW = 60  # seconds, as are the next three
_KEYS_FRESH = 3600
_KEYS_USABLE = 86_400  # while the platform's key set cannot be fetched
_BETWEEN_FETCHES = 10  # so that tokens with made-up key ids cannot make Cinq flood the platform
_MESSAGES = ("LtiResourceLinkRequest", "LtiDeepLinkingRequest")
# What the library, and those under it, raise for a token or key of the wrong shape.
_MALFORMED = (LtiException, AttributeError, LookupError, TypeError, ValueError)


class _Token(MessageLaunch[Any, Any, Any, Any]):
    """The library's checks of form, signature and message. It has no leeway for clocks, and never spends a nonce."""

    def __init__(self, text: str) -> None:
        super().__init__(None, None, session_service=(), cookie_service=())
        self._text = text
        self.set_auto_validation(False)
        self.set_jwt_verify_options(
            {"verify_aud": False, "verify_exp": False, "verify_iat": False, "verify_nbf": False}
        )

    def _get_request_param(self, key: str) -> str:
        return self._text

    def check_signature(self, platform: Platform) -> None:
        header = self.validate_jwt_format()._jwt["header"]
        if header.get("alg") != "RS256":
            raise Refused("The token's algorithm is not RS256.")
        self._registration = Registration().set_key_set(_key_set(platform, header.get("kid")))
        self.validate_jwt_signature()


def verified_claims(login: Login, id_token: str) -> Claims:
    token = _Token(id_token)
    try:
        token.check_signature(login.platform)
    except Refused:
        raise
    except Exception as error:  # the libraries under it share no base class
        why = error if isinstance(error, LtiException) else "the token or the key is malformed"
        raise Refused(f"The token's signature is not the platform's: {why}") from None
    try:
        claims = _read(token)
        _check_parties(claims, login.platform)
        _check_times(claims, time.time())
        if claims.nonce != login.nonce:
            raise Refused("The token's nonce is not the one that this login was given.")
    except Refused as error:
        Platform.objects.filter(pk=login.platform.pk).update(refusal=str(error))
        raise
    login.spend()
    return claims


def fetch_keys(platform: Platform) -> None:
    try:
        reply = outgoing.request("GET", platform.keys_url, seconds=5, largest=500_000)
    except outgoing.Unreachable as error:
        raise Refused(f"Cinq could not fetch the platform's keys from {platform.keys_url}. {error}") from None
    sent = reply.json() if reply.ok else None
    listed = sent.get("keys") if isinstance(sent, dict) else None
    keys = [key for key in listed if isinstance(key, dict) and key.get("kty") == "RSA"] if type(listed) is list else []
    if not keys:
        raise Refused(f"{platform.keys_url} answered with status {reply.status} and no RSA key.")
    platform.key_set, platform.keys_fetched = {"keys": keys}, time.time()
    platform.save(update_fields=["key_set", "keys_fetched"])


def _key_set(platform: Platform, key_id: object) -> Any:
    age = abs(time.time() - platform.keys_fetched)
    is_known = any(key.get("kid") == key_id for key in platform.key_set.get("keys", ()))
    if age > (_KEYS_FRESH if is_known else _BETWEEN_FETCHES):
        try:
            fetch_keys(platform)
        except Refused:
            if not is_known or age > _KEYS_USABLE:
                raise
    return platform.key_set


def _read(token: _Token) -> Claims:
    try:
        claims = Claims.model_validate(token.get_launch_data())
        token.validate_message()
    except ValidationError as error:
        fault = error.errors()[0]
        where = " ".join(str(part).rpartition("/")[2] for part in fault["loc"])
        raise Refused(f"The token's claim “{where}” cannot be used: {fault['msg']}.") from None
    except _MALFORMED as error:
        raise Refused(f"The token is not an LTI 1.3 message: {error}.") from None
    if claims.message_type not in _MESSAGES:
        raise Refused(f"Cinq does not take messages of the type {claims.message_type}.")
    return claims


def _check_parties(claims: Claims, platform: Platform) -> None:
    if claims.iss != platform.issuer:
        raise Refused(f"The token's issuer is {claims.iss!r:.255}, not the registered one.")
    if claims.aud not in (platform.client_id, [platform.client_id]):
        raise Refused("The token's audience is not Cinq's client ID alone.")
    if claims.azp not in ("", platform.client_id):
        raise Refused("The token's authorised party (azp) is not Cinq's client ID.")
    if claims.deployment not in platform.deployments:
        raise Refused(f"The deployment ID “{claims.deployment}” is not registered in Cinq.")


def _check_times(claims: Claims, now: float) -> None:
    if now >= claims.exp + _CLOCK_SKEW:
        raise Refused("The token has expired. If this keeps happening, check both servers' clocks.")
    if max(claims.iat, claims.nbf) > now + _CLOCK_SKEW:
        raise Refused("The token is dated in the future. Check both servers' clocks.")
