"""What a student may add to their log in a day, and what becomes of the rest."""

import json
import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mobile_app.device.client import Client
from notions.errors import Refused
from notions.learner.brief import Brief
from notions.learner.records import from_plain
from server.api import syncing
from server.assignments.models import Assignment
from server.classes.enrolment import find_class
from server.traces import allowance
from server.traces.learners import live
from server.traces.models import Record
from server.traces.protocol import SyncRequest
from server.web.student.study import ServerStudy
from tests.blocking import sync
from tests.server.in_process import study_of

NOW, DAY = 1_800_000_000.0, 86_400


@pytest.fixture
def send(phone):
    def statuses(records=(), resent=(), now=NOW):
        request = SyncRequest(clock=now, records=records, resent=resent, can_wait=True)
        return [each["status"] for each in json.loads(syncing.sync(phone.user.pk, request, now))["verdicts"]]

    return statuses


@pytest.fixture
def hundred_a_day(monkeypatch):
    monkeypatch.setattr(allowance, "MOST_A_DAY", 100)
    monkeypatch.setattr(allowance, "_STEP", 20)


def test_an_ordinary_sync_is_not_counted(phone, answer):
    with CaptureQueriesContext(connection) as queries:
        phone.sync(*(answer() for _ in range(7)))
    assert not [each for each in queries if "dailyintake" in each["sql"]]


@pytest.mark.parametrize("at_once", [1, 7, 150])
def test_records_past_the_days_count_wait_for_the_next(send, answer, hundred_a_day, at_once):
    records = [answer() for _ in range(150)]
    found = [status for start in range(0, 150, at_once) for status in send(records[start : start + at_once])]
    stored = found.count("stored")
    assert 100 <= stored < 120
    assert (found.count("waiting"), Record.objects.count()) == (150 - stored, stored)
    assert send(records, now=NOW + DAY).count("stored") == 150 - stored


@pytest.mark.parametrize(("course", "most"), [("sums", 10_000_000), ("lost", 500_000)])
def test_large_records_are_held_to_the_days_bytes(send, answer, course, most):
    for _ in range(3):
        found = send([answer(course=course, response=["x" * 1000] * 7) for _ in range(600)])
    assert found[-1] == "waiting"
    assert 0.9 * most < 7000 * Record.objects.count() < most


def test_another_courses_records_hold_up_none_of_the_students_own(send, answer):
    foreign = [answer(course="lost", response=["x" * 1000] * 7) for _ in range(80)]
    assert send([*foreign, answer()])[-2:] == ["waiting", "stored"]


def test_the_app_keeps_a_backlog_and_still_sends_new_work_and_gets_its_course(
    sums, answer, hundred_a_day, tmp_path, monkeypatch, cinq, edit, folder
):
    profile = study_of("ada", "sums", tmp_path).profile
    profile.store.adopt([answer() for _ in range(200)])
    profile.store.resend_everything()
    sync(profile)
    assert Record.objects.count() == 80
    edit("course.toml", "Arithmetic", "Sums")
    cinq("import", folder, "--course", "sums")
    digest = cinq("publish", "sums")["digest"]
    profile.store.add(from_plain([answer()]))
    sync(profile)
    assert (Record.objects.count(), profile.store.unsent_answers(), profile.installed) == (81, 120, {"sums": digest})
    today = time.time()
    for days in (1, 2):
        monkeypatch.setattr(time, "time", lambda days=days: today + days * DAY)
        sync(profile)
    assert (Record.objects.count(), profile.store.unsent_answers()) == (201, 0)


def test_an_app_that_cannot_wait_keeps_its_backlog_and_gets_its_assignments(
    sums, answer, hundred_a_day, tmp_path, monkeypatch
):
    post = Client.post
    monkeypatch.setattr(Client, "post", lambda own, path, body: post(own, path, body.replace(b'"can_wait":true,', b"")))
    profile = study_of("ada", "sums", tmp_path).profile
    homework = Assignment.objects.create(course=sums, kind="chapters", title="Sums", chapters=["adding"], opens=0)
    homework.classes.add(find_class("7A"))
    profile.store.add(from_plain([answer() for _ in range(150)]))
    with pytest.raises(Refused, match="Too many tries"):
        sync(profile)
    assert [each["title"] for each in profile.store.get("assignments")] == ["Sums"]
    assert (Record.objects.count(), profile.store.unsent_answers()) == (100, 50)
    tomorrow = time.time() + DAY
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    sync(profile)
    assert (Record.objects.count(), profile.store.unsent_answers()) == (150, 0)


def test_the_servers_own_quizzes_stop_at_the_limit_but_a_test_goes_on(sums, phone, answer, hundred_a_day):
    phone.sync(*(answer() for _ in range(118)), can_wait=True)
    study = ServerStudy(phone.user, live(sums))

    def answer_all(*sittings):
        for sitting in sittings:
            while not sitting.finished:
                sitting = study.answer(sitting, sitting.question, (), 1.0)

    with pytest.raises(Refused, match="Come back tomorrow"):
        answer_all(*(study.start(Brief.of_chapter(chapter)) for chapter in ("adding", "times", "counting", "squares")))
    assert Record.objects.count() < 120
    test = Assignment.objects.create(course=sums, kind="test", title="Test", chapters=["doubling"], opens=0)
    test.classes.add(find_class("7A"))
    answer_all(study.start_test(test.pk))
    assert Record.objects.filter(assignment=test.pk).count() == 11
