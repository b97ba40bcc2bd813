"""Calls a library. Every address is built here from the one that the admin entered, and none is read from a reply."""

import gzip
import json
from http import HTTPStatus
from typing import Any

from django.utils.translation import gettext
from pydantic import ValidationError

from notions.errors import Refused
from notions.formats.archive import LARGEST_ZIP
from server.integrations import outgoing
from server.integrations.addresses import base_address, is_readable_on_the_way
from server.integrations.library.cards import Card, Catalogue
from server.integrations.library.models import Library

_LARGEST_CATALOGUE = 20_000_000
_DOWNLOAD_SECONDS = 900.0
_LONGEST_REASON = 300


def library_address(typed: str) -> str:
    address = base_address(typed, "https://cinq.example.org/", "api/library")
    if is_readable_on_the_way(address):
        raise Refused(gettext("Use https://, since others could read the key and the answers on the way."))
    return address


def catalogue(library: Library) -> Catalogue:
    try:
        return Catalogue.model_validate_json(_call(library, "GET", "", largest=_LARGEST_CATALOGUE))
    except ValidationError:
        raise Refused(gettext("That address does not answer as a Cinq library does.")) from None


def download(library: Library, card: Card) -> bytes:
    return _call(library, "GET", f"/{card.slug}/{card.version}.zip", seconds=_DOWNLOAD_SECONDS, largest=LARGEST_ZIP)


def send_totals(library: Library, slug: str, totals: dict[str, Any]) -> None:
    """Compressed, since a whole book's would be more than a server reads from anyone but its staff and devices."""
    _call(library, "POST", f"/{slug}/totals", body=gzip.compress(json.dumps(totals, separators=(",", ":")).encode()))


def _call(library: Library, method: str, path: str, **options: Any) -> bytes:
    headers = {"Authorization": f"Bearer {library.key}", "Content-Type": "application/gzip"}
    try:
        reply = outgoing.request(method, f"{library.address}api/library{path}", headers=headers, **options)
    except outgoing.Unreachable as error:
        raise Refused(gettext("The library could not be reached. %(reason)s") % {"reason": error}) from None
    if reply.status == HTTPStatus.UNAUTHORIZED:
        raise Refused(gettext("The library does not accept this key. It is mistyped, or its owner has revoked it."))
    if not reply.ok:
        detail = said.get("detail", "") if isinstance(said := reply.json(), dict) else ""
        reason = "".join(filter(str.isprintable, str(detail)[:_LONGEST_REASON]))
        words = gettext("The library answered with status %(status)s. %(reason)s")
        raise Refused((words % {"status": reply.status, "reason": reason}).strip())
    return reply.body
