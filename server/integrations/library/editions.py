"""Packs what is published of each offered course. Only authors' work is read, and never a release's models."""

from dataclasses import replace
from io import BytesIO

from django.core.files import File
from django.utils.crypto import salted_hmac
from django_tasks import task

from notions.course import content
from notions.course.outline import Outline
from notions.course.release import digest_of, unpack
from notions.errors import Refused
from notions.formats.folder.writer import folder_files
from notions.formats.folder.zipped import zipped
from notions.formats.text.markdown import media_shown
from notions.plain import fingerprint
from server.infra.storage.shared_home import shared_storage
from server.integrations.library.cards import LONGEST_SAMPLE, SAMPLES, Card, Sample
from server.integrations.library.models import Edition, Offer, Scope
from server.releases.models import Release


def edition_of(offer: Offer) -> Edition | None:
    """Of the live release alone: an earlier one may hold a question that has been sealed since."""
    editions = Edition.objects.filter(release__course=offer.course_id, release__live=True, scope=offer.scope)
    edition = editions.select_related("release").first()
    return edition if edition and (edition.fault or shared_storage().exists(edition.file)) else None  # not in backups


@task
def pack_editions() -> None:
    offers = Offer.objects.filter(course__releases__live=True)
    wanted = {(offer.course_id, offer.scope): offer for offer in offers}
    for edition in Edition.objects.select_related("release"):
        if not edition.release.live or (edition.release.course_id, edition.scope) not in wanted:
            shared_storage().delete(edition.file)
            edition.delete()
    for offer in wanted.values():
        if not edition_of(offer):
            _pack(offer.course.releases.get(live=True), offer.scope)


def _pack(release: Release, scope: str) -> None:
    try:
        course = published(release, scope)
        files = folder_files(course)
    except Refused as error:
        found = {"card": "", "fault": str(error)}
    else:
        shared_storage().save(Edition(release=release, scope=scope).file, File(BytesIO(zipped(files))))
        version = fingerprint({name: digest_of(data) for name, data in files.items()})
        found = {"card": _card(release, course, version).model_dump_json(), "fault": ""}
    Edition.objects.update_or_create(defaults=found, release=release, scope=scope)


def published(release: Release, scope: str) -> content.Course:
    opened, sealed = release.open(), release.open_sealed() if scope == Scope.SEALED else None
    sources = [opened, *filter(None, [sealed])]
    outline = unpack(opened.part(opened.contents.outline), Outline)  # without the notions that a phone makes up
    questions, readings = [], {}
    for chapter in outline.chapters:
        texts = [source.text(chapter.id) for source in sources]
        questions += [q for text in texts for q in text.questions if scope != Scope.PRACTICE or not q.reserved]
        if texts[0].reading.texts:
            readings[chapter.id] = texts[0].reading
    frame = outline.title, outline.language, outline.settings, outline.notions, outline.chapters
    course = content.Course(*frame, tuple(questions), readings, {}, outline.licence, outline.credits)
    shown = media_shown(course)  # any other image may belong to a question that is withheld
    media = {name: source.media(name) for source in sources for name in source.contents.media if name in shown}
    if font := opened.contents.font:
        data = opened.part(font)
        media["font.otf" if data.startswith(b"OTTO") else "font.ttf"] = data
    return replace(course, media=media)


def _card(release: Release, course: content.Course, version: str) -> Card:
    alone = [
        question
        for question in course.questions
        if not (question.reserved or question.passage or question.after or len(question.choices) > 10)
        and all(len(text) <= LONGEST_SAMPLE and "![" not in text for text in question.texts)
    ]
    samples = [
        Sample(text=q.shown_text, choices=sorted(c.text for c in q.choices if q.kind in ("single", "multiple")))
        for q in alone[:: len(alone) // SAMPLES or 1][:SAMPLES]
    ]
    return Card(
        slug=release.course.slug,
        origin=salted_hmac("library", release.course.slug, algorithm="sha256").hexdigest(),
        version=version,
        release=release.number,
        title=course.title,
        licence=course.licence,
        credits=course.credits,
        chapters=len(course.chapters),
        questions=len(course.questions),
        samples=samples,
    )
