"""A record store on loopback, written from xAPI 1.0.3, part three. It checks statements with Ralph's models."""

import json
from base64 import b64encode
from contextlib import contextmanager

from ralph.models.xapi.base.statements import BaseXapiStatement

from tests.web_site import web_site

KEY, SECRET = "school", "a sécret"


def validated(statement):
    BaseXapiStatement.model_validate(statement)
    return statement


class Store:
    def __init__(self):
        self.held, self.taken, self.requests = {}, [], 0  # `taken`: each id of each batch that was accepted
        self.objects_to = lambda statement: False
        self.instead = lambda: None  # or the status, body and headers to answer with
        self.loses_reply = False

    def standing(self):
        voiding = [each for each in self.held.values() if each["verb"]["id"] == "http://adlnet.gov/expapi/verbs/voided"]
        gone = {id for each in voiding for id in (each["id"], each["object"]["id"])}
        assert gone <= self.held.keys()
        return [each for id, each in self.held.items() if id not in gone]

    def reply(self, path, headers, body, query):
        self.requests += 1
        if forced := self.instead():
            return forced
        if path == "/xapi/about":
            return 200, {"version": ["1.0.3"]}, {}
        if path != "/xapi/statements":
            return 404, "no such resource", {}
        if headers["Authorization"] != f"Basic {b64encode(f'{KEY}:{SECRET}'.encode()).decode()}":
            return 401, "who are you?", {}
        if (headers["X-Experience-API-Version"], headers["Content-Type"]) != ("1.0.3", "application/json"):
            return 400, "bad headers", {}
        if id := query.get("statementId"):
            return (200, self.held[id], {}) if id in self.held else (404, "no such statement", {})
        batch = [validated(each) for each in json.loads(body)]
        ids = [each["id"] for each in batch]
        if len(set(ids)) < len(ids) or any(map(self.objects_to, batch)):
            return 400, f"<b>not wanted</b> from {headers['Authorization']}", {}
        if self.held.keys() & set(ids):  # the strictest reading: even if they match
            return 409, "conflict", {}
        self.held |= dict(zip(ids, batch, strict=True))
        self.taken += ids
        return None if self.loses_reply else (200, ids, {})


@contextmanager
def running_store():
    store = Store()

    def reply(request):
        if answer := store.reply(request.path.partition("?")[0], request.headers, request.body, request.query):
            status, said, headers = answer
            return status, headers, json.dumps(said).encode()
        return None

    with web_site(reply) as address:
        store.address = f"{address}/xapi/"
        yield store
