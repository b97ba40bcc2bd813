"""A release: a manifest, and parts named by their SHA-256. It is plain data and never changes.

manifest ── contents ── outline
    │           ├────── a part per chapter
    │           └────── images, recordings and a font
    ├────── tuning: item parameters and cut points
    └────── ONNX files
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from cattrs import BaseValidationError, transform_error

from irt.onnx_runner import Unsupported
from irt.parameters import Models, Parameters
from irt.strategy import CutPoints
from irt.tracer import Tracer
from notions.course.compatibility import FORMAT
from notions.course.content import Reading
from notions.course.outline import Outline
from notions.course.question import TYPED_KINDS, Question
from notions.course.richtext import Span, Typeset, spans_of
from notions.errors import Refused
from notions.language import _
from notions.plain import converter, to_json

T = TypeVar("T")
ReadPart = Callable[[str], bytes]


class UnusableRelease(Refused):
    """The release is damaged, or made for a later version."""


@dataclass(frozen=True)
class Part:
    digest: str
    size: int
    format: int = 1  # the earliest that can use it and the parts that it names


@dataclass(frozen=True)
class ChapterText:
    questions: tuple[Question, ...]
    reading: Reading
    typeset: Typeset

    def spans(self, question: Question) -> list[Span]:
        """All that a student may be shown of a question, before and after answering."""
        key = [Span(each.choices[0].text) for each in (question, *question.gaps) if each.kind in TYPED_KINDS]
        return [span for text in question.texts for span in spans_of(self.typeset.documents[text])] + key


@dataclass(frozen=True)
class Contents:
    outline: Part
    chapters: dict[str, Part]
    media: dict[str, Part]
    sources: dict[str, str]  # a fingerprint of each chapter's questions and lessons
    grade_media: dict[int, tuple[str, ...]] = field(default_factory=dict)  # the images that a grade's chapters show
    font: Part | None = None  # for characters that the phone's own fonts lack
    font_characters: str = ""  # those that it adds

    @property
    def required_parts(self) -> list[Part]:
        """All but the images, which a phone fetches by grade."""
        return [self.outline, *self.chapters.values(), *filter(None, [self.font])]

    @property
    def parts(self) -> list[Part]:
        return [*self.required_parts, *self.media.values()]


@dataclass(frozen=True)
class Tuning:
    parameters: Parameters
    cut_points: dict[str, CutPoints]  # by chapter


@dataclass(frozen=True)
class Manifest:
    format: int
    course: str
    number: int
    contents: Part
    tuning: Part
    networks: dict[str, Part] = field(default_factory=dict)
    refit: dict[str, Any] = field(default_factory=dict)  # the data, seed and scores behind the models

    @property
    def parts(self) -> list[Part]:
        return [self.contents, self.tuning, *self.networks.values()]


def _too_new() -> UnusableRelease:
    return UnusableRelease(_("This course needs a newer version of the app. Please update it."))


def _damaged(cause: object) -> UnusableRelease:
    return UnusableRelease(_("The course is damaged: {cause}").format(cause=cause))


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def pack(value: object) -> bytes:
    return gzip.compress(to_json(value).encode(), compresslevel=6, mtime=0)


def unpack(data: bytes, kind: type[T]) -> T:
    try:
        plain = json.loads(gzip.decompress(data), parse_float=cache(float))  # rounded parameters repeat a lot
        if kind is Manifest and plain["format"] > FORMAT:
            raise _too_new()
        return converter.structure(plain, kind)
    except BaseValidationError as error:
        faults = transform_error(error, format_exception=lambda cause, _: str(cause))
        raise _damaged("; ".join(faults[:3])) from error
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise _damaged(error) from error


class Release:
    """Reads its parts as they are needed. Its id is its manifest's digest."""

    def __init__(self, id: str, read: ReadPart) -> None:
        self.id = id
        self._read = read
        self.manifest = unpack(self._checked(id), Manifest)
        self.text = lru_cache(maxsize=32)(self._text)

    @cached_property
    def contents(self) -> Contents:
        return unpack(self._checked(self.manifest.contents.digest), Contents)

    @cached_property
    def outline(self) -> Outline:
        return unpack(self._checked(self.contents.outline.digest), Outline).with_own_notions()

    @cached_property
    def tuning(self) -> Tuning:
        return unpack(self._checked(self.manifest.tuning.digest), Tuning)

    @cached_property
    def models(self) -> Models:
        networks = {name: self._checked(part.digest) for name, part in self.manifest.networks.items()}
        return Models(self.tuning.parameters, networks)

    @cached_property
    def tracer(self) -> Tracer:
        try:
            return Tracer(self.outline.bank, self.models)
        except Unsupported as error:
            raise _too_new() from error
        except ValueError as error:
            raise _damaged(error) from error

    @property
    def digests(self) -> set[str]:
        return {self.id, *(part.digest for part in self.manifest.parts + self.contents.parts)}

    def check(self, *, media: bool = False) -> None:
        """Raises `UnusableRelease` unless every part is whole and a quiz could start in every chapter.

        Images count only with `media`, since a phone holds those of some grades alone.
        """
        for part in self.manifest.parts + (self.contents.parts if media else self.contents.required_parts):
            self._checked(part.digest)
        complete = self.tuning.cut_points.keys() & self.contents.chapters.keys() & {c.id for c in self.outline.chapters}
        if missing := self.outline.pools.keys() - complete:
            raise UnusableRelease(_("The course is damaged: chapter {id} is incomplete").format(id=min(missing)))
        _tracer = self.tracer

    def question(self, place: int) -> Question:
        """The question at that place in the bank."""
        listing = self.outline.listings[place]
        return next(question for question in self.text(listing.chapter).questions if question.item == listing.item)

    def media(self, name: str) -> bytes:
        return self._checked(self.contents.media[name].digest)

    def missing_image(self, question: Question) -> str | None:
        """The name of an image or a recording that the question needs and that cannot be read."""
        for span in self.text(question.chapter).spans(question):
            try:
                if span.media:
                    self.media(span.media)
            except (Refused, KeyError, OSError):
                return span.media
        return None

    def part(self, part: Part) -> bytes:
        return self._checked(part.digest)

    def _text(self, chapter: str) -> ChapterText:
        return unpack(self._checked(self.contents.chapters[chapter].digest), ChapterText)

    def _checked(self, digest: str) -> bytes:
        try:
            data = self._read(digest)
        except FileNotFoundError as error:
            raise UnusableRelease(_("The course is damaged: part {id} is missing").format(id=digest[:8])) from error
        if digest_of(data) != digest:
            raise UnusableRelease(_("The course is damaged: part {id} has changed").format(id=digest[:8]))
        return data
