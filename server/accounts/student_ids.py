"""Students' ids, which outlast a restore."""

import json
from itertools import count
from uuid import UUID

from django.utils.crypto import salted_hmac

from notions.plain import searchable
from server.accounts import ledger


def id_for(username: str, name: str) -> UUID:
    """A phone files its work under this id, so an account that a restore has lost gets it all back when made again.

    The name counts too, or the next child to take that username could open the first one's work on a shared tablet.
    """
    return _lasting(username, sorted(searchable(name).split()))


def id_from_lms(mark: UUID) -> UUID:
    return _lasting(mark.hex)


def _lasting(*who: object) -> UUID:
    """Nobody can work it out without the server's key, which every backup holds. An erased one is never given again."""
    digests = (salted_hmac("student id", json.dumps([*who, turn]), algorithm="sha256").digest() for turn in count())
    return next(id for digest in digests if not ledger.is_erased(id := UUID(bytes=digest[:16], version=4)))
