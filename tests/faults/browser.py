"""A student's browser with the web app in it. What it was given is read from its screen, never from its storage."""

import base64
import json
import re
import sqlite3
import time
from contextlib import closing

from notions.course.question import Choice
from tests.builders import CHAPTERS
from tests.faults.ledger import Given
from tests.faults.office import PASSWORD
from tests.faults.relay import SYNC, Relay, Trap
from tests.web_phone import SENT, WebPhone, install, start_quiz

_CHOICES = {"right": Choice("right", correct=True), "wrong": Choice("wrong")}
_DATABASE = """new Promise((resolve) => indexedDB.open("cinq").onsuccess = async ({ target: { result: database } }) => {
  const reading = database.transaction(["files", "blocks"]);
  const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
  const all = (name) => result(reading.objectStore(name).getAll());
  const [files, blocks] = await Promise.all([all("files"), all("blocks")]);
  const { id } = files.find(({ path }) => /student-.*sqlite3$/.test(path));
  resolve(blocks.filter((block) => block.id === id).map(({ bytes }) => btoa(String.fromCharCode(...bytes))));
})"""


class Browser:
    """It has a network of its own, since it also syncs whenever it likes."""

    def __init__(self, folder, student, ports, count, ledger, rng):
        self.student, self._count, self._ledger, self._rng = student, count, ledger, rng
        self._relay = Relay(ports[0], count, *ports[1:])
        self._phone = WebPhone(folder, self._relay.address)

    def install(self):
        install(self._phone, self._relay.address, self.student, PASSWORD)

    def close(self):
        self._phone.browser.kill()
        self._relay.close()

    def spoil_a_sync(self, spoil, name):
        given = self._enter()
        self._phone.tap()
        self._ledger.shown_in_browsers.append(given)
        self._relay.arm(trap := Trap(name, SYNC, spoil, self._rng.random()))
        self._phone.wait_until(lambda: self._phone.come_online() or trap.passes < 0, "a sync")
        self._relay.arm(None)

    def kill_at_an_answer(self, name):
        given = self._enter()
        self._phone.press()
        time.sleep(self._rng.uniform(0, 0.06))
        (self._ledger.shown_in_browsers if self._phone.words(".verdict") else self._ledger.interrupted).append(given)
        self._phone.restart(killed=True)
        self._count(name)

    def send(self):
        self._phone.restart()
        self._phone.come_online()
        self._phone.find(SENT)

    def check_agreement(self, log):
        def agrees():
            self._phone.come_online()
            time.sleep(0.2)
            with closing(sqlite3.connect(":memory:")) as database:
                database.deserialize(b"".join(map(base64.b64decode, self._phone.tab.evaluate(_DATABASE))))
                assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                return {id: json.loads(body) for id, body in database.execute("SELECT id, body FROM records")} == log

        self._phone.wait_until(agrees, "the server's records")

    def _enter(self):
        phone, choice = self._phone, self._rng.choice(list(_CHOICES))
        phone.come_online()
        if phone.words(".verdict"):
            phone.tap()
        while not phone.words(".question"):  # a quiz that was cut off after its last answer opens at its result
            phone.go_home()
            start_quiz(phone, self._rng.choice([each.title for each in CHAPTERS if each.grade == 7]))
        phone.enter(choice)
        assert phone.words("button[data-main]"), f"No question is asked: {phone.words()}"
        sitting = re.search("sitting=(\\w+)", phone.tab.evaluate("document.querySelector('[data-main]').value"))[1]
        number = re.search(r"Question (\d) of", said := phone.words())
        assert number, said
        position = int(number[1]) - 1
        question = re.search(r"([\w-]+)\?", phone.words(".question"))[1]
        return Given(self.student, sitting, position, question, _CHOICES[choice].id, choice == "right")
