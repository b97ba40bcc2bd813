"""Real phone stores against a real server."""

import json
import shutil
import time
from dataclasses import replace

import pytest

from mobile_app.device import sync as syncing
from mobile_app.device.client import Client, SignedOut
from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from mobile_app.device.transport import Unreachable
from notions.course.release import UnusableRelease
from notions.learner.brief import Brief
from notions.learner.mastery import mastery
from notions.learner.records import Answer, new_id
from server.traces.protocol import MOST_RECORDS
from tests.blocking import sync
from tests.mobile_app.playing import answer, take_quiz

STORED = "SELECT count(*), count(DISTINCT uid) FROM traces_record WHERE kind = 'answer'"


def levels(study):
    return mastery(study.learner, ["sums", "products"], now=2e9)


def reword(school):
    path = school.course_folder / "questions" / "adding.toml"
    path.write_text(path.read_text().replace("Question", "Puzzle"))
    school.cinq("import", school.course_folder, "--course", "sums")
    return school.cinq("publish", "sums")["digest"]


def test_answers_wait_through_a_restart_until_the_server_is_back(school, phone, tmp_path):
    study = phone()
    school.server.stop()
    take_quiz(study)
    with pytest.raises(Unreachable):
        sync(study.profile)

    reopened = Device(tmp_path / "phone").current()
    assert reopened.store.unsent_answers() == 5
    school.server.start()
    sync(reopened)

    assert reopened.store.unsent_answers() == 0
    assert school.query(STORED) == [(5, 5)]


def test_a_lost_reply_neither_loses_nor_doubles_an_answer(school, phone, monkeypatch):
    study = phone()
    take_quiz(study)
    post = Client.post

    async def post_and_lose_the_reply(*arguments):
        await post(*arguments)
        raise Unreachable

    with monkeypatch.context() as patch:
        patch.setattr(Client, "post", post_and_lose_the_reply)
        with pytest.raises(Unreachable):
            sync(study.profile)
    assert study.profile.store.unsent_answers() == 5

    sync(study.profile)
    assert study.profile.store.unsent_answers() == 0
    assert school.query(STORED) == [(5, 5)]


def test_two_devices_end_with_the_same_mastery_though_one_clock_is_a_year_ahead(school, phone, monkeypatch):
    monkeypatch.setattr(syncing, "BATCH", 3)
    first, second = phone("first"), phone("second")
    second.clock = lambda: time.time() + 365 * 86_400
    take_quiz(first, "adding", [True] * 5)
    take_quiz(second, "times", [False] * 5)
    assert levels(first) != levels(second)

    for study in (first, second, first):
        sync(study.profile, study.clock)

    assert levels(first) == levels(second) == levels(phone("new"))
    assert levels(first)["sums"].questions == levels(first)["products"].questions == 5
    assert max(record.time for record in second.profile.store.records("sums")) <= time.time()


def test_a_server_restored_from_a_backup_gets_the_missing_answers_back(school, phone, restore_server):
    study = phone()
    take_quiz(study)
    sync(study.profile)
    restore_server()
    take_quiz(study, "times")
    sync(study.profile)
    times = school.query("SELECT uid, time FROM traces_record ORDER BY uid")

    restore_server()
    assert school.query(STORED) == [(5, 5)]
    sync(study.profile, clock=lambda: 0.0)

    assert school.query("SELECT uid, time FROM traces_record ORDER BY uid") == times


@pytest.fixture
def restore_server(school, tmp_path):
    """The first call keeps a copy of the server, and each later one puts it back."""

    def restore():
        school.server.stop()
        if (tmp_path / "backup").exists():
            shutil.rmtree(school.home)
            shutil.copytree(tmp_path / "backup", school.home)
        else:
            shutil.copytree(school.home, tmp_path / "backup")
        school.server.start()

    return restore


def test_a_restore_is_noticed_even_if_a_phones_last_record_comes_back_at_the_same_number(school, phone, restore_server):
    first, second, third = phone("first"), phone("second"), phone("third")
    restore_server()
    for study in (first, second, third):
        answer(study, study.start(Brief.of_chapter("adding")))
    sync(first.profile)
    ((_row, body, _is_new),) = second.profile.store.outbox(1)
    school.request("/api/sync", {"clock": time.time(), "records": [json.loads(body)]}, second.profile.account.token)
    sync(first.profile)

    restore_server()
    for study in (third, second, first):
        sync(study.profile)

    assert school.query(STORED) == [(3, 3)]


def test_answers_stay_in_the_outbox_until_the_cursor_has_passed_them(school, phone, monkeypatch):
    busy, late = phone("busy"), phone("late")
    first = answer(busy, busy.start(Brief.of_chapter("adding"))).answers[0]
    busy.profile.store.add(replace(first, id=new_id()) for _ in range(MOST_RECORDS))
    sync(busy.profile)
    take_quiz(late)
    post = Client.post

    async def no_reply(*_):
        return None

    def post_once(*arguments):
        monkeypatch.setattr(Client, "post", no_reply)
        return post(*arguments)

    monkeypatch.setattr(Client, "post", post_once)
    with pytest.raises(Unreachable):
        sync(late.profile)
    assert late.profile.store.unsent_answers() == 5

    monkeypatch.undo()
    sync(late.profile)
    assert (late.profile.store.unsent_answers(), school.query(STORED)) == (0, [(MOST_RECORDS + 6,) * 2])


