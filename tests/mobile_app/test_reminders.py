"""The reminder, as a calendar reads it. Android is simulated."""

import queue
import sys
from datetime import datetime, timedelta
from time import monotonic
from types import SimpleNamespace
from unittest.mock import MagicMock
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from icalendar import Calendar

from mobile_app.device.profile import Account
from mobile_app.device.study import DeviceStudy
from mobile_app.screens.calendar_file import calendar_file
from mobile_app.screens.commands import AddToCalendar, PlanReminder
from mobile_app.screens.places import ToReminder, ToReminderReady
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import screen_at
from notions.errors import Refused
from tests.mobile_app.holding import install, student
from tests.mobile_app.looking import go

TOKYO = ZoneInfo("Asia/Tokyo")
THURSDAY_MORNING = datetime(2026, 1, 8, 8, tzinfo=TOKYO).timestamp()
ENTRY = AddToCalendar("id", "Cinq · Sums", "A note", (0, 3), "2026-01-08T17:30:00", THURSDAY_MORNING)


@pytest.fixture
def study(tmp_path):
    install(profile := student(tmp_path / "phone", ""))
    study = DeviceStudy(profile, "sums", lambda: THURSDAY_MORNING)
    study.zone = TOKYO
    yield study
    profile.store.close()


def event_in(file):
    [event] = Calendar.from_ical(file).events
    assert event.errors == []
    return event


def planned(study, days, time):
    place = perform(study, PlanReminder(), {"days": list(days), "time": [time]})
    return event_in(calendar_file(screen_at(study, place).main.action))


@pytest.mark.parametrize(
    ("days", "time", "dates", "hour"),
    [
        ("30", "17:30", [8, 12, 15], (17, 30)),
        ("3", "7", [15, 22, 29], (7, 0)),
        ("56", "12.05 AM", [10, 11, 17], (0, 5)),
    ],
)
def test_it_rings_from_now_on_those_days_at_a_time_with_no_zone(study, days, time, dates, hour):
    event = planned(study, days, time)
    rung = rrulestr(event["RRULE"].to_ical().decode(), dtstart=event.start)[:3]
    assert rung == [datetime(2026, 1, date, *hour) for date in dates]
    assert (event.start, event["DTSTAMP"].dt.timestamp()) == (rung[0], THURSDAY_MORNING)
    [alarm] = event.walk("VALARM")
    assert (alarm.TRIGGER, alarm["ACTION"], alarm["DESCRIPTION"]) == (timedelta(0), "DISPLAY", event["SUMMARY"])


def test_a_later_reminder_replaces_the_students_own_and_not_a_siblings(study):
    first = planned(study, "0", "17 h 30")
    study.clock = lambda: THURSDAY_MORNING + 30
    second = planned(study, "12", "6pm")
    assert (second["UID"], first["SEQUENCE"] < second["SEQUENCE"] < 2**31) == (first["UID"], True)
    study.profile.set_account(Account("", "bob", "Bob", "token"))
    assert planned(study, "12", "6pm")["UID"] != first["UID"]


def test_a_courses_title_stays_text_in_lines_that_are_short_enough():
    title = "é数" * 40 + "; a, b \\ c\r\nEND:VEVENT"
    file = calendar_file(AddToCalendar(**vars(ENTRY) | {"title": title}))
    assert event_in(file)["SUMMARY"] == title.replace("\r\n", " ")
    assert all(len(line) <= 75 and "\n" not in line.decode() for line in file.split(b"\r\n"))


@pytest.mark.parametrize(
    ("days", "time", "why"),
    [("", "17:00", "one day"), ("79", "17:00", "one day")]
    + [("0", time, "like this: 17:00") for time in ("", "24:00", "9:60", "13pm", "soon", "17:5")],
)
def test_what_cannot_be_read_is_asked_for_again(study, days, time, why):
    with pytest.raises(Refused, match=why):
        planned(study, days, time)
    assert screen_at(study, ToReminderReady(tuple(map(int, days)), time)) == screen_at(study, ToReminder())


def test_on_a_desktop_the_file_is_saved_and_opened(offline, tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    monkeypatch.setattr("mobile_app.kivy_app.calendars._open", (opened := queue.Queue()).put)
    (file := tmp_path / "Downloads" / "cinq-reminder.ics").mkdir(parents=True)
    with offline() as finger:
        finger.wait_for_the_engine()
        go(finger, ToReminder())
        finger.type("time", "18h15")
        for words in "Friday", "Tuesday", "Continue", "Add to my calendar", "could not be saved", "Done":
            finger.tap(words)
        file.rmdir()
        finger.tap("Add to my calendar")
        finger.find("It is saved as")
    event = event_in(opened.get(timeout=20).read_bytes())
    assert (event["RRULE"]["BYDAY"], f"{event.start:%H:%M}", file.is_file()) == (["TU", "FR"], "18:15", True)


@pytest.fixture
def java(window, monkeypatch):
    """Call it with the name of a class."""
    classes = {}

    def named(name):
        return classes.setdefault(name, MagicMock())

    monkeypatch.setitem(sys.modules, "jnius", SimpleNamespace(autoclass=named, JavaException=LookupError))
    for module in "calendars", "widgets.stars":
        monkeypatch.setattr(f"mobile_app.kivy_app.{module}.platform", "android")
    return named


def test_on_android_the_calendars_own_form_opens_filled_in(java):
    from mobile_app.kivy_app.calendars import add_to_calendar

    assert add_to_calendar(ENTRY) is None
    intent, extras = java("android.content.Intent"), java("android.os.Bundle").return_value
    intent.assert_called_once_with("android.intent.action.INSERT")
    intent.return_value.putExtras.assert_called_once_with(extras)
    extras.putString.assert_any_call("rrule", "FREQ=WEEKLY;BYDAY=MO,TH")
    extras.putLong.assert_any_call("beginTime", 1000 * datetime(2026, 1, 8, 17, 30).timestamp())
    start = java("org.kivy.android.PythonActivity").mActivity.startActivity
    start.assert_called_once_with(intent.return_value)

    start.side_effect = LookupError
    assert "no calendar app" in add_to_calendar(ENTRY).words


@pytest.mark.parametrize(("scale", "at_first"), [(1.0, [0, 0, 0]), (0.0, [32, 56, 32])])
def test_a_celebrations_stars_grow_unless_android_has_animations_removed(java, scale, at_first):
    from kivy.clock import Clock

    from mobile_app.kivy_app.widgets.stars import Stars

    java("android.provider.Settings$Global").getFloat.return_value = scale
    stars, deadline = Stars().children[1:], monotonic() + 20
    assert [star.width for star in stars] == at_first
    while [star.width for star in stars] != [32, 56, 32]:
        assert monotonic() < deadline
        Clock.tick()
