"""What a sitting is for."""

from dataclasses import dataclass
from enum import StrEnum

from notions.course.content import QUIZ_LENGTH


class Purpose(StrEnum):
    CHAPTER = "chapter"
    PLACEMENT = "placement"
    REVIEW = "review"
    PRACTICE = "practice"
    TEST = "test"


class Level(StrEnum):
    EASIER = "easier"
    USUAL = "usual"
    HARDER = "harder"


@dataclass(frozen=True)
class Brief:
    purpose: Purpose
    chapter: str = ""  # of a chapter's quiz
    notions: tuple[str, ...] = ()  # the one to practise, or those to review
    level: Level = Level.USUAL
    # The rest are a test's: see `Assignment`.
    assignment: str = ""
    title: str = ""
    chapters: tuple[str, ...] = ()
    length: int = 0
    seconds: float | None = None
    first: str = ""
    follows: str = ""
    spared: tuple[str, ...] = ()

    @classmethod
    def of_chapter(cls, chapter: str, *, harder: bool = False) -> "Brief":
        return cls(Purpose.CHAPTER, chapter, level=Level.HARDER if harder else Level.USUAL)

    @classmethod
    def asked_for(cls, purpose: str, chapter: str, notions: tuple[str, ...], level: str = "") -> "Brief | None":
        """From a button, which anyone could have written. None if it names no quiz that a student may start."""
        hard = Level(level) if level in tuple(Level) else Level.USUAL
        briefs: dict[str, Brief] = {
            Purpose.CHAPTER: cls(Purpose.CHAPTER, chapter, level=hard),
            Purpose.PLACEMENT: cls(Purpose.PLACEMENT),
            Purpose.PRACTICE: cls(Purpose.PRACTICE, notions=notions[:1], level=hard),
            Purpose.REVIEW: cls(Purpose.REVIEW, notions=notions[:QUIZ_LENGTH]),
        }
        return briefs.get(purpose)

    @classmethod
    def of_notion(cls, notion: str, level: Level = Level.USUAL) -> "Brief":
        return cls(Purpose.PRACTICE, notions=(notion,), level=level)


PLACEMENT = Brief(Purpose.PLACEMENT)
