"""What every kind of question must provide.

Before the answer, no block holds a key. Choices go by where they stand: their ids are digests of their words, and those
of a match would show which prompt it was written beside.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator

from mobile_app.screens.blocks import Block, Marked, Passage, Verdict, Words
from mobile_app.screens.commands import Entered
from notions.course.grading import Response
from notions.course.question import Question
from notions.course.release import Release
from notions.language import N_, _

YOURS, KEY = N_("Your answer"), N_("Right answer")


def verdict(right: bool) -> Verdict:
    return Verdict("right", _("Right!")) if right else Verdict("wrong", _("Not quite"))


class Form(ABC):
    """`seed` fixes the order of whatever is shuffled."""

    def __init__(self, release: Release, question: Question, seed: str) -> None:
        self.release, self.question, self.seed = release, question, seed

    @abstractmethod
    def inputs(self, name: str) -> tuple[Block, ...]: ...

    @abstractmethod
    def response(self, name: str, entered: Entered) -> Response:
        """Raises `Refused` if what was entered is no whole answer."""

    @abstractmethod
    def entry(self, name: str, response: Response) -> Entered:
        """What to enter to give that response."""

    @abstractmethod
    def marked(self, response: Response, correct: bool) -> Iterator[Marked]: ...

    @abstractmethod
    def said(self, response: Response | None) -> list[Words]:
        """A response in words, with no verdict. Without one, the key."""

    @property
    def rng(self) -> random.Random:
        return random.Random(self.seed)

    @property
    def language(self) -> str:
        return self.release.outline.language

    def passage(self, source: str) -> Passage:
        return Passage(self.release, self.question.chapter, source)
