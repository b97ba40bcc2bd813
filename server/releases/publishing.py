"""Making releases. Content and models are published apart, so that neither carries the other out by accident."""

from dataclasses import dataclass, field, replace

from django.core.files.storage import default_storage
from django.db import transaction

from notions.authoring.gaps import advice
from notions.course import release
from notions.course.outline import Outline
from notions.course.release import Part, UnusableRelease
from notions.errors import Refused, Stale
from notions.formats.faults import BadFile
from notions.formats.release_writer import bind_contents, write_release
from notions.formats.text.glyphs import FONT_REMEDY
from server.courses.models import Course
from server.courses.parts import Parts
from server.infra.wording import counted
from server.releases import deep_models, preparing, review, sealing, shared_difficulties
from server.releases.live_parts import frame_of
from server.releases.models import Fit, Release, live_release
from server.releases.snapshot import FrozenDraft, snapshot


class Unpublishable(BadFile):
    """The draft has errors."""


@dataclass(frozen=True)
class Published:
    course: str
    release: int
    digest: str
    size: int
    new_content: bool
    new_models: bool
    fit: int | None  # None: parameters from the authors' labels
    advice: list[str] = field(default_factory=list)  # on the draft


@dataclass(frozen=True)
class _Content:
    part: Part
    outline: Outline
    sealed: str

    def differs_from(self, live: Release) -> bool:
        return (self.part, self.sealed) != (live.open().manifest.contents, live.sealed)


def waiting_fit(course: Course, live: Release | None) -> Fit | None:
    """The latest refit, if it beat the models that are live now and was never pushed."""
    fit = course.fits.order_by("pk").last()
    return fit if fit and fit.replaces == (live.fit if live else None) and not fit.releases.exists() else None


def publish(course: Course, *, content: bool = False, models: bool = False, unseal: bool = False) -> Published:
    """Publishes the draft, the waiting refit, or both. Told neither, it publishes whichever one is waiting."""
    live = live_release(course)
    fit = waiting_fit(course, live) if models or not content else None
    if models and not content:
        if not live:
            raise Refused(f"{course.slug} has never been published, so its content must go too. Leave out --models.")
        return _release(course, live, _live_content(live), fit or live.fit)
    draft = snapshot(course)
    if live and not unseal:
        _refuse_to_unseal(course, live)
    built = _build(draft)
    if live and fit and built.differs_from(live) and not content:
        raise Refused(
            f"Both a changed draft and a refit of {course.slug} are waiting. Say --content, --models or both."
        )
    done = _release(course, live, built, fit or (live.fit if live else None))
    return replace(done, advice=_advice(draft, built.outline, live))


def publish_draft(draft: FrozenDraft) -> Published:
    """Publishes exactly that revision, with the live models. A waiting refit goes on waiting."""
    live = live_release(draft.course)
    return _release(draft.course, live, _build(draft), live.fit if live else None)


def push(course: Course, fit: Fit) -> Published:
    """Publishes exactly that refit, with the live content. Pushing it twice changes nothing."""
    live = _to_push_to(course)
    if fit not in (live.fit, waiting_fit(course, live)):
        raise Stale("Nothing was pushed: there has been a newer refit, a push or a rollback since this one.")
    return _release(course, live, _live_content(live), fit)


def push_shared(course: Course) -> Published:
    """Publishes the latest difficulties from other schools, with the live content."""
    live = _to_push_to(course)
    return _release(course, live, _live_content(live), shared_difficulties.waiting_as_fit(course, live) or live.fit)


def rollback(course: Course, shown: int | None = None) -> Published:
    """A new release, from the live content and the models that the live ones replaced.

    `shown` is the fit that the admin means to take back, so that a second click cannot go back a second step.
    """
    live = live_release(course)
    if live and shown is not None and shown != live.fit_id:
        raise Stale("Nothing more was rolled back: the live models have changed since that page was opened.")
    if not live or not live.fit:
        raise Refused(f"{course.slug} has no refitted models that are live, so there is nothing to roll back.")
    back = _release(course, live, _live_content(live), live.fit.replaces)
    deep_models.retire(course, "The models were rolled back first.")
    return back


def _to_push_to(course: Course) -> Release:
    if not (live := live_release(course)):
        raise Refused(f"{course.title} has never been published. Publish its content in the studio first.")
    return live


def _refuse_to_unseal(course: Course, live: Release) -> None:
    """A key cannot be called back from phones, and importing an older copy of a course is enough to drop a seal."""
    if (sealed := live.open_sealed()) and (ids := sealing.unsealed(course, sealed)):
        raise Refused(
            f"Nothing was published: the draft unseals {counted(len(ids), 'question')}, such as {ids[0]}. "
            "Seal them again, or add --unseal to send their keys to every phone."
        )


