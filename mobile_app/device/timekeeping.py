"""Time on a device whose clock may be wrong, or be set at any moment: the school's time, and a test's timer."""

import sqlite3
import sys
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mobile_app.device.store import Store
from notions.quiz.taking_tests import SchoolTime

_SAVE_EVERY = 10.0  # seconds
_SET_BY = 60.0  # seconds, at least; a smaller change is drift
_SYNC_DELAY = 30.0  # seconds; a slow reply makes the school's time seem that much earlier
_ANY_TIME = 365 * 86_400.0  # seconds; more than any test allows


class _SleeplessClock:
    """A browser's steady clock stops during sleep, and its other can be set back. This goes by whichever ran more."""

    def __init__(self) -> None:
        self._seconds, self._last = 0.0, (time.monotonic(), time.time())

    def read(self) -> float:
        before, self._last = self._last, (time.monotonic(), time.time())
        steady, dated = self._last[0] - before[0], self._last[1] - before[1]
        self._seconds += dated if dated > steady + 1 else steady  # less than a second is only rounding
        return self._seconds


_BROWSER_CLOCK = _SleeplessClock()


def uptime() -> float:
    """Nobody can set it, and unlike `time.monotonic` on a phone, it runs on during sleep."""
    if sys.platform == "emscripten":
        return _BROWSER_CLOCK.read()
    clock = getattr(time, "CLOCK_BOOTTIME", getattr(time, "CLOCK_MONOTONIC", None))
    return time.monotonic() if clock is None else time.clock_gettime(clock)


@cache
def boot() -> str:
    """Names the run of the system that `uptime` counts, or failing that, this run of the app."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return uuid.uuid4().hex


class Moment(NamedTuple):
    clock: float
    uptime: float
    boot: str

    @classmethod
    def at(cls, clock: float) -> "Moment":
        return cls(clock, uptime(), boot())

    def since(self, earlier: "Moment") -> float:
        """Negative only if the device has restarted and its clock has gone back."""
        return self.uptime - earlier.uptime if self.boot == earlier.boot else self.clock - earlier.clock


def note_school_time(store: Store, heard: float, clock: float) -> None:
    store.set("school time", [heard, *Moment.at(clock)])


def school_time(store: Store, clock: float) -> SchoolTime:
    if not (kept := store.get("school time")):
        return SchoolTime(clock, 0.0)
    heard, passed = kept[0], Moment.at(clock).since(Moment(*kept[1:]))
    return SchoolTime(heard + max(passed, 0.0), heard, lost=passed < 0)


def note_all_sent(store: Store, heard: float, clock: float) -> None:
    store.set("last sync", [heard, 0, *Moment.at(clock)])


def note_written(store: Store, clock: float) -> None:
    """If nobody has set the clock since the last sync, every record so far is dated by it as it was then."""
    if kept := store.get("last sync"):
        then, now = Moment(*kept[2:]), Moment.at(clock)
        if now.boot == then.boot and abs(now.clock - then.clock - now.since(then)) < _SET_BY:
            store.set("last sync", [kept[0], store.last_row(), *then])


def last_sync(store: Store, rows: list[int]) -> dict[str, float] | None:
    """For a request that sends those new rows."""
    kept = store.get("last sync")
    return {"time": kept[0], "clock": kept[2], "records": sum(row <= kept[1] for row in rows)} if kept else None


class Stopwatch:
    """Of a course's open test. It runs on while the app is closed, and never runs back.

    Across a restart only the device's clock tells the time, so the school's time is a check on it.
    """

    def __init__(self, store: Store, course: str) -> None:
        self._store, self._name, self._began = store, f"stopwatch {course}", f"stopwatch began {course}"

    def start(self, clock: float) -> None:
        self._store.set(self._name, [0.0, *(now := Moment.at(clock))])
        self._store.set(self._began, _sure_school_time(self._store, now))

    def read(self, clock: float) -> float:
        """Seconds since the start. They are saved now and then, in case a restart loses the clock."""
        now = Moment.at(clock)
        spent, *rest = self._store.get(self._name)
        saved = Moment(*rest)
        school, began = _sure_school_time(self._store, now), self._store.get(self._began)
        passed = max(now.since(saved), 0.0)
        if school is not None and began is not None:
            passed = max(passed, school - began - spent - _SYNC_DELAY)
        elif now.since(saved) < -_SET_BY:  # nothing says how long the app was closed
            passed = _ANY_TIME
        with suppress(sqlite3.OperationalError):
            if passed >= _SAVE_EVERY or now.boot != saved.boot:
                self._store.set(self._name, [spent + passed, *now])
            if school is not None and began is None:
                self._store.set(self._began, school - spent - passed)
        return float(spent + passed)


def _sure_school_time(store: Store, now: Moment) -> float | None:
    """None unless the device has synced since it last restarted."""
    kept = store.get("school time")
    return kept[0] + now.since(then) if kept and (then := Moment(*kept[1:])).boot == now.boot else None
