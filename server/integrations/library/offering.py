"""The owner's side: keys, and what each of them opens."""

import json
import secrets
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.tokens import hashed
from server.infra.storage.shared_home import shared_storage
from server.integrations.library.cards import MEMBER, Card, Catalogue
from server.integrations.library.editions import edition_of
from server.integrations.library.models import Edition, Offer, Subscriber
from server.integrations.pooling import exchange


def issue_key(subscriber: Subscriber) -> str:
    """Saves the subscriber. Its earlier key stops working."""
    key = secrets.token_urlsafe(32)
    subscriber.key_hash = hashed(key)
    subscriber.save()
    return key


def subscriber_with(key: str) -> Subscriber | None:
    return Subscriber.objects.filter(key_hash=hashed(key)).first()


@transaction.atomic
def withdraw(offer: Offer) -> None:
    exchange.forget_sender(offer.course, offer.subscriber.sender.hex)
    offer.delete()


@transaction.atomic
def revoke(subscriber: Subscriber) -> None:
    for offer in subscriber.offers.all():
        withdraw(offer)
    subscriber.delete()


def catalogue_for(subscriber: Subscriber) -> Catalogue:
    Subscriber.objects.filter(pk=subscriber.pk).update(last_call=timezone.now())
    catalogue = Catalogue(courses=[])
    for offer in subscriber.offers.select_related("course").order_by("course__title"):
        if (edition := edition_of(offer)) and edition.card:
            catalogue.courses.append(_card(offer, edition))
        else:
            catalogue.preparing.append(offer.course.slug)
    return catalogue


def as_file(offer: Offer) -> bytes:
    """The zipped course folder, with its card inside."""
    if not (edition := edition_of(offer)) or not edition.card:
        raise Refused(gettext("The file is not ready yet. Try again in a minute."))
    with shared_storage().open(edition.file) as stored:
        file = BytesIO(stored.read())
    with ZipFile(file, "a", ZIP_DEFLATED) as archive:
        archive.writestr(MEMBER, _card(offer, edition).model_dump_json())
    return file.getvalue()


def take_totals(offer: Offer, sent: bytes) -> None:
    try:
        plain = json.loads(sent)
    except (ValueError, RecursionError):
        plain = None
    if not isinstance(plain, dict):
        raise Refused(gettext("These are not totals from a Cinq server."))
    exchange.take_totals(offer.course, offer.subscriber.sender.hex, plain)


def _card(offer: Offer, edition: Edition) -> Card:
    return Card.model_validate_json(edition.card).model_copy(update={"priors": exchange.priors_to_offer(offer.course)})
