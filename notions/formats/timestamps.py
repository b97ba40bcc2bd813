"""A column of times: seconds or milliseconds since 1970, or dates as people spell them. No zone means UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from dateutil import parser

from notions.errors import Refused

_NUMBER = re.compile(r"\d{1,16}(?:[.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")
_MILLISECONDS_FROM = 1e11  # as seconds, the year 5138
_LATEST = datetime(2200, 1, 1, tzinfo=UTC).timestamp()
_NO_DATE = datetime(4, 1, 1)


def day_comes_first(texts: Sequence[str]) -> bool | None:
    """Whether 01/02 is in February, going by the column's other dates. None if they do not tell."""
    pairs = [(int(date[1]), int(date[2])) for text in texts if (date := _DAY_AND_MONTH.match(text))]
    day_first, month_first = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    return None if day_first == month_first else day_first


def read_time(text: str, day_first: bool | None) -> float:
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        seconds = number / 1000 if number >= _MILLISECONDS_FROM else number
    else:
        moment = _moment(text, day_first)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if not 0 <= seconds < _LATEST:
        raise Refused(f"the timestamp “{text[:40]}” is not between 1970 and 2200.")
    return seconds


def _moment(text: str, day_first: bool | None) -> datetime:
    date = _DAY_AND_MONTH.match(text)
    if date and day_first is None and int(date[1]) != int(date[2]):
        raise Refused(f"the date “{text[:40]}” could be day/month or month/day. Write dates as 2026-03-31.")
    try:
        if re.match(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.+Z-]+)?$", text):
            return datetime.fromisoformat(text)
        moment = parser.parse(text[:80], default=_NO_DATE, dayfirst=bool(date and day_first))
        if moment.year != _NO_DATE.year:
            return moment
    except (ValueError, OverflowError):
        pass
    raise Refused(f"the timestamp is “{text[:40]}”. Use seconds since 1970, or a date such as 2026-03-31 14:05.")
