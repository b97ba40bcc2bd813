"""A test platform's token, grade and roster services, written from the specifications. Each checks what it is sent."""

import json
import re
import secrets
import time
from datetime import datetime
from urllib.parse import parse_qsl

from tests.platform import GRADES, LEARNER, ROSTER, verified

SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESULT = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
CANVAS = "https://canvas.instructure.com/lti/submission"
MEMBERSHIP = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+(Z|[+-]\d\d(:\d\d)?)")
_ACTIVITY = {"Initialized", "Started", "InProgress", "Submitted", "Completed"}
_JSON = {"Content-Type": "application/json"}


def member(subject, role=LEARNER, **more):
    return {"user_id": subject, "roles": [role], "name": subject.title()} | more


class Services:
    """`mishaps` has, by the last word of a path, the replies that take the place of the next ones."""

    def __init__(self, platform, tool_keys):
        self.platform, self._tool_keys = platform, tool_keys
        self.allowed, self.token_life, self.tokens, self._assertions = (
            {SCORE, RESULT, COLUMNS, MEMBERSHIP},
            3600,
            {},
            set(),
        )
        self.members, self.page_size, self.link_header = [], 2, '<{}>; rel="next"'
        self.posted, self.gradebook, self.requests = [], {}, []
        self.mishaps, self.replies_to_lose = {}, 0
        self.members_url = f"{platform.address}/Course/Members"
        self.columns, self.columns_url = [], f"{platform.address}/Items"
        self.typed, self.is_canvas, self.attempts = {}, False, 0  # `typed` is what teachers put in the gradebook
        self._route("/Items", lambda _: (200, _JSON, json.dumps(self.columns)), COLUMNS)
        self._route("/token", self._token)
        self._route("/Course/Members", self._members, MEMBERSHIP)

    def line_item(self, name="1"):
        """As in Moodle, its address has a query."""
        self._route(f"/Items/{name}/scores", lambda request: self._score(name, request), SCORE)
        self._route(f"/Items/{name}/results", lambda request: self._results(name, request), RESULT)
        return f"{self.platform.address}/Items/{name}?type_id=4"

    def claims(self, name="1"):
        """To add to a launch."""
        return {
            GRADES: {"scope": sorted(self.allowed - {MEMBERSHIP}), "lineitem": self.line_item(name)},
            ROSTER: {"context_memberships_url": self.members_url, "service_versions": ["2.0"]},
        }

    def _route(self, path, serve, scope=None):
        word = path.rpartition("/")[2].lower()

        def guarded(request):
            self.requests.append(word)
            if self.mishaps.get(word) and (mishap := self.mishaps[word].pop(0)):
                return mishap(request) if callable(mishap) else mishap
            scopes, expiry = self.tokens.get(request.headers.get("Authorization"), ((), 0))
            return serve(request) if not scope or (scope in scopes and time.time() < expiry) else (401, {}, "")

        self.platform.routes[path] = guarded

    def _token(self, request):
        form = dict(parse_qsl(request.body.decode()))
        assert form["grant_type"] == "client_credentials"
        assert form["client_assertion_type"] == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        claims = verified(form["client_assertion"], self._tool_keys)
        assert (claims["sub"], claims["aud"]) == (self.platform.client_id, f"{self.platform.address}/token")
        assert claims["iat"] <= time.time() < claims["exp"]
        assert claims["jti"] not in self._assertions
        self._assertions.add(claims["jti"])
        if not set(form["scope"].split()) <= self.allowed:
            return 400, _JSON, '{"error": "invalid_scope"}'
        self.tokens[f"Bearer {(token := secrets.token_hex())}"] = form["scope"].split(), time.time() + self.token_life
        return 200, _JSON, json.dumps({"access_token": token, "token_type": "bearer", "expires_in": self.token_life})

    def _members(self, request):
        assert request.headers["Accept"] == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        end = (first := int(request.query.get("From", 0))) + self.page_size
        onward = {"Link": self.link_header.format(f"{self.members_url}?From={end}")} if self.members[end:] else {}
        page = {"id": self.members_url, "context": {"id": "maths-7"}, "members": self.members[first:end]}
        return 200, _JSON | onward, json.dumps(page)

    def _score(self, item, request):
        assert (request.command, request.query) == ("POST", {"type_id": "4"})
        assert request.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        score = json.loads(request.body)
        assert _TIMESTAMP.fullmatch(score["timestamp"])
        assert (score["activityProgress"] in _ACTIVITY, score["gradingProgress"]) == (True, "FullyGraded")
        assert score["scoreGiven"] >= 0 < score["scoreMaximum"]
        self.posted.append(score)
        if self.is_canvas:  # where a score replaces a typed grade, and uses an attempt, unless it says otherwise
            self.attempts += score.get(CANVAS, {}).get("new_submission", True)
            if not score.get(CANVAS, {}).get("prioritize_non_tool_grade"):
                self.typed.pop((item, score["userId"]), None)
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())  # Moodle compares no finer
        if second <= self.gradebook.get((item, score["userId"]), (0, 0))[1]:
            return 409, {}, ""
        self.gradebook[item, score["userId"]] = score["scoreGiven"] / score["scoreMaximum"], second
        if self.replies_to_lose:
            self.replies_to_lose -= 1
            return 200, {"Content-Length": 99}, ""
        return 200, {}, "Saved"

    def _results(self, item, request):
        assert request.headers["Accept"] == "application/vnd.ims.lis.v2.resultcontainer+json"
        assert request.query["type_id"] == "4"
        key = item, (subject := request.query["user_id"])
        held = (self.typed[key],) if key in self.typed else self.gradebook.get(key)
        results = [{"userId": subject, "resultScore": 20 * held[0], "resultMaximum": 20}] if held else []
        return 200, _JSON, json.dumps(results)
