"""What a sitting is for."""

from dataclasses import dataclass
from enum import StrEnum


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
    def of_notion(cls, notion: str, level: Level = Level.USUAL) -> "Brief":
        return cls(Purpose.PRACTICE, notions=(notion,), level=level)


PLACEMENT = Brief(Purpose.PLACEMENT)
