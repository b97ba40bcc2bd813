"""A client written from docs/api.md and /api/openapi.json alone. It uses nothing but the standard library."""

import gzip
import hashlib
import json
import secrets
import time
from urllib.request import ProxyHandler, Request, build_opener


def id_of(text):
    return hashlib.sha256(json.dumps(text, ensure_ascii=False).encode()).hexdigest()[:8]


def right_response(question):
    keys = [choice for choice in question["choices"] if choice.get("correct")]
    match question["kind"]:
        case "numeric" | "short" | "expression":
            return [keys[0]["text"]]
        case "matching":
            return [f"{id_of(key['text'])}:{id_of(key['match'])}" for key in keys]
        case "gaps":
            return [right_response(gap)[0] for gap in question["gaps"]]
        case "card":
            return ["knew"]
    return [id_of(key["text"]) for key in keys]


class DocumentedClient:
    def __init__(self, address, username, password):
        self._address, self._headers, self.encodings = address, {"Accept-Encoding": "gzip"}, {}
        self.schemas = json.loads(self._fetch("openapi.json"))["components"]["schemas"]
        token = json.loads(self._fetch("sign-in", {"username": username, "password": password}))["token"]
        self._headers["Authorization"] = f"Bearer {token}"

    def sync(self, *records):
        return json.loads(self._fetch("sync", {"clock": time.time(), "records": records, "can_wait": True}))

    def questions(self, offer, chapter):
        manifest = self._part(offer["course"], offer["release"])
        contents = self._part(offer["course"], manifest["contents"]["digest"])
        return self._part(offer["course"], contents["chapters"][chapter]["digest"])["questions"]

    def take_quiz(self, offer, chapter, responses):
        """`responses` has pairs of a question and a response. It leaves all the marking to the server."""
        shared = {"course": offer["course"], "sitting": secrets.token_hex(16), "time": time.time()}
        unmarked = shared | {"release": offer["release"], "version": "", "correct": False}
        answers = [
            self._record(
                "answer", **unmarked, position=n, question=each["id"], variant=each.get("variant", ""), response=given
            )
            for n, (each, given) in enumerate(responses)
        ]
        return self.sync(*answers, self._record("sitting_end", **shared, chapter=chapter, right=0, asked=len(answers)))

    def _record(self, kind, **fields):
        kinds = self.schemas["SyncRequest"]["properties"]["records"]["items"]["discriminator"]["mapping"]
        schema = self.schemas[kinds[kind].rpartition("/")[2]]
        record = {"kind": kind, "id": secrets.token_hex(16)} | fields
        assert set(schema["required"]) <= record.keys() <= schema["properties"].keys()
        return record

    def _part(self, course, digest):
        data = self._fetch(f"courses/{course}/parts/{digest}")
        assert hashlib.sha256(data).hexdigest() == digest
        return json.loads(gzip.decompress(data))

    def _fetch(self, path, message=None):
        request = Request(f"{self._address}/api/{path}", message and json.dumps(message).encode(), self._headers)
        with build_opener(ProxyHandler({})).open(request, timeout=30) as reply:
            self.encodings[path] = reply.headers["Content-Encoding"]
            return gzip.decompress(reply.read()) if self.encodings[path] == "gzip" else reply.read()
