"""An installed app of format 1 gets from today's server all that it got from its own.

`1-wire.jsonl` was recorded between that app and that server, on the school of `1.zip` with two assignments. The student
signs in, downloads, takes a quiz and a test, makes every other kind of record, and then asks for the whole log.
"""

import gzip
import hashlib
import json
import time
from urllib.request import Request, urlopen

import pytest

from notions.learner.assignment import Kind
from tests import builders
from tests.formats.fixtures import FOLDER, school_in, unpack

_NEW_EACH_TIME = ("token", "time")  # in a reply itself, and not in its records


def set_work(first_question):
    from server.assignments.setting import Terms
    from server.courses.drafts import find_course
    from tests.assigning import set_assignment

    course = find_course("sums")
    shared = {"chapters": ["adding"], "classes": list(course.classes.all()), "length": 5}
    chapters = set_assignment(course, Kind.CHAPTERS, Terms(opens=1_700_000_000.0, **shared))
    test = set_assignment(course, Kind.TEST, Terms(opens=1_700_000_001.0, minutes=20, **shared))
    test.first = first_question  # which is drawn at random
    test.save()
    return chapters.pk, test.pk


def as_read(got, expected):
    """Without the keys that the app does not know, since it passes over them."""
    if isinstance(got, dict) and isinstance(expected, dict):
        return {key: as_read(got[key], expected[key]) for key in got.keys() & expected.keys()}
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
        return list(map(as_read, got, expected))
    return got


def download(school, path, token):
    request = Request(f"{school.server.address}/api/{path}", headers={"Authorization": f"Bearer {token}"})
    with urlopen(request) as response:
        assert response.headers.get_content_type() == "application/octet-stream"
        return response.read()


@pytest.fixture
def old_school(tmp_path):
    unpack(1, tmp_path)
    return school_in(tmp_path)


def test_it_signs_in_downloads_and_syncs_every_kind_of_record(old_school):
    recorded = (FOLDER / "1-wire.jsonl").read_text(encoding="utf-8")
    assignments = json.loads(recorded.splitlines()[1])["got"]["assignments"]
    for then, now in zip(assignments, old_school.do(set_work, assignments[1]["first"]), strict=True):
        recorded = recorded.replace(then["id"], now)
    token, cursor = "", None
    with old_school.server:
        for exchange in map(json.loads, recorded.splitlines()):
            if path := exchange.get("get"):
                assert path.endswith(hashlib.sha256(download(old_school, path, token)).hexdigest())
                continue
            sent, expected = exchange["sent"], exchange["got"]
            if "clock" in sent:
                sent |= {"clock": time.time(), "cursor": sent["cursor"] and cursor}
            status, body = old_school.request(f"/api/{exchange['post']}", sent, token)
            assert status == 200, body
            got = json.loads(body)
            token, cursor = got.get("token", token), got.get("cursor")
            expected |= {key: got[key] for key in _NEW_EACH_TIME if key in expected}
            if cursor:
                expected["cursor"]["received"] = cursor["received"]
            assert as_read(got, expected) == expected


def test_a_release_that_is_published_today_has_all_that_it_reads(old_school):
    def part(digest):
        return json.loads(gzip.decompress((old_school.home / "files" / "sums" / digest).read_bytes()))

    def published():
        ((digest,),) = old_school.query("SELECT digest FROM releases_release WHERE live")
        manifest = part(digest)
        return manifest, part(manifest["contents"]["digest"])

    before = published()
    settings = builders.write_folder(old_school.course_folder) / "course.toml"
    settings.write_text(settings.read_text().replace("Arithmetic", "Sums"))
    old_school.cinq("import", old_school.course_folder, "--course", "sums")
    old_school.cinq("publish", "sums")
    after = published()
    assert (after[0]["format"], after[0]["number"]) == (1, before[0]["number"] + 1)
    assert all(new.keys() >= old.keys() for old, new in zip(before, after, strict=True))
