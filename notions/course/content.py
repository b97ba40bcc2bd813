"""A course as its authors write it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from irt.strategy import Strategy
from notions.course.question import Question

QUIZ_LENGTH = 5
LONGEST_CREDITS = 2000
MOST_LESSONS = 100  # in a chapter
GRADES = range(21)
FONT_TYPES = (".ttf", ".otf")


@dataclass(frozen=True)
class Settings:
    practice_target: float = 0.65  # the chance of a right answer that a practice question should have
    test_target: float = 0.5
    ability: Literal["eap", "ml"] = "eap"  # "ml" ignores earlier sittings
    look_ahead: int | None = None  # grades that deepening may reach beyond the chapter's


@dataclass(frozen=True)
class Notion:
    id: str
    title: str
    unit: str = ""
    area: str = ""


@dataclass(frozen=True)
class Ruling:
    """An expert's word on suggesting `chapter` after another one's quiz has ended in a strategy."""

    strategy: Strategy
    chapter: str
    pinned: bool  # or else forbidden


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    grade: int
    prerequisites: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    cycle: str = ""
    rulings: tuple[Ruling, ...] = ()

    @property
    def notions(self) -> frozenset[str]:
        return frozenset(self.prerequisites + self.expected)


@dataclass(frozen=True)
class Reading:
    """A chapter's lessons and its summary card, in Markdown."""

    lessons: tuple[str, ...] = ()
    essential: str = ""

    @property
    def texts(self) -> list[str]:
        return [text for text in (*self.lessons, self.essential) if text]


@dataclass(frozen=True)
class Course:
    title: str
    language: str = "en"
    settings: Settings = field(default_factory=Settings)
    notions: tuple[Notion, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    questions: tuple[Question, ...] = ()
    readings: dict[str, Reading] = field(default_factory=dict)  # by chapter
    media: dict[str, bytes] = field(default_factory=dict)  # by file name: images, recordings, and at most one font
    licence: str = ""  # plain text, as are the credits
    credits: str = ""

    @property
    def font(self) -> str | None:
        """The name in `media` of the course's own font."""
        return font_among(self.media)

    @property
    def attribution(self) -> list[str]:
        """The lines that must go wherever the course does."""
        return attribution(self.licence, self.credits)

    def questions_by_chapter(self) -> dict[str, list[Question]]:
        grouped: dict[str, list[Question]] = {chapter.id: [] for chapter in self.chapters}
        for question in self.questions:
            grouped[question.chapter].append(question)
        return grouped


def attribution(licence: str, credits: str) -> list[str]:
    return [line for text in (credits, licence) for line in text.splitlines() if line.strip()]


def font_among(names: Iterable[str]) -> str | None:
    return next((name for name in names if name.lower().endswith(FONT_TYPES)), None)
