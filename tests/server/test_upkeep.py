"""On SQLite, erasure and expiry go in short steps, and still clear the bytes."""

import random
import re
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notions.learner.records import new_id
from server.accounts.models import User
from server.infra.launching import module_command
from server.lifecycle.pacing import short_transaction
from server.lifecycle.privacy import erasure, retention, wiping
from server.traces.models import BLANK, Record
from tests.server.test_backups import stopped_copy


@pytest.mark.parametrize("secure_delete", ["ON", "OFF"])
def test_wiping_leaves_no_byte_of_a_deleted_row_and_changes_no_other_under_writes(tmp_path, secure_delete):
    path, rng = tmp_path / "school.sqlite3", random.Random(0)

    def row(who):
        return who, f"{rng.random()}{who}", who * rng.choice([1] * 99 + [3000] * (secure_delete == "ON"))

    with closing(sqlite3.connect(path, timeout=60)) as database:
        database.executescript(
            f"PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; PRAGMA secure_delete={secure_delete};"
            "CREATE TABLE log (who, id UNIQUE, words)"
        )
        rows = [row(rng.choice(["gone", "kept"])) for _ in range(20_000)]
        with database:
            database.executemany("INSERT INTO log VALUES (?, ?, ?)", rows)
            database.execute("DELETE FROM log WHERE who = 'gone'")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        # Read by another process, since closing the file here would drop this connection's locks.
        assert subprocess.call(["grep", "-q", "gone", path]) == 0
        with subprocess.Popen(module_command(wiping.__name__, path)) as wiper:
            while wiper.poll() is None:
                with database:
                    database.execute("INSERT INTO log VALUES (?, ?, ?)", new := row("kept"))
                rows.append(new)
                time.sleep(0.002)
        assert (wiper.returncode, database.execute("PRAGMA integrity_check").fetchall()) == (0, [("ok",)])
        assert database.execute("SELECT * FROM log").fetchall() == [each for each in rows if each[0] == "kept"]
        assert subprocess.call(["grep", "-rq", "gone", tmp_path]) == 1


def steps_beside_a_writer():
    """How many of 40 steps had run when a waiting writer got in."""
    path, writing = connection.settings_dict["NAME"], None

    def write():
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("BEGIN IMMEDIATE")

    with ThreadPoolExecutor() as pool:
        for step in range(40):
            with short_transaction():
                writing = writing or pool.submit(write)
                time.sleep(0.05)
            if writing.done():
                return step
    return 40


def test_a_waiting_writer_gets_in_between_steps(founded_school, tmp_path):
    assert stopped_copy(founded_school, tmp_path).do(steps_beside_a_writer) < 15


@pytest.mark.parametrize("work", ["erasure", "expiry"])
def test_a_long_log_goes_in_several_transactions(sums, work):
    ada, old = User.objects.get(), {"kind": "lesson_read", "course": "sums", "time": 1, "received": 1}
    Record.objects.bulk_create(Record(student=ada, number=number, uid=new_id(), **old) for number in range(1, 2501))
    with CaptureQueriesContext(connection) as queries:
        erasure.erase(ada) if work == "erasure" else retention.expire_all(time.time() + 1)
    steps = "".join(query["sql"][:30] for query in queries).split("RELEASE SAVEPOINT")
    assert sum(bool(re.search('(UPDATE|DELETE FROM) "traces_record', step)) for step in steps) >= 3
    assert not Record.objects.filter(kind="lesson_read").exists()
    assert Record.objects.filter(kind=BLANK).count() == (2500 if work == "expiry" else 0)
