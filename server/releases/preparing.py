"""Checking and typesetting a draft a chapter at a time. Each is kept, so the work may stop anywhere."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from pydantic import TypeAdapter
from pydantic_core import to_json

from notions.authoring.gaps import Finding, Stock, about_question
from notions.course.content import Reading
from notions.course.outline import Listing
from notions.course.problems import faults_of_parts
from notions.course.question import Question
from notions.course.release import ChapterText
from notions.course.richtext import lettering, spans_of
from notions.formats.question_rules import faults_of
from notions.formats.release_writer import WrittenChapter, chapter_text
from notions.formats.text.glyphs import odd_characters
from notions.formats.text.markdown import images_of, text_faults
from server.courses.parts import Parts
from server.infra.sql import batches
from server.releases.models import PreparedChapter
from server.releases.sealing import write_apart
from server.releases.snapshot import FrozenDraft

LONGEST_STEP = 500  # questions of one chapter, which is prepared whole

_STORED_AT_ONCE = 100


@dataclass(frozen=True)
class ChapterSummary:
    """What is known of a chapter from its questions and lessons alone, whatever its tags and the course's images."""

    written: WrittenChapter | None  # None if it has faults
    stock: Stock  # as if the chapter had no expected notions
    notions: tuple[str, ...] = ()  # that its questions name
    faults: tuple[Finding, ...] = ()
    images: tuple[tuple[Finding, str], ...] = ()  # each place, and an image that it shows
    characters: tuple[tuple[Finding, str], ...] = ()  # each place, and its odd characters
    sealed: WrittenChapter | None = None  # its sealed questions, which `written` leaves out


_SUMMARY = TypeAdapter(ChapterSummary)
_LISTINGS = TypeAdapter(list[tuple[str, str, tuple[str, ...], str, float, bool, bool, str]])


def unprepared(draft: FrozenDraft) -> list[str]:
    done = set(draft.course.prepared_chapters.values_list("stamp", flat=True))
    return [chapter for chapter, stamp in draft.stamps.items() if stamp not in done]


def is_long(draft: FrozenDraft, chapter: str) -> bool:
    return len(draft.versions.get(chapter, ())) > LONGEST_STEP


def prepare(draft: FrozenDraft, seconds: float = math.inf) -> int:
    """Prepares chapters for about `seconds`, skipping long ones if that is finite. Returns how many are left."""
    until, waiting, rows = time.monotonic() + seconds, unprepared(draft), list[PreparedChapter]()
    left = len(waiting)
    for chapter in (each for each in waiting if seconds == math.inf or not is_long(draft, each)):
        rows.append(_row(draft, chapter))
        left -= 1
        if len(rows) == _STORED_AT_ONCE:
            PreparedChapter.objects.bulk_create(rows, ignore_conflicts=True)
            rows = []
        if time.monotonic() >= until:
            break
    PreparedChapter.objects.bulk_create(rows, ignore_conflicts=True)
    return left


def prepared(draft: FrozenDraft) -> dict[str, ChapterSummary]:
    return {chapter: _SUMMARY.validate_json(text) for chapter, text in _column(draft, "summary").items()}


def listings(draft: FrozenDraft) -> tuple[Listing, ...]:
    """The listing of every question but the sealed. The draft must have no faults."""
    texts = _column(draft, "listings")
    return tuple(
        Listing._make((item, chapter.id, notions or chapter.expected, *rest))
        for chapter in draft.frame.chapters
        for item, _, notions, *rest in _LISTINGS.validate_json(texts[chapter.id])
    )


def forget_others(draft: FrozenDraft) -> None:
    """Drops what was prepared for other revisions."""
    rows, stamps = draft.course.prepared_chapters, set(draft.stamps.values())
    others = [pk for pk, stamp in rows.values_list("pk", "stamp") if stamp not in stamps]
    for some in batches(others):
        rows.filter(pk__in=some).delete()


def _column(draft: FrozenDraft, name: str) -> dict[str, str]:
    """One stored field, by chapter. A chapter with no row, as after a concurrent publish, is prepared now."""
    stored = dict(draft.course.prepared_chapters.values_list("stamp", name))
    return {id: stored.get(stamp) or getattr(_row(draft, id), name) for id, stamp in draft.stamps.items()}


def _row(draft: FrozenDraft, chapter: str) -> PreparedChapter:
    questions, reading = draft.questions(chapter), draft.reading(chapter)
    text = _typeset(questions, reading)
    written, sealed = write_apart(text, Parts(draft.course.slug)) if text else (None, None)
    summary = ChapterSummary(
        written=written,
        sealed=sealed,
        stock=Stock.of(questions),
        notions=tuple(sorted({notion for question in questions for notion in question.notions})),
        faults=() if text else tuple(_faults(chapter, questions, reading)),
        images=tuple(_images(chapter, questions, reading)),
        characters=tuple(_characters(chapter, text)) if text else (),
    )
    return PreparedChapter(
        course=draft.course,
        stamp=draft.stamps[chapter],
        summary=_SUMMARY.dump_json(summary, exclude_defaults=True).decode(),
        listings=to_json(
            [Listing.of(question, ()) for question in questions if not question.sealed] if text else []
        ).decode(),
    )


def _typeset(questions: list[Question], reading: Reading) -> ChapterText | None:
    """The typeset chapter, or None if it has faults. Checking the text first would parse everything twice."""
    try:
        is_faulty = any(map(faults_of, questions)) or any(faults_of_parts(questions))
        return None if is_faulty else chapter_text(questions, reading)
    except ValueError:
        if not any(_faults("", questions, reading)):
            raise
        return None


def _faults(chapter: str, questions: list[Question], reading: Reading) -> Iterator[Finding]:
    places = [
        (about_question(q), [*faults_of(q), *chain.from_iterable(map(text_faults, q.texts_of_variants))])
        for q in questions
    ]
    places += [(about_question(part), [fault]) for part, fault in faults_of_parts(questions)]
    places += [(place, text_faults(page)) for place, page in _pages(chapter, reading)]
    return (place._replace(detail=fault) for place, faults in places for fault in dict.fromkeys(faults))


def _pages(chapter: str, reading: Reading) -> list[tuple[Finding, str]]:
    pages = {f"lesson {number}": page for number, page in enumerate(reading.lessons, 1)}
    pages["the Essential"] = reading.essential
    return [(Finding(f"{name} of {chapter}", "lessons", chapter), page) for name, page in pages.items() if page]


def _images(chapter: str, questions: Iterable[Question], reading: Reading) -> dict[tuple[Finding, str], None]:
    texts = [(about_question(q), text) for q in questions for text in q.texts_of_variants if "![" in text]
    texts += _pages(chapter, reading)
    return dict.fromkeys((place, name) for place, text in texts for name in images_of(text))


def _characters(chapter: str, text: ChapterText) -> Iterator[tuple[Finding, str]]:
    shown = [(about_question(q), [s for each in q.variants for s in text.spans(each)]) for q in text.questions]
    shown += [(place, spans_of(text.typeset.documents[page])) for place, page in _pages(chapter, text.reading)]
    return ((place, odd) for place, spans in shown if (odd := odd_characters(lettering(spans))))
