"""Backups and restores of a real installation."""

import io
import json
import os
import shutil
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.management import call_command

from mobile_app.device.background import finish
from mobile_app.device.client import Erased, SignedOut
from mobile_app.device.folder import Device
from notions.errors import Refused
from notions.learner.records import LessonRead, new_id
from server.accounts import ledger
from server.assignments.models import Assignment
from server.classes import editing, signing_up
from server.classes.models import SchoolClass
from server.insights.outcomes.contacts import note_contact
from server.insights.reports.renewal import renew_cards
from server.insights.usage.counting import count_use
from server.integrations.pooling import budget
from server.lifecycle.backups import archive, disks, making, pruning
from server.run.worker.schedule import NIGHTLY
from server.traces import log
from tests.blocking import sync
from tests.live_school import School

DAY = 86_400
TUTORS_APPS = ("assignments", "classes", "outcomes", "reports", "usage")


@pytest.fixture(scope="module")
def founded_on_postgresql(founded_school, postgresql, tmp_path_factory):
    """The name of a database to copy."""
    school = stopped_copy(founded_school, folder := tmp_path_factory.mktemp("postgresql"))
    (folder / "rows.json").write_text(json.dumps(school.do(rows_of, "accounts", "classes", "courses", "releases")))
    school.environment["DATABASE_URL"] = postgresql.new_database()
    school.do(call_command, "loaddata", str(folder / "rows.json"), "--verbosity=0")
    return school.environment["DATABASE_URL"].rpartition("/")[2]


