"""Someone who is signed in to a server on loopback, and how long its pages take."""

import html
import re
import time
from collections.abc import Iterator, Mapping
from http.client import HTTPConnection
from urllib.parse import urldefrag, urlencode

from django.conf import settings
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from loopback import HOST
from report import Figure, at_most

from server.accounts.models import User

ASKED_AGAIN = '<p id="now" class="error"'  # on a student's page, after a near miss
_TOKEN = "b" * 32  # Django only compares the cookie with the header
_TAG = re.compile(r"<\w+ [^>]*>")


class Visitor:
    def __init__(self, user: User, port: int) -> None:
        client = Client()
        client.force_login(user)
        session = client.cookies[settings.SESSION_COOKIE_NAME].value
        self._headers = {"Cookie": f"sessionid={session}; csrftoken={_TOKEN}", "X-CSRFToken": _TOKEN}
        self._connection = HTTPConnection(HOST, port, timeout=600)

    def ask(self, path: str, form: Mapping[str, object] | None = None, *, part: bool = False) -> tuple[float, str]:
        """Milliseconds until the page has come, through any redirect, and the page."""
        headers = self._headers | ({"HX-Request": "true"} if part else {})
        began = time.perf_counter()
        if form is None:
            self._connection.request("GET", path, headers=headers)
        elif "file" in form:
            headers["Content-Type"] = MULTIPART_CONTENT
            self._connection.request("POST", path, encode_multipart(BOUNDARY, dict(form)), headers)
        else:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            self._connection.request("POST", path, urlencode(form, doseq=True), headers)
        response = self._connection.getresponse()
        body = response.read().decode(errors="replace")
        if response.status in (302, 303):
            _, body = self.ask(urldefrag(response.headers["Location"]).url, part=part)
        elif response.status not in (200, 204) and ASKED_AGAIN not in body:
            raise RuntimeError(f"{path} answered {response.status}: {body[:2000]}")
        return 1000 * (time.perf_counter() - began), body

    def hang_up(self) -> None:
        """The server drops an idle connection. The next request opens another."""
        self._connection.close()

    def time(self, name: str, path: str, most: float = 200) -> Figure:
        """The slowest of the page and the parts that it loads by itself."""
        return at_most(f"{name}: ms", max(milliseconds for milliseconds, _ in self.load(path)), most)

    def time_all(self, whose: str, pages: Mapping[str, str]) -> Iterator[Figure]:
        """Each is loaded twice first, since each worker imports its modules and compiles its templates once."""
        for path in [*pages.values()] * 2:
            list(self.load(path))
        return (self.time(f"{whose}, {name}", path) for name, path in pages.items())

    def load(self, path: str) -> Iterator[tuple[float, str]]:
        waiting: list[tuple[str, str]] = [("page", path)]
        while waiting:
            method, address = waiting.pop()
            milliseconds, page = self.ask(address, {} if method == "post" else None, part=method != "page")
            yield milliseconds, page
            for tag in _TAG.findall(page):
                if re.search(r'hx-trigger="load(?! delay)', tag) and (part := re.search(r'hx-(get|post)="(.+?)"', tag)):
                    waiting.append((part[1], html.unescape(part[2])))
