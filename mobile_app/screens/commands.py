"""What a student can do. A command may read what was entered on its screen, and it leads to a place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from notions.errors import Refused
from notions.language import _

Entered = Mapping[str, Sequence[str]]  # by the name of each input


def text_of(entered: Entered, name: str) -> str:
    return next(iter(entered.get(name, ())), "")


def filled(entered: Entered, *names: str) -> list[str]:
    texts = [text_of(entered, name) if "password" in name else text_of(entered, name).strip() for name in names]
    if not all(texts):
        raise Refused(_("Fill in every box."))
    return texts


@dataclass(frozen=True)
class Command:
    pass


@dataclass(frozen=True)
class StartQuiz(Command):
    """Or goes on with the same one. With `anyway`, missing pictures are not asked about first."""

    purpose: str
    chapter: str = ""
    notions: tuple[str, ...] = ()
    level: str = "usual"
    anyway: bool = False


@dataclass(frozen=True)
class StartTest(Command):
    assignment: str


@dataclass(frozen=True)
class GiveAnswer(Command):
    sitting: str
    question: str
    shown: float = field(default=0.0, compare=False)  # when; the same question shown later is the same screen
    skip: bool = False
    for_help: bool = False  # in place of an answer
    at_the_bell: bool = False  # sent by the timer, so there may be no answer
    says: str = ""  # the answer, where the button itself gives it
    is_second: bool = False  # from a screen that has asked for a near miss again


@dataclass(frozen=True)
class GoOn(Command):
    """With the missed question at that position. The fields are those of a `Help` record."""

    sitting: str
    position: int
    round: int
    turn: int
    wants: Literal["check", "help", "answer"]


@dataclass(frozen=True)
class SendReport(Command):
    sitting: str
    question: str
    automatic: bool = False  # a picture did not load


@dataclass(frozen=True)
class HandIn(Command):
    sitting: str


@dataclass(frozen=True)
class Follow(Command):
    sitting: str
    chapter: str
    rank: int  # 1 to 3, or 0 for the Essential


@dataclass(frozen=True)
class GiveOpinion(Command):
    sitting: str
    helped: bool = False


@dataclass(frozen=True)
class AnswerSurvey(Command):
    survey: str
    decline: bool = False


@dataclass(frozen=True)
class SetGoal(Command):
    goal: str  # `chapter:<id>`, `test:<id>` or `none`


@dataclass(frozen=True)
class SetWeeklyGoal(Command):
    quizzes: int  # nought for none


@dataclass(frozen=True)
class PlanReminder(Command):
    pass


@dataclass(frozen=True)
class AddToCalendar(Command):
    """Whatever draws the screen carries it out: a page offers a file, and Kivy turns to the device's calendar."""

    uid: str
    title: str
    note: str
    days: tuple[int, ...]  # from Monday, which is 0
    first: str  # a local date and time, in ISO 8601
    made: float = field(compare=False)


@dataclass(frozen=True)
class ChooseGrade(Command):
    grade: int


@dataclass(frozen=True)
class DeclinePlacement(Command):
    pass


@dataclass(frozen=True)
class JoinClass(Command):
    pass


# Only a device has the commands below.


@dataclass(frozen=True)
class FetchPictures(Command):
    chapter: str


@dataclass(frozen=True)
class AllowDownload(Command):
    release: str


@dataclass(frozen=True)
class Prefer(Command):
    dark: bool
    text_scale: float
    language: str


@dataclass(frozen=True)
class ChangePassword(Command):
    pass


@dataclass(frozen=True)
class SetPin(Command):
    remove: bool = False


@dataclass(frozen=True)
class Leave(Command):
    sign_out: bool = False


@dataclass(frozen=True)
class OpenProfile(Command):
    student: str


@dataclass(frozen=True)
class SignIn(Command):
    pass


@dataclass(frozen=True)
class SignInBy(Command):
    """Goes to another way in, with the school that was typed."""

    way: str


@dataclass(frozen=True)
class Speak(Command):
    language: str