def test_the_phone_replays_the_servers_verdict(school, phone):
    study = phone()
    sitting = study.start(Brief.of_chapter("adding"))
    question = sitting.release.question(sitting.next_pick().place)
    wrong = sitting.answer(question, (question.choices[1].id,), new_id(), time.time(), 1)
    study.profile.store.add([replace(wrong, correct=True)])

    sync(study.profile)

    assert [r.correct for r in study.profile.store.records("sums") if isinstance(r, Answer)] == [False]


def test_a_refused_record_leaves_the_outbox_and_holds_no_other_back(school, phone):
    study = phone()
    good = answer(study, study.start(Brief.of_chapter("adding"))).answers[0]
    study.profile.store.add([replace(good, id="not an id")])
    take_quiz(study, "times")

    sync(study.profile)

    assert study.profile.store.outbox(10) == []
    assert school.query(STORED) == [(6, 6)]


def test_a_quiz_finishes_on_the_release_that_it_began_with(school, phone, tmp_path):
    study = phone()
    old = answer(study, study.start(Brief.of_chapter("adding"))).release.id
    new = reword(school)
    sync(study.profile)
    device = Device(tmp_path / "phone")
    device.tidy()

    study = DeviceStudy(device.current(), "sums")
    resumed = study.resume()
    assert (study.release.id, resumed.release.id) == (new, old)
    assert resumed.release.question(resumed.next_pick().place).text.startswith("Question")

    study.close(resumed)
    device.tidy()
    assert {path.name for path in (tmp_path / "phone" / "parts").iterdir()} == study.release.digests


def test_an_edit_downloads_only_its_chapter(school, phone, monkeypatch):
    study = phone()
    reword(school)
    fetched, part = [], Client.part
    monkeypatch.setattr(Client, "part", lambda self, *names: fetched.append(names[1]) or part(self, *names))

    sync(study.profile)

    release = study.release
    assert fetched == [release.id, release.manifest.contents.digest, release.contents.chapters["adding"].digest]


def test_a_damaged_download_leaves_the_old_release_live_and_still_sends_the_answers(school, phone):
    study = phone()
    old = study.release.id
    before = set((school.home / "files" / "sums").iterdir())
    reword(school)
    largest = max(set((school.home / "files" / "sums").iterdir()) - before, key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-10])
    take_quiz(study)

    with pytest.raises(UnusableRelease, match="damaged"):
        sync(study.profile)

    assert study.release.id == old
    assert school.query(STORED) == [(5, 5)]


def test_a_part_that_decays_on_the_phone_is_fetched_again(phone, tmp_path):
    study = phone()
    (tmp_path / "phone" / "parts" / study.release.contents.chapters["adding"].digest).write_bytes(b"rot")
    with pytest.raises(UnusableRelease):
        take_quiz(study)

    sync(study.profile)

    assert take_quiz(study).asked == 5


def test_a_password_reset_keeps_unsent_answers_and_a_classmate_never_sees_them(school, phone):
    ada = phone()
    take_quiz(ada)
    school.passwords["ada"] = school.cinq("reset-password", "ada")["password"]
    with pytest.raises(SignedOut):
        sync(ada.profile)

    assert phone(username="ben").profile.store.records("sums") == []
    assert school.query(STORED) == [(0, 0)]
    phone()
    owners = "SELECT DISTINCT username FROM traces_record JOIN accounts_user AS u ON u.id = student_id"
    assert (school.query(STORED), school.query(owners)) == ([(5, 5)], [("ada",)])


def test_an_outbox_heavier_than_the_servers_limit_goes_up_in_pieces(school, phone):
    study = phone()
    first = answer(study, study.start(Brief.of_chapter("adding"))).answers[0]
    study.profile.store.add([replace(first, id=new_id(), response=("x" * 6_000_000,))])
    study.profile.store.add(replace(first, id=new_id(), response=("é" * 1000,)) for _ in range(900))

    sync(study.profile)

    assert (school.query(STORED), study.profile.store.outbox(1)) == ([(901, 901)], [])


def test_a_phone_restored_from_a_backup_loses_and_doubles_nothing(school, phone, tmp_path):
    study = phone()
    take_quiz(study)
    shutil.copytree(tmp_path / "phone", tmp_path / "backup")
    take_quiz(study, "times")
    sync(study.profile)

    restored = DeviceStudy(Device(tmp_path / "backup").current(), "sums")
    take_quiz(restored, "doubling")
    for each in (restored, study):
        sync(each.profile)

    assert school.query(STORED) == [(15, 15)]
    assert levels(restored) == levels(study) == levels(phone("new"))


def test_a_clock_that_falls_back_to_1970_in_mid_quiz_blocks_nothing(school, phone):
    study = phone()
    sitting = answer(study, answer(study, study.start(Brief.of_chapter("adding"))))
    study.clock = lambda: 0.0
    while not sitting.finished:
        sitting = answer(study, sitting)
    take_quiz(study, "times")

    sync(study.profile, study.clock)

    assert school.query(STORED) == [(10, 10)]
    assert levels(study) == levels(phone("new"))
