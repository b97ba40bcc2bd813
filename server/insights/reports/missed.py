"""The questions that most of a class got wrong at their first go, and what they answered."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from pydantic_core import from_json

from notions.course.grading import ASKED_FOR_HELP, Response
from notions.course.question import Question
from server.insights.quality.responses import ResponseText, alike, key_of, pooled, worded
from server.insights.reports.class_cards import ClassCards, StudentCard
from server.insights.reports.help_needed import HelpNeeded, help_needed_for
from server.traces.columns import variant_in
from server.traces.models import Record

MOST_LISTED = 50


class MissCount(NamedTuple):
    place: int  # in the bank
    missed: int  # students
    answered: int
    ahead: bool  # of the class's grade


class _Given(NamedTuple):
    variant: str
    response: Response


@dataclass(frozen=True)
class Missed:
    tally: MissCount
    question: Question
    chapter: str
    students: list[StudentCard]
    skipped: int
    commonest: list[ResponseText]  # empty if no wrong response is known, as with imported answers
    gave_it: int
    tied: bool  # another wrong answer is as common
    helped: tuple[tuple[StudentCard, HelpNeeded], ...] = ()  # those who took a hint or a step

    @property
    def key(self) -> list[ResponseText]:
        return key_of(self.question)


def tallies(cards: ClassCards, since: float | None) -> list[MissCount]:
    """The most missed first and, among equals, the one that fewest got right. Later grades' questions come last."""
    firsts = cards.entries
    recent = np.ones(len(firsts), bool) if since is None else firsts["time"] >= since
    answered = np.bincount(firsts["question"][recent])
    missed = np.bincount(firsts["question"][recent & ~firsts["right"]], minlength=len(answered))
    ahead = np.array(cards.release.outline.item_grades)[: len(answered)] > cards.grades.max(initial=0)
    worst = np.lexsort((answered, -missed, ahead, missed == 0))[:MOST_LISTED].tolist()
    return [
        MissCount(place, int(missed[place]), int(answered[place]), bool(ahead[place]))
        for place in worst
        if missed[place]
    ]


def explained(cards: ClassCards, some: Sequence[MissCount], since: float | None) -> list[Missed]:
    firsts = cards.entries
    wanted = np.isin(firsts["question"], [tally.place for tally in some]) & ~firsts["right"]
    if since is not None:
        wanted &= firsts["time"] >= since
    wrong, owners = firsts[wanted], cards.owners[wanted]
    rows = Record.objects.filter(pk__in=wrong["record"].tolist()).values_list("pk", "rest", "response")
    given = {pk: _Given(variant_in(rest), tuple(from_json(response))) for pk, rest, response in rows if response}
    needed, found = help_needed_for(list(given)), []
    for tally in some:
        own = wrong["question"] == tally.place
        responses = [given[pk] for pk in wrong["record"][own].tolist() if pk in given]
        students = [cards.students[owner] for owner in owners[own].tolist()]
        needs = zip(students, map(needed.get, wrong["record"][own].tolist()), strict=True)
        helped = [(student, need) for student, need in needs if need and need.was_helped]
        found.append(replace(_missed(cards, tally, students, responses), helped=tuple(helped)))
    return found


def _missed(cards: ClassCards, tally: MissCount, students: list[StudentCard], responses: list[_Given]) -> Missed:
    """A question with variables is shown as one of the students who gave the commonest wrong answer saw it."""
    question = cards.release.question(tally.place)
    chapter = cards.release.outline.graph.chapters[question.chapter].title
    given = [each for each in responses if each.response not in ((), ASKED_FOR_HELP)]
    forms = [alike(question, pooled(question, *each, correct=False)) for each in given]
    counts = Counter(forms)
    (commonest, gave_it), (_, runner_up) = [*counts.most_common(2), ((), 0), ((), 0)][:2]
    variant, as_given = given[forms.index(commonest)] if given else _Given("", ())
    with suppress(KeyError):
        question = question.as_variant(variant)
    skipped, tied = sum(not each.response for each in responses), gave_it == runner_up
    return Missed(tally, question, chapter, students, skipped, worded(question, as_given), gave_it, tied)
