"""The app's folder: a database for each student who has signed in here, and the releases that they share."""

import logging
import secrets
import sqlite3
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mobile_app.device.pin import Pin
from mobile_app.device.profile import Account, Profile
from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from mobile_app.device.transport import Connect, full_address, over_http
from mobile_app.screens.settings import Preferences
from notions.errors import Refused
from notions.invitation import Invitation, read_code

if TYPE_CHECKING:
    from notions.course.release import Release

_MOST_ASKED = 200  # students in one request

log = logging.getLogger(__name__)


class Device:
    def __init__(self, folder: Path, connect: Connect = over_http) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.shelf = Shelf(folder / "parts")
        self._folder, self._connect = folder, connect
        self._settings = Store(folder / "device.sqlite3")
        self._profiles: dict[str, Profile] = {}

    @property
    def school(self) -> Invitation:
        """Of the last sign-in."""
        return Invitation(self._settings.get("address", ""), self._settings.get("code", ""))

    @property
    def preferences(self) -> Preferences:
        """For the screens that come before a profile is open."""
        return Preferences(**self._settings.get("preferences", {}))

    def set_preferences(self, preferences: Preferences) -> None:
        with suppress(sqlite3.OperationalError):  # a full disk must not keep a student from leaving
            self._settings.set("preferences", asdict(preferences))

    def profiles(self) -> list[Profile]:
        """Of those who are signed in, and those who left unsent answers behind."""
        listed = [each for each in self._readable() if each.is_present]
        return sorted(listed, key=lambda profile: profile.account.name.casefold())

    def current(self) -> Profile | None:
        """The one to open at launch. A shared device has none."""
        profiles = self.profiles()
        return profiles[0] if len(profiles) == 1 and profiles[0].account.token else None

    async def sign_in(self, address: str, username: str, password: str, code: str = "") -> Profile:
        """A student who has been here before finds their unsent answers, even if the address has changed."""
        return await self._let_in(Invitation(address, code, username), "sign-in", password=password)

    async def sign_up(self, card: Invitation, password: str, class_code: str, name: str) -> Profile:
        return await self._let_in(card, "sign-up", password=password, class_code=class_code, name=name)

    async def reset_password(self, card: Invitation, password: str, reset_code: str) -> Profile:
        """`password` is the new one. The student's work stays; their PIN goes, as it may be forgotten too."""
        profile = await self._let_in(card, "reset-password", password=password, reset_code=reset_code)
        Pin(profile.store).remove()
        return profile

    async def pair(self, school: Invitation, pairing_code: str) -> Profile:
        """The profile has no username, as the student has no password to go with one."""
        return await self._let_in(replace(school, username=""), "pair", pairing_code=pairing_code)

    async def _let_in(self, card: Invitation, way: str, **proof: str) -> Profile:
        from mobile_app.device.client import Client

        code, username = read_code(card.code), card.username
        address = full_address(card.address, code)
        known_at = f"known at {code or address}"
        with Client(self._connect(address, code, "")) as client:
            known = self._settings.get(known_at, "")
            student, name, token = await client.sign_in(way, username=username, known=known, **proof)
        self._settings.set(known_at, client.known)
        profile = self._profile(student)
        with profile.store.transaction():
            profile.set_account(Account(address, username, name, token, code, client.transport.vouched))
            profile.store.set("install", profile.store.get("install") or secrets.token_hex(16))
            if not profile.store.get("preferences"):
                profile.set_preferences(Preferences(language=self.preferences.language))
        self._note_school(address, code)
        return profile

    def sign_out(self, profile: Profile) -> Account:
        """Keeps the student's work. Returns the account as it was, for `part_with`."""
        account = profile.account
        profile.change_account(token="")
        return account

    @asynccontextmanager
    async def heeding_erasure(self, profile: Profile) -> AsyncIterator[None]:
        """Around a sync. Only a reply that names the student wipes them, which no captive portal can do."""
        from mobile_app.device.client import Erased, SignedOut

        try:
            yield
        except Erased as reply:
            if self._profiles.get(reply.student) is profile:
                self._wipe(reply.student)
            raise
        except SignedOut:  # a token that was revoked before the erasure is on no list
            await self.wipe_erased(profile)
            raise

    async def wipe_erased(self, asker: Profile, but: Profile | None = None) -> bool:
        """Asks a profile's school about its students here, since one who has left never syncs. False if it cannot."""
        school = asker.account
        same = [each for each in self._readable() if each is not but and _server(each.account) == _server(school)]
        students = [student for student, profile in self._profiles.copy().items() if profile in same]
        with suppress(Refused), asker.client(school) as client:
            for first in range(0, len(students), _MOST_ASKED):
                for student in await client.erased_among(students[first : first + _MOST_ASKED]):
                    self._wipe(student)
            return True
        return False

    def _wipe(self, student: str) -> None:
        profile = self._profiles[student]
        profile.store.destroy()
        profile.change_account(username="", name="", token="")
        del self._profiles[student]

    def tidy(self, still_showing: Iterable["Release"] = ()) -> None:
        """Deletes the parts that no student here needs. If any release cannot be read, nothing goes."""
        from mobile_app.device.downloads import awaited_digests

        with suppress(Refused):
            needed = {digest for release in still_showing for digest in release.digests}
            for profile in self._readable():
                if profile.give_up_courses_if_gone():
                    continue
                needed |= awaited_digests(profile)
                for id in profile.releases_in_use:
                    needed |= profile.release(id).digests
            self.shelf.keep_only(needed)

    def _note_school(self, address: str, code: str) -> None:
        """Classmates follow a move only if the server there has just proved to be the one that they pinned."""
        with self._settings.transaction():
            self._settings.set("address", address)
            self._settings.set("code", code)
        for profile in self._readable():
            if code and profile.account.code == code:
                profile.change_account(address=address)

    def _readable(self) -> list[Profile]:
        """One damaged database must not lock the other students out."""
        profiles = []
        for path in self._folder.glob("student-*.sqlite3"):
            try:
                profile = self._profile(path.stem.removeprefix("student-"))
                profiles += [profile] if profile.store.get("account") else []
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                log.exception("%s is damaged", path)
        return profiles

    def _profile(self, student: str) -> Profile:
        if student not in self._profiles:
            store = Store(self._folder / f"student-{student}.sqlite3")
            self._profiles.setdefault(student, Profile(store, self.shelf, self._connect))
        return self._profiles[student]


def _server(account: Account) -> tuple[str, str]:
    return account.address, account.code
