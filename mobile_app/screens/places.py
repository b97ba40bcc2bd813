"""Where a student can go. Going changes nothing, so a place can be a link, and each has one screen."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Place:
    pass


@dataclass(frozen=True)
class Paged(Place):
    page: int = field(default=0, kw_only=True)  # counted from 1; 0 leaves the choice to the screen


@dataclass(frozen=True)
class InSitting(Place):
    sitting: str


@dataclass(frozen=True)
class ToHome(Place):
    pass


@dataclass(frozen=True)
class ToChapters(Paged):
    grade: int = -1  # the student's own
    q: str = ""  # words to search all grades for


@dataclass(frozen=True)
class ToChapter(Place):
    chapter: str


@dataclass(frozen=True)
class ToLesson(Place):
    chapter: str
    lesson: int  # counted from 1, or 0 for the Essential


@dataclass(frozen=True)
class ToPractice(Place):
    notion: str


@dataclass(frozen=True)
class ToPictures(Place):
    """On the way to a quiz whose pictures are not all downloaded."""

    purpose: str
    chapter: str = ""
    notions: tuple[str, ...] = ()


@dataclass(frozen=True)
class ToSitting(InSitting):
    """The feedback on `question` if it has been answered, or else wherever the student has got to."""

    question: str = ""
    said: str = ""  # names a notice


@dataclass(frozen=True)
class ToReport(InSitting):
    question: str


@dataclass(frozen=True)
class ToHandIn(InSitting):
    pass


@dataclass(frozen=True)
class ToResult(Place):
    sitting: str
    said: str = ""


@dataclass(frozen=True)
class ToFix(Place):
    """A go at the missed question at that position of a finished quiz."""

    sitting: str
    position: int
    round: int


@dataclass(frozen=True)
class ToAnswers(Place):
    sitting: str


@dataclass(frozen=True)
class ToPast(Paged):
    pass


@dataclass(frozen=True)
class ToProgress(Place):
    pass


@dataclass(frozen=True)
class ToArea(Paged):
    area: str = ""


@dataclass(frozen=True)
class ToPlan(Paged):
    dropped: str = ""  # a goal that can be brought back


@dataclass(frozen=True)
class ToMap(Paged):
    grade: int = -1  # that of the chapter which is up next


@dataclass(frozen=True)
class ToWay(Paged):
    """The map of the chapters on the way to the goal, whatever their grades."""


@dataclass(frozen=True)
class ToNeighbours(Paged):
    """The map around one chapter. `above` and `below` count how often each side has been asked for more."""

    chapter: str
    above: int = 0
    below: int = 0


@dataclass(frozen=True)
class ToTasks(Paged):
    pass


@dataclass(frozen=True)
class ToTask(Place):
    assignment: str


@dataclass(frozen=True)
class ToSurvey(Place):
    pass


@dataclass(frozen=True)
class ToWeek(Place):
    pass


@dataclass(frozen=True)
class ToReminder(Place):
    pass


@dataclass(frozen=True)
class ToReminderReady(Place):
    days: tuple[int, ...] = ()  # from Monday, which is 0
    time: str = ""


@dataclass(frozen=True)
class Back(Place):
    """To the screen before. A client that does not know it goes to `chapter`, or else home."""

    chapter: str = ""


# The places below belong to no course.


@dataclass(frozen=True)
class ToCourses(Place):
    pass


@dataclass(frozen=True)
class ToCourse(Place):
    course: str


@dataclass(frozen=True)
class ToJoinClass(Place):
    pass


@dataclass(frozen=True)
class ToPairing(Place):
    """The server's page that gives a code for a phone."""


@dataclass(frozen=True)
class ToInstall(Place):
    """Only the web app has it."""


@dataclass(frozen=True)
class ToSettings(Place):
    pass


@dataclass(frozen=True)
class ToPassword(Place):
    pass


@dataclass(frozen=True)
class ToNewPin(Place):
    pass


@dataclass(frozen=True)
class ToNews(Place):
    title: str
    words: str


@dataclass(frozen=True)
class ToProfiles(Place):
    pass


@dataclass(frozen=True)
class ToUnlock(Place):
    student: str


@dataclass(frozen=True)
class ToSignIn(Place):
    """`way` is password, class, reset or pair. The other fields fill in the form."""

    way: str = "password"
    address: str = ""
    code: str = ""
    username: str = ""
    own_code: str = ""  # a class's code, a reset code or a pairing code
    forgot_pin: str = ""  # the student whose PIN goes if it is they who sign in
