"""A real server, a real device and a restore."""

import json
import time
from contextlib import closing
from http.client import HTTPConnection

from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from notions.learner.mastery import mastery
from server.integrations.incoming import sources
from server.integrations.incoming.counting import count_all
from server.integrations.incoming.models import Source
from tests.blocking import sync
from tests.live_school import HOST
from tests.other_tools import h5p, map_everything, new_tool, voiding
from tests.server.test_front import begun


def post(school, headers, *statements):
    with closing(HTTPConnection(HOST, school.server.port, timeout=60)) as line:
        line.request("POST", "/xapi/statements", json.dumps(statements), headers | {"Content-Type": "application/json"})
        return line.getresponse().status


def map_and_count(*how):
    map_everything(*how)
    count_all()


def revoke(name):
    sources.revoke(Source.objects.get(name=name))


def test_a_large_body_is_read_only_from_a_source(school):
    with begun(school, "/xapi/statements", 1_000_000) as line:
        assert line.recv(12) == b"HTTP/1.1 401"
    assert post(school, school.do(new_tool), *[h5p(n) for n in range(150)]) == 200


def test_later_statements_mappings_and_a_revocation_outlive_a_restore_and_reach_the_phone(school, tmp_path):
    def on_the_phone():
        sync(profile)
        known = mastery(DeviceStudy(profile, "sums").learner, ["sums", "products"], time.time())
        return [each.questions for each in known.values()]

    (profile := school.sign_in(Device(tmp_path / "phone"))).want("sums")
    first = school.do(new_tool)
    post(school, first, h5p(0), taken_back := h5p(1))
    school.do(map_and_count)
    assert on_the_phone() == [2, 0]
    backup = school.cinq("backup")["path"]
    second = school.do(new_tool, "Moodle")
    post(school, first, voiding(taken_back), h5p(0), h5p(2), h5p(3))
    post(school, second, h5p(4))
    school.do(map_everything)
    school.do(map_and_count, "ada", ["sums", "", "products"], "Moodle")
    school.do(revoke, "H5P")
    assert on_the_phone() == [3, 1]

    school.server.stop()
    school.cinq("restore", backup)
    school.server.start()

    assert on_the_phone() == [3, 1]
    assert [post(school, each, h5p()) for each in (first, second)] == [401, 200]
    assert school.query("SELECT count(*) FROM traces_refusedrecord") == [(0,)]