@pytest.fixture(params=["sqlite", "postgresql"])
def either_school(request, founded_school, tmp_path):
    """Not yet serving."""
    school = stopped_copy(founded_school, tmp_path)
    if request.param == "postgresql":
        founded = request.getfixturevalue("founded_on_postgresql")
        school.environment["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database(founded)
    return school


def rows_of(*labels):
    call_command("dumpdata", *labels, stdout=(text := io.StringIO()))
    return json.loads(text.getvalue())


def stopped_copy(founded_school, tmp_path):
    shutil.copytree(founded_school.home.parent, tmp_path / "school")
    return School(tmp_path / "school", founded_school.passwords)


def read_a_lesson(profile):
    profile.store.add([LessonRead(id=new_id(), course="sums", time=time.time(), chapter="adding", lesson=1)])
    sync(profile)


@contextmanager
def syncing_all_along(profile):
    stop = threading.Event()

    def work():
        while not stop.wait(0.01):
            read_a_lesson(profile)

    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        try:
            yield
        finally:
            stop.set()
        working.result()


def exported_ids(school, username="ada"):
    return [record["id"] for record in school.cinq("export-student", username)["records"]]


def test_a_backup_made_under_syncs_restores_and_phones_refill_it_but_for_the_erased(either_school, tmp_path):
    school, backup = either_school, tmp_path / "school.zip"
    with school.server:
        ada, ben = (school.sign_in(Device(tmp_path / name), name) for name in ("ada", "ben"))
        read_a_lesson(ben)
        with syncing_all_along(ada):
            school.cinq("backup", backup)
        read_a_lesson(ada)
        later = school.sign_in(Device(tmp_path / "later"))
        school.cinq("erase-student", "ben", "--yes")
        assert "Stop them all" in school.run("restore", backup).stderr
    secret = (school.home / "secret-key").read_text()
    (school.home / "secret-key").unlink()
    shutil.rmtree(school.home / "files" / "sums")

    restored = school.cinq("restore", backup)

    everything, kept = [record.id for record in ada.store.records("sums")], exported_ids(school)
    assert 0 < len(kept) < len(everything)
    assert kept == everything[: len(kept)]
    assert (restored["removed"]["students"], (school.home / "secret-key").read_text()) == (1, secret)
    private = backup, Path(restored["kept"]), school.home / "secret-key"
    assert {path.stat().st_mode & 0o777 for path in private} == {0o600}
    with school.server:
        ada.want("sums")
        sync(ada)
        with pytest.raises(Erased):
            read_a_lesson(ben)
        with pytest.raises(SignedOut) as refusal:
            sync(later)
    assert type(refusal.value) is SignedOut
    assert (exported_ids(school), list(ada.installed)) == (everything, ["sums"])


def test_a_student_added_since_the_backup_loses_nothing_even_on_a_new_machine(founded_school, backup, tmp_path):
    def add_cleo(school):
        school.passwords["cleo"] = school.cinq("add-user", "cleo", "--class", "7A")["password"]

    school, phone = stopped_copy(founded_school, tmp_path), Device(tmp_path / "phone")
    add_cleo(school)
    with school.server:
        read_a_lesson(cleo := school.sign_in(phone, "cleo"))
    shutil.rmtree(school.home)
    school.cinq("restore", backup)

    with school.server:
        with pytest.raises(SignedOut):
            read_a_lesson(cleo)
        finish(phone.wipe_erased(cleo))
        sent_and_unsent = [record.id for record in cleo.store.records("sums")]
        assert len(sent_and_unsent) == 2
        add_cleo(school)
        sync(school.sign_in(phone, "cleo"))
    assert exported_ids(school, "cleo") == sent_and_unsent
    assert len(phone.profiles()) == 1


def test_erasures_travel_in_backups_and_what_expired_stays_so_under_a_longer_retention(founded_school, tmp_path):
    school = stopped_copy(founded_school, tmp_path)
    school.query("UPDATE accounts_user SET created = '2000-01-01 00:00:00'")
    (tmp_path / "answers.csv").write_text("student,item,correct\nada,adding-0,1\n")
    school.cinq("import-answers", tmp_path / "answers.csv", "--course", "sums")
    school.query("UPDATE traces_record SET received = received - ?", 1200 * DAY)
    older = school.cinq("backup")["path"]
    school.cinq("erase-student", "ben", "--yes")
    school.cinq("expire")
    newer = school.cinq("backup")["path"]

    new_machine = School(tmp_path / "new")
    new_machine.environment["CINQ_RETENTION_DAYS"] = "3650"
    new_machine.cinq("restore", newer)
    (new_machine.home / "cinq.sqlite3").write_bytes(b"Not a database. " * 500)
    restored = new_machine.cinq("restore", older)

    assert restored["removed"] == {"students": 1, "records": 1, "refused": 0, "scrubbed": True}
    assert new_machine.query("SELECT username FROM accounts_user") == [("ada",)]
    assert (Path(restored["kept"]) / "cinq.sqlite3").read_bytes().startswith(b"Not a database")
    (new_machine.home / "unfinished-restore").touch()
    assert "cut short" in new_machine.run("export-student", "ada").stderr


def spend_budget():
    budget.note_count(budget.Count("sums", 1.0, ("a mark",), 1.0))


def counted_students():
    return sorted(budget.Budget().counted)


def test_erasures_and_spent_budget_since_the_last_backup_outlive_the_machine(founded_school, backup, tmp_path):
    school = stopped_copy(founded_school, tmp_path)
    school.environment["CINQ_BACKUPS"] = str(disk := tmp_path / "another disk")
    school.cinq("erase-student", "ben", "--yes")
    school.do(spend_budget)
    shutil.rmtree(school.home)

    new_machine = School(tmp_path / "new")
    assert new_machine.cinq("restore", shutil.copy(backup, disk))["removed"]["students"] == 1
    assert new_machine.query("SELECT username FROM accounts_user") == [("ada",)]
    assert new_machine.do(counted_students) == ["a mark"]


def test_an_erasure_goes_ahead_while_the_backups_disk_is_away_and_is_copied_that_night(cinq, settings, tmp_path):
    settings.BACKUP_DAYS, settings.BACKUPS = 0, tmp_path / "backups"
    settings.BACKUPS.write_text("Not a folder.")
    ledger.note_erased(student := uuid4(), [], [])
    assert ledger.is_erased(student)
    settings.BACKUPS.unlink()
    making.nightly()
    assert len(list(settings.BACKUPS.glob("lists-*/erased.private/people/*"))) == 1


@pytest.fixture(scope="module")
def backup(founded_school, tmp_path_factory):
    return Path(founded_school.cinq("backup", tmp_path_factory.mktemp("backup"))["path"])


def rewritten(backup, path, members=(), **changes):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        contents = {name: old.read(name) for name in old.namelist()} | dict(members)
        contents["backup.json"] = json.dumps(json.loads(contents["backup.json"]) | changes)
        for name, data in contents.items():
            new.writestr(name, data)
    return path


def test_a_damaged_or_newer_archive_is_refused(backup, tmp_path):
    data, path = backup.read_bytes(), tmp_path / "bad.zip"
    for damaged in (b"", data[:-30], data[:500] + bytes(20) + data[520:]):
        path.write_bytes(damaged)
        with pytest.raises(Refused, match="damaged"):
            archive.unpack(path, tmp_path / "out")
    with pytest.raises(Refused, match="secret-key has changed"):
        archive.unpack(rewritten(backup, path, [("secret-key", "another")]), tmp_path / "out")
    with pytest.raises(Refused, match="newer version"):
        archive.unpack(rewritten(backup, path, format=2), tmp_path / "out")


def test_a_refused_restore_changes_nothing(founded_school, backup, tmp_path):
    school = stopped_copy(founded_school, tmp_path)
    before = (school.home / "cinq.sqlite3").read_bytes()
    for change, cause in [
        ({"migrations": [["traces", "9999"]]}, "newer"),
        ({"database": "postgresql"}, "DATABASE_URL"),
    ]:
        done = school.run("restore", rewritten(backup, tmp_path / "bad.zip", **change))
        assert (done.returncode, cause in done.stderr) == (1, True)
    assert (school.home / "cinq.sqlite3").read_bytes() == before
    with pytest.raises(Refused, match="exists already"):
        making.back_up(backup)


def do_the_nights_work():
    for chore in NIGHTLY.values():
        chore()


def test_a_backup_precedes_a_migration_and_old_ones_go(founded_school, tmp_path):
    school = stopped_copy(founded_school, tmp_path)
    school.query("DROP TABLE django_session")
    school.query("DELETE FROM django_migrations WHERE app = 'sessions'")
    (folder := school.home / "backups").mkdir()
    ages = {"nightly-20200101-020000.zip": 15, "nightly-20200103-020000.zip": 13, "mine.zip": 99}
    for name, days in ages.items():
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * DAY,) * 2)

    school.do(do_the_nights_work)

    before, *left, nightly = sorted(folder.iterdir())
    assert [path.name for path in left] == ["mine.zip", "nightly-20200103-020000.zip"]
    held = [dict(archive.unpack(path, tmp_path / path.name).migrations) for path in (before, nightly)]
    assert ["sessions" in each for each in held] == [False, True]


