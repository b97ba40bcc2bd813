"""A server that has moved on to releases which this app cannot run."""

import queue
from dataclasses import replace

import pytest

from irt.onnx_file import Graph, Model, Node, Value
from irt.parameters import Layer
from mobile_app.device.background import Threads
from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from mobile_app.device.syncer import Syncer
from notions.course.compatibility import FORMAT
from notions.course.release import Part, digest_of, pack
from notions.errors import Refused
from tests import builders
from tests.blocking import sync
from tests.helped import add_help
from tests.mobile_app.playing import take_quiz

ANSWERS = "SELECT count(*) FROM traces_record WHERE kind = 'answer'"


def test_an_app_too_old_for_a_release_keeps_its_last_still_uploads_and_says_to_update(school, phone, tmp_path):
    old = phone().release

    def save(data):
        (school.home / "files" / "sums" / digest_of(data)).write_bytes(data)
        return Part(digest_of(data), len(data))

    def with_network(layer, operator):
        onnx = bytes(Model(Graph([Node(["x"], ["y"], operator)], [], [Value("x")], [Value("y")])))
        tuning = replace(old.tuning, parameters=replace(old.tuning.parameters, layers={layer: Layer((), ())}))
        return replace(old.manifest, tuning=save(pack(tuning)), networks={layer: save(onnx)})

    later = [
        {"format": FORMAT + 1, "all": "different"},
        with_network("pbbow", "Softmax"),
        with_network("attention", "Relu"),
    ]
    for quizzes, manifest in enumerate(later, 1):
        school.query("UPDATE releases_release SET digest = ? WHERE live", save(pack(manifest)).digest)
        device, news = Device(tmp_path / "phone"), queue.Queue()
        study = DeviceStudy(device.current(), "sums")
        take_quiz(study)
        (tmp_path / "phone" / "parts" / old.contents.chapters["times"].digest).unlink()

        syncer = Syncer(device, study.profile, Threads(), lambda news=news: news.put(None))
        syncer.start()
        while not syncer.rounds:
            news.get(timeout=60)
        syncer.stop()

        assert syncer.connection.problem == "This course needs a newer version of the app. Please update it."
        assert (school.query(ANSWERS), study.release.id) == ([(5 * quizzes,)], old.id)
        study.release.check()


def test_an_app_of_format_1_gets_every_release_but_those_that_use_something_new(school, phone, monkeypatch):
    def published(folder):
        school.cinq("import", folder, "--course", "sums")
        return school.cinq("publish", "sums")

    monkeypatch.setattr("notions.course.release.FORMAT", 1)
    study = phone()
    assert "Older phone apps cannot use" in published(add_help(school.course_folder))["advice"][0]
    with pytest.raises(Refused, match="needs a newer version of the app"):
        sync(study.profile)
    assert study.release.manifest.number == 1

    published(builders.write_folder(school.course_folder, per_chapter=13))
    sync(study.profile)
    assert study.release.manifest.number == 3
