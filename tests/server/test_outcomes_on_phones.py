"""What a tutor reads of tests taken on real phone stores: on two tablets, with a wrong clock, or offline."""

import csv
import itertools
import re
import time
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from irt.tracer import DAY
from tests.blocking import sync
from tests.setting_work import phone_with_course, set_test, sit

HOUR = 3600


@pytest.fixture
def results(school):
    """Call it for some columns of a test's progress, as the tutor downloads it."""
    password = school.cinq("add-user", "tess", "--role", "tutor", "--class", "7A")["password"]
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def read(path, form=None):
        with opener.open(school.server.address + path, form and urlencode(form).encode()) as reply:
            return reply.read().decode("utf-8-sig")

    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', read("/sign-in/"))[1]
    read("/sign-in/", {"username": "tess", "password": password, "csrfmiddlewaretoken": token})

    def columns(test, *names):
        rows = csv.DictReader(read(f"/classes/1/progress/?assignment={test.id}&csv=1").splitlines())
        return [tuple(row[name] for name in ("username", *names)) for row in rows]

    return columns


def off_by(seconds):
    return lambda: time.time() + seconds


def test_one_test_on_two_tablets_is_two_goes_and_the_first_finished_leads(school, results, tmp_path):
    test = set_test(school, "Test", -HOUR)
    first, second = (phone_with_course(school, tmp_path / name) for name in ("first", "second"))
    sit(first, test, [True, False, False, False], off_by(-600))
    sit(second, test, [True, True, True, False])
    for tablet in (second, first, second):
        sync(tablet)
    assert results(test, "state", "sitting", "right", "asked") == [
        ("ada", "Done", "1", "1", "4"),
        ("ada", "Done", "2", "3", "4"),
        ("ben", "Not heard from", "", "", ""),
    ]


def test_a_wrong_clock_makes_work_neither_late_nor_punctual(school, results, tmp_path):
    phone, ticks = phone_with_course(school, tmp_path / "phone"), itertools.count()

    def jumping_back():
        return time.time() - (DAY if next(ticks) > 2 else 0)

    for clock in (off_by(1000 - time.time()), off_by(365 * DAY), jumping_back):
        for closes, state in ((HOUR, "Done"), (-600, "Done late")):
            test, ticks = set_test(school, "Test", -HOUR, closes), itertools.count()
            sit(phone, test, [True, True, False, True], clock)
            sync(phone, clock)
            assert results(test, "state", "right")[0] == ("ada", state, "3")


def test_work_that_was_offline_at_the_close_is_kept_and_judged_by_its_own_time(school, results, tmp_path):
    test = set_test(school, "Test", -HOUR, HOUR)
    school.passwords["cy"] = school.cinq("add-user", "cy", "--class", "7A")["password"]
    ada, ben, cy = (phone_with_course(school, tmp_path / name, name) for name in ("ada", "ben", "cy"))
    assert {state for _, state in results(test, "state")} == {"Not started"}

    sit(ada, test, [True] * 4, off_by(-900))
    sit(ben, test, [True] * 4, itertools.count(time.time() - 700, 100).__next__)  # works on past the close
    # As if the phones last synced half an hour ago, and the test closed ten minutes ago.
    school.query("UPDATE classes_stay SET joined = joined - 1800")
    school.query("UPDATE outcomes_contact SET time = time - 1800")
    school.query("UPDATE assignments_assignment SET closes = ?, revision = 'closed'", time.time() - 600)
    assert {state for _, state in results(test, "state")} == {"Not heard from"}

    for phone in (ada, ben, cy):
        sync(phone)
    assert results(test, "state", "right") == [("ada", "Done", "4"), ("ben", "Done late", "4"), ("cy", "Not done", "")]
