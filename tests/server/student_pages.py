"""A student's page, read and used through its own links and buttons."""

import html
import re

from mobile_app.screens.addresses import address_of
from tests import every_kind

HOME = "/play/sums/"


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def do(client, command, at=HOME):
    return client.post(at, {"do": address_of(command)}, follow=True)


class Page:
    def __init__(self, client, response):
        self.client, self.status, self.html = client, response.status_code, response.content.decode()
        self.method, self.words = response.request["REQUEST_METHOD"], plain(self.html)
        here = re.search('data-here="(.*?)"', self.html)
        self.address = html.unescape(here[1]) if here else response.request["PATH_INFO"]

    @property
    def asked(self):
        return re.search(r'id="asked"[^>]*>(.*?)</div>', self.html, re.DOTALL)[1]

    @property
    def field(self):
        return re.search(r'<input form="entry"[^>]* name="(\w+)', self.html)[1]

    @property
    def options(self):
        """The field, value and words of each."""
        found = re.findall(r'name="([\w-]+)" value="(\d)"[^>]*>(.*?)</label>', self.html, re.DOTALL)
        return [(name, value, plain(words)) for name, value, words in found]

    def filled(self, answer=None):
        answer = every_kind.right_for(self.asked) if answer is None else answer
        if isinstance(answer, str):
            return {self.field: answer}
        if "prompt-0" in self.html:
            return {name: value for name, value, words in self.options if answer[int(name[-1])] == words}
        return {self.field: [value for _, value, words in self.options if words in answer]}

    def press(self, label, **fields):
        """The first link or button whose words or attributes match."""
        controls = re.finditer(r'<(a|button) class="[^>]*?(?:href|value)="(.*?)".*?</\1>', self.html, re.DOTALL)
        kind, address = next(each for each in controls if re.search(label, each[0], re.DOTALL)).groups()
        if kind == "a":
            return Page(self.client, self.client.get(html.unescape(address), follow=True))
        return Page(self.client, self.client.post(self.address, {"do": html.unescape(address)} | fields, follow=True))

    def onward(self, **fields):
        return self.press("data-main", **fields)

    def answer(self, answer=None, **fields):
        return self.onward(**self.filled(answer), **fields)

    def report(self, **fields):
        return self.press("Report a problem").onward(**fields)

    def reload(self):
        return Page(self.client, self.client.get(self.address, follow=True))

    def skip_to(self, words):
        return self if words in self.asked else self.press(">Skip<").onward().skip_to(words)
