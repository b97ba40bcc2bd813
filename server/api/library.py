"""What other Cinq servers call, each with the key that this school's admin gave it."""

import zlib

from django.http import FileResponse, HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError
from ninja.security import HttpBearer

from notions.errors import Refused
from server.infra.storage.shared_home import shared_storage
from server.integrations.library import offering
from server.integrations.library.cards import Card, Catalogue
from server.integrations.library.editions import edition_of
from server.integrations.library.models import Offer, Subscriber

_GZIP = 16 + zlib.MAX_WBITS
_LARGEST_TOTALS = 2_000_000  # once unpacked; more is cut short, and so refused


class SubscriberAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Subscriber | None:
        return offering.subscriber_with(token)


class SubscriberRequest(HttpRequest):
    auth: Subscriber


router = Router(auth=SubscriberAuth(), tags=["library"])


@router.get("/library", response=Catalogue)
def catalogue(request: SubscriberRequest) -> Catalogue:
    """The courses that are offered to this key."""
    return offering.catalogue_for(request.auth)


@router.get("/library/{slug:course}/{slug:version}.zip", include_in_schema=False)
def folder(request: SubscriberRequest, course: str, version: str) -> FileResponse:
    edition = edition_of(_offer(request, course))
    if not (edition and edition.card and Card.model_validate_json(edition.card).version == version):
        raise HttpError(404, "A newer version has been published. Check again in a minute.")
    return FileResponse(shared_storage().open(edition.file), content_type="application/zip")


@router.post("/library/{slug:course}/totals", include_in_schema=False)
def totals(request: SubscriberRequest, course: str) -> HttpResponse:
    offer = _offer(request, course)
    try:
        offering.take_totals(offer, zlib.decompressobj(_GZIP).decompress(request.body, _LARGEST_TOTALS))
    except zlib.error:
        raise HttpError(400, "Send the totals as JSON, compressed with gzip.") from None
    except Refused as error:
        raise HttpError(400, str(error)) from None
    return HttpResponse(status=204)


def _offer(request: SubscriberRequest, course: str) -> Offer:
    if not (offer := request.auth.offers.filter(course__slug=course).first()):
        raise HttpError(404, "No such course is offered to this key.")
    return offer
