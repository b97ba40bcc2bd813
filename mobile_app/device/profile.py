"""One student on this device: who they are, and which releases they hold."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from mobile_app.device.transport import Connect, over_http
from mobile_app.screens.places import ToSignIn
from mobile_app.screens.settings import Preferences

if TYPE_CHECKING:  # slow to load, and the first screen needs neither
    from mobile_app.device.client import Client
    from notions.course.release import Release


@dataclass(frozen=True)
class Account:
    address: str
    username: str
    name: str
    token: str  # empty once signed out
    code: str = ""  # pins the server's certificate
    vouched: str = ""  # see `Transport.vouched`

    @property
    def sign_in(self) -> ToSignIn:
        """The form for signing in again, after a new password or a change of address."""
        return ToSignIn(address=self.address, code=self.code, username=self.username)


@dataclass(frozen=True)
class OfferedCourse:
    """A course that the server has for this student, and its live release."""

    course: str
    title: str
    release: str
    size: int


class Profile:
    def __init__(self, store: Store, shelf: Shelf, connect: Connect = over_http) -> None:
        self.store = store
        self.shelf = shelf
        self._connect = connect
        self._opened: dict[str, Release] = {}

    @property
    def account(self) -> Account:
        return Account(**self.store.get("account"))

    @property
    def student(self) -> str:
        return self.store.name.removeprefix("student-")

    def client(self, account: Account | None = None) -> "Client":
        """`account` is this profile's, as it was earlier."""
        from mobile_app.device.client import Client

        account = account or self.account
        return Client(self._connect(account.address, account.code, account.vouched), account.token)

    @property
    def is_present(self) -> bool:
        """Signed in, or signed out with answers still to send."""
        return bool(self.account.token or self.store.unsent_answers())

    def give_up_courses_if_gone(self) -> bool:
        """So that their parts can be deleted. They are downloaded again at the next sign-in."""
        with self.store.transaction():
            if self.is_present or any(self.open_test(course) is not None for course in self.installed):
                return False
            for course in self.installed:
                self.want(course)
                self.store.set(f"sitting {course}", None)
                self.store.set(f"left sittings {course}", None)
            self.store.set("installed", {})
            return True

    @property
    def wanted(self) -> set[str]:
        """A course in which something is set comes unasked, so that it is here when the network is not."""
        assigned = (assignment["course"] for assignment in self.store.get("assignments", []))
        return {*self.installed, *self.store.get("wanted", []), *assigned}

    def open_test(self, course: str) -> str | None:
        """The title of a test that was begun here, until its result has been shown."""
        brief = (self.store.get(f"sitting {course}") or {}).get("brief", {})
        return brief.get("title", "") if brief.get("assignment") else None

    def want(self, course: str) -> None:
        """The next sync downloads the course, or finds that it must ask first."""
        self.store.set("wanted", sorted({*self.wanted, course}))

    def change_account(self, **changes: str) -> None:
        """In one step, so that no thread can put back a token that another has just removed."""
        with self.store.transaction():
            self.set_account(replace(self.account, **changes))

    def set_account(self, account: Account) -> None:
        self.store.set("account", asdict(account))

    @property
    def preferences(self) -> Preferences:
        return Preferences(**self.store.get("preferences", {}))

    def set_preferences(self, preferences: Preferences) -> None:
        self.store.set("preferences", asdict(preferences))

    @property
    def grade(self) -> int | None:
        """The school's word if it has given one, or else the student's own."""
        grade: int | None = self.store.get("grade")
        return self.store.get("chosen grade") if grade is None else grade

    @property
    def offers(self) -> list[OfferedCourse]:
        return [OfferedCourse(**offer) for offer in self.store.get("offers", [])]

    @property
    def installed(self) -> dict[str, str]:
        """The release of each downloaded course."""
        return dict(self.store.get("installed", {}))

    def install(self, release: "Release") -> None:
        """The one step in which a course switches to a new release."""
        self.shelf.flush()
        with self.store.transaction():
            self._opened = {id: kept for id, kept in self._opened.copy().items() if id in self.releases_in_use} | {
                release.id: release
            }
            self.store.set("installed", self.installed | {release.manifest.course: release.id})

    def release(self, id: str) -> "Release":
        from notions.course.release import Release

        return self._opened.get(id) or self._opened.setdefault(id, Release(id, self.shelf.read))

    @property
    def opened(self) -> list["Release"]:
        """The releases in use and the one that each has just replaced, which a screen may still be showing."""
        return list(self._opened.values())

    def close_releases(self) -> None:
        """When the student leaves, or a shared device would keep a course in memory for each who has been."""
        self._opened = {}

    @property
    def releases_in_use(self) -> set[str]:
        sittings = [self.store.get(f"sitting {course}") for course in self.installed]
        sittings += [left for course in self.installed for left in self.store.get(f"left sittings {course}") or []]
        return {*self.installed.values(), *(sitting["release"] for sitting in sittings if sitting)}
