"""A district whose machines each have a home of their own, and share only PostgreSQL and a real S3 store."""

import html
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import requests
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import StorageHandler

from notions.errors import Refused
from server.infra.certificate import own_code
from server.infra.storage import choice
from server.infra.storage.folder import Folder
from server.run.demo.server_process import HOST
from tests.live_school import found_sums
from tests.ports import reserve_port
from tests.private_s3 import MISSING, S3, Machine
from tests.server.test_joining import write_apk
from tests.waiting import until

NAMED = {
    "CINQ_FILES": "s3://cinq/north",
    "AWS_ENDPOINT_URL": f"http://{HOST}:9",
    "AWS_ACCESS_KEY_ID": "key",
    "AWS_SECRET_ACCESS_KEY": "secret",
}
START = "/studio/sums/import/"
LONG_BANK = "$CATEGORY: Adding\n\n" + "".join(
    f"::q{n}:: {'Think hard. ' * 70}{n} + 1? {{#{n + 1}}}\n\n" for n in range(40)
)


@pytest.fixture(scope="module")
def s3():
    if MISSING:
        pytest.skip(MISSING)
    with closing(S3()) as store:
        yield store


@pytest.fixture(scope="module")
def district(s3, postgresql, tmp_path_factory):
    folder, shared = tmp_path_factory.mktemp("district"), s3.new_prefix() | {"DATABASE_URL": postgresql.new_database()}
    office, worker, north, south = (Machine(folder / name, shared) for name in ("office", "worker", "north", "south"))
    with ThreadPoolExecutor() as pool:  # all at once, on an empty bucket
        keys = list(pool.map(lambda machine: machine.do(keys_in_use), (office, worker, north, south)))
    found_sums(office.cinq, office.course_folder)
    password = office.cinq("add-user", "head", "--role", "admin")["password"]
    with north.server, south.server, requests.Session() as browser:
        browser.trust_env, browser.headers["Connection"] = False, "close"  # or the servers would wait to stop
        machines = {"office": office, "worker": worker, "north": north, "south": south}
        district = SimpleNamespace(folder=folder, shared=shared, keys=keys, browser=browser, **machines)
        post(district, north, "/sign-in/", username="head", password=password)
        yield district


def keys_in_use():
    return settings.SECRET_KEY, own_code()


def get(district, machine, path):
    return district.browser.get(machine.server.address + path)


def post(district, machine, path, file=None, **fields):
    """Returns where it leads."""
    get(district, machine, path)
    fields["csrfmiddlewaretoken"] = district.browser.cookies["csrftoken"]
    reply = district.browser.post(machine.server.address + path, fields, files=file and {"file": file})
    assert reply.ok, reply.text
    return reply.url.removeprefix(machine.server.address)


def waiting_files(district):
    storage = StorageHandler(choice.read_storages(district.shared))[choice.SHARED]
    return {name for each in storage.folder_times("uploads") for name in storage.listdir(f"uploads/{each}/file")[1]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"CINQ_FILES": "gs://cinq"}, "s3://bucket/prefix"),
        ({"CINQ_FILES": "s3://cinq/../other"}, "s3://bucket/prefix"),
        ({"CINQ_FILES": "s3://key:secret@cinq"}, "s3://bucket/prefix"),
        ({"AWS_ACCESS_KEY_ID": ""}, "set AWS_ACCESS_KEY_ID"),
        ({"AWS_SECRET_ACCESS_KEY": ""}, "set AWS_SECRET_ACCESS_KEY"),
        ({"AWS_ENDPOINT_URL": "store:9000"}, "https://host:port"),
    ],
)
def test_a_bucket_must_be_named_in_full_and_with_its_keys(monkeypatch, change, words):
    monkeypatch.setattr(choice, "find_spec", lambda _: True)
    with pytest.raises(Refused, match=words):
        choice.read_storages(NAMED | change)


def test_without_the_extra_a_bucket_is_refused_with_the_way_out(monkeypatch):
    monkeypatch.setattr(choice, "find_spec", lambda _: None)
    with pytest.raises(Refused, match="make install-s3"):
        choice.read_storages(NAMED)


@pytest.mark.parametrize("kind", ["folder", "bucket"])
def test_a_bucket_does_what_a_folder_does(request, tmp_path, kind):
    storage = Folder(tmp_path, allow_overwrite=True)
    if kind == "bucket":
        storage = StorageHandler(choice.read_storages(request.getfixturevalue("s3").new_prefix()))[choice.SHARED]
    odd = "Révision #1 ?100% a+b.csv.gz"
    storage.touch_folder("top/one-more")
    for name, data in ((odd, b"first and longer"), (odd, b"second"), ("empty", b"")):
        storage.save(f"top/one/{name}", ContentFile(data))

    assert (sorted(storage.listdir("top/one")[1]), storage.size(f"top/one/{odd}")) == ([odd, "empty"], 6)
    assert [storage.exists(name) for name in ("top", "to", "top/one/empty", "top/one/none")] == [True, False] * 2
    with storage.on_disk(f"top/one/{odd}") as path:
        assert (path.name, path.read_bytes()) == (odd, b"second")
    now = pytest.approx(time.time(), abs=60)
    assert storage.folder_times("top") == {"one": now, "one-more": now}
    storage.delete_folder("top/one")
    assert (storage.has_folder("top/one"), storage.has_folder("top/one-more")) == (False, True)
    for reading in (storage.open, storage.size, storage.get_modified_time):
        with pytest.raises(FileNotFoundError):
            reading("top/one/empty")


