"""A weekly reminder as an iCalendar file (RFC 5545). A library for it would outweigh the rest of the screens."""

import re
from datetime import UTC, datetime, timedelta

from mobile_app.screens.commands import AddToCalendar

FILE_NAME = "cinq-reminder.ics"
LENGTH = timedelta(minutes=10)
_DAYS = "MO", "TU", "WE", "TH", "FR", "SA", "SU"
_LONGEST_LINE = 75  # octets


def rule_of(entry: AddToCalendar) -> str:
    return f"FREQ=WEEKLY;BYDAY={','.join(_DAYS[day] for day in entry.days)}"


def calendar_file(entry: AddToCalendar) -> bytes:
    """Its times have no zone, so it rings at the same hour wherever the student is, summer and winter."""
    first = datetime.fromisoformat(entry.first)
    lines = (
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Cinq//Reminder//EN",
        "BEGIN:VEVENT",
        f"UID:{entry.uid}",
        f"DTSTAMP:{datetime.fromtimestamp(entry.made, UTC):%Y%m%dT%H%M%SZ}",
        f"SEQUENCE:{int(entry.made // 10)}",  # a later file replaces an earlier one; it must fit in 31 bits
        f"DTSTART:{first:%Y%m%dT%H%M%S}",
        f"DTEND:{first + LENGTH:%Y%m%dT%H%M%S}",
        f"RRULE:{rule_of(entry)}",
        f"SUMMARY:{_text(entry.title)}",
        f"DESCRIPTION:{_text(entry.note)}",
        "TRANSP:TRANSPARENT",
        "BEGIN:VALARM",
        "ACTION:DISPLAY",
        f"DESCRIPTION:{_text(entry.title)}",
        "TRIGGER:PT0S",
        "END:VALARM",
        "END:VEVENT",
        "END:VCALENDAR",
    )
    return b"".join(map(_folded, lines))


def _text(words: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", re.sub(r"[\\;,]", r"\\\g<0>", words))


def _folded(line: str) -> bytes:
    """Never within a character."""
    parts = [b""]
    for character in map(str.encode, line):
        if len(parts[-1] + character) > _LONGEST_LINE:
            parts.append(b" ")
        parts[-1] += character
    return b"\r\n".join(parts) + b"\r\n"
