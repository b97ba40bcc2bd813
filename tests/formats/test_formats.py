"""Every version opens what the earlier formats left on servers and phones. `make.py` makes the fixtures."""

import json
import shutil

import pytest

from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from notions.advice.result import result_of
from notions.course.release import Release
from notions.learner.records import Answer
from tests.blocking import sync
from tests.formats.fixtures import FOLDER, FORMATS, school_in, unpack
from tests.formats.make import levels
from tests.mobile_app.playing import answer


@pytest.fixture(params=FORMATS)
def recorded(request, tmp_path):
    return unpack(request.param, tmp_path) | {"backup": FOLDER / f"{request.param}-backup.zip"}


def assert_shows(study, recorded):
    answers = [record for record in study.profile.store.records("sums") if isinstance(record, Answer)]
    assert {a.id: f"{a.question} {'right' if a.correct else 'wrong'}" for a in answers} == recorded["answers"]
    expected = {notion: pytest.approx(pair, abs=1e-5) for notion, pair in recorded["mastery"].items()}
    assert levels(study, recorded["now"]) == expected


def test_a_fitted_release_opens_whole(recorded, tmp_path):
    release = Release(recorded["release"], lambda digest: (tmp_path / "home" / "files" / "sums" / digest).read_bytes())
    release.check(media=True)
    assert release.models.networks.keys() == {"pbbow", "history"}
    assert all(release.question(place).text.startswith("Question") for place in range(60))


def test_a_phone_shows_its_answers_and_mastery_and_finishes_its_quiz(recorded, tmp_path):
    study = DeviceStudy(Device(tmp_path / "phone").current(), "sums")
    assert_shows(study, recorded)
    assert study.profile.store.unsent_answers() == recorded["unsent"]
    study.close(sitting := answer(study, answer(study, answer(study, study.resume()))))
    assert result_of(sitting).asked == 5


@pytest.mark.parametrize("source", ["its folder", "its backup"])
def test_a_server_takes_its_phones_outbox_and_gives_a_new_phone_everything(recorded, source, tmp_path):
    school = school_in(tmp_path)
    if source == "its backup":
        shutil.rmtree(school.home)
        school.cinq("restore", recorded["backup"])
    with school.server:
        every_row = school.run("manage", "dumpdata")
        assert every_row.returncode == 0, every_row.stderr
        models = [row["model"] for row in json.loads(every_row.stdout)]
        assert models.count("traces.record") == recorded["server records"]
        old, new = Device(tmp_path / "phone").current(), school.sign_in(Device(tmp_path / "new"), "pupil")
        old.change_account(address=school.server.address)
        new.want("sums")
        for profile in (old, new):
            sync(profile)
            assert_shows(DeviceStudy(profile, "sums"), recorded)
