"""Students' public ids, which outlast a restore."""

import json
from itertools import count
from uuid import UUID

from django.utils.crypto import salted_hmac

from notions.plain import searchable
from server.accounts import ledger


def id_for(username: str, name: str) -> UUID:
    """A student's public id. An account made again after a restore gets the same id, and so its phone's work.

    The name counts too, or the next child to take that username could open the first one's work on a shared tablet.
    """
    return _derived_id(username, sorted(searchable(name).split()))


def id_from_lms(mark: UUID) -> UUID:
    return _derived_id(mark.hex)


def _derived_id(*who: object) -> UUID:
    """An id keyed by the server's secret, so it is unguessable yet survives a restore. Erased ids are skipped."""
    digests = (salted_hmac("student id", json.dumps([*who, turn]), algorithm="sha256").digest() for turn in count())
    return next(id for digest in digests if not ledger.is_erased(id := UUID(bytes=digest[:16], version=4)))
