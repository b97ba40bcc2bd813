"""Students work on several phones each while everything goes wrong. Then the books must balance.

The seed fixes what is drawn. Ids and the moment of a kill are real, so two runs differ in detail.
"""

import random
import signal
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from functools import partial
from unittest.mock import patch

from mobile_app.device import http
from tests.faults import audit, office
from tests.faults.browser import Browser
from tests.faults.ledger import Ledger
from tests.faults.phone import YEAR, Phone, work_until_killed
from tests.faults.relay import PART, SYNC, Exchange, Relay, Trap
from tests.faults.sites import OneSchool
from tests.forking import PROCESSES

PHONES_EACH = 3
FAULTS_EACH = 500  # for each student, so that a run's length does not lengthen their history
_TRIES = 30
_AT_ONCE = 2  # students
_PATIENCE = 0.05  # seconds, in place of the app's 30, when a reply is to stall
_ANSWERING = 0.3  # the chance of an answer before a fault

# What the network does: its name, the request that it waits for, how it spoils it, and how often.
_NETWORK = [
    ("request dropped", SYNC, Exchange.drop_request, 200),
    ("reply lost", SYNC, Exchange.lose_reply, 120),
    ("request delayed", SYNC, Exchange.delay_request, 50),
    ("request duplicated", SYNC, Exchange.duplicate, 40),
    ("upload cut", SYNC, Exchange.cut_upload, 60),
    ("upload stalled", SYNC, Exchange.stall_upload, 20),
    ("reply cut", SYNC, Exchange.cut_reply, 100),
    ("captive portal at a sync", SYNC, Exchange.portal, 150),
    ("download dropped", PART, Exchange.drop_request, 30),
    ("download cut", PART, Exchange.cut_reply, 100),
    ("download damaged", PART, Exchange.damage_reply, 30),
    ("captive portal at a download", PART, Exchange.portal, 40),
]