def set_work_back_up_and_lose_it(backup):
    """Returns the rows that were lost."""
    now, seven = time.time(), SchoolClass.objects.get()
    ada, course = seven.students[0], seven.courses.get()
    shared = {"course": course, "kind": "test", "chapters": ["adding"], "opens": now}
    pre = Assignment.objects.create(title="Pre", **shared)
    post = Assignment.objects.create(title="Post", follows=pre, everyone=False, **shared)
    post.classes.add(seven)
    post.chosen.add(ada)
    post.extra_times.create(student=ada, minutes=15)
    note_contact(ada.pk, [post.as_given()], now)
    signing_up.renew_code(seven)
    (old := editing.create("6A", 6, [course], [])).members.add(ada)
    editing.archive(old)
    log.append(
        ada.pk, [log.entry(LessonRead(id="a" * 32, course="sums", time=now, chapter="adding", lesson=1))], 7, now
    )
    renew_cards.call()
    count_use(now)
    rows = rows_of(*TUTORS_APPS)
    making.back_up(Path(backup))
    for label in TUTORS_APPS:
        for model in apps.get_app_config(label).get_models():
            model.objects.all().delete()
    return rows


def test_classes_set_work_and_stored_reports_come_back_whole(either_school, tmp_path):
    before = either_school.do(set_work_back_up_and_lose_it, str(tmp_path / "school.zip"))
    assert len({row["model"] for row in before}) == 8
    either_school.cinq("restore", tmp_path / "school.zip")
    assert either_school.do(rows_of, *TUTORS_APPS) == before


