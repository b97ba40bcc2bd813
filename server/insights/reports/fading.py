"""How each of a student's notions would fade if they did nothing more."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext_noop

from irt.tracer import DAY
from notions.course.content import Notion
from notions.learner.mastery import mastery
from notions.learner.state import Learner
from server.insights.reports.class_cards import moment
from server.insights.reports.over_time import Shade

AHEAD = {
    gettext_noop("Now"): 0,
    gettext_noop("In a week"): 7,
    gettext_noop("In a month"): 30,
    gettext_noop("In 3 months"): 91,
}  # days
_SORTED_AT = 30 * DAY


class Fading(NamedTuple):
    notion: Notion
    recall: list[Shade]  # by the review schedule's memory model, for each of `AHEAD`; empty without a dated answer
    mastery: list[Shade]  # by the phone's tracer
    due: datetime | None
    is_due: bool


def faintest_first(learner: Learner, now: float) -> list[Notion]:
    """The notions that the student has begun, by recall a month from now. Those with no memory come last."""
    outline, memories = learner.release.outline, learner.memories
    begun = {id for place, last in learner.tries.items() if last.ever_counted for id in outline.bank.notions[place]}
    return sorted(
        (notion for notion in outline.notions if notion.id in begun or notion.id in learner.outside.notions),
        key=lambda notion: memories[notion.id].recall(now + _SORTED_AT) if notion.id in memories else 2.0,
    )


def fading_of(learner: Learner, notions: Sequence[Notion], now: float) -> list[Fading]:
    times = [now + days * DAY for days in AHEAD.values()]
    known = [mastery(learner, (notion.id for notion in notions), time) for time in times]
    rows = []
    for notion in notions:
        levels = [Shade.of(each[notion.id].level or 0.0, is_mastery=True) for each in known]
        if memory := learner.memories.get(notion.id):
            recall = [Shade.of(memory.recall(time)) for time in times]
            rows.append(Fading(notion, recall, levels, moment(memory.due), memory.due <= now))
        else:
            rows.append(Fading(notion, [], levels, None, is_due=False))
    return rows
