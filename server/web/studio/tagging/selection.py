"""The rows of a list that an action applies to."""

from collections.abc import Sequence
from typing import Any

from notions.errors import Refused
from notions.plain import fingerprint
from server.courses.editing import Stale
from server.web.shared.roles import PageRequest


def selection(ids: Sequence[str]) -> str:
    """A fingerprint of all the rows that a search finds, which "select all" posts in place of their ids."""
    return fingerprint(sorted(ids))


def ticked(request: PageRequest, found: Sequence[str], known: dict[str, Any], noun: str) -> list[str]:
    """The ids that a list's form names: its ticked rows, or all that were `found`."""
    if everything := request.POST.get("everything"):
        if everything != selection(found):
            raise Stale("The list has changed since it was drawn, so nothing was done. Check it, then try again.")
        return list(found)
    ids = request.POST.getlist("ticked")
    if not ids:
        raise Refused(f"Tick at least one {noun} first.")
    if not set(ids) <= known.keys():
        raise Stale(f"Someone has removed a ticked {noun}, so nothing was done. Check the list, then try again.")
    return ids
