"""The entries of a student's append-only log. Everything else about a student is derived from them."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, TypeVar, get_args

from irt.strategy import Strategy
from notions.course.grading import ASKED_FOR_HELP, Response
from notions.course.question import item_of
from notions.learner.brief import Purpose
from notions.plain import converter

UNDATED = 0.0  # the time of an imported answer whose file gave none
_JUST_AFTER = 0.001  # seconds
_DAY = 86_400
_SEALED = "5ea1ed0000008"  # no id from `new_id` begins so, since its thirteenth digit is always 4


@dataclass(frozen=True, kw_only=True)
class _Entry:
    id: str
    course: str
    time: float  # seconds since 1970: the device's until the server has fixed it


@dataclass(frozen=True, kw_only=True)
class _OnQuestion(_Entry):
    sitting: str
    question: str
    version: str
    variant: str = ""  # its name, if the question has variables

    @property
    def item(self) -> str:
        return item_of(self.question, self.version)


@dataclass(frozen=True, kw_only=True)
class Answer(_OnQuestion):
    kind: Literal["answer"] = "answer"
    purpose: Purpose = Purpose.CHAPTER
    position: int
    release: str
    response: Response | None  # None when imported without one
    correct: bool
    seconds: float = 0.0
    assignment: str = ""  # the id of its test

    @property
    def skipped(self) -> bool:
        return self.response == ()

    @property
    def asked_for_help(self) -> bool:
        return self.response == ASKED_FOR_HELP


Move = Literal["hint", "step", "try", "reveal"]


@dataclass(frozen=True, kw_only=True)
class Help(_OnQuestion):
    """One move in going on with a question that earned no point. It is evidence of nothing but the need for help."""

    kind: Literal["help"] = "help"
    answer: str  # its id
    round: int = 0  # 0 in the quiz; from 1, each go at fixing the mistake afterwards
    turn: int  # its place in the round
    move: Move
    step: int = 0  # the worked step that it shows or belongs to, from 1; 0 for the question itself
    response: Response = ()  # of a try
    correct: bool = False


@dataclass(frozen=True, kw_only=True)
class SittingEnd(_Entry):
    kind: Literal["sitting_end"] = "sitting_end"
    sitting: str
    purpose: Purpose = Purpose.CHAPTER
    chapter: str = ""
    notions: tuple[str, ...] = ()  # practised or reviewed
    right: int
    asked: int
    strategy: Strategy | None = None
    assignment: str = ""  # the id of its test
    title: str = ""  # of its test, which a phone may no longer be sent
    unanswered: int = 0  # of `asked`, those that a test's time did not reach
    mastered: tuple[str, ...] = ()  # the chapters that were not mastered before it, and were after


@dataclass(frozen=True, kw_only=True)
class Suggested(_Entry):
    kind: Literal["suggested"] = "suggested"
    sitting: str
    chapters: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Followed(_Entry):
    kind: Literal["followed"] = "followed"
    sitting: str
    chapter: str
    rank: int  # 1 to 3, or 0 for the Essential


@dataclass(frozen=True, kw_only=True)
class LessonRead(_Entry):
    kind: Literal["lesson_read"] = "lesson_read"
    chapter: str
    lesson: int  # counted from 1, or 0 for the Essential


class Problem(StrEnum):
    CANNOT_SHOW = "cannot_show"
    WRONG_KEY = "wrong_key"
    UNCLEAR = "unclear"
    OTHER = "other"


@dataclass(frozen=True, kw_only=True)
class ProblemReport(_OnQuestion):
    kind: Literal["problem_report"] = "problem_report"
    problem: Problem
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Regrade(_OnQuestion):
    """A new verdict on an answer, by the key of `version`. Its `time` is the answer's. Only the server writes one."""

    kind: Literal["regrade"] = "regrade"
    answer: str  # its id
    correct: bool
    turn: int  # of one answer's regrades, the highest stands


@dataclass(frozen=True, kw_only=True)
class OutsideAnswer(_Entry):
    """An answer given in another tool, which counts towards a chapter or a notion. Only the server writes one."""

    kind: Literal["outside_answer"] = "outside_answer"
    source: str  # the tool's name
    activity: str  # the same for every answer to one of the tool's questions
    title: str = ""  # of that question
    chapter: str = ""
    notion: str = ""
    correct: bool

    @property
    def session(self) -> str:
        """A day's work in one tool stands in for a sitting."""
        return f"{self.source} {self.time // _DAY:.0f}"


@dataclass(frozen=True, kw_only=True)
class Goal(_Entry):
    """A chapter to reach, or a test's chapters and its date. The latest stands; one with no chapters clears it."""

    kind: Literal["goal"] = "goal"
    chapters: tuple[str, ...] = ()
    due: float | None = None
    assignment: str = ""  # the id of its test
    title: str = ""  # of its test
    by_tutor: bool = False  # only the server may say so


@dataclass(frozen=True, kw_only=True)
class Opinion(_Entry):
    """Whether the suggestion that led to a sitting helped. One with no verdict notes that the student was asked."""

    kind: Literal["opinion"] = "opinion"
    sitting: str
    strategy: Strategy | None = None  # of the quiz that made the suggestion
    helped: bool | None = None


@dataclass(frozen=True, kw_only=True)
class SurveyReply(_Entry):
    kind: Literal["survey_reply"] = "survey_reply"
    survey: str  # its id
    points: tuple[int, ...] = ()  # for each of `notions.learner.survey.QUESTIONS`, from 1; none if it was declined


@dataclass(frozen=True, kw_only=True)
class WeeklyGoal(_Entry):
    """It stands from the week in which it is picked."""

    kind: Literal["weekly_goal"] = "weekly_goal"
    quizzes: int  # nought for no goal


FromDevice = (
    Answer
    | Help
    | SittingEnd
    | Suggested
    | Followed
    | LessonRead
    | ProblemReport
    | Goal
    | Opinion
    | SurveyReply
    | WeeklyGoal
)
Record = FromDevice | Regrade | OutsideAnswer
SERVERS_OWN = (Regrade.kind, OutsideAnswer.kind)  # the kinds that no device may send
R = TypeVar("R", bound=Record)

_KINDS: dict[str, type[Record]] = {kind.kind: kind for kind in get_args(Record)}


def new_id() -> str:
    """Random, not from a counter or a clock, so that a device restored from a backup cannot reuse one."""
    return uuid.uuid4().hex


def time_after(earlier: Iterable[Record], now: float) -> float:
    """For a record of which the latest stands: it must follow the others even if this device's clock is behind."""
    return max([now, *(record.time + _JUST_AFTER for record in earlier)])


def new_sealed_id() -> str:
    """For a sitting of a sealed test. Each of its records names it, and so shows what it is with no look-up."""
    return _SEALED + new_id()[len(_SEALED) :]


def is_sealed(sitting: str) -> bool:
    return sitting.startswith(_SEALED)


def to_plain(record: Record) -> dict[str, Any]:
    return {"kind": record.kind, **converter.unstructure(record)}


def from_plain(entries: Iterable[Mapping[str, Any]]) -> list[Record]:
    """Passes over kinds that only a later version knows."""
    return [converter.structure(entry, _KINDS[entry["kind"]]) for entry in entries if entry["kind"] in _KINDS]


def replay_order(record: Record) -> tuple[float, str, int, str]:
    """A sort key that is the same on every device, whatever order the records arrived in."""
    if isinstance(record, Answer):
        return record.time, record.sitting, record.position, record.id
    return record.time, "", 0, record.id
