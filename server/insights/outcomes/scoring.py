"""A sitting's score, from the server's own verdicts and from what was set, whatever a device says of it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from notions.course.content import QUIZ_LENGTH
from notions.course.release import UnusableRelease
from notions.learner.brief import Purpose
from notions.learner.records import ProblemReport
from server.assignments.models import Assignment
from server.releases.models import Release
from server.traces.columns import Plain
from server.traces.learners import opened
from server.traces.models import Record

COLUMNS = ("version__chapter", "graded_by__chapter", "graded_by__kind", "correct")  # of a row, for `Given.of`
_MOST_SET_ASIDE = 2  # reported questions that shorten a sitting which has no others to ask


class Mark(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNGRADED = "ungraded"  # the server lacks that version of the question
    UNCOUNTED = "uncounted"  # a repeat, a question from outside the sitting, or one past its length


class Given(NamedTuple):
    """One stored answer."""

    position: int
    id: str
    question: str
    chapter: str | None
    is_card: bool
    verdict: bool | None  # the server's
    skipped: bool
    release: str

    @classmethod
    def of(
        cls, answer: Plain, asked_in: str | None, graded_in: str | None, kind: str | None, right: bool | None
    ) -> "Given":
        return cls(
            position=answer["position"],
            id=answer["id"],
            question=answer["question"],
            chapter=asked_in or graded_in,
            is_card=kind == "card",
            verdict=bool(right) if kind else None,
            skipped=answer["response"] == [],
            release=answer["release"],
        )


class Setting(NamedTuple):
    """What a sitting says that it was."""

    course: str
    sitting: str
    purpose: str
    chapter: str = ""
    test: str = ""


@dataclass(frozen=True)
class Score:
    marks: dict[str, Mark]  # by the answer's id, in the order given
    asked: int

    @property
    def right(self) -> int:
        return self._count(Mark.RIGHT)

    @property
    def ungraded(self) -> int:
        return self._count(Mark.UNGRADED)

    @property
    def uncounted(self) -> int:
        return self._count(Mark.UNCOUNTED)

    @property
    def is_unknown(self) -> bool:
        """It has answers, and the server could grade none."""
        return 0 < self.ungraded == len(self.marks) - self.uncounted

    def _count(self, mark: Mark) -> int:
        return list(self.marks.values()).count(mark)


class Scorer:
    """It looks each test and release up once, so keep one only for a page or a pass."""

    def __init__(self) -> None:
        self._test, self._releases, self._reports = cache(_test), cache(_releases), cache(_reports)

    def score(self, setting: Setting, answers: Sequence[Given], *, is_ended: bool) -> Score:
        """Until it has ended, a sitting has asked only what was answered."""
        answers, test = sorted(answers), self._test(setting.course, setting.test) if setting.test else None
        if test:
            chapters, length = test.chapters, test.length
        elif setting.purpose == Purpose.CHAPTER:
            chapters, length = [setting.chapter] if setting.chapter else [], QUIZ_LENGTH
        else:
            chapters, length = [], len(answers)
        marks, met = dict.fromkeys((each.id for each in answers), Mark.UNCOUNTED), set[str]()
        for each in answers[:length]:
            if each.verdict is None:
                marks[each.id] = Mark.UNGRADED
            elif not (each.question in met or (chapters and each.chapter not in chapters) or (test and each.is_card)):
                marks[each.id] = Mark.RIGHT if each.verdict else Mark.WRONG
            met.add(each.question)
        if len(answers) >= length or not is_ended:
            return Score(marks, min(len(answers), length))
        available = self._available(setting, chapters, test, answers[0].release if answers else "") or length
        if available < length + _MOST_SET_ASIDE:
            available -= min(self._reports(setting.course)[setting.sitting], _MOST_SET_ASIDE)
        return Score(marks, max(min(length, available), len(answers)))

    def _available(self, setting: Setting, chapters: Sequence[str], test: Assignment | None, named: str) -> int:
        """How many questions it could ask, by the release that it was taken on. 0 if that cannot be told."""
        digests = self._releases(setting.course, bool(test and test.sealed))
        if digest := named if named in digests else next(iter(digests), ""):
            with suppress(UnusableRelease):
                outline = opened(setting.course, digest).outline
                return sum(len((outline.test_pools if test else outline.pools).get(each, ())) for each in chapters)
        return 0


def _test(course: str, id: str) -> Assignment | None:
    return next((each for each in Assignment.objects.filter(pk=id, course__slug=course) if each.is_test), None)


def _releases(course: str, sealed: bool) -> list[str]:
    """The live one first."""
    rows = Release.objects.filter(course__slug=course).order_by("-live", "-number")
    return list(filter(None, rows.values_list("sealed" if sealed else "digest", flat=True)))


def _reports(course: str) -> Counter[str | None]:
    return Counter(Record.objects.filter(course=course, kind=ProblemReport.kind).values_list("sitting", flat=True))
