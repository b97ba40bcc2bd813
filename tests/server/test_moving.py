"""A school moves from SQLite to a real PostgreSQL."""

import json
import time

import psycopg

from notions.learner.records import new_id
from tests.server.test_backups import rows_of, stopped_copy


def test_a_school_moves_whole_and_its_phones_notice_nothing(founded_school, postgresql, tmp_path):
    school, url = stopped_copy(founded_school, tmp_path), postgresql.new_database()
    source = school.home / "cinq.sqlite3"

    def sync(**fields):
        read = {"kind": "lesson_read", "id": new_id(), "course": "sums", "chapter": "adding", "lesson": 1}
        message = {"clock": time.time(), "records": [read | {"time": time.time()}]} | fields
        return json.loads(school.request("/api/sync", message, token)[1])

    def refusal():
        return school.run("move-to-postgresql").stderr

    assert "Set DATABASE_URL" in refusal()
    with school.server:
        credentials = {"username": "ada", "password": school.passwords["ada"]}
        token = json.loads(school.request("/api/sign-in", credentials)[1])["token"]
        cursor, before = sync()["cursor"], school.do(rows_of)
        school.environment["DATABASE_URL"] = url
        assert "Stop them all" in refusal()
    school.query("UPDATE sqlite_sequence SET seq = 50 WHERE name = 'traces_record'")  # as after an erasure
    school.query("UPDATE traces_record SET kind = kind || ?", "x" * 30)
    assert "traces_record, line 1, column kind" in refusal()
    school.query("UPDATE traces_record SET kind = 'lesson_read'")
    assert source.exists()

    moved = school.cinq("move-to-postgresql")
    assert (moved["records"], list(school.home.glob("cinq.sqlite3*"))) == (1, [])

    after = school.do(rows_of)
    assert sorted(after, key=_key) == sorted(before, key=_key)
    assert "has tables already" in refusal()
    with school.server:
        reply = sync(cursor=cursor)
    assert (reply["restored"], reply["records"], reply["cursor"]["number"]) == (False, [], 2)
    with psycopg.connect(url) as database:
        assert database.execute("SELECT id FROM traces_record ORDER BY id").fetchall() == [(1,), (51,)]
        kept = "SELECT 1 FROM pg_indexes WHERE indexname IN ('one_record_with_an_id', 'ends_by_chapter')"
        assert len(database.execute(kept).fetchall()) == 2
    del school.environment["DATABASE_URL"]
    school.cinq("restore", moved["backup"])
    assert school.query("SELECT kind FROM traces_record") == [("lesson_read",)]


def _key(row):
    return row["model"], str(row["pk"])
