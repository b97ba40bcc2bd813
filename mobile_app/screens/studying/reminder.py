"""A reminder to study. It goes into the student's own calendar, so Cinq keeps nothing of it and sends nothing."""

import re
from datetime import datetime, time, timedelta

from mobile_app.screens import words
from mobile_app.screens.blocks import Banner, Button, Field, Option, Options, Screen, Text, caption, main, some
from mobile_app.screens.commands import AddToCalendar, Entered, PlanReminder, text_of
from mobile_app.screens.dates import WEEKDAYS
from mobile_app.screens.places import Place, ToHome, ToReminder, ToReminderReady
from mobile_app.screens.studying.study import StudyState
from notions.errors import Refused
from notions.language import _
from notions.plain import fingerprint

_TIME = re.compile(r"([0-9]{1,2})[:.h]?([0-9]{2})?(am|pm)?")
_USUAL_TIME = "17:00"


def reminder(study: StudyState, place: ToReminder) -> Screen:
    days = tuple(Option(str(number), _name(number)) for number in range(len(WEEKDAYS)))
    body = (
        Field("time", _("At what time?"), value=_USUAL_TIME, longest=10),
        Options("days", _("On which days?"), days, "several"),
    )
    return Screen(_(words.REMIND_ME), body, (main(_("Continue"), PlanReminder()),))


def plan_reminder(entered: Entered) -> Place:
    if not (days := tuple(day for day in range(len(WEEKDAYS)) if str(day) in entered.get("days", ()))):
        raise Refused(_("Pick at least one day."))
    if not (at := _time_in(text_of(entered, "time"))):
        raise Refused(_("Write the time like this: {time}").format(time=_USUAL_TIME))
    return ToReminderReady(days, f"{at:%H:%M}")


def ready(study: StudyState, place: ToReminderReady) -> Screen:
    days, at = tuple(day for day in range(len(WEEKDAYS)) if day in place.days), _time_in(place.time)
    if not days or not at:
        return reminder(study, ToReminder())
    entry = AddToCalendar(
        uid=fingerprint([study.username, study.course, "reminder"], 32),
        title=f"Cinq · {study.outline.title}",
        note=_("Five questions, five minutes."),
        days=days,
        first=_first(days, at, datetime.fromtimestamp(study.now, study.zone).replace(tzinfo=None)).isoformat(),
        made=study.now,
    )
    named = _("Every day") if len(days) == len(WEEKDAYS) else ", ".join(map(_name, days))
    body = some(
        Banner(f"{at:%H:%M}", named, icon="calendar"),
        Text(_("If you get a file, open it with your calendar. Check there that the alert is on.")),
        caption(_("To stop the reminder, delete it in your calendar.")),
    )
    actions = main(_("Add to my calendar"), entry), Button(_(words.DONE), ToHome())
    return Screen(_(words.REMIND_ME), body, actions)


def _name(day: int) -> str:
    return _(WEEKDAYS[day]).capitalize()


def _time_in(typed: str) -> time | None:
    """As in 17:30, 17 h 30, 17 or 5.30 pm."""
    if not (found := _TIME.fullmatch("".join(typed.lower().split()))):
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        return None
    return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


def _first(days: tuple[int, ...], at: time, now: datetime) -> datetime:
    """A calendar shows an event's start even if its rule does not, so it must fall on one of the days."""
    coming = (datetime.combine(now.date() + timedelta(days=ahead), at) for ahead in range(8))
    return next(moment for moment in coming if moment > now and moment.weekday() in days)
