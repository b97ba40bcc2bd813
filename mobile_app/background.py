"""Keeps a profile in step with the server, on a thread of its own so that the screen never waits."""

import logging
import sqlite3
import threading
from collections.abc import Callable

from mobile_app.client import SignedOut
from mobile_app.device import Device
from mobile_app.profile import Profile
from mobile_app.sync import sync
from notions.errors import Refused

SYNC_EVERY = 60.0  # seconds
_FIRST_RETRY = 2.0

log = logging.getLogger(__name__)


class Syncer:
    """`on_round` is called on the sync thread after each try."""

    def __init__(
        self, device: Device, profile: Profile, on_round: Callable[[], object], every: float = SYNC_EVERY
    ) -> None:
        self.rounds = 0
        self.problem: Refused | None = None
        self._device, self._profile, self._on_round, self._every = device, profile, on_round, every
        self._wake = threading.Event()
        self._stopped = False
        threading.Thread(target=self._run, name="sync", daemon=True).start()

    def soon(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    @property
    def needs_sign_in(self) -> bool:
        return isinstance(self.problem, SignedOut)

    def _run(self) -> None:
        retry = _FIRST_RETRY
        while not self._stopped:
            self._wake.clear()
            self.problem = self._round()
            self.rounds += 1
            self._on_round()
            self._wake.wait(min(retry, self._every) if self.problem else self._every)
            retry = min(2 * retry, self._every) if self.problem else _FIRST_RETRY

    def _round(self) -> Refused | None:
        try:
            changed = sync(self._profile)
            if (changed or not self.rounds) and not self._stopped:
                self._device.tidy(self._profile.opened)
        except Refused as problem:
            return problem
        except (OSError, sqlite3.Error):
            return Refused("This device could not save what came from school. It may be out of space.")
        except Exception:  # the thread must outlive a fault, or answers would silently stop going up
            log.exception("Sync failed")
            return Refused("Something went wrong while syncing.")
        return None
