"""One student's database on this device: their log, the outbox within it, and a few settings."""

import json
import sqlite3
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from notions.errors import Refused
from notions.language import _

if TYPE_CHECKING:  # the engine is slow to load, and the first frame needs only the settings
    from notions.learner.records import Record

FORMAT = 1
# In a browser the file is in memory, and is stored in one step between transactions.
_JOURNAL = "MEMORY" if sys.platform == "emscripten" else "WAL"

_KIND, _TIME, _SITTING = (f"json_extract(body, '$.{field}')" for field in ("kind", "time", "sitting"))
_OF_A_TEST = """instr(body, '"assignment":')"""
_UNSENT = "status IN ('new', 'resend')"
_ANSWERED = f"{_KIND} = 'answer' AND status != 'refused' AND json_extract(body, '$.response') IS NOT NULL"
_PAST_SITTINGS = f"SELECT {_SITTING} FROM records WHERE course = ? AND {_ANSWERED}"
_READ_AT_ONCE = 2000  # rows

# A record is new, stored, refused, or to resend: stored once, by a server that has since been restored from a backup.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    id TEXT PRIMARY KEY, course TEXT NOT NULL, body TEXT NOT NULL, status TEXT NOT NULL, reason TEXT
);
CREATE INDEX IF NOT EXISTS outbox ON records (status) WHERE {_UNSENT};
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS snapshots (
    course TEXT PRIMARY KEY, basis TEXT NOT NULL, row INTEGER NOT NULL, data BLOB NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# They only save time, so they are no part of the format.
_INDEXES = f"""
CREATE INDEX IF NOT EXISTS by_kind ON records (course, {_KIND}, {_TIME});
CREATE INDEX IF NOT EXISTS by_sitting ON records ({_SITTING});
CREATE INDEX IF NOT EXISTS answered ON records (course, {_SITTING}, {_TIME}) WHERE {_ANSWERED};
CREATE INDEX IF NOT EXISTS of_tests ON records (course) WHERE {_OF_A_TEST};
"""

_text = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode

Unsent = tuple[int, str, bool]  # its row, its JSON, and whether it is new


class Store:
    """Threads may share it, but it needs none. A change is on disk when its call returns."""

    def __init__(self, path: Path) -> None:
        self.name, self.destroyed = path.stem, False
        self._path, self._lock = path, threading.RLock()
        self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise Refused(_("Your work was saved by a newer version of the app. Please update it."))
        self._db.executescript(
            f"PRAGMA journal_mode = {_JOURNAL}; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
        )
        if version < FORMAT:
            self._db.executescript(_SCHEMA)
        with suppress(sqlite3.OperationalError):  # a full device must still open
            self._db.executescript(_INDEXES)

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
        from notions.learner.records import to_plain

        rows = [(record.id, record.course, _text(to_plain(record))) for record in records]
        self._write("INSERT OR IGNORE INTO records VALUES (?, ?, ?, 'new', NULL)", rows)

    @property
    def revision(self) -> int:
        """Rises whenever a record that is already here changes or is withdrawn."""
        return int(self.get("revision", 0))

    def last_row(self) -> int:
        """Rows are numbered in the order in which records reached this device."""
        return int(self._rows("SELECT coalesce(max(rowid), 0) FROM records")[0][0])

    def records(self, course: str, after_row: int = 0, up_to_row: int = 2**62) -> list["Record"]:
        """Read a slice at a time, so that a long history neither holds the lock nor is in memory twice."""
        last, found = min(up_to_row, self.last_row()), []
        for row in range(after_row, last, _READ_AT_ONCE):
            # The plus keeps SQLite from an index on the course, which would have it read every row.
            between = "+course = ? AND rowid > ? AND rowid <= ? ORDER BY rowid"
            found += self._records(between, course, row, min(row + _READ_AT_ONCE, last))
        return found

    def past_sittings(self, course: str) -> list[str]:
        """The ids of those that have answers, the latest first. Imported answers belong to none."""
        return [id for (id,) in self._rows(f"{_PAST_SITTINGS} GROUP BY 1 ORDER BY max({_TIME}) DESC, 1", course)]

    def records_of_sittings(self, course: str, ids: list[str]) -> list["Record"]:
        """With every regrade."""
        listed = f"+course = ? AND {_SITTING} IN (SELECT value FROM json_each(?)) AND {_KIND} != 'regrade'"
        regrades = f"course = ? AND {_KIND} = 'regrade'"
        with self._lock:
            return self._records(listed, course, json.dumps(ids)) + self._records(regrades, course)

    def records_of_kind(self, course: str, kind: str, since: float) -> list["Record"]:
        return self._records(f"course = ? AND {_KIND} = ? AND {_TIME} >= ?", course, kind, since)

    def records_of_tasks(self, course: str, since: float) -> tuple[list["Record"], list["Record"]]:
        """Tests' records and sitting ends: those whose time the server has fixed, and those with the device's."""
        is_end, sent = f"{_KIND} = 'sitting_end'", "course = ? AND status != 'new'"
        with self._lock:
            of_tests = self._records(f"{sent} AND {_OF_A_TEST}", course)
            ends = self._records(f"{sent} AND {is_end} AND {_TIME} >= ? AND NOT {_OF_A_TEST}", course, since)
            unsent = f"+course = ? AND {_UNSENT} AND status = 'new' AND ({_OF_A_TEST} OR {is_end})"
            return of_tests + ends, self._records(unsent, course)

    def snapshot(self, course: str, basis: str) -> tuple[int, bytes] | None:
        rows = self._rows("SELECT row, data FROM snapshots WHERE course = ? AND basis = ?", course, basis)
        return rows[0] if rows else None

    def keep_snapshot(self, course: str, basis: str, row: int, data: bytes) -> None:
        self._write("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", [(course, basis, row, data)])

    def outbox(self, most: int) -> list[Unsent]:
        """The new records first, oldest first, and then those to send again."""
        query = f"SELECT rowid, body, status = 'new' FROM records WHERE {_UNSENT} ORDER BY status, rowid LIMIT ?"
        return self._rows(query, most)

    def unsent_answers(self) -> int:
        return int(self._rows(f"SELECT count(*) FROM records WHERE {_UNSENT} AND {_KIND} = 'answer'")[0][0])

    def confirm(self, rows: list[int]) -> None:
        listed = "SELECT value FROM json_each(?)"
        self._write(f"UPDATE records SET status = 'stored' WHERE rowid IN ({listed})", [(json.dumps(rows),)])

    def refuse(self, reasons: Mapping[int, str]) -> None:
        """By row. The records stay on the device, but leave the outbox and the replay."""
        self._revise("UPDATE records SET status = 'refused', reason = ?2 WHERE rowid = ?1", list(reasons.items()))

    def adopt(self, bodies: list[dict[str, Any]]) -> None:
        """Takes the server's copies, whose times and verdicts are the ones that every device replays."""
        rows = [(body["id"], body["course"], _text(body)) for body in bodies]
        self._revise("UPDATE records SET body = ?3 WHERE id = ?1 AND body != ?3", rows)
        insert = "INSERT INTO records VALUES (?, ?, ?, 'stored', NULL) ON CONFLICT (id) DO UPDATE SET status = 'stored'"
        self._write(insert, rows)

    def forget(self, ids: list[str]) -> None:
        """Deletes records that have expired or been withdrawn, and the snapshots that took them in."""
        if ids:
            # Without a row above them, SQLite would give their numbers out again, under a quiz that counts on them.
            self._write("INSERT OR REPLACE INTO records VALUES ('mark', '', '{}', 'mark', NULL)", [()])
            self._revise("DELETE FROM records WHERE id = ?", [(id,) for id in ids])
            self._write("DELETE FROM snapshots", [()])

    def resend_everything(self) -> None:
        """But for the kinds that only the server writes: it sends again those that stand."""
        from notions.learner.records import SERVERS_OWN

        listed = f"SELECT id FROM records WHERE {_KIND} IN (SELECT value FROM json_each(?))"
        self.forget([id for (id,) in self._rows(listed, json.dumps(SERVERS_OWN))])
        self._write("UPDATE records SET status = 'resend' WHERE status = 'stored'", [()])

    def _records(self, condition: str, *values: object) -> list["Record"]:
        from notions.learner.records import from_plain

        words: dict[str, str] = {}

        def lean(body: dict[str, Any]) -> dict[str, Any]:
            """Records repeat their course, release and sitting, which would otherwise be most of their memory."""
            return {key: words.setdefault(value, value) if type(value) is str else value for key, value in body.items()}

        rows = self._rows(f"SELECT body FROM records WHERE status != 'refused' AND {condition}", *values)
        return from_plain(json.loads(f"[{','.join([body for (body,) in rows])}]", object_hook=lean))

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
