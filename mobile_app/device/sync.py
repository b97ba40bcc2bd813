"""One round with the server: answers go up first, then the releases that changed come down."""

import time
from bisect import bisect
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from typing import Any

from cattrs import BaseValidationError

from mobile_app.device.client import Client, encoded
from mobile_app.device.downloads import Report, awaited, bring
from mobile_app.device.profile import OfferedCourse, Profile
from mobile_app.device.store import Store, Unsent
from mobile_app.device.timekeeping import last_sync, note_all_sent, note_school_time
from mobile_app.device.transport import Unreachable
from mobile_app.screens.connection import Download
from notions.course.release import UnusableRelease
from notions.learner.assignment import Assignment
from notions.plain import converter

BATCH = 2000  # records in one request
BATCH_BYTES = 800_000  # well under the server's limit, and under that of the usual proxies

_WHILE_WAITING = 50  # records in a request, while the server has had enough for the day
_CONFIRMED = ("stored", "already_had")

Clock = Callable[[], float]


@dataclass(frozen=True)
class _Reply:
    records: list[dict[str, Any]]
    cursor: dict[str, Any] | None
    more: bool
    restored: bool
    courses: list[OfferedCourse]
    grade: int | None
    time: float
    assignments: list[Assignment] = field(default_factory=list)
    sealed_tests: list[Assignment] = field(default_factory=list)
    plans: list[dict[str, Any]] = field(default_factory=list)  # read later, so that a bad one holds up no answer
    surveys: dict[str, str] = field(default_factory=dict)


async def sync(profile: Profile, clock: Clock = time.time, report: Report = lambda _: None) -> list[Download]:
    """Returns the downloads that wait to be allowed. Raises `Refused` if it stops short; nothing is lost by that."""
    account, held, waiting, failure = profile.account, profile.installed, [], None
    with profile.client(account) as client:
        await send(profile.store, client, clock)
        if client.transport.vouched != account.vouched:
            profile.change_account(vouched=client.transport.vouched)
        for offer in awaited(profile):
            try:
                waiting += await bring(profile, client, offer, report)
            except UnusableRelease as error:  # one bad course must not hold the others back
                failure = error
        if profile.installed != held:  # an admin is counting the phones that have each release
            await send(profile.store, client, clock)
    if failure:
        raise failure
    return waiting


async def send(store: Store, client: Client, clock: Clock = time.time) -> None:
    while await _exchange(store, client, clock):
        pass


def _batch(store: Store) -> list[Unsent]:
    """A record that no request could carry is set aside, or it would hold back all the others."""
    outbox = store.outbox(_WHILE_WAITING if store.get("must wait") else BATCH)
    fitting = bisect(list(accumulate([len(body) + 1 for _row, body, _is_new in outbox])), BATCH_BYTES)
    if outbox and not fitting:
        store.refuse({outbox[0][0]: "Too large to send."})
    return outbox[:fitting]


async def _exchange(store: Store, client: Client, clock: Clock) -> bool:
    """One request and its reply. Returns whether there is more to send or to fetch."""
    outbox = _batch(store)
    # The records are stored as JSON, so they go out as they are.
    new = ",".join([body for _row, body, is_new in outbox if is_new])
    again = ",".join([body for _row, body, is_new in outbox if not is_new])
    held = {"cursor": store.get("cursor"), "grade": store.get("chosen grade"), "releases": store.get("installed", {})}
    last = last_sync(store, [row for row, _body, is_new in outbox if is_new])
    rest = encoded({"clock": clock(), "last_sync": last, "install": store.get("install"), "can_wait": True, **held})
    plain = await client.post("sync", f'{{"records":[{new}],"resent":[{again}],'.encode() + rest[1:])
    try:
        reply, (confirmed, refused) = converter.structure(plain, _Reply), _verdicts(outbox, plain["verdicts"])
    except (BaseValidationError, KeyError, TypeError, ValueError) as error:
        raise Unreachable from error
    _apply(store, confirmed, refused, reply, clock())
    must_wait = len(confirmed) + len(refused) < len(outbox)
    store.set("must wait", must_wait or None)
    return reply.more or (not must_wait and bool(store.outbox(1)))


def _verdicts(outbox: list[Unsent], verdicts: list[dict[str, Any]]) -> tuple[list[int], dict[int, str]]:
    """The rows that are confirmed, and those that are refused with their reasons. Any other must wait."""
    confirmed, refused = [], {}
    for (row, _body, _is_new), verdict in zip(outbox, verdicts, strict=True):
        if verdict["status"] in _CONFIRMED:
            confirmed.append(row)
        elif verdict["status"] == "refused":
            refused[row] = str(verdict.get("reason") or "")
        elif verdict["status"] != "waiting":
            raise ValueError(f"{verdict['status']} is no verdict.")
    return confirmed, refused


def _apply(store: Store, confirmed: list[int], refused: dict[int, str], reply: _Reply, clock: float) -> None:
    """The outbox drops only what the server has confirmed, and in the same step as the cursor moves."""
    with store.transaction():
        if reply.restored:
            store.resend_everything()
        if not reply.more:  # or they would lie past the cursor, where a restored server's loss of them goes unseen
            store.confirm(confirmed)
        store.refuse(refused)
        store.adopt([each for each in reply.records if each.get("kind") != "expiry"])
        store.forget([id for each in reply.records if each.get("kind") == "expiry" for id in each["ids"]])
        store.set("cursor", reply.cursor)
        store.set("offers", [asdict(offer) for offer in reply.courses])
        store.set("grade", reply.grade)
        store.set("assignments", converter.unstructure(reply.assignments + reply.sealed_tests))
        store.set("plans", {each.get("course", ""): each for each in reply.plans})
        store.set("surveys", reply.surveys)
        note_school_time(store, reply.time, clock)
        if not store.outbox(1):
            note_all_sent(store, reply.time, clock)
