"""One round with the server: answers go up first, then the releases that changed come down."""

import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

from cattrs import BaseValidationError

from mobile_app.client import Client, Unreachable
from mobile_app.profile import Offer, Profile
from mobile_app.store import Status, Store, Unsent
from notions.plain import converter
from notions.release import Release, UnusableRelease

BATCH = 1000  # records in one request

Clock = Callable[[], float]


@dataclass(frozen=True)
class _Verdict:
    status: str
    reason: str | None = None


@dataclass(frozen=True)
class _Reply:
    verdicts: list[_Verdict]
    records: list[dict[str, Any]]
    cursor: dict[str, Any] | None
    more: bool
    restored: bool
    courses: list[Offer]
    grade: int | None


def sync(profile: Profile, clock: Clock = time.time) -> bool:
    """Returns whether a course has a new release. Raises `Refused` if it stops short; nothing is lost by that."""
    with profile.client() as client:
        while exchange(profile.store, client, clock):
            pass
        wanted = {*profile.installed, *profile.store.get("wanted", [])}
        stale = [offer for offer in profile.offers if offer.course in wanted and not _holds(profile, offer)]
        failure = None
        for offer in stale:
            try:
                download(profile, client, offer)
            except UnusableRelease as error:  # one bad course must not hold the others back
                failure = error
    if failure:
        raise failure
    return bool(stale)


def want(profile: Profile, course: str) -> None:
    """The next sync downloads the course."""
    profile.store.set("wanted", sorted({*profile.store.get("wanted", []), course}))


def exchange(store: Store, client: Client, clock: Clock) -> bool:
    """One request and its reply. Returns whether there is more to send or to fetch."""
    outbox = sorted(store.outbox(BATCH), key=lambda unsent: unsent.status is Status.RESEND)
    request = {
        "clock": clock(),
        "cursor": store.get("cursor"),
        "records": [unsent.body for unsent in outbox if unsent.status is Status.NEW],
        "resent": [unsent.body for unsent in outbox if unsent.status is Status.RESEND],
        "grade": store.get("chosen grade"),
    }
    try:
        reply = converter.structure(client.post("sync", request), _Reply)
    except (BaseValidationError, TypeError) as error:
        raise Unreachable from error
    if len(reply.verdicts) != len(outbox):
        raise Unreachable
    _apply(store, outbox, reply)
    return reply.more or bool(store.outbox(1))


def _apply(store: Store, outbox: list[Unsent], reply: _Reply) -> None:
    """The outbox drops only what the server has confirmed, and in the same step as the cursor moves."""
    verdicts = {unsent.body["id"]: verdict for unsent, verdict in zip(outbox, reply.verdicts, strict=True)}
    with store.transaction():
        if reply.restored:
            store.resend_everything()
        store.confirm(id for id, verdict in verdicts.items() if verdict.status != "refused")
        store.refuse({id: verdict.reason or "" for id, verdict in verdicts.items() if verdict.status == "refused"})
        store.adopt(reply.records)
        store.set("cursor", reply.cursor)
        store.set("offers", [asdict(offer) for offer in reply.courses])
        store.set("grade", reply.grade)


def download(profile: Profile, client: Client, offer: Offer) -> None:
    """Fetches the parts that the device lacks, checks them, and only then switches."""

    def fetch(digests: Iterable[str]) -> None:
        for digest in digests:
            if not profile.shelf.has(digest):
                profile.shelf.put(digest, client.part(offer.course, digest))

    fetch([offer.release])
    release = Release(offer.release, profile.shelf.read)
    fetch(part.digest for part in release.manifest.parts)
    fetch(part.digest for part in release.contents.parts)
    release.check()
    profile.install(release)


def _holds(profile: Profile, offer: Offer) -> bool:
    try:
        is_installed = profile.installed.get(offer.course) == offer.release
        return is_installed and all(map(profile.shelf.has, profile.release(offer.release).digests))
    except UnusableRelease:
        return False
