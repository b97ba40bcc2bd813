"""Fetches a subscription's new version, previews it, and merges it into the draft. Nothing here publishes."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, override
from django_tasks import task
from django_tasks.base import Task

from notions.course.content import Course
from notions.course.release import pack
from notions.errors import Refused, Stale
from notions.formats.faults import known_as
from notions.formats.folder.zipped import read_zipped_course
from notions.language import speaking
from notions.plain import to_json
from server.courses.course_planning import plan_folder
from server.courses.drafts import at_one_revision, load_draft
from server.courses.import_plan import ImportPlan
from server.courses.importing import Consent, PreparedImport, carry_out
from server.courses.three_way import Clash, merge
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.infra.storage.shared_home import shared_storage
from server.integrations.library import client, subscribing
from server.integrations.library.cards import Card
from server.integrations.library.models import Listing, Subscription
from server.integrations.library.versions import packed, unpacked
from server.integrations.pooling import exchange

_LONGEST_FAULT = 2000


@dataclass(frozen=True)
class Preview:
    mark: str  # names the draft and the version that were compared
    plan: ImportPlan  # without its questions
    counts: dict[str, int]
    changes: list[str]  # each a QuestionChange as JSON, so that a page reads only its own
    clashes: list[Clash]
    has_priors: bool


def start(subscription: Subscription, work: Task[..., Any], *arguments: object) -> None:
    """Does nothing while an earlier job of the subscription is unfinished."""
    if not Job.objects.unfinished().filter(lock=(lock := f"library-{subscription.pk}")).exists():
        name = f"{work.name.replace('_', ' ')} {subscription.course.slug}"
        job = queue.enqueue(work, subscription.pk, *arguments, name=name, lock=lock)
        Subscription.objects.filter(pk=subscription.pk).update(job=job, fault="")


def nightly() -> None:
    for subscription in Subscription.objects.exclude(listing__library=None).only("course"):
        start(subscription, check_library)


@task(queue_name="outgoing")
def check_library(number: int) -> None:
    if not (subscription := Subscription.objects.filter(pk=number).first()):
        return
    with _reporting(subscription):
        _fetch(subscription)
        _save(subscription, checked=timezone.now())
    with _reporting(subscription):
        if subscription.arrived_card:
            is_new = Card.model_validate_json(subscription.arrived_card).stamp != subscription.taken
            _save(subscription, preview=pack(_preview(subscription)) if is_new else None)
        library = subscription.listing.library
        if library and not subscription.fault and (totals := exchange.totals_to_send(subscription.course)):
            client.send_totals(library, subscription.listing.name, totals)
            exchange.note_sent(subscription.course, totals)


@task
def take_update(number: int, mark: str, yielded: list[str]) -> None:
    """`mark` is that of the preview that the admin saw, and `yielded` the clashes that go the owner's way."""
    if not (subscription := Subscription.objects.filter(pk=number).exclude(preview=None).first()):
        return
    card = Card.model_validate_json(subscription.arrived_card)
    with _reporting(subscription):
        prepared, _ = _merged(subscription, yielded)
        if mark != _mark(prepared, card):
            _save(subscription, preview=pack(_preview(subscription)))
            raise Stale(
                gettext("The draft or the update changed after that preview, so nothing was taken. Look again.")
            )
        with transaction.atomic():
            carry_out(subscription.course.slug, prepared, Consent())
            _save(subscription, base=subscription.arrived, taken=card.stamp, preview=None)
        if card.priors is not None:  # refused priors do not hold the content back
            subscription.course.refresh_from_db()
            exchange.take_priors(subscription.course, card.priors)


@contextmanager
def _reporting(subscription: Subscription) -> Iterator[None]:
    try:
        with speaking(subscription.language or "en"), override(subscription.language or "en"):
            yield
    except Refused as error:
        _save(subscription, fault=str(error)[:_LONGEST_FAULT].replace("\0", ""))


def _save(subscription: Subscription, **fields: object) -> None:
    """Never brings back a subscription that was ended meanwhile."""
    vars(subscription).update(fields)
    Subscription.objects.filter(pk=subscription.pk).update(**fields)


def _fetch(subscription: Subscription) -> None:
    listing = subscription.listing
    card = _offered(listing)
    if not subscription.arrived_card or Card.model_validate_json(subscription.arrived_card).version != card.version:
        arrived = packed(subscription.course.slug, _read(listing, card))
        _save(subscription, arrived=arrived, arrived_card=card.model_dump_json())
    else:
        _save(subscription, arrived_card=card.model_dump_json())


def _offered(listing: Listing) -> Card:
    if not listing.library:
        return listing.card
    catalogue = subscribing.browse(listing.library)
    if card := next((each for each in catalogue.courses if each.slug == listing.name), None):
        return card
    if listing.name in catalogue.preparing:
        raise Refused(gettext("The library is still packing its latest version. Check again in a minute."))
    raise Refused(gettext("The library no longer offers this course. You keep what you have."))


def _read(listing: Listing, card: Card) -> Course:
    if listing.library:
        data = client.download(listing.library, card)
    elif shared_storage().exists(listing.file):
        with shared_storage().open(listing.file) as file:
            data = file.read()
    else:
        raise Refused(gettext("The file is no longer on the server. Send it again."))
    with TemporaryDirectory() as folder, known_as(path := Path(folder, f"{card.slug}.zip"), path.name):
        path.write_bytes(data)
        if not (course := read_zipped_course(path)):
            raise Refused(gettext("What arrived is not a course."))
    return course


def _merged(subscription: Subscription, yielded: Collection[str] = ()) -> tuple[PreparedImport, list[Clash]]:
    revision, draft = at_one_revision(subscription.course, lambda row: (row.revision, load_draft(row)))
    base, theirs = (unpacked(subscription.course.slug, each) for each in (subscription.base, subscription.arrived))
    course, clashes = merge(base, draft, theirs, yielded)
    plan = plan_folder(draft, course, theirs.title)
    return PreparedImport(plan, revision, course.media, replace(course, media={})), clashes


def _mark(prepared: PreparedImport, card: Card) -> str:
    return f"{prepared.revision}-{card.stamp}"


def _preview(subscription: Subscription) -> Preview:
    (prepared, clashes), card = _merged(subscription), Card.model_validate_json(subscription.arrived_card)
    plan = prepared.plan
    return Preview(
        mark=_mark(prepared, card),
        plan=replace(plan, changes=()),
        counts=dict(Counter(change.status for change in plan.changes)),
        changes=[to_json(change) for status in ("changed", "missing", "new") for change in plan.having(status)],
        clashes=clashes,
        has_priors=card.priors is not None,
    )
