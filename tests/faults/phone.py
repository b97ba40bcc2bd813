"""A student's phone: the app's own device, study and sync code, without its screens."""

import random
import shutil
import sqlite3
import time
from contextlib import closing, suppress

from mobile_app.device.background import Threads, finish
from mobile_app.device.client import SignedOut
from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from mobile_app.device.syncer import Syncer
from mobile_app.device.transport import Unreachable
from notions.course.release import UnusableRelease
from notions.learner.brief import Brief
from tests.builders import CHAPTERS
from tests.faults.ledger import Given
from tests.faults.office import COURSE, PASSWORD

YEAR = 365 * 86_400


class Phone:
    def __init__(self, folder, student, address):
        self.folder, self.student, self.address = folder, student, address
        self.backup = folder.with_suffix(".backup")
        self.skew = 0.0  # seconds that its clock is ahead
        self.device = self.profile = None

    def open(self):
        self.device = Device(self.folder)
        self.profile = self.device.current() or self._sign_in()
        self.profile.want(COURSE)
        self.study = DeviceStudy(self.profile, COURSE)
        self._syncer = Syncer(self.device, self.profile, Threads(), clock=lambda: time.time() + self.skew)

    def close(self):
        if self.profile:
            self.profile.store.close()
            self.device._settings.close()
        self.device = self.profile = self.study = self._syncer = None

    def _sign_in(self):
        return finish(self.device.sign_in(self.address, self.student, PASSWORD))

    def sync(self):
        """A server restored from before this phone signed in does not know its token."""
        try:
            finish(self._syncer.round())
        except SignedOut:
            self._sign_in()
            finish(self._syncer.round())

    def try_sync(self):
        with suppress(Unreachable, UnusableRelease):
            self.sync()

    def answer(self, rng, ago, announce=lambda _: None):
        """One question, answered so many seconds `ago`. Returns its id once the feedback could be shown."""
        self.study.clock = lambda: max(time.time() + self.skew - ago, 600.0)
        sitting = self.study.resume()
        if sitting and sitting.finished:
            self.study.close(sitting)
            self.study.catch_up()
            self.study.rest()
        if not sitting or sitting.finished:
            sitting = self.study.start(Brief.of_chapter(rng.choice(CHAPTERS).id))
        question = sitting.release.question(sitting.next_pick().place)
        choice = rng.choice([*question.choices, question.choices[0]])
        given = Given(self.student, sitting.id, len(sitting.answers), question.id, choice.id, choice.text == "right")
        announce(given)
        return self.study.answer(sitting, question, (choice.id,), seconds=5).answers[-1].id, given

    @property
    def in_mid_quiz(self):
        sitting = self.study.resume()
        return bool(sitting and sitting.answers and not sitting.finished)

    def copy(self, source, target):
        self.close()
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(source, target)
        self.open()

    def query(self, sql):
        """Straight from its file, past the app's code."""
        rows = []
        for path in self.folder.glob("student-*.sqlite3"):
            with closing(sqlite3.connect(path)) as database:
                rows += database.execute(sql).fetchall()
        return rows

    def statuses(self):
        return dict(self.query("SELECT id, status FROM records"))


def work_until_killed(phone, seed, ago, pipe):
    """In a process of its own. Tells of each answer before it is given, and again once its feedback is shown."""
    rng = random.Random(seed)
    phone.open()
    while True:
        pipe.send(phone.answer(rng, ago, lambda given: pipe.send((None, given))))
        phone.try_sync()
