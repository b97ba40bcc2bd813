"""Removes all that should no longer be held. It runs each night, and after a restore."""

import time
from dataclasses import dataclass

from server.accounts import ledger
from server.infra import clock
from server.lifecycle.privacy import erasure, incoming_statements, retention
from server.lifecycle.privacy.vacuum import empty_log, scrub


@dataclass(frozen=True)
class Swept:
    students: int
    records: int
    refused: int
    scrubbed: bool


def sweep(*, restored: bool = False) -> Swept:
    clock.trust(now := clock.trusted(time.time()))
    ledger.hide_plain_entries()
    students = erasure.erase_again()
    before = max(retention.cutoff(now), ledger.expired_before(now) if restored else 0.0)
    statements, expired = incoming_statements.expire(before, now), retention.expire_all(before)
    clear = scrub if students or statements or expired.records or expired.refused or restored else empty_log
    return Swept(students, expired.records, expired.refused, clear())
