"""An LMS on loopback, written from the LTI 1.3 specifications. It shares no code with the library that Cinq uses."""

import base64
import json
import time
from functools import cache
from html import escape
from urllib.parse import parse_qsl, urlsplit

from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.hashes import SHA256

from tests.web_site import web_site

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
LEARNER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"
INSTRUCTOR = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
_REQUIRED = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}


@cache
def key_called(_name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def encoded(part):
    data = part if isinstance(part, bytes) else json.dumps(part).encode()
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def signed(claims, key, kid):
    text = f"{encoded({'typ': 'JWT', 'alg': 'RS256', 'kid': kid})}.{encoded(claims)}"
    return f"{text}.{encoded(key.sign(text.encode(), padding.PKCS1v15(), SHA256()))}"


def verified(token, key_set):
    """The claims of a token that one of the set's keys has signed."""
    head, body, signature = token.split(".")
    header = json.loads(decoded(head))
    (key,) = (each for each in key_set["keys"] if each["kid"] == header["kid"])
    assert header["alg"] == key["alg"] == "RS256"
    public = rsa.RSAPublicNumbers(*(int.from_bytes(decoded(key[name])) for name in "en")).public_key()
    public.verify(decoded(signature), f"{head}.{body}".encode(), padding.PKCS1v15(), SHA256())
    return json.loads(decoded(body))


def posting(action, fields, target="_self"):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(value)}">' for name, value in fields.items())
    form = f'<form method="post" action="{escape(action)}" target="{target}">{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


class Platform:
    """Use it in a `with`. A route takes the request's handler, and gives a status, headers and a body."""

    client_id, deployment = "cinq-client", "deployment-1"

    def __init__(self, host="127.0.0.2", tool="http://testserver"):
        self.tool, self.kid = tool, "first"
        self.waiting, self.returned, self.key_fetches = {}, [], 0
        self.routes = {"/keys": self._keys, "/course": self._course, "/auth": self._auth, "/return": self._return}
        self._site = web_site(self._reply, host)

    def __enter__(self):
        self.address = self.issuer = self._site.__enter__()
        return self

    def __exit__(self, *error):
        self._site.__exit__(*error)

    @property
    def details(self):
        """What its admin tells Cinq."""
        urls = {f"{name}_url": f"{self.address}/{path}" for name, path in [("login", "auth"), ("token", "token")]}
        names = {"name": "Test platform", "site": self.address, "issuer": self.issuer, "client_id": self.client_id}
        return names | urls | {"keys_url": f"{self.address}/keys"}

    def message(self, subject, role=LEARNER, name="", context="maths-7", link="link-1", custom=None):
        """The claims of a resource link's launch, but for those that the login adds."""
        return {
            "sub": subject,
            "name": name or subject.title(),
            LTI + "message_type": "LtiResourceLinkRequest",
            LTI + "version": "1.3.0",
            LTI + "deployment_id": self.deployment,
            LTI + "target_link_uri": f"{self.tool}/lms/launch/",
            LTI + "roles": [role],
            LTI + "context": {"id": context, "title": context.title()},
            LTI + "resource_link": {"id": link},
            LTI + "custom": custom or {},
        }

    def deep_linking(self, subject, role=INSTRUCTOR, context="maths-7", **settings):
        claims = self.message(subject, role, context=context)
        del claims[LTI + "resource_link"]
        usual = {
            "deep_link_return_url": f"{self.address}/return?course=7",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe", "window"],
        }
        kind = {LTI + "message_type": "LtiDeepLinkingRequest"}
        return claims | kind | {DEEP_LINKING + "deep_linking_settings": usual | settings}

    def initiation(self, message):
        """The fields that start a login. As in Moodle, their hint works once."""
        self.waiting[hint := f"hint-{len(self.waiting)}"] = message
        hints = {"login_hint": f"user-{hint}", "lti_message_hint": hint, "lti_deployment_id": self.deployment}
        return {"iss": self.issuer, "client_id": self.client_id, "target_link_uri": f"{self.tool}/lms/launch/"} | hints

    def page(self, message, framed=True):
        """The address of a page that launches the tool."""
        self.next_launch = self.initiation(message), framed
        return f"{self.address}/course"

    def authorise(self, asked, sign=None):
        """The fields that answer an authentication request. A claim set to None is left out."""
        expected = _REQUIRED | {"client_id": self.client_id, "redirect_uri": f"{self.tool}/lms/launch/"}
        assert expected.items() <= asked.items()
        assert asked["login_hint"] == f"user-{asked['lti_message_hint']}"
        message, self.waiting[asked["lti_message_hint"]] = self.waiting[asked["lti_message_hint"]], None
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": self.client_id, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        claims = {name: value for name, value in (claims | message).items() if value is not None}
        token = sign(claims) if sign else signed(claims, key_called(self.kid), self.kid)
        return {"id_token": token, "state": asked["state"]}

    def answer(self, client, message, sign=None):
        """Takes Django's test client through the login, up to the fields that it must post to the tool."""
        checking = client.post("/lms/login/", self.initiation(message))
        goal = client.get(checking["Location"])["Location"]
        assert goal.startswith(f"{self.address}/auth?")
        return self.authorise(dict(parse_qsl(urlsplit(goal).query)), sign)

    def launch(self, client, message, sign=None, framed=False):
        headers = {"Sec-Fetch-Dest": "iframe" if framed else "document"}
        return client.post("/lms/launch/", self.answer(client, message, sign), headers=headers)

    def _reply(self, request):
        status, headers, text = self.routes.get(urlsplit(request.path).path, lambda _request: (204, {}, ""))(request)
        return status, {"Content-Type": "text/html", "Content-Length": len(text.encode())} | headers, text.encode()

    def _keys(self, _request):
        self.key_fetches += 1
        numbers = key_called(self.kid).public_key().public_numbers()
        key = {"kty": "RSA", "alg": "RS256", "use": "sig", "kid": self.kid}
        key |= {"n": encoded(numbers.n.to_bytes(256)), "e": encoded(numbers.e.to_bytes(3))}
        return 200, {"Content-Type": "application/json"}, json.dumps({"keys": [key]})

    def _course(self, _request):
        fields, framed = self.next_launch
        frame = '<iframe name="tool" title="Cinq" width="900" height="650"></iframe>'
        return 200, {}, frame + posting(f"{self.tool}/lms/login/", fields, "tool" if framed else "_self")

    def _auth(self, request):
        return 200, {}, posting(request.query["redirect_uri"], self.authorise(request.query))

    def _return(self, request):
        self.returned.append(dict(parse_qsl(request.body.decode()))["JWT"])
        return 200, {}, "<h1>Added to the course</h1>"