def _live_content(live: Release) -> _Content:
    opened = live.open()
    return _Content(opened.manifest.contents, opened.outline, live.sealed)


def _build(draft: FrozenDraft) -> _Content:
    preparing.prepare(draft)
    course, chapters = draft.course, preparing.prepared(draft)
    if faults := [f"{each.name}: {each.detail}" for gap in review.errors(draft, chapters) for each in gap.findings]:
        raise Unpublishable(f"The draft of {course.slug} cannot be published until this is mended:", *faults)
    outline = replace(Outline.listing(draft.frame, preparing.listings(draft)), former=_former_chapters(draft))
    written = {id: chapter.written for id, chapter in chapters.items() if chapter.written}
    media = {name: _stored(course, name) for name in course.media}
    preparing.forget_others(draft)
    sealed = {id: chapter.sealed for id, chapter in chapters.items() if chapter.sealed}
    withheld = sealing.images_in(sealed.values()) - sealing.images_in(written.values())
    sent = {name: part for name, part in media.items() if name not in withheld}
    part = bind_contents(outline, written, sent, review.font_additions(course), Parts(course.slug).save)
    return _Content(part, outline, sealing.write_sealed(course.slug, draft.frame, sealed, media))


def _former_chapters(draft: FrozenDraft) -> tuple[tuple[str, str], ...]:
    """So that past work on a chapter that has been removed keeps its title."""
    live, present = live_release(draft.course), {each.id for each in draft.frame.chapters}
    titles = draft.course.published_chapters | {
        each.id: each.title for each in (frame_of(live.open()).chapters if live else ())
    }
    return tuple(sorted((id, title) for id, title in titles.items() if id not in present))


def _stored(course: Course, name: str) -> Part:
    try:
        return Part(course.media[name], default_storage.size(Parts(course.slug).name(course.media[name])))
    except FileNotFoundError:
        raise Unpublishable(f"The file “{name}” is gone from the server's disk. Upload or import it again.") from None


def _advice(draft: FrozenDraft, outline: Outline, before: Release | None) -> list[str]:
    chapters = preparing.prepared(draft)
    worn, characters = review.usage_advice(draft, chapters), review.character_advice(draft, chapters)
    remedy = [FONT_REMEDY] if any(gap.remedy == FONT_REMEDY for gap in characters) else []
    older_apps = filter(None, [review.older_apps_warning(draft, chapters, before)])
    return [*older_apps, *advice(outline), *map(str, review.waiting_advice(draft) + worn + characters), *remedy]


def _release(course: Course, live: Release | None, content: _Content, fit: Fit | None) -> Published:
    parts, outline = Parts(course.slug), content.outline
    if not (live or fit):
        fit = shared_difficulties.waiting_as_fit(course, None)
    new_content = not live or content.differs_from(live)
    new_models = fit != (live.fit if live else None)
    if not live or new_content or new_models:
        number = live.number + 1 if live else 1
        models, report = (fit.load(), fit.report) if fit else (None, {})
        manifest = write_release(course.slug, number, content.part, outline, models, parts.save, **report)
        written = release.Release(manifest.digest, parts.read)
        _check(course, written, live)
        size = manifest.size + sum(part.size for part in {*written.manifest.parts, *written.contents.parts})
        new = Release(course=course, number=number, digest=manifest.digest, size=size, fit=fit)
        new.title, new.language, new.sealed = outline.title, outline.language, content.sealed
        live = _switch(live, new)
        course.published_chapters = dict(outline.former) | {each.id: each.title for each in outline.chapters}
        course.save(update_fields=["published_chapters"])
    return Published(course.slug, live.number, live.digest, live.size, new_content, new_models, live.fit_id)


def _check(course: Course, written: release.Release, live: Release | None) -> None:
    """Checks the release as a phone will. Images that are live already are skipped, since they may be gigabytes."""
    try:
        written.check()
        for image in {*written.contents.media.values()} - {*(live.open().contents.media.values() if live else ())}:
            written.part(image)
    except UnusableRelease as error:
        course.prepared_chapters.all().delete()
        raise Refused(f"{error}. Nothing was published. Try again, and every chapter will be built anew.") from error


@transaction.atomic
def _switch(old: Release | None, new: Release) -> Release:
    now = live_release(Course.objects.select_for_update().get(pk=new.course_id))
    if now and (now.digest, now.sealed) == (new.digest, new.sealed):  # the button was pressed twice
        return now
    if now != old:
        raise Refused(f"Someone else published {new.course.slug} just now. Try again.")
    new.course.releases.update(live=False)
    if new.fit and not new.fit.pk:
        new.fit.save()
    new.live = True
    new.save()
    return new
