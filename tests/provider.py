"""An OpenID Connect provider on loopback, written from Core 1.0, Discovery 1.0 and RFC 7636, without Authlib."""

import base64
import hashlib
import json
import secrets
import time
from contextlib import contextmanager
from functools import cache
from html import escape
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.web_site import web_site

CLIENT, SECRET = "cinq", "s3cret/+ :key"


@cache
def key(name):
    return rsa.generate_private_key(65537, 2048)


def _json(body, status=200):
    return status, {"Content-Type": "application/json"}, json.dumps(body).encode()


class Provider:
    """`person` is whoever signs in next. `in_token`, `metadata`, `signer` and `replies` make it misbehave."""

    def __init__(self):
        self.issuer = self.redirect_uri = ""
        self.person, self.in_token, self.metadata, self.replies = {"sub": "1"}, {}, {}, {}
        self.published, self.signer = "first", None
        self.asked, self._grants, self._tokens = [], {}, {}

    def reply(self, request):
        self.asked.append(path := urlsplit(request.path).path)
        pages = {
            "/.well-known/openid-configuration": self._describe,
            "/keys": self._keys,
            "/authorize": self._ask,
            "/token": self._token,
            "/userinfo": lambda request: _json(self._tokens[request.headers["Authorization"].removeprefix("Bearer ")]),
        }
        return self.replies.get(path) or (pages[path](request) if path in pages else (204, {}, b""))

    def approve(self, query):
        """The address that the browser is sent back to."""
        assert (query["client_id"], query["redirect_uri"]) == (CLIENT, self.redirect_uri)
        assert (query["response_type"], query["code_challenge_method"]) == ("code", "S256")
        assert "openid" in query["scope"].split()
        self._grants[code := secrets.token_urlsafe()] = query, self.person
        return f"{self.redirect_uri}?{urlencode({'code': code, 'state': query['state']})}"

    def _describe(self, _request):
        paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
        urls = {name: f"{self.issuer}/{path}" for name, path in (paths | {"userinfo_endpoint": "userinfo"}).items()}
        offers = {"response_types_supported": ["code"], "subject_types_supported": ["public"]}
        offers |= {"id_token_signing_alg_values_supported": ["RS256", "HS256", "none"]}
        return _json({"issuer": self.issuer} | urls | offers | self.metadata)

    def _keys(self, _request):
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key(self.published).public_key(), as_dict=True)
        return _json({"keys": [public | {"kid": self.published}]})

    def _ask(self, request):
        page = f'<title>School</title><a href="{escape(self.approve(request.query))}">Continue</a>'
        return 200, {"Content-Type": "text/html"}, page.encode()

    def _token(self, request):
        form = dict(parse_qsl(request.body.decode()))
        if self.metadata.get("token_endpoint_auth_methods_supported") == ["client_secret_post"]:
            client = [form.get("client_id"), form.get("client_secret")]
        else:
            basic = base64.b64decode(request.headers["Authorization"].removeprefix("Basic ")).decode()
            client = [unquote_plus(each) for each in basic.split(":")]
        if client != [CLIENT, SECRET]:
            return _json({"error": "invalid_client"}, 401)
        asked, person = self._grants.pop(form["code"], ({}, {}))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        proof = {"code_challenge": challenge.decode(), "redirect_uri": form["redirect_uri"]}
        if form["grant_type"] != "authorization_code" or not proof.items() <= asked.items():
            return _json({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": self.issuer, "sub": person["sub"], "aud": CLIENT, "iat": now, "exp": now + 300}
        claims |= {"nonce": asked["nonce"]} | self.in_token
        signer = self.signer or (key(self.published), "RS256")
        claims = {name: value for name, value in claims.items() if value is not None}
        self._tokens[access := secrets.token_urlsafe()] = person
        signed = jwt.encode(claims, *signer, headers={"kid": self.published})
        return _json({"access_token": access, "token_type": "Bearer", "expires_in": 300, "id_token": signed})


@contextmanager
def running_provider(cinq, host="127.0.0.1"):
    provider = Provider()
    with web_site(provider.reply, host) as provider.issuer:
        provider.redirect_uri = f"{cinq}/account/provider/back/"
        yield provider
