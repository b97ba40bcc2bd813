"""What a forecast holds, and what it means to fail."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from django.utils.translation import gettext, pgettext

from notions.learner.mastery import shown_percent
from notions.plain import converter
from server.insights.reports.bands import LOW_LEVEL
from server.insights.warning.models import Forecast

FEWEST_ANSWERS = 10  # before anything is expected of a student


def fails(level: float) -> bool:
    """Failing is judged by level and not by score, since an adaptive test keeps everyone near half right."""
    return level < LOW_LEVEL


@dataclass(frozen=True)
class Prospect:
    """A test or a chapter that is coming."""

    key: str  # the same as its outcome's
    kind: Literal["test", "assigned", "next"]
    title: str
    chapters: tuple[str, ...]
    closes: float | None = None
    level: float = 0.0  # expected of this student
    usual: float = 0.0  # and of one of their grade about whom nothing is known

    @property
    def fails(self) -> bool:
        return fails(self.level)

    @property
    def percent(self) -> int:
        return shown_percent(self.level)

    @property
    def usual_percent(self) -> int:
        return round(100 * self.usual)

    @property
    def label(self) -> str:
        labels = {
            "test": gettext("Next test"),
            "assigned": gettext("Assigned chapter"),
            "next": gettext("Next chapter"),
        }
        return labels[self.kind]


@dataclass(frozen=True)
class Wording:
    """A message with what fills it, so that it can be said in the language of whoever reads it later."""

    message: str
    facts: dict[str, str] = field(default_factory=dict)
    context: str = ""

    @property
    def english(self) -> str:
        return self.message % self.facts

    def __str__(self) -> str:
        return (pgettext(self.context, self.message) if self.context else gettext(self.message)) % self.facts


@dataclass(frozen=True)
class Source:
    """The answers in one sitting that a reason rests on."""

    sitting: str  # empty for imported answers, which have no page
    title: str
    time: float
    right: int
    asked: int
    level: int | None = None  # percent, where the reason goes by it
    wording: Wording | None = None  # of a title that is not the course's own


@dataclass(frozen=True)
class RiskReason:
    words: str
    sources: tuple[Source, ...] = ()  # the latest first
    wording: Wording | None = None


@dataclass(frozen=True)
class Outlook:
    prospects: tuple[Prospect, ...] = ()  # the lowest first
    reasons: tuple[RiskReason, ...] = ()  # for the lowest
    model: str = ""  # the name of the deep model, if one was used


@dataclass(frozen=True)
class Outcome:
    """A test, or the first quiz on a chapter or since it was assigned, with what was known before it began."""

    key: str
    sitting: str
    time: float
    expected: float
    score: float  # the mean so far
    level: float | None = None  # reached; None until it is finished


def outlook_in(text: str) -> Outlook:
    return converter.loads(text, Outlook)


def outcomes_in(text: str) -> list[Outcome]:
    return converter.loads(text, list[Outcome])


def read_out(forecast: Forecast) -> dict[str, object]:
    """For a student's export, whether or not it is up to date."""
    outlook = converter.unstructure(outlook_in(forecast.outlook))
    for reason in outlook["reasons"]:
        for worded in reason, *reason.get("sources", ()):
            worded.pop("wording", None)
    return {
        "course": forecast.course,
        "worked_out": datetime.fromtimestamp(forecast.made, UTC),
        "answers": forecast.answers,
        "mean_score": forecast.score,
        **outlook,
        "outcomes": converter.unstructure(outcomes_in(forecast.outcomes)),
    }
