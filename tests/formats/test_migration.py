"""The records of format 1 move to their new table whole, however often the upgrade is killed."""

import json
import os
import signal
import sqlite3
from contextlib import closing
from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from server.run.startup import open_database, set_up_django
from tests.forking import completed
from tests.formats.fixtures import school_in, unpack

_STEP = 50
_DJANGOS = ("django_", "auth_")  # tables that a migration fills by itself
_NOTED = 'INSERT INTO "django_migrations"'
# Each run is killed just before the statement that has both texts, for the time given.
_DEATHS = [
    (_NOTED, "0005_version_columns", 1),
    ("CREATE INDEX", "ends_by_chapter", 1),
    (_NOTED, "0008_record_columns", 1),
    ("INSERT INTO traces_record", "", 2),
    (_NOTED, "0009_move_records", 1),
    (_NOTED, "0010_drop_json_records", 1),
]
_ANSWER = {"kind": "answer", "sitting": "imported-5", "question": "gone", "version": "0.0", "position": 2**40}
_ODD = [
    _ANSWER | {"release": "", "response": None, "correct": True},
    _ANSWER | {"release": "f" * 64, "response": ["é\0"], "correct": False, "sitting": "sixteen letters."},
    {"kind": "regrade", "sitting": "", "question": "q", "version": "1.1", "answer": "a", "correct": False, "turn": 3},
    {"kind": "lesson_read", "chapter": "a\0" * 200, "lesson": 0},
    {"kind": "goal", "chapters": ["adding"], "assignment": "e" * 32},
]


def add_odd_rows(school):
    bodies = [each | {"id": f"{n:032x}", "course": "sums", "time": 1.5} for n, each in enumerate(_ODD)]
    bodies += [{"kind": "", "id": "b" * 32, "course": "sums"}, {"kind": "expiry", "id": "c" * 32, "ids": ["b" * 32]}]
    for number, body in enumerate(bodies, 1000):
        school.query(
            "INSERT INTO traces_record (student_id, number, uid, course, kind, time, received, body) "
            "SELECT max(student_id), ?, ?, ?, ?, ?, 0, ? FROM traces_record",
            *(number, body["id"], body.get("course", ""), body["kind"], body.get("time", 0)),
            body["kind"] and json.dumps(body),
        )


def copy_to_postgresql(path):
    set_up_django()
    with closing(sqlite3.connect(path)) as old, connection.cursor() as cursor:
        MigrationExecutor(connection).migrate(
            old.execute("SELECT app, max(name) FROM django_migrations GROUP BY app").fetchall()
        )
        cursor.execute("SET session_replication_role = replica")  # so that the tables may come in any order
        for table in (name for name in connection.introspection.table_names() if not name.startswith(_DJANGOS)):
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{name}"' for name, *_ in rows.description)
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def upgrade_until(statement, value, times):
    def watch(execute, sql, values, *others):
        nonlocal times
        times -= statement in sql and value in f"{sql} {values}"
        if not times:
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(sql, values, *others)

    set_up_django()
    import_module("server.traces.migrations.0009_move_records")._STEP = _STEP
    with connection.execute_wrapper(watch):
        open_database()


def stored():
    from server.traces import log
    from server.traces.models import Record

    rows = Record.objects.order_by("pk")
    held = list(rows.plain_with("student", "number", "graded_by__item", "correct", "grade", "received"))
    log.blank(rows[0].student_id, [rows[0].uid])  # a new row must find a free key
    return held, rows.count()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_killed_upgrade_goes_on_from_where_it_was_and_loses_nothing(database, tmp_path, request):
    unpack(1, tmp_path)
    school = school_in(tmp_path, CINQ_BACKUP_DAYS="0")
    add_odd_rows(school)
    rows = school.query(
        "SELECT body, student_id, number, item, correct, grade, received FROM traces_record ORDER BY id"
    )
    if database == "postgresql":
        school.environment["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
        copied = completed(school.environment, copy_to_postgresql, school.home / "cinq.sqlite3")
        assert copied.returncode == 0, copied.stderr

    runs = [completed(school.environment, upgrade_until, *death) for death in _DEATHS]
    assert [run.returncode for run in runs] == [-signal.SIGKILL] * len(runs), [run.stderr for run in runs]
    progress = [line for run in runs for line in run.stderr.splitlines() if "records" in line]
    assert progress == [f"Upgraded {done} of 147 records…" for done in (50, 100, 147)]
    assert school.do(stored) == [[[json.loads(body), *others] for body, *others in rows if body], len(rows) + 1]