def test_an_encrypted_backup_shows_nothing_and_restores_with_its_secret_key_alone(founded_school, tmp_path):
    school, key, other = stopped_copy(founded_school, tmp_path), tmp_path / "key.txt", tmp_path / "other.txt"
    school.cinq("backup-key", other)
    school.environment["CINQ_BACKUP_KEY"] = school.cinq("backup-key", key)["public_key"]
    made = school.cinq("backup", tmp_path)
    data = Path(made["path"]).read_bytes()
    assert (made["encrypted"], made["same_disk"], made["path"][-8:]) == (True, True, ".zip.age")
    assert data.startswith(b"age-encryption.org/v1")
    assert b"secret-key" not in data
    (cut := tmp_path / "cut").write_bytes(data[:-1])
    for path, identity, cause in (
        (Path(made["path"]), None, "--identity"),
        (cut, key, "damaged"),
        (cut, cut, "no secret"),
    ):
        with pytest.raises(Refused, match=cause):
            archive.unpack(path, tmp_path / "out", identity)
    with pytest.raises(Refused, match="not its key"):
        archive.unpack(Path(made["path"]), tmp_path / "out", other)

    (school.home / "cinq.sqlite3").write_bytes(b"Not a database. " * 500)
    school.cinq("restore", made["path"], "--identity", key)
    assert school.query("SELECT username FROM accounts_user ORDER BY 1") == [("ada",), ("ben",)]
    school.environment["CINQ_BACKUP_KEY"] = secret = key.read_text().split()[-1]
    refusal = school.run("backup").stderr
    assert "public keys" in refusal
    assert secret not in refusal


def test_a_month_of_nights_leaves_a_few_backups_that_reach_back_a_week(cinq, tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    start = time.time()
    for night in range(30):
        monkeypatch.setattr("time.time", lambda now=start + night * DAY: now)
        (newest := folder / f"nightly-202001{night:02}-020000.zip").touch()
        os.utime(newest, (time.time(),) * 2)
        pruning.prune(newest)
        ages = sorted(round((time.time() - path.stat().st_mtime) / DAY) for path in folder.iterdir())
        assert len(ages) <= 5
        assert night < 14 or (ages[:2] == [0, 1] and 7 <= ages[-1] <= 14)


def back_up_as_the_room_runs_out(folder, checks):
    """The disk is full after that many looks at it."""
    usage, left = shutil.disk_usage(folder), iter(range(checks))
    shutil.disk_usage = lambda _: usage._replace(free=10**6 if next(left, None) is None else 10**12)
    with pytest.raises(disks.NoRoom, match="has 1 MB free"):
        making.back_up(Path(folder, "school.zip"))


@pytest.mark.parametrize(("checks", "encrypted"), [(0, False), (2, True)])
def test_a_backup_that_has_no_room_is_refused_and_leaves_nothing(founded_school, tmp_path, checks, encrypted):
    school = stopped_copy(founded_school, tmp_path)
    if encrypted:
        school.environment["CINQ_BACKUP_KEY"] = school.cinq("backup-key", tmp_path / "key")["public_key"]
    (folder := tmp_path / "backups").mkdir()
    school.do(back_up_as_the_room_runs_out, str(folder), checks)
    assert [*folder.iterdir(), *school.home.glob(".cinq-unfinished*")] == []
