"""The app's folder: a database for each student who has signed in here, and the releases that they share."""

import uuid
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import asdict, replace
from pathlib import Path

from mobile_app.client import Client, Unreachable, full_address
from mobile_app.profile import Account, Profile
from mobile_app.shelf import Shelf
from mobile_app.store import Store
from notions.errors import Refused
from notions.release import Release


class Device:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.shelf = Shelf(folder / "parts")
        self._folder = folder
        self._settings = Store(folder / "device.sqlite3")

    @property
    def address(self) -> str:
        """Of the last sign-in."""
        return str(self._settings.get("address", ""))

    def current(self) -> Profile | None:
        student = self._settings.get("student")
        return self._profile(student) if student else None

    def sign_in(self, address: str, username: str, password: str) -> Profile:
        """A student who has been here before finds their unsent answers, even if the address has changed."""
        address = full_address(address)
        with Client(address) as client:
            reply = client.post("sign-in", {"username": username, "password": password})
        try:
            student, account = (
                uuid.UUID(reply["student"]).hex,
                Account(address, username, reply["name"], reply["token"]),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise Unreachable("That address is not a Cinq server.") from error
        profile = self._profile(student)
        profile.store.set("account", asdict(account))
        with self._settings.transaction():
            self._settings.set("student", student)
            self._settings.set("address", address)
        return profile

    def sign_out(self, profile: Profile) -> Account:
        """Keeps the student's work. Returns the account as it was, for `revoke`."""
        account = profile.account
        self._settings.set("student", None)
        profile.store.set("account", asdict(replace(account, token="")))
        return account

    def tidy(self, still_showing: Iterable[Release] = ()) -> None:
        """Deletes the parts that no student here needs. If any release cannot be read, nothing goes."""
        with suppress(Refused):
            needed = {digest for release in still_showing for digest in release.digests}
            for path in self._folder.glob("student-*.sqlite3"):
                with closing(Store(path)) as store:
                    profile = Profile(store, self.shelf)
                    for id in profile.releases_in_use:
                        needed |= profile.release(id).digests
            self.shelf.keep_only(needed)

    def _profile(self, student: str) -> Profile:
        return Profile(Store(self._folder / f"student-{student}.sqlite3"), self.shelf)


def revoke(account: Account) -> None:
    """Tells the server to forget the token, if it can be reached. The device has forgotten it already."""
    with suppress(Refused), Client(account.address, account.token) as client:
        client.post("sign-out", {})
