"""Speaking OpenID Connect to the school's provider: the code flow, with PKCE. Authlib makes and checks the messages."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.requests_client import OAuth2Session
from joserfc.errors import JoseError

from notions.errors import Refused
from server.integrations import outgoing
from server.integrations.oidc.models import Provider

Claims = dict[str, Any]
Attempt = dict[str, str]  # the state, nonce, code verifier and redirect address, which the browser keeps meanwhile
_SECONDS, _LARGEST_REPLY = 8, 500_000


class Failed(Refused):
    """The provider's reply is of no use. `code` names the fault, and holds nothing of the person's."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class _Session(OAuth2Session):
    def send(self, request: requests.PreparedRequest, **_: Any) -> requests.Response:
        """Through `outgoing`, which bounds the time and the size, and follows no redirect."""
        headers = {name: str(value) for name, value in request.headers.items()}
        body = request.body.encode() if isinstance(request.body, str) else request.body
        assert body is None or isinstance(body, bytes)
        reply = outgoing.request(
            request.method or "",
            request.url or "",
            headers=headers,
            body=body,
            seconds=_SECONDS,
            largest=_LARGEST_REPLY,
        )
        response = requests.Response()
        response.status_code, response.raw = reply.status, io.BytesIO(reply.body)
        response.headers.update(reply.headers)
        return response


class Client(OAuth2Mixin[requests.Response], OpenIDMixin, BaseApp[requests.Response]):
    client_cls = _Session

    def __init__(self, provider: Provider) -> None:
        ways = provider.metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        options = {
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "token_endpoint_auth_method": "client_secret_basic"
            if "client_secret_basic" in ways
            else "client_secret_post",
            "trust_env": False,  # or else a line of ~/.netrc would be sent
        }
        super().__init__(
            FrameworkIntegration("school"),
            client_id=provider.client_id,
            client_secret=provider.secret,
            client_kwargs=options,
        )
        self.server_metadata.update(provider.metadata)

    def begin(self, redirect_uri: str, *, afresh: bool) -> tuple[str, Attempt]:
        """Where to send the browser. `afresh` has the provider ask who is there, even if it remembers someone."""
        attempt = self.create_authorization_url(redirect_uri, prompt="login" if afresh else None)
        return attempt.pop("url"), attempt | {"redirect_uri": redirect_uri}

    def redeem(self, attempt: Attempt, code: str) -> Claims:
        """The tokens, with the checked claims of the ID token as `userinfo`."""
        with failing():
            tokens = self.fetch_access_token(attempt["redirect_uri"], code=code, code_verifier=attempt["code_verifier"])
            claims: Claims = self.parse_id_token(tokens, attempt["nonce"]) or {}
        subject = claims.get("sub")
        if not (isinstance(subject, str) and 0 < len(subject) <= 255 and subject.isprintable()):
            raise Failed("no_subject")
        return {**tokens, "userinfo": claims}

    def more_claims(self, tokens: Claims) -> Claims:
        """Some providers keep names and addresses out of the ID token. Empty if this one tells no more."""
        try:
            with failing():
                return dict(self.userinfo(token=tokens))
        except Failed:
            return {}


@contextmanager
def failing() -> Iterator[None]:
    """Whatever the provider sends, the only error is `Failed`."""
    try:
        yield
    except outgoing.Unreachable:
        raise Failed("unreachable") from None
    except (AuthlibBaseError, JoseError) as error:
        raise Failed(str(error.error)[:60]) from None
    except (requests.RequestException, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Failed("unreadable_reply") from None
