"""What comes down, when it asks first, and what a full disk does."""

import sqlite3

import pytest

from mobile_app.device.downloads import allow, missing_media, want_media
from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from mobile_app.device.transport import Unreachable
from notions.learner.brief import Brief
from tests.blocking import sync
from tests.mobile_app.full_disk import no_file_over
from tests.mobile_app.pictures import illustrate
from tests.mobile_app.playing import answer, take_quiz

ANSWERS = "SELECT count(*) FROM traces_record WHERE kind = 'answer'"


def held(tmp_path):
    return sum(path.stat().st_size for path in (tmp_path / "phone" / "parts").iterdir())


def test_a_large_download_asks_with_its_true_size_goes_on_after_a_cut_and_comes_by_grade(school, tmp_path):
    illustrate(school, doubling=4, squares=4)
    device = Device(tmp_path / "phone")
    profile = school.sign_in(device)
    profile.want("sums")

    (asked,) = sync(profile)
    before = held(tmp_path)
    assert (sync(profile), profile.installed, before < 10_000) == ([asked], {}, True)

    def cut_half_way(download):
        if download.done > download.size * 0.6:
            raise Unreachable

    allow(profile, asked)
    with pytest.raises(Unreachable):
        sync(profile, report=cut_half_way)
    device.tidy()
    rest = []
    assert sync(profile, report=rest.append) == []
    assert held(tmp_path) - before == asked.size > 1_000_000
    assert rest[-1].done == rest[-1].size < asked.size * 0.6

    before, missing = held(tmp_path), missing_media(profile, "sums", "squares")
    assert missing_media(profile, "sums", "doubling") == 0
    want_media(profile, "sums", "squares")
    assert sync(profile) == []
    assert held(tmp_path) - before == missing > 1_000_000


def test_an_update_that_waits_or_finds_no_room_holds_back_no_answer_and_no_repair(school, phone, tmp_path):
    study = phone()
    profile, old = study.profile, study.release
    illustrate(school, doubling=1, side=640)
    take_quiz(study)
    (tmp_path / "phone" / "parts" / old.contents.chapters["times"].digest).unlink()

    (asked,) = sync(profile)
    assert (school.query(ANSWERS), take_quiz(study, "times").asked) == ([(5,)], 5)

    allow(profile, asked)
    with no_file_over(1_000_000), pytest.raises(OSError, match="too large"):
        sync(profile)
    assert (school.query(ANSWERS), study.release.id, held(tmp_path) < 100_000) == ([(10,)], old.id, True)

    sync(profile)
    Device(tmp_path / "phone").tidy()
    assert {path.name for path in (tmp_path / "phone" / "parts").iterdir()} == study.release.digests != old.digests


def test_a_student_who_signed_out_keeps_no_course_here_and_gets_it_back_at_sign_in(school, phone, tmp_path):
    phone()
    device = Device(tmp_path / "phone")
    device.sign_out(device.current())
    device.tidy()
    assert held(tmp_path) == 0

    profile = school.sign_in(device)
    assert profile.installed == {}
    sync(profile)
    assert take_quiz(DeviceStudy(profile, "sums")).asked == 5


def test_a_full_disk_refuses_the_next_answer_and_keeps_the_earlier_ones(school, phone, tmp_path):
    study = phone()
    sitting = answer(study, study.start(Brief.of_chapter("adding")))
    with no_file_over(1), pytest.raises(sqlite3.OperationalError):
        answer(study, sitting)
    answer(study, sitting)

    reopened = DeviceStudy(Device(tmp_path / "phone").current(), "sums")
    assert len(reopened.resume().answers) == 2
    sync(reopened.profile)
    assert school.query(ANSWERS) == [(2,)]
