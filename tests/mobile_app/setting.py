"""Assignments as a sync leaves them on a device, and a device whose clocks a test can move."""

import time

from mobile_app.device import timekeeping
from notions.learner.assignment import Assignment, Kind
from notions.plain import converter

HOUR = 3600.0


def a_test(id="a", opens=-HOUR, closes=HOUR, **fields):
    """Its times count from now."""
    now = time.time()
    plain = {"course": "sums", "kind": Kind.TEST, "title": "Autumn check", "chapters": ("doubling", "times")}
    return Assignment(id=id * 32, opens=now + opens, closes=now + closes, **plain | {"length": 3} | fields)


def homework(id="b", **fields):
    return a_test(id, **{"kind": Kind.CHAPTERS, "title": "Week 3"} | fields)


def deliver(profile, *assignments, clock=time.time):
    profile.store.set("assignments", converter.unstructure(assignments))
    timekeeping.note_school_time(profile.store, time.time(), clock())


class Clocks:
    """They stand still until they are moved."""

    def __init__(self, monkeypatch):
        self.wall, self._uptime, self._boots = time.time(), 1000.0, 0
        monkeypatch.setattr(timekeeping, "uptime", lambda: self._uptime)
        monkeypatch.setattr(timekeeping, "boot", lambda: str(self._boots))

    def __call__(self):
        return self.wall

    def wait(self, seconds):
        self.wall += seconds
        self._uptime += seconds

    def restart(self, at):
        self.wall, self._uptime, self._boots = at, 0.0, self._boots + 1
