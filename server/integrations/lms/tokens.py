"""Checks a launch's token, by section 5.1.3 of the 1EdTech Security Framework."""

import json
import time
from typing import Any

import jwt
from pydantic import ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from notions.errors import Refused
from server.integrations import outgoing
from server.integrations.lms.claims import Claims
from server.integrations.lms.logins import Login
from server.integrations.lms.models import Platform

_CLOCK_SKEW = 60  # seconds, as are the next three
_KEYS_FRESH = 3600
_KEYS_USABLE = 86_400  # while the platform's key set cannot be fetched
_BETWEEN_FETCHES = 10  # so that tokens with made-up key ids cannot make Cinq flood the platform
_MESSAGES = {"LtiResourceLinkRequest": ResourceMessageValidator(), "LtiDeepLinkingRequest": DeepLinkMessageValidator()}
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)  # what libraries raise for data of the wrong shape


def verified_claims(login: Login, id_token: str) -> Claims:
    payload = _signed_payload(login.platform, id_token)
    try:
        claims = _read(payload)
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


def _signed_payload(platform: Platform, id_token: str) -> bytes:
    """Checks the signature alone. The claims are checked afterwards, in words that tell an admin what to mend."""
    try:
        header = jwt.get_unverified_header(id_token)
        if header.get("alg") != "RS256":
            raise Refused("The token's algorithm is not RS256.")
        payload: bytes = jwt.api_jws.decode(id_token, _key(platform, header.get("kid")), algorithms=["RS256"])
    except Refused:
        raise
    except jwt.InvalidSignatureError:
        raise Refused("The token's signature is not the platform's.") from None
    except (jwt.PyJWTError, *_MALFORMED):
        raise Refused("The token's signature cannot be checked: the token or the key is malformed.") from None
    return payload


def _key(platform: Platform, key_id: str | None) -> jwt.PyJWK:
    def find() -> dict[str, Any] | None:
        keys = platform.key_set.get("keys", ()) if key_id else ()
        return next((key for key in keys if key.get("kid") == key_id and key.get("alg", "RS256") == "RS256"), None)

    age = abs(time.time() - platform.keys_fetched)
    if age > (_KEYS_FRESH if find() else _BETWEEN_FETCHES):
        try:
            fetch_keys(platform)
        except Refused:
            if not find() or age > _KEYS_USABLE:
                raise
    if not (key := find()):
        raise Refused("None of the platform's keys has the token's key ID.")
    return jwt.PyJWK(key, "RS256")


def _read(payload: bytes) -> Claims:
    try:
        claims = Claims.model_validate(body := json.loads(payload))
        if validator := _MESSAGES.get(claims.message_type):
            validator.validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        where = " ".join(str(part).rpartition("/")[2] for part in fault["loc"])
        raise Refused(f"The token's claim “{where}” cannot be used: {fault['msg']}.") from None
    except (LtiException, RecursionError, *_MALFORMED) as error:
        raise Refused(f"The token is not an LTI 1.3 message: {error}.") from None
    if not validator:
        raise Refused(f"Cinq does not take the message type {claims.message_type}.")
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
