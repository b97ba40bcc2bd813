"""Hands a reminder to the device's own calendar."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from kivy.utils import platform

from mobile_app.screens import words
from mobile_app.screens.calendar_file import FILE_NAME, LENGTH, calendar_file, rule_of
from mobile_app.screens.commands import AddToCalendar
from mobile_app.screens.places import ToNews
from notions.language import _


def add_to_calendar(entry: AddToCalendar) -> ToNews | None:
    """What to tell the student, unless the calendar now has the screen."""
    if platform != "android":
        return _save_and_open(entry)
    from jnius import JavaException, autoclass

    try:
        _insert(entry, autoclass)
    except JavaException:
        return ToNews(_(words.REMIND_ME), _("This device has no calendar app. An alarm in its clock works too."))
    return None


def _insert(entry: AddToCalendar, java: Callable[[str], Any]) -> None:
    """The calendar opens its own form, filled in, so Cinq needs no permission. The form has no extra for an alert."""
    first = datetime.fromisoformat(entry.first)
    extras = java("android.os.Bundle")()  # pyjnius cannot tell which `putExtra` takes a long
    for name, text in ("title", entry.title), ("description", entry.note), ("rrule", rule_of(entry)):
        extras.putString(name, text)
    for name, moment in ("beginTime", first), ("endTime", first + LENGTH):
        extras.putLong(name, round(1000 * moment.timestamp()))
    intent = java("android.content.Intent")("android.intent.action.INSERT")
    intent.setData(java("android.provider.CalendarContract$Events").CONTENT_URI)
    intent.putExtras(extras)
    java("org.kivy.android.PythonActivity").mActivity.startActivity(intent)


def _save_and_open(entry: AddToCalendar) -> ToNews:
    downloads = Path.home() / "Downloads"
    path = (downloads if downloads.is_dir() else Path.home()) / FILE_NAME
    try:
        path.write_bytes(calendar_file(entry))
    except OSError:
        return ToNews(_(words.REMIND_ME), _("The file {path} could not be saved.").format(path=path))
    threading.Thread(target=_open, args=[path], daemon=True).start()  # an opener may last as long as its program
    said = _("It is saved as {path}. If your calendar does not open, import that file into it.")
    return ToNews(_(words.REMIND_ME), said.format(path=path))


def _open(path: Path) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.startfile(path)
        else:
            subprocess.run(["open" if sys.platform == "darwin" else "xdg-open", path], check=False)
