"""A time by which things may be deleted. It follows the server's clock, but not through a jump ahead."""

from contextlib import suppress
from functools import lru_cache

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

_DAY = 86_400
LONGEST_STEP = 3 * _DAY  # a server that was off for longer waits for a phone, or an admin, to confirm the date
_FILE = "clock.private/trusted"  # no course can have a dot in its name


def trusted(now: float) -> float:
    last = _last()
    return last if last and now - last > LONGEST_STEP else now


def is_doubted(now: float) -> bool:
    return trusted(now) < now


def trust(now: float) -> None:
    default_storage.save(_FILE, ContentFile(str(int(now)).encode()))


def note_witness(device_time: float, now: float) -> None:
    """A device that shows the same day confirms it."""
    if abs(device_time - now) < _DAY:
        _witnessed(int(now // _DAY))


@lru_cache(maxsize=1)
def _witnessed(day: int) -> None:
    with suppress(OSError):  # no sync fails for this: the clock only stays in doubt a day longer
        if day * _DAY > _last():
            trust(day * _DAY)


def _last() -> float:
    with suppress(FileNotFoundError, ValueError), default_storage.open(_FILE) as file:
        return float(file.read())
    return 0.0
