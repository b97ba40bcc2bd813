"""Chapters or a test that a tutor has set, as one student gets it."""

from dataclasses import dataclass
from enum import StrEnum

from notions.learner.brief import Brief, Purpose

TEST_LENGTH = 10


class Kind(StrEnum):
    CHAPTERS = "chapters"
    TEST = "test"


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """Times are seconds since 1970 by the server's clock. `closes` and `seconds` include the student's extra time."""

    id: str
    course: str
    kind: Kind
    title: str
    chapters: tuple[str, ...]
    opens: float
    closes: float | None = None
    length: int = TEST_LENGTH  # this field and those below apply to tests only
    seconds: float | None = None  # on its timer
    first: str = ""  # the id of the question that everyone starts with
    follows: str = ""  # the id of its pre-test
    spared: tuple[str, ...] = ()  # the ids of the questions that its post-tests start with
    sealed: bool = False  # it asks sealed questions, so only the server's pages can give it

    @property
    def is_test(self) -> bool:
        return self.kind is Kind.TEST

    def is_late(self, time: float) -> bool:
        """`time` is a record's own, never that of its arrival."""
        return self.closes is not None and time > self.closes

    def brief(self) -> Brief:
        """A test's brief. It copies all that a sitting needs, so an edit does not disturb a student who has begun."""
        return Brief(
            Purpose.TEST,
            assignment=self.id,
            title=self.title,
            chapters=self.chapters,
            length=self.length,
            seconds=self.seconds,
            first=self.first,
            follows=self.follows,
            spared=self.spared,
        )
