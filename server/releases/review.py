"""What is wrong with a draft: the errors that stop it being published, and the advice that does not."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from django.utils.translation import gettext

from notions.authoring.gaps import Finding, Gap, Where, about_question, chapter_gaps, found
from notions.course.content import font_among
from notions.course.outline import Outline
from notions.formats.media import named
from notions.formats.release_writer import novelties_of
from notions.formats.text.glyphs import added_characters, character_gaps, odd_characters
from server.courses.models import Course
from server.courses.parts import Parts
from server.courses.stored import questions_at
from server.releases.models import Release
from server.releases.preparing import ChapterSummary
from server.releases.snapshot import FrozenDraft
from server.releases.used_up import used_up_gaps

Chapters = Mapping[str, ChapterSummary]


def errors(draft: FrozenDraft, chapters: Chapters) -> list[Gap]:
    faults = [fault for chapter in chapters.values() for fault in chapter.faults]
    return found(
        Gap(
            gettext("Nothing to study"),
            gettext("Add a chapter, or import some."),
            [] if chapters else [Finding(gettext("the course"), "chapters", detail=gettext("it has no chapters."))],
        ),
        Gap(
            gettext("Unfinished questions"),
            gettext("Finish each one, or retire it."),
            [fault for fault in faults if fault.where == "question"],
        ),
        Gap(
            gettext("Lessons that a phone cannot show"),
            gettext("Mend the text."),
            [fault for fault in faults if fault.where == "lessons"],
        ),
        Gap(
            gettext("Missing images or recordings"),
            gettext("Upload each file, or take it out of the text."),
            [
                place._replace(detail=gettext("%(file)s is missing.") % {"file": named(name)})
                for chapter in chapters.values()
                for place, name in chapter.images
                if name not in draft.course.media
            ],
        ),
        Gap(
            gettext("Questions without a chapter"),
            gettext("Move each one to a chapter, or retire it."),
            list(_strays(draft)),
        ),
        Gap(
            gettext("Tags that name no notion"),
            gettext("Remove the tag, or add the notion."),
            list(_unknown_tags(draft, chapters)),
        ),
    )


def older_apps_warning(draft: FrozenDraft, chapters: Chapters, live: Release | None) -> str:
    """Empty if every app can use a release of this draft, or if the live release has already left the others behind."""
    if live and live.open().manifest.format > 1:
        return ""
    written = filter(None, (chapter.written for chapter in chapters.values()))
    if not (used := novelties_of(Outline.listing(draft.frame, ()), written)):
        return ""
    return gettext(
        "Older phone apps cannot use this release, because it has: %(features)s. Each keeps the release "
        "that it has, still sends its answers, and asks its student to update the app."
    ) % {"features": ", ".join(used)}


def content_advice(draft: FrozenDraft, chapters: Chapters) -> list[Gap]:
    stock = {
        c.id: replace(chapters[c.id].stock, without_notions=0) if c.expected else chapters[c.id].stock
        for c in draft.frame.chapters
    }
    return waiting_advice(draft) + chapter_gaps(draft.frame.chapters, stock) + character_advice(draft, chapters)


def waiting_advice(draft: FrozenDraft) -> list[Gap]:
    remedy = gettext("Open each, and put the file in place of the words between ⟦ and ⟧.")
    waiting = list(map(about_question, questions_at(draft.waiting)))
    return found(Gap(gettext("Left out until they have their image or recording"), remedy, waiting))


def usage_advice(draft: FrozenDraft, chapters: Chapters) -> list[Gap]:
    return used_up_gaps(draft.course, {c: chapters[c.id].stock.practice for c in draft.frame.chapters})


def character_advice(draft: FrozenDraft, chapters: Chapters) -> list[Gap]:
    frame = draft.frame
    places = _odd(frame.title, gettext("the course's title"), "settings")
    for notion in frame.notions:
        places += _odd(
            notion.title + notion.unit + notion.area,
            gettext("notion %(notion)s") % {"notion": notion.id},
            "notion",
            notion.id,
        )
    for chapter in frame.chapters:
        places += _odd(
            chapter.title, gettext("the title of %(chapter)s") % {"chapter": chapter.id}, "chapter", chapter.id
        )
        places += chapters[chapter.id].characters
    return character_gaps(places, font_additions(draft.course)) if places else []


def font_additions(course: Course) -> str:
    """The characters that the course's font adds to a phone's own."""
    font = font_among(course.media)
    return _added_by(course.slug, course.media[font]) if font else ""


@lru_cache(maxsize=4)
def _added_by(course: str, digest: str) -> str:
    return added_characters(Parts(course).read(digest))


def _odd(text: str, name: str, where: Where, id: str = "") -> list[tuple[Finding, str]]:
    odd = "" if text.isascii() else odd_characters(text)
    return [(Finding(name, where, id), odd)] if odd else []


def _strays(draft: FrozenDraft) -> Iterator[Finding]:
    for chapter in sorted(draft.versions.keys() - draft.stamps.keys()):
        for question in draft.questions(chapter):
            yield about_question(question, gettext("there is no chapter “%(chapter)s”.") % {"chapter": chapter})


def _unknown_tags(draft: FrozenDraft, chapters: Chapters) -> Iterator[Finding]:
    known = {notion.id for notion in draft.frame.notions}
    for chapter in draft.frame.chapters:
        for notion in sorted(chapter.notions - known):
            yield Finding(
                gettext("chapter %(chapter)s") % {"chapter": chapter.id},
                "chapter",
                chapter.id,
                gettext("there is no notion “%(notion)s”.") % {"notion": notion},
            )
        if not known.issuperset(chapters[chapter.id].notions):
            for question in draft.questions(chapter.id):
                for notion in sorted(set(question.notions) - known):
                    yield about_question(question, gettext("there is no notion “%(notion)s”.") % {"notion": notion})
