"""What a library says of a course before it is downloaded. It comes from outside, so every field is bounded."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from notions.course.content import LONGEST_CREDITS
from notions.plain import fingerprint
from server.courses.models import SLUG

MEMBER = "library.json"  # the card's name in a file, beside course.toml
LONGEST_SAMPLE = 2000
SAMPLES = 3

Name = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]
Short = Annotated[str, Field(max_length=LONGEST_SAMPLE)]


class Sample(BaseModel):
    text: Short
    choices: list[Short] = Field(default=[], max_length=10)


class Card(BaseModel):
    slug: str = Field(pattern=f"^{SLUG}$")
    origin: Name  # tells apart two schools' files of one slug
    version: Name  # changes with the content alone
    release: int = Field(ge=0)
    title: str = Field(min_length=1, max_length=300, pattern=r"^[^\x00]*$")
    licence: str = Field(max_length=LONGEST_CREDITS)
    credits: str = Field(max_length=LONGEST_CREDITS)
    chapters: int = Field(ge=0)
    questions: int = Field(ge=0)
    samples: list[Sample] = Field(max_length=SAMPLES)
    priors: dict[str, Any] | None = None

    @property
    def stamp(self) -> str:
        """Changes whenever there is something new to take."""
        return fingerprint([self.version, self.priors])


class Catalogue(BaseModel):
    courses: list[Card] = Field(max_length=200)
    preparing: list[str] = []  # the slugs of those whose latest release is not packed yet
