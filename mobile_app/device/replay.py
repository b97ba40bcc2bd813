"""Keeps a learner in step with the store, replaying as little as it can."""

import sqlite3
import threading
from contextlib import suppress
from dataclasses import dataclass
from zipfile import BadZipFile

from mobile_app.device.store import Store
from notions.course.release import Release
from notions.learner import snapshot
from notions.learner.state import Learner

_PATIENCE = 0.1  # seconds; enough for another thread to take in a quiz, not to replay a history


@dataclass(frozen=True)
class _Position:
    learner: Learner
    basis: str  # what it was replayed from
    row: int  # the last of the store's that it has taken in
    unsaved: int = 0


class Replayer:
    def __init__(self, store: Store, course: str) -> None:
        self._store, self._course = store, course
        self._lock = threading.Lock()
        self._at: _Position | None = None

    def learner(self, release: Release, grade: int) -> Learner:
        """While another thread is replaying a long history, the learner as it was, so that no screen waits."""
        if not self._lock.acquire(timeout=_PATIENCE if self._at else -1) and self._at:
            return self._at.learner
        try:
            self._at = self._advanced(release, grade)
            return self._at.learner
        finally:
            self._lock.release()

    def learner_at(self, release: Release, grade: int, row: int) -> Learner:
        """The learner as of the store's `row`, for a quiz that began then."""
        kept = self._thawed(release, grade, self._basis(release, grade))
        return self._moved(kept if kept and kept.row <= row else None, release, grade, row).learner

    def save(self) -> None:
        """Keeps a snapshot if enough has changed. It is only a cache, so a full disk is no fault."""
        with self._lock, suppress(sqlite3.OperationalError):
            if (at := self._at) and at.unsaved >= snapshot.WORTH_KEEPING:
                self._store.keep_snapshot(self._course, at.basis, at.row, snapshot.freeze(at.learner))
                self._at = _Position(at.learner, at.basis, at.row)

    def _basis(self, release: Release, grade: int) -> str:
        return f"{snapshot.VERSION} {release.id} {grade} {self._store.revision}"

    def _advanced(self, release: Release, grade: int) -> _Position:
        basis = self._basis(release, grade)
        at = self._at if self._at and self._at.basis == basis else self._thawed(release, grade, basis)
        return self._moved(at, release, grade, self._store.last_row())

    def _moved(self, at: _Position | None, release: Release, grade: int, row: int) -> _Position:
        """From `at` to `row`; from the very start if a record has come in that belongs before `at`, or a regrade."""
        if at:
            records = self._store.records(self._course, at.row, row)
            if at.learner.can_take_in(records):
                return _Position(at.learner.after(records), at.basis, row, at.unsaved + len(records))
        basis, records = self._basis(release, grade), self._store.records(self._course, 0, row)
        return _Position(Learner.new(release, grade).after(records), basis, row, len(records))

    def _thawed(self, release: Release, grade: int, basis: str) -> _Position | None:
        with suppress(BadZipFile, KeyError, ValueError):
            if kept := self._store.snapshot(self._course, basis):
                return _Position(snapshot.thaw(kept[1], release, grade), basis, kept[0])
        return None
