"""One student's database on this device: their log, the outbox within it, and a few settings."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from notions.errors import Refused
from notions.language import _

if TYPE_CHECKING:  # the engine is slow to load, and the first frame needs only the settings
    from notions.records import Record

FORMAT = 1

_IS_REGRADE = "json_extract(body, '$.kind') = 'regrade'"
_SITTING = "json_extract(body, '$.sitting')"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    id TEXT PRIMARY KEY, course TEXT NOT NULL, body TEXT NOT NULL, status TEXT NOT NULL, reason TEXT
);
CREATE INDEX IF NOT EXISTS outbox ON records (status) WHERE status IN ('new', 'resend');
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS snapshots (
    course TEXT PRIMARY KEY, basis TEXT NOT NULL, row INTEGER NOT NULL, data BLOB NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Status(StrEnum):
    NEW = "new"
    STORED = "stored"
    RESEND = "resend"  # stored once, by a server that has since been restored from a backup
    REFUSED = "refused"
    MARK = "mark"  # no record: see `Store.forget`


class Unsent(NamedTuple):
    id: str
    body: str  # JSON
    status: str


class Store:
    """Safe to share between the screen's thread and the sync thread. A change is on disk when its call returns."""

    def __init__(self, path: Path) -> None:
        self.destroyed = False
        self._path, self._lock = path, threading.RLock()
        self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise Refused(_("Your work was saved by a newer version of the app. Please update it."))
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")
        if version < FORMAT:
            self._db.executescript(_SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def destroy(self) -> None:
        """Deletes the files. The settings live on in memory, for a screen that is still showing."""
        with self._lock:
            settings = self._rows("SELECT * FROM settings")
            self._db.close()
            self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            self._db.executescript(_SCHEMA)
            self._write("INSERT INTO settings VALUES (?, ?)", settings)
            self.destroyed = True
            for ending in ("-wal", "-shm", ""):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    def get(self, name: str, default: Any = None) -> Any:
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set(self, name: str, value: object) -> None:
        if self.get(name) != value:
            self._write("INSERT OR REPLACE INTO settings VALUES (?, ?)", [(name, json.dumps(value))])

    def add(self, records: Iterable["Record"]) -> None:
        from notions.records import to_plain

        rows = [(record.id, record.course, _text(to_plain(record)), Status.NEW) for record in records]
        self._write("INSERT OR IGNORE INTO records (id, course, body, status) VALUES (?, ?, ?, ?)", rows)

    @property
    def revision(self) -> int:
        """Rises whenever a record that is already here changes or is withdrawn."""
        return int(self.get("revision", 0))

    def last_row(self) -> int:
        """Rows are numbered in the order in which records reached this device."""
        return int(self._rows("SELECT coalesce(max(rowid), 0) FROM records")[0][0])

    def records(self, course: str, after_row: int = 0, up_to_row: int = 2**62) -> list["Record"]:
        return self._records("rowid > ? AND rowid <= ? ORDER BY rowid", course, after_row, up_to_row)

    def latest_records(self, course: str, most: int) -> list["Record"]:
        """Of the latest `most` sittings that have answers, and then every regrade."""
        query = f"""SELECT {_SITTING} FROM records
            WHERE course = ? AND status != 'refused' AND json_extract(body, '$.response') IS NOT NULL
            GROUP BY 1 ORDER BY max(json_extract(body, '$.time')) DESC, 1 LIMIT ?"""
        return self.records_of_sittings(course, [id for (id,) in self._rows(query, course, most)])

    def records_of_sittings(self, course: str, ids: list[str]) -> list["Record"]:
        """With every regrade."""
        listed = f"({_SITTING} IN (SELECT value FROM json_each(?)) OR {_IS_REGRADE})"
        return self._records(listed, course, json.dumps(ids))

    def records_of_tasks(self, course: str, since: float) -> tuple[list["Record"], list["Record"]]:
        """Tests' records and sitting ends: those whose time the server has fixed, and those with the device's."""
        of_test, is_end = """instr(body, '"assignment":')""", """instr(body, '"kind":"sitting_end"')"""
        recent = f"status != 'new' AND ({of_test} OR {is_end} AND json_extract(body, '$.time') >= ?)"
        with self._lock:
            return self._records(recent, course, since), self._records(
                f"status = 'new' AND ({of_test} OR {is_end})", course
            )

    def snapshot(self, course: str, basis: str) -> tuple[int, bytes] | None:
        rows = self._rows("SELECT row, data FROM snapshots WHERE course = ? AND basis = ?", course, basis)
        return rows[0] if rows else None

    def keep_snapshot(self, course: str, basis: str, row: int, data: bytes) -> None:
        self._write("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", [(course, basis, row, data)])

    def outbox(self, most: int) -> list[Unsent]:
        """The new records first, oldest first, and then those to send again."""
        query = "SELECT id, body, status FROM records WHERE status IN ('new', 'resend') ORDER BY status, rowid LIMIT ?"
        return list(map(Unsent._make, self._rows(query, most)))

    def unsent_answers(self) -> int:
        query = "SELECT count(*) FROM records WHERE status IN ('new', 'resend') AND json_extract(body, '$.kind') = ?"
        return int(self._rows(query, "answer")[0][0])

    def confirm(self, ids: Iterable[str]) -> None:
        listed = "SELECT value FROM json_each(?)"
        self._write(f"UPDATE records SET status = 'stored' WHERE id IN ({listed})", [(json.dumps(list(ids)),)])

    def refuse(self, reasons: Mapping[str, str]) -> None:
        """The records stay on the device, but leave the outbox and the replay."""
        rows = [(reason, id) for id, reason in reasons.items()]
        self._revise("UPDATE records SET status = 'refused', reason = ? WHERE id = ?", rows)

    def adopt(self, bodies: list[dict[str, Any]]) -> None:
        """Takes the server's copies, whose times and verdicts are the ones that every device replays."""
        rows = [{"id": body["id"], "course": body["course"], "body": _text(body)} for body in bodies]
        self._revise("UPDATE records SET body = :body WHERE id = :id AND body != :body", rows)
        self._write("INSERT OR IGNORE INTO records VALUES (:id, :course, :body, 'stored', NULL)", rows)
        self.confirm(body["id"] for body in bodies)

    def forget(self, ids: list[str]) -> None:
        """Deletes records that have expired or been withdrawn, and the snapshots that took them in."""
        if ids:
            # Without a row above them, SQLite would give their numbers out again, under a quiz that counts on them.
            mark = "INSERT OR REPLACE INTO records VALUES ('mark', '', '{}', ?, NULL)"
            self._write(mark, [(Status.MARK,)])
            self._revise("DELETE FROM records WHERE id = ?", [(id,) for id in ids])
            self._write("DELETE FROM snapshots", [()])

    def resend_everything(self) -> None:
        """But for regrades, which only the server writes: it sends again those that stand."""
        self.forget([id for (id,) in self._rows(f"SELECT id FROM records WHERE {_IS_REGRADE}")])
        self._write("UPDATE records SET status = 'resend' WHERE status = 'stored'", [()])

    def _records(self, condition: str, course: str, *values: object) -> list["Record"]:
        from notions.records import from_plain

        query = f"SELECT body FROM records WHERE course = ? AND status != 'refused' AND {condition}"
        return from_plain(json.loads(body) for (body,) in self._rows(query, course, *values))

    def _revise(self, statement: str, rows: list[Any]) -> None:
        with self.transaction():
            if self._write(statement, rows):
                self.set("revision", self.revision + 1)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def _write(self, statement: str, rows: list[Any]) -> int:
        """How many rows changed."""
        if not rows:
            return 0
        with self.transaction():
            return self._db.executemany(statement, rows).rowcount


def _text(body: Mapping[str, Any]) -> str:
    return json.dumps(body, sort_keys=True, separators=(",", ":"))
