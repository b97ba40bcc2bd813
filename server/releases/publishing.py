"""Making releases. Content and models are published apart, so that neither carries the other out by accident."""

from dataclasses import dataclass

from django.db import transaction

from notions import release
from notions.advice import advice
from notions.errors import Refused
from notions.formats.glyphs import character_advice
from notions.formats.release_writer import write_contents, write_release
from notions.outline import Outline
from notions.release import Contents, Part, unpack
from server.courses.drafts import load_draft
from server.courses.models import Course
from server.courses.parts import Parts
from server.releases.models import Fit, Release, live_release


@dataclass(frozen=True)
class Published:
    course: str
    release: int
    digest: str
    size: int
    new_content: bool
    new_models: bool
    fit: int | None  # None: parameters from the authors' labels
    advice: list[str]


def waiting_fit(course: Course, live: Release | None) -> Fit | None:
    """The latest refit, if it beat the models that are live now and was never pushed."""
    fit = course.fits.order_by("pk").last()
    return fit if fit and fit.replaces == (live.fit if live else None) and not fit.releases.exists() else None


def publish(course: Course, *, content: bool = False, models: bool = False) -> Published:
    """Publishes the draft, the waiting refit, or both. Told neither, it publishes whichever one is waiting."""
    live = live_release(course)
    current = live.open() if live else None
    if current and models and not content:
        contents = current.manifest.contents
    elif models and not content:
        raise Refused(f"{course.slug} has never been published, so its content must go too. Leave out --models.")
    else:
        contents = write_contents(load_draft(course), Parts(course.slug).save, current.contents if current else None)
    fit = waiting_fit(course, live) if models or not content else None
    if current and fit and contents != current.manifest.contents and not (content or models):
        raise Refused(
            f"Both a changed draft and a refit of {course.slug} are waiting. Say --content, --models or both."
        )
    return _release(course, live, contents, fit or (live.fit if live else None))


def rollback(course: Course) -> Published:
    """A new release, from the live content and the models that the live ones replaced."""
    live = live_release(course)
    if not live or not live.fit:
        raise Refused(f"{course.slug} has no refitted models that are live, so there is nothing to roll back.")
    return _release(course, live, live.open().manifest.contents, live.fit.replaces)


def _release(course: Course, live: Release | None, contents: Part, fit: Fit | None) -> Published:
    parts = Parts(course.slug)
    outline = unpack(parts.read(unpack(parts.read(contents.digest), Contents).outline.digest), Outline)
    new_content = not live or contents != live.open().manifest.contents
    new_models = fit != (live.fit if live else None)
    if not live or new_content or new_models:
        number = live.number + 1 if live else 1
        models, report = (fit.load(), fit.report) if fit else (None, {})
        manifest = write_release(course.slug, number, contents, outline, models, parts.save, **report)
        written = release.Release(manifest.digest, parts.read)
        written.check(media=True)
        size = manifest.size + sum(part.size for part in {*written.manifest.parts, *written.contents.parts})
        new = Release(course=course, number=number, digest=manifest.digest, size=size, fit=fit)
        new.title, new.language = outline.title, outline.language
        live = _switch(live, new)
    gaps = advice(outline) + character_advice(live.open())
    return Published(course.slug, live.number, live.digest, live.size, new_content, new_models, live.fit_id, gaps)


@transaction.atomic
def _switch(old: Release | None, new: Release) -> Release:
    if live_release(Course.objects.select_for_update().get(pk=new.course_id)) != old:
        raise Refused(f"Someone else published {new.course.slug} just now. Try again.")
    new.course.releases.update(live=False)
    new.live = True
    new.save()
    return new
