"""A profile's optional PIN. It keeps classmates out of the screens; it does not encrypt the files."""

import hmac
import math
import re
import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress

from mobile_app.device.store import Store
from notions.errors import Refused
from notions.language import _, ngettext

_ROUNDS = 50_000
_FREE_TRIES = 3
_FIRST_DELAY, _LONGEST_DELAY = 15, 900  # seconds


class Pin:
    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._store, self._clock = store, clock

    @property
    def is_set(self) -> bool:
        return bool(self._store.get("pin"))

    def set(self, digits: str) -> None:
        if not re.fullmatch("[0-9]{4,8}", digits):
            raise Refused(_("A PIN is 4 to 8 digits."))
        salt = secrets.token_hex(16)
        self._keep({"salt": salt, "hash": _hashed(digits, salt)})

    def remove(self) -> None:
        self._keep(None)

    def check(self, digits: str) -> None:
        """Raises `Refused` unless it is the PIN, and without looking while a delay runs."""
        if seconds := self._wait():
            raise Refused(_wait_message(seconds))
        pin = self._store.get("pin")
        if hmac.compare_digest(_hashed(digits, pin["salt"]), pin["hash"]):
            with suppress(sqlite3.OperationalError):  # the right PIN opens even a full device
                self._store.set("wrong pins", None)
            return
        self._store.set("wrong pins", [self._wrong()[0] + 1, self._clock()])
        raise Refused(_wait_message(seconds) if (seconds := self._wait()) else _("That is not the right PIN."))

    def _wrong(self) -> tuple[int, float]:
        """How many tries in a row were wrong, and when the last was."""
        count, last = self._store.get("wrong pins") or (0, 0.0)
        return count, last

    def _wait(self) -> int:
        (count, last), now = self._wrong(), self._clock()
        if count < _FREE_TRIES:
            return 0
        if now < last:  # the clock went back: count from now, or the wait could last for years
            self._store.set("wrong pins", [count, last := now])
        delay = min(_FIRST_DELAY << (count - _FREE_TRIES), _LONGEST_DELAY)
        return max(0, math.ceil(delay - (now - last)))

    def _keep(self, pin: dict[str, str] | None) -> None:
        with self._store.transaction():
            self._store.set("pin", pin)
            self._store.set("wrong pins", None)


def _hashed(digits: str, salt: str) -> str:
    """PBKDF2 with SHA-256, spelled out because Pyodide's hashlib lacks it."""
    block, total = salt.encode() + (1).to_bytes(4), 0
    for _round in range(_ROUNDS):
        block = hmac.digest(digits.encode(), block, "sha256")
        total ^= int.from_bytes(block)
    return f"{total:064x}"


def _wait_message(seconds: int) -> str:
    return ngettext(
        "Too many wrong tries. Wait {count} second.", "Too many wrong tries. Wait {count} seconds.", seconds
    ).format(count=seconds)
