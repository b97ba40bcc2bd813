"""The subscriber's side: libraries, files, and the courses that they list."""

from io import BytesIO

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext
from pydantic import ValidationError

from notions.errors import Refused
from notions.formats.archive import Archive
from notions.formats.files import LARGEST_COURSE_FILE
from server.accounts.models import User
from server.courses.drafts import create_course, load_draft
from server.infra.storage.shared_home import shared_storage
from server.integrations.library import client
from server.integrations.library.cards import MEMBER, Card, Catalogue
from server.integrations.library.models import Library, Listing, Subscription
from server.integrations.library.versions import packed


def connect(address: str, key: str) -> Catalogue:
    """Saves nothing unless the library accepts the key. A new key for a known address keeps its subscriptions."""
    catalogue = client.catalogue(Library(address=address, key=key))
    _list(Library.objects.update_or_create(defaults={"key": key}, address=address)[0], catalogue)
    return catalogue


def browse(library: Library) -> Catalogue:
    _list(library, catalogue := client.catalogue(library))
    return catalogue


@transaction.atomic
def _list(library: Library, catalogue: Catalogue) -> None:
    library.listings.filter(subscription=None).exclude(name__in=[card.slug for card in catalogue.courses]).delete()
    for card in catalogue.courses:
        library.listings.update_or_create(defaults={"body": card.model_dump_json()}, name=card.slug)


def receive_file(name: str, data: bytes) -> Listing:
    """A later file of the same course, from the same school, updates its listing."""
    archive = Archive(data, name)
    try:
        card = Card.model_validate_json(archive.read(MEMBER, LARGEST_COURSE_FILE) if MEMBER in archive else b"")
    except ValidationError:
        raise Refused(gettext("This is not a file from a Cinq library. Import other files in the studio.")) from None
    listing, is_new = Listing.objects.get_or_create(
        defaults={"body": card.model_dump_json()}, library=None, name=card.origin
    )
    if not is_new:
        if card.release < listing.card.release:
            raise Refused(gettext("This file is older than one that you have already sent."))
        shared_storage().delete(listing.file)
    listing.body = card.model_dump_json()
    shared_storage().save(listing.file, File(BytesIO(data)))
    listing.save()
    return listing


@transaction.atomic
def subscribe(listing: Listing, admin: User) -> Subscription:
    """Makes an empty course, whose first version arrives as any update does."""
    Listing.objects.select_for_update().get(pk=listing.pk)
    if known := Subscription.objects.filter(listing=listing).first():
        return known
    course = create_course(listing.card.title, "en", admin)
    return Subscription.objects.create(listing=listing, course=course, base=packed(course.slug, load_draft(course)))


def forget(listing: Listing) -> None:
    """Ends its subscription, if it has one. The course stays."""
    shared_storage().delete(listing.file)
    (Subscription.objects.filter(listing=listing) if listing.library else listing).delete()
