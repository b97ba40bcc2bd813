"""A device made ready without a server."""

from dataclasses import asdict

from mobile_app.device.profile import Account, OfferedCourse, Profile
from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from tests import builders


def install(profile, course=None, without=()):
    """Returns the release. `without` names pictures that have not been downloaded."""
    release = builders.release(course, parts=(parts := {}))
    for digest in parts.keys() - {release.contents.media[name].digest for name in without}:
        profile.shelf.put(digest, parts[digest])
    profile.install(release)
    profile.store.set("offers", [asdict(OfferedCourse(release.manifest.course, release.outline.title, release.id, 0))])
    return release


def student(folder, address):
    shelf = Shelf(folder / "parts")
    profile = Profile(Store(folder / "student-1.sqlite3"), shelf)
    profile.set_account(Account(address, "ada", "Ada", "token"))
    return profile
