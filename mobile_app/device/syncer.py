"""Keeps a profile in step with its school, in the background.

The network's modules are slow to load, so they are imported there too.
"""

import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from mobile_app.device.background import Background
from mobile_app.device.folder import Device
from mobile_app.device.profile import Account, Profile
from mobile_app.screens.connection import Connection, Download
from notions.errors import Refused
from notions.language import _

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


def failure_words(error: Exception) -> str:
    """For work in the background, which must outlive even a fault of Cinq's own."""
    if not (cause := explained(error)):
        log.error("Talking to the school failed", exc_info=error)
    return cause or _("Something went wrong while talking to your school.")


class Syncer:
    """`on_news` is called in the background after each try, and as a download goes on."""

    def __init__(
        self,
        device: Device,
        profile: Profile,
        background: Background,
        on_news: Callable[[], object] = bool,
        every: float = SYNC_EVERY,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.connection, self.rounds = Connection(), 0
        self._device, self._profile, self._background = device, profile, background
        self._on_news, self._every, self._clock = on_news, every, clock
        self._alarm = background.alarm()
        self._stopped = False
        self._asked = False  # whether the device's other students have been erased
        self._last_news = 0.0
        self._tidied: object = None

    def start(self) -> None:
        self._background.start(self._run())

    def soon(self) -> None:
        self._alarm.ring()

    def stop(self) -> None:
        self._stopped = True
        self._alarm.ring()

    def stop_waiting_for(self, release: str) -> None:
        waiting = tuple(each for each in self.connection.waiting if each.release != release)
        self.connection = replace(self.connection, waiting=waiting)

    async def round(self) -> list[Download]:
        """One try. Returns the downloads that wait for the student's word."""
        from mobile_app.device.sync import sync

        async with self._background.turn(), self._device.heeding_erasure(self._profile):
            try:
                waiting = await sync(self._profile, self._clock, self._report)
            finally:  # a download that found no room may fit once the old releases have gone
                self._tidy()
            self._asked = self._asked or await self._device.wipe_erased(self._profile, but=self._profile)
        return waiting

    async def part(self, account: Account, *, revoke: bool) -> None:
        """One last try at sending the answers of a student who has left, and at having their token forgotten."""
        from mobile_app.device.sync import send

        with suppress(Refused), self._profile.client(account) as client:
            with suppress(sqlite3.Error):
                async with self._background.turn(), self._device.heeding_erasure(self._profile):
                    await send(self._profile.store, client)
            if revoke:
                await client.post("sign-out", b"{}")

    async def _run(self) -> None:
        from mobile_app.device.client import SignedOut

        retry = _FIRST_RETRY
        while not self._stopped:
            try:
                self.connection, pause = Connection(True, waiting=tuple(await self.round())), self._every
                retry = _FIRST_RETRY
            except Exception as error:
                lapsed = isinstance(error, SignedOut)
                self.connection = Connection(True, failure_words(error), lapsed, waiting=self.connection.waiting)
                pause, retry = min(retry, self._every), min(2 * retry, self._every)
            self.rounds += 1
            try:
                self._on_news()
            except Exception:  # or answers would silently stop going up
                log.exception("Taking in a sync failed")
            await self._alarm.wait(pause)

    def _tidy(self) -> None:
        in_use = self._profile.releases_in_use, self._profile.offers
        if in_use != self._tidied and not self._stopped:
            self._device.tidy(self._profile.opened)
            self._tidied = in_use

    def _report(self, download: Download) -> None:
        if self._stopped:
            raise Refused
        self.stop_waiting_for(download.release)
        self.connection = replace(self.connection, running=download, problem="")
        if time.monotonic() - self._last_news > _NEWS_EVERY:
            self._last_news = time.monotonic()
            self._on_news()
