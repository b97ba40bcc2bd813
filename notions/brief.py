"""What a sitting is for."""

from dataclasses import dataclass
from enum import StrEnum


class Purpose(StrEnum):
    CHAPTER = "chapter"
    PLACEMENT = "placement"
    REVIEW = "review"
    PRACTICE = "practice"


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

    @classmethod
    def of_chapter(cls, chapter: str, *, harder: bool = False) -> "Brief":
        return cls(Purpose.CHAPTER, chapter, level=Level.HARDER if harder else Level.USUAL)

    @classmethod
    def of_notion(cls, notion: str, level: Level = Level.USUAL) -> "Brief":
        return cls(Purpose.PRACTICE, notions=(notion,), level=level)


PLACEMENT = Brief(Purpose.PLACEMENT)
