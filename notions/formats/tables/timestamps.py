"""A column of times: seconds or milliseconds since 1970, or dates as people spell them. No zone means UTC."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import numpy as np
from dateutil import parser

from irt.arrays import Floats
from notions.errors import Refused
from notions.formats.faults import BadFile, Faults

_NUMBER = re.compile(r"\d{1,16}(?:[.,]\d+)?")
_PACKED = re.compile(r"20\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.+Z-]+)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/. -])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_NAMED_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)")  # dateutil reads UTC+2 as POSIX does: two hours behind
_ZONE = re.compile(r"UTC|GMT|(?<![a-z])Z\b|[:T]\d\d.*[+-]\d", re.IGNORECASE)
_MILLISECONDS_FROM = 1e11  # as seconds, the year 5138
_LATEST = datetime(2200, 1, 1, tzinfo=UTC).timestamp()
_NO_DATE = datetime(4, 1, 1)
# A column that lies wholly in one of these ranges holds dates of this century, not seconds of 1970.
_DISGUISED_DATES = {"a spreadsheet's count of days": (36_526, 73_051)}
_WAY_OUT = "Use seconds since 1970, or a date such as 2026-03-31 14:05."


def read_times(texts: Sequence[str], place: Callable[[int], str]) -> Floats:
    """Seconds since 1970. `place` names the row of the nth text."""
    if all(map(_PACKED.fullmatch, texts)):  # as seconds or milliseconds, these would be before 1977 or after 2600
        texts = [
            f"{text[:4]}-{text[4:6]}-{text[6:8]} {text[8:10] or '00'}:{text[10:12] or '00'}:{text[12:] or '00'}"
            for text in texts
        ]
    if all(map(_NUMBER.fullmatch, texts)):
        seconds = np.fromiter((float(text.replace(",", ".")) for text in texts), float, len(texts))
    else:
        seconds = _mixed(texts, place)
    for disguise, (low, high) in _DISGUISED_DATES.items():
        if low <= seconds.min() and seconds.max() <= high:
            raise BadFile(f"{place(0)}: the timestamp “{texts[0][:40]}” looks like {disguise}. {_WAY_OUT}")
    seconds[seconds >= _MILLISECONDS_FROM] /= 1000
    with Faults() as faults:
        for n in np.flatnonzero((seconds < 0) | (seconds >= _LATEST)).tolist():
            faults.add(place(n), _out_of_range(texts[n]))
    return seconds


def are_local(texts: Sequence[str]) -> bool:
    """Whether all are dates with no zone, as a wall clock shows them."""
    return all(map(_PACKED.fullmatch, texts)) or not any(
        _NUMBER.fullmatch(each) or _ZONE.search(each) for each in texts
    )


def looks_like_a_date(text: str) -> bool:
    is_since_2001 = re.fullmatch(r"1\d{9}(?:\d{3}|[.,]\d+)?", text)
    has_a_year = re.search(r"\b20\d\d\b", text) and not _NUMBER.fullmatch(text)
    return bool(is_since_2001 or has_a_year or _PACKED.fullmatch(text) or _DAY_AND_MONTH.search(text))


def _mixed(texts: Sequence[str], place: Callable[[int], str]) -> Floats:
    day_first, seconds = _day_comes_first(texts), np.zeros(len(texts))
    with Faults() as faults:
        for n, text in enumerate(texts):
            try:
                seconds[n] = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _date(text, day_first)
            except Refused as error:
                faults.add(place(n), str(error))
    return seconds


def _day_comes_first(texts: Sequence[str]) -> bool | None:
    """Whether 01/02 is in February, going by the column's other dates. None if they do not tell."""
    dates = (_DAY_AND_MONTH.search(text) for text in texts if not _ISO.match(text))
    pairs = {date.group(1, 3) for date in dates if date}
    day_first, month_first = (any(int(pair[side]) > 12 for pair in pairs) for side in (0, 1))
    return None if day_first == month_first else day_first


def _date(text: str, day_first: bool | None) -> float:
    spelt = text if _ISO.fullmatch(text) else _year_first(text[:80], day_first)
    try:
        if _ISO.fullmatch(spelt):
            moment = datetime.fromisoformat(spelt)
        else:
            moment = parser.parse(_NAMED_OFFSET.sub("", spelt), default=_NO_DATE, tzinfos=_offset)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        moment = _NO_DATE
    if moment.year == _NO_DATE.year:
        raise Refused(f"the timestamp is “{text[:40]}”. {_WAY_OUT}")
    if seconds >= _LATEST:  # or the year 9999 would pass for milliseconds
        raise Refused(_out_of_range(text))
    return seconds


def _year_first(text: str, day_first: bool | None) -> str:
    date = _DAY_AND_MONTH.search(text)
    if not date:
        return text
    first, separator, second, year = date.groups()
    if day_first is None and separator != "." and int(first) != int(second):
        raise Refused(f"the date “{text[:40]}” could be day/month or month/day. Write dates as 2026-03-31.")
    day, month = (second, first) if day_first is False else (first, second)
    century = "" if len(year) == 4 else "19" if int(year) >= 70 else "20"
    return f"{text[: date.start()]}{century}{year}-{month:0>2}-{day:0>2}{text[date.end() :]}"


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone and seconds is None:
        raise Refused(f"the time zone “{zone}” means different things in different places. Write it as +01:00.")
    return seconds


def _out_of_range(text: str) -> str:
    return f"the timestamp “{text[:40]}” is not between 1970 and 2200."