def test_machines_that_start_together_get_one_secret_key_and_one_certificate(district):
    assert district.keys == [district.keys[0]] * 4
    assert get(district, district.south, START).url.endswith(START)  # signed in at the other server
    assert {(district.south.home / name).stat().st_mode & 0o077 for name in ("secret-key", "certificate.pem")} == {0}


def test_an_empty_bucket_takes_a_homes_keys_and_a_full_one_does_not_destroy_them(district, s3, tmp_path):
    database, shared = {"DATABASE_URL": district.shared["DATABASE_URL"]}, s3.new_prefix()
    old, new = Machine(tmp_path / "old", database), Machine(tmp_path / "new", database | shared)
    keys, certificate = old.do(keys_in_use), (old.home / "certificate.pem").read_text()
    old.environment |= shared
    assert old.do(keys_in_use) == new.do(keys_in_use) == keys

    old.environment["CINQ_FILES"] = district.shared["CINQ_FILES"]
    assert old.do(keys_in_use) == district.keys[0]
    assert (old.home / "certificate.pem.replaced").read_text() == certificate


def test_a_store_that_cannot_be_used_is_explained(district, s3, tmp_path):
    for change, words in [
        ({"AWS_SECRET_ACCESS_KEY": "mistyped"}, "SignatureDoesNotMatch"),
        ({"CINQ_FILES": "s3://no-such-bucket"}, "NoSuchBucket"),
        ({"AWS_ENDPOINT_URL": f"http://{HOST}:{reserve_port(s3)}"}, "EndpointConnectionError"),
        (s3.new_prefix(), "must name the same bucket"),
    ]:
        done = Machine(tmp_path, district.shared | change).run("worker", "--once")
        assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr


def test_a_file_sent_to_one_server_is_imported_by_a_worker_and_exported_through_the_other(district):
    def finished(waiting):
        assert "job=" in waiting
        assert district.worker.run("worker", "--once").returncode == 0
        return get(district, district.south, waiting)

    preview = finished(post(district, district.north, START, ("Révision 1.gift", LONG_BANK)))
    assert waiting_files(district) == {"Révision 1.gift"}
    confirm = html.unescape(re.search(r'action="([^"]*confirm[^"]*)"', preview.text)[1])
    assert "Imported Révision 1.gift" in finished(post(district, district.north, confirm)).text
    assert waiting_files(district) == set()

    ready = finished(post(district, district.north, "/studio/sums/export/", format="gift"))
    assert "39 + 1?" in district.browser.get(f"{ready.url}&download=yes").text
    assert not [*district.folder.glob("*/home/uploads"), *district.folder.glob("*/home/.cinq-*")]


def test_an_erasure_on_one_machine_removes_answers_that_wait_on_another(district):
    district.office.cinq("add-user", "ada", "--class", "7A")
    post(district, district.north, f"{START}answers/", ("past.csv", "student,item,correct\nada,adding-0,1\n"))
    assert "past.csv" in waiting_files(district)
    district.office.cinq("erase-student", "ada", "--yes")
    assert "past.csv" not in waiting_files(district)


def test_every_server_offers_the_latest_app(district, tmp_path):
    for names in (["classes.dex"], ["classes.dex", "more"]):
        district.office.cinq("upload-app", apk := write_apk(tmp_path / "app.apk", names=names))
        for machine in (district.north, district.south):
            until(lambda at=machine, apk=apk: get(district, at, "/join/app/cinq.apk").content == apk.read_bytes())
            assert "cinq.apk" in get(district, machine, "/join/").text


def published():
    from server.releases.models import Release, check_storage

    check_storage()
    return [sorted(each.open().digests) for each in Release.objects.filter(live=True)]


@pytest.mark.parametrize("source", ["bucket", "folder"])
def test_a_backup_brings_files_and_keys_to_every_machine_of_a_new_district(district, s3, postgresql, tmp_path, source):
    old = district.worker
    if source == "folder":
        old = Machine(tmp_path / "old", {"DATABASE_URL": postgresql.new_database()})
        found_sums(old.cinq, old.course_folder)
    keys = old.do(keys_in_use)
    old.cinq("backup", tmp_path / "backup.zip")

    shared = s3.new_prefix() | {"DATABASE_URL": postgresql.new_database()}
    Machine(tmp_path / "restoring", shared).cinq("restore", tmp_path / "backup.zip")
    other = Machine(tmp_path / "other", shared)
    assert other.do(published) == old.do(published) != []
    assert other.do(keys_in_use) == keys


def restore_until_it_fails(backup):
    from server.lifecycle.backups import restoring

    with patch.object(restoring, "sweep", side_effect=InterruptedError), suppress(InterruptedError):
        restoring.restore(Path(backup))


def test_no_machine_starts_after_a_restore_was_cut_short_on_another(district, s3, postgresql, tmp_path):
    district.worker.cinq("backup", backup := tmp_path / "backup.zip")
    shared = s3.new_prefix() | {"DATABASE_URL": postgresql.new_database()}
    restoring, other = Machine(tmp_path / "restoring", shared), Machine(tmp_path / "other", shared)
    restoring.do(restore_until_it_fails, str(backup))
    assert "cut short" in other.run("jobs").stderr
    restoring.cinq("restore", backup)
    assert other.run("jobs").returncode == 0


def test_a_card_is_printed_on_a_machine_that_never_served(district):
    district.office.cinq("add-user", "ben", "--class", "7A")
    assert district.office.cinq("card", "ben")["address"] == f"{HOST}:{district.south.server.port}"
