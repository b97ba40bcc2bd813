"""An expert who fills in the studio's forms as a browser would."""

import io
from html.parser import HTMLParser

from django.test import Client
from PIL import Image

from server.accounts.models import Role, User


class Fields(HTMLParser):
    """What a browser would send from the form `#editor`: a list of values by name."""

    def __init__(self, html):
        super().__init__()
        self.values, self._inside, self._open = {}, False, None
        self.feed(html.replace("\r\n", "\n").replace("\r", "\n"))

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        self._inside |= given.get("id") == "editor"
        if not self._inside:
            return
        if tag in ("select", "textarea"):
            self._open, self._text, self._picked = given["name"], "", None
        elif tag == "option" and self._open and ("selected" in given or self._picked is None):
            self._picked = given["value"]
        elif tag == "input" and given["type"] != "file":
            is_tick = given["type"] in ("radio", "checkbox")
            if not is_tick or "checked" in given:
                self.values.setdefault(given["name"], []).append(given.get("value", "on" if is_tick else ""))

    def handle_data(self, data):
        if self._open:
            self._text += data

    def handle_endtag(self, tag):
        if tag == "textarea" and self._open:
            self.values.setdefault(self._open, []).append(self._text.removeprefix("\n").replace("\n", "\r\n"))
        if tag == "select" and self._open and self._picked is not None:
            self.values.setdefault(self._open, []).append(self._picked)
        if tag in ("select", "textarea"):
            self._open = None


class Sheet:
    """A page that is open in a browser."""

    def __init__(self, client, response):
        self._client, self.status, self.text = client, response.status_code, response.content.decode()
        self._address = response.wsgi_request.get_full_path()
        self.fields = Fields(self.text).values

    def send(self, to=None, **changes):
        """A name such as `choice_text` stands for the rows' `choice-text`."""
        dashed = ("choice", "truth", "answer", "pair", "gap", "item", "back", "cycle")
        changes = {name.replace("_", "-") if name.startswith(dashed) else name: v for name, v in changes.items()}
        return Sheet(self._client, self._client.post(to or self._address, self.fields | changes, follow=True))


class Author:
    def __init__(self, course):
        self.course, self.client = course, Client()
        user = User.objects.create(username="eve", name="Eve", role=Role.EXPERT)
        course.experts.add(user)
        self.client.force_login(user)

    def at(self, page):
        return f"/studio/{self.course.slug}/{page}/"

    def open(self, page, /, **query):
        return Sheet(self.client, self.client.get(self.at(page), query))


def picture(name="kite.png", colour="red", size=(40, 30), format="PNG"):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, format)
    file.name = name
    file.seek(0)
    return file
