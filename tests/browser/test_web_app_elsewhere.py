"""The web app in Firefox and WebKit."""

import pytest

from server.run.demo.thumb import Thumb
from tests import other_browsers
from tests.web_phone import FIVE, SENT, install, needs_the_web_app, start_quiz


@pytest.mark.parametrize("name", ["Firefox", "WebKit"])
def test_a_quiz_with_the_server_stopped_is_sent_when_it_is_back(name, school, tmp_path):
    needs_the_web_app(getattr(other_browsers, name.upper()), name)
    (folder := tmp_path / name).mkdir()
    with getattr(other_browsers, name.lower())(folder) as tab:
        install(thumb := Thumb(tab), school.server.address, "ada", school.passwords["ada"])
        school.server.stop()
        tab.open(f"{school.server.address}/app/?again")
        start_quiz(thumb)
        thumb.finish_quiz(*FIVE)
        thumb.find("3 of 5")
        tab.open(f"{school.server.address}/app/")
        thumb.find("5 answers are safe on this device")
        school.server.start()
        thumb.come_online()
        thumb.find(SENT)
    stored = school.query("SELECT correct FROM traces_record WHERE kind = 'answer' ORDER BY time")
    assert stored == [(1,), (0,), (1,), (1,), (0,)]
