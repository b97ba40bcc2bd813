"""Keeps a profile in step with the server, on a thread of its own so that the screen never waits.

The network's modules are slow to load, so that thread imports them too.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from mobile_app.device.folder import Device
from mobile_app.device.profile import Account, Profile
from notions.errors import Refused
from notions.language import _

if TYPE_CHECKING:
    from mobile_app.device.downloads import Download

SYNC_EVERY = 60.0  # seconds
_FIRST_RETRY = 2.0
_NEWS_EVERY = 0.25  # while a download runs

log = logging.getLogger(__name__)


def explained(error: BaseException) -> str | None:
    """In a student's words. None for a fault of Cinq's own."""
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, OSError | sqlite3.OperationalError):
        return _("That could not be saved. This device may be out of space: free some, then try again.")
    if type(error) is sqlite3.DatabaseError:
        return _("Cinq's files on this device are damaged. Ask your teacher for help.")
    return None


class Syncer:
    """`on_news` is called on the sync thread after each try, and as a download goes on."""

    def __init__(
        self,
        device: Device,
        profile: Profile,
        on_news: Callable[[], object],
        every: float = SYNC_EVERY,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.rounds = 0
        self.problem: str | None = None
        self.needs_sign_in = False
        self.running: Download | None = None
        self.waiting: list[Download] = []  # for the student's word
        self._device, self._profile, self._on_news, self._every = device, profile, on_news, every
        self._clock = clock
        self._wake = threading.Event()
        self._stopped = False
        self._asked = False  # whether the device's other students have been erased
        self._last_news = 0.0
        self._tidied: object = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="sync", daemon=True).start()

    def soon(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def _run(self) -> None:
        from mobile_app.device.client import SignedOut

        retry = _FIRST_RETRY
        while not self._stopped:
            self._wake.clear()
            try:
                self.round()
                self.problem, self.needs_sign_in = None, False
            except Exception as error:  # the thread must outlive a fault, or answers would silently stop going up
                if not explained(error):
                    log.exception("Sync failed")
                self.needs_sign_in = isinstance(error, SignedOut)
                self.problem = explained(error) or _("Something went wrong while talking to your school.")
            self.running = None
            self.rounds += 1
            self._on_news()
            self._wake.wait(min(retry, self._every) if self.problem else self._every)
            retry = min(2 * retry, self._every) if self.problem else _FIRST_RETRY

    def round(self) -> None:
        """One try, on the calling thread."""
        from mobile_app.device.sync import sync

        with self._device.turn, self._device.heeding_erasure(self._profile):
            try:
                self.waiting = sync(self._profile, self._clock, self._report)
            finally:  # a download that found no room may fit once the old releases have gone
                self._tidy()
            self._asked = self._asked or self._device.wipe_erased(self._profile.account, but=self._profile)

    def _tidy(self) -> None:
        in_use = self._profile.releases_in_use, self._profile.offers
        if in_use != self._tidied and not self._stopped:
            self._device.tidy(self._profile.opened)
            self._tidied = in_use

    def _report(self, download: "Download") -> None:
        if self._stopped:
            raise Refused
        self.running, self.problem = download, None
        self.waiting = [each for each in self.waiting if each.release != download.release]
        if time.monotonic() - self._last_news > _NEWS_EVERY:
            self._last_news = time.monotonic()
            self._on_news()


def part_with(device: Device, profile: Profile, account: Account, *, revoke: bool) -> None:
    """One last try at sending the answers of a student who has left, and at having their token forgotten."""

    def work() -> None:
        from mobile_app.device.sync import send

        with suppress(Refused), account.client() as client:
            with suppress(sqlite3.Error), device.turn, device.heeding_erasure(profile):
                send(profile.store, client)
            if revoke:
                client.post("sign-out", b"{}")

    threading.Thread(target=work, name="parting", daemon=True).start()