class Simulation:
    def __init__(self, folder, faults, seed, rarity=1.0, browsers=0, district=None):
        """The slow faults come `rarity` times less often. Every kind comes at least once.

        The first students also have one of the `browsers` each. Without a `district`, there is one school.
        """
        self.goal, self.rng = faults, random.Random(seed)
        self.fired, self.ledger = Counter(), Ledger()
        self.folder, self.site = folder, district or OneSchool(folder)
        self.school = self.site.office
        self.students = [f"simulated-{n}" for n in range(max(_AT_ONCE, faults // FAULTS_EACH))]
        self.browsers, self._with_browsers = [], self.students[:browsers]
        self.phones, self._active = [], []
        quick = [(name, partial(self._spoil, target, spoil), often) for name, target, spoil, often in _NETWORK]
        quick += [
            ("old request arrives late", self._deliver_late, 30),
            ("clock at 1970", lambda name, phone: self._set_clock(name, phone, -time.time()), 8),
            ("clock a year ahead", lambda name, phone: self._set_clock(name, phone, YEAR), 8),
            ("clock jumps back in mid-quiz", self._jump_back, 8),
        ]
        slow = [
            ("reply stalled", partial(self._stall, SYNC), 5),
            ("download stalled", partial(self._stall, PART), 10),
            ("phone restored from a backup", self._restore_phone, 10),
            ("phone killed at work", self._kill_phone, 6),
            ("phone killed in mid-download", partial(self._kill_phone, target=PART), 6),
            ("content released in mid-quiz", partial(self._release, office.edit), 6),
            ("models pushed in mid-quiz", partial(self._release, office.push), 6),
            ("rollback in mid-quiz", partial(self._release, office.roll_back), 4),
            ("server killed in mid-sync", self._kill_server, 1),
            ("server restored from an earlier copy", self._restore_server, 1),
        ]
        if district:
            slow += [("worker killed", self._kill_worker, 2), ("store out of reach", self._cut_off_store, 1)]
        if browsers:
            spoiled = partial(partial, self._in_a_browser, Browser.spoil_a_sync)
            slow += [(f"browser: {name}", spoiled(how), 2) for name, target, how, _ in _NETWORK if target == SYNC]
            slow.append(("browser killed at an answer", partial(self._in_a_browser, Browser.kill_at_an_answer), 2))
        self.kinds = quick + [(name, cause, often / rarity) for name, cause, often in slow]

    def run(self, progress=lambda _: None):
        with ExitStack() as stack:
            stack.callback(self.site.close)
            self.live = self._order(office.found, self.students)
            self.site.start()
            self.relay = stack.enter_context(closing(Relay(self.site.ports[0], self._count, *self.site.ports[1:])))
            stack.callback(lambda: [phone.close() for phone in self.phones])
            for student in self._with_browsers:
                setting = self.site.ports, self._count, self.ledger, self.rng
                self.browsers.append(browser := Browser(self.folder / f"{student}-browser", student, *setting))
                stack.callback(browser.close)
                browser.install()
            self._copy_server()
            deck = self._deck()
            while self.fired.total() < self.goal:
                self._step(*next(deck)[:2])
                progress(self.fired.total())
            self._cause_the_missing()
            report = audit.balance(self.school, self.phones, self.browsers, self.ledger, self.live) | self.site.audit()
        return {"faults": self.fired.total(), "fired": dict(self.fired.most_common()), **report} | {
            "downloads resumed within a part": self.relay.resumed
        }

    def _order(self, work, argument):
        return self.school.do(work, self.school.course_folder, argument)

    def _cause_the_missing(self):
        """A rollback or a bad download needs a release before it, which the shuffle may not have brought."""
        for name, cause, _ in self.kinds:
            for _ in range(_TRIES):
                if not self.fired[name]:
                    self._step("models pushed in mid-quiz", partial(self._release, office.push))
                    self._step(name, cause)
            assert self.fired[name], f"“{name}” never fired"

    def _deck(self):
        """Shuffled rather than drawn, so that the slow faults take about as long with any seed."""
        scale = self.goal / sum(often for *_, often in self.kinds)
        cards = [kind for kind in self.kinds for _ in range(max(round(kind[2] * scale), 1))]
        while True:
            self.rng.shuffle(cards)
            yield from cards

    def _step(self, name, cause):
        self._admit_students()
        phone = self.rng.choice(self._active)
        if self.rng.random() < _ANSWERING:
            self._answer(phone)
        cause(name, phone)
        self.relay.arm(None)
        if self.site.down:
            for each in self._active:
                self._answer(each)
                each.try_sync()
        self.site.start()

    def _admit_students(self):
        """As one comes, another puts their phones away, unsent answers and all, until the end."""
        due = min(_AT_ONCE + self.fired.total() // FAULTS_EACH, len(self.students))
        for student in self.students[len(self.phones) // PHONES_EACH : due]:
            for number in range(PHONES_EACH):
                self.phones.append(phone := Phone(self.folder / f"{student}-{number}", student, self.relay.address))
                phone.open()
                phone.sync()
                phone.copy(phone.folder, phone.backup)
            for phone in self._active[: -(_AT_ONCE - 1) * PHONES_EACH]:
                phone.close()
            self._active = self.phones[-_AT_ONCE * PHONES_EACH :]

    def _count(self, name):
        self.fired[name] += 1

    @property
    def _ago(self):
        """Answers are dated over a year, since a question repeated within the hour would not move mastery."""
        return YEAR * max(1 - self.fired.total() / self.goal, 0)

    def _answer(self, phone):
        id, given = phone.answer(self.rng, self._ago)
        self.ledger.shown[id] = given

    def _get_into_quiz(self, phone):
        while not phone.in_mid_quiz:
            self._answer(phone)

    def _behind(self, phone):
        """One that has something to download, if any has."""
        return next(
            (each for each in (phone, *self._active) if each.profile.installed[office.COURSE] != self.live), None
        )

    def _arm(self, name, target, spoil):
        passes = self.rng.randrange(4) if target == PART else 0
        self.relay.arm(Trap(name, target, spoil, self.rng.random(), passes))

    def _spoil(self, target, spoil, name, phone):
        if phone := self._behind(phone) if target == PART else phone:
            self._arm(name, target, spoil)
            phone.try_sync()

    def _in_a_browser(self, fault, *arguments):
        *details, _phone = arguments
        fault(self.rng.choice(self.browsers), *details)

    def _stall(self, target, name, phone):
        with patch.object(http, "TIMEOUT", _PATIENCE):
            self._spoil(target, Exchange.stall_reply, name, phone)

    def _deliver_late(self, name, _phone):
        if self.relay.delayed:
            self.relay.forward(self.relay.delayed.popleft())
            self._count(name)

    def _set_clock(self, name, phone, skew):
        """Half the time it is put right before the answer is sent."""
        phone.skew = skew
        self._answer(phone)
        self._count(name)
        if self.rng.random() < 0.5:
            phone.try_sync()
        phone.skew = 0.0

    def _jump_back(self, name, phone):
        self._get_into_quiz(phone)
        self._set_clock(name, phone, -self.rng.choice([3600, 86_400, YEAR]))

    def _release(self, order, name, phone):
        self._get_into_quiz(phone)
        if (release := self._order(order, self.rng.randrange(1, 2**32))) not in (None, self.live):
            self.live = release
            self._count(name)

    def _restore_phone(self, name, phone):
        before = phone.statuses()
        phone.copy(phone.backup, phone.folder)
        kept = phone.statuses()
        elsewhere = self.site.stored(phone.student).union(
            *(p.statuses() for p in self._active if p.student == phone.student)
        )
        self.ledger.phone_restored({id: status for id, status in before.items() if id not in kept}, elsewhere)
        self._count(name)
        other = self.rng.choice(self._active)
        other.copy(other.folder, other.backup)

    def _kill_phone(self, name, phone, target=None):
        if not (phone := self._behind(phone) if target else phone):
            return
        phone.close()
        news, pipe = PROCESSES.Pipe(duplex=False)
        child = PROCESSES.Process(target=work_until_killed, args=(phone, self.rng.random(), self._ago, pipe))

        def kill_half_way(exchange):
            exchange.cut_reply()
            time.sleep(0.003)
            child.kill()

        if target:
            self._arm(name, target, kill_half_way)
        child.start()
        pipe.close()
        try:
            told = [news.recv()]
            child.join(0.5 if target else self.rng.uniform(0, 0.03))
        finally:
            self.relay.arm(None)
            was_alive = child.is_alive()
            child.kill()
            child.join()
        assert child.exitcode == -signal.SIGKILL, "the phone stopped by itself"
        with news, suppress(EOFError):
            while True:
                told.append(news.recv())
        self.ledger.shown |= {id: given for id, given in told if id}
        self.ledger.interrupted += [given for id, given in told[-1:] if not id]
        if was_alive and not target:
            self._count(name)
        phone.open()

    def _kill_server(self, name, phone):
        self._answer(phone)
        self._spoil(SYNC, partial(Exchange.kill_server, kill=self.site.kill_server), name, phone)
        self._copy_server()

    def _kill_worker(self, name, _phone):
        self.site.kill_worker(self.rng)
        self._count(name)

    def _cut_off_store(self, name, phone):
        """The servers lose it just as there is a release that they have not yet read."""
        self._release(office.edit, "content released in mid-quiz", phone)
        store, before = self.site.store, self.site.store.turned_away
        store.is_shut = True
        self._answer(phone)
        phone.try_sync()
        store.is_shut = False
        if store.turned_away > before:
            self._count(name)

    def _copy_server(self):
        self.site.copy()
        self._live_in_copy = self.live

    def _restore_server(self, name, _phone):
        self.site.kill_all()
        before = self.site.stored()
        self.site.restore()
        self.live = self._live_in_copy
        self.ledger.server_restored(before - self.site.stored(), set().union(*(p.statuses() for p in self.phones)))
        self._count(name)
