"""What was lost or assumed in the question that is being read, said from wherever in its texts it was met."""

from contextvars import ContextVar
from typing import NamedTuple


class Remarks(NamedTuple):
    notes: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()


_NONE = Remarks()
_PENDING: ContextVar[Remarks] = ContextVar("remarks", default=_NONE)


def note(words: str) -> None:
    if words not in (pending := _PENDING.get()).notes:
        _PENDING.set(pending._replace(notes=(*pending.notes, words)))


def leave_out(reason: str) -> None:
    """Skips the question, but lets it be read to its end, since the rest may hold a clue."""
    _PENDING.set(_PENDING.get()._replace(faults=(reason,)))


def taken() -> Remarks:
    """Those since the last call."""
    pending = _PENDING.get()
    _PENDING.set(_NONE)
    return pending
