"""One student on this device: who they are, and which releases they hold."""

from dataclasses import dataclass

from mobile_app.client import Client
from mobile_app.shelf import Shelf
from mobile_app.store import Store
from notions.plain import converter
from notions.release import Release


@dataclass(frozen=True)
class Account:
    address: str
    username: str
    name: str
    token: str


@dataclass(frozen=True)
class Preferences:
    dark: bool = False
    text_scale: float = 1.0
    language: str = "en"


@dataclass(frozen=True)
class Offer:
    """A course that the server has for this student, and its live release."""

    course: str
    title: str
    release: str
    size: int


class Profile:
    def __init__(self, store: Store, shelf: Shelf) -> None:
        self.store = store
        self.shelf = shelf
        self._opened: dict[str, Release] = {}

    @property
    def account(self) -> Account:
        return Account(**self.store.get("account"))

    def client(self) -> Client:
        return Client(self.account.address, self.account.token)

    @property
    def grade(self) -> int | None:
        """The school's word if it has given one, or else the student's own."""
        grade: int | None = self.store.get("grade")
        return self.store.get("chosen grade") if grade is None else grade

    @property
    def offers(self) -> list[Offer]:
        return converter.structure(self.store.get("offers", []), list[Offer])

    @property
    def installed(self) -> dict[str, str]:
        """The release of each downloaded course."""
        return dict(self.store.get("installed", {}))

    def install(self, release: Release) -> None:
        """The one step in which a course switches to a new release."""
        with self.store.transaction():
            self._opened = {id: kept for id, kept in self._opened.items() if id in self.releases_in_use} | {
                release.id: release
            }
            self.store.set("installed", self.installed | {release.manifest.course: release.id})

    def release(self, id: str) -> Release:
        with self.store.transaction():
            if id not in self._opened:
                self._opened[id] = Release(id, self.shelf.read)
            return self._opened[id]

    @property
    def opened(self) -> list[Release]:
        """The releases in use and the one that each has just replaced, which a screen may still be showing."""
        return list(self._opened.values())

    @property
    def releases_in_use(self) -> set[str]:
        sittings = (self.store.get(f"sitting {course}") for course in self.installed)
        return {*self.installed.values(), *(sitting["release"] for sitting in sittings if sitting)}
