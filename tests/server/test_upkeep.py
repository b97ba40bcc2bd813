"""On SQLite, erasure and expiry go in short steps, and still clear the bytes."""

import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notions.learner.records import new_id
from server.accounts.models import User
from server.infra.short_transactions import short_transaction
from server.lifecycle.privacy import erasure, retention, vacuum
from server.traces.models import BLANK, Record
from tests.server.test_backups import stopped_copy


def erase_in_a_large_database():
    """The statements that it took."""
    vacuum._QUICKLY_REBUILT = 0
    with CaptureQueriesContext(connection) as queries:
        erasure.erase(User.objects.get(username="quillon"))
        assert vacuum.scrub()
    return [query["sql"] for query in queries]


def test_a_large_file_loses_an_erased_name_at_once_and_is_rebuilt_only_at_the_next_start(founded_school, tmp_path):
    school = stopped_copy(founded_school, tmp_path)
    school.cinq("add-user", "quillon", "--class", "7A")
    school.query("CREATE TABLE filler AS SELECT zeroblob(1000000)")
    school.query("DROP TABLE filler")
    assert "VACUUM" not in school.do(erase_in_a_large_database)
    assert not any(b"quillon" in path.read_bytes() for path in school.home.glob("cinq.sqlite3*"))
    assert school.query("PRAGMA freelist_count")[0][0] > 200
    with school.server:
        assert school.query("PRAGMA freelist_count")[0][0] < 20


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
