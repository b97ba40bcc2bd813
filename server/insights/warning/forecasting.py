"""Works out students' forecasts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean
from typing import NamedTuple

from irt.fitting.analysis.forecast import LevelQuery, expected_level, expected_levels
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor
from irt.tracer import DAY
from notions.course.release import Release
from notions.learner.assignment import Assignment
from notions.learner.mastery import MASTERED_QUESTIONS, chapter_mastery
from notions.learner.state import Learner
from notions.plain import to_json
from server.assignments.delivery import assignments_of
from server.insights.outcomes.levels import questions_of
from server.insights.reports.renewal import with_new_cards
from server.insights.warning.history import StudentPast
from server.insights.warning.models import Forecast
from server.insights.warning.outcomes import outcomes_of
from server.insights.warning.outlook import FEWEST_ANSWERS, Outcome, Outlook, Prospect
from server.insights.warning.reasons import reasons_for
from server.insights.warning.stored_forecasts import ForecastSummary
from server.insights.warning.upcoming import coming
from server.traces.histories import History
from server.traces.learners import basis_of, keep


class LoadedModel(NamedTuple):
    name: str
    digest: str
    model: Predictor


@dataclass(frozen=True)
class _Draft:
    """The data read for one student. The stamp of set work is read first, so a later edit makes it stale."""

    standing: ForecastSummary
    now: float
    learner: Learner
    history: StudentPast
    outcomes: list[Outcome]
    assignments: list[Assignment]
    ahead: list[Prospect]

    @property
    def is_traced(self) -> bool:
        return self.learner.answer_count >= FEWEST_ANSWERS


def write_forecasts(students: Sequence[ForecastSummary], release: Release, deep: LoadedModel | None) -> None:
    """Takes several students at once, since a model reads many histories almost as fast as one. Renews cards too."""
    replayed = with_new_cards([each.student for each in students], release)
    earlier = Forecast.objects.filter(
        student__in=[each.student.pk for each in students], course=release.manifest.course
    )
    lasts = {each.student_id: each for each in earlier}
    drafts = [_draft(each, *own, lasts.get(each.student.pk)) for each, own in zip(students, replayed, strict=True)]
    traced = [draft for draft in drafts if draft.is_traced]
    levels = iter(_deep_levels(deep.model, traced, release) if deep else _phone_levels(traced))
    usual = cache(lambda grade, chapters: _level(Learner.new(release, grade), chapters, time.time()))
    forecasts = []
    for draft in drafts:
        filled = (
            replace(
                each,
                level=_in_line_with_mastery(draft, each, next(levels) if draft.is_traced else 0),
                usual=usual(draft.learner.grade, each.chapters),
            )
            for each in draft.ahead
        )
        prospects = sorted(filled, key=lambda each: each.level)
        outlook = Outlook()
        if prospects:
            reasons = reasons_for(prospects[0], draft.learner, draft.history, draft.outcomes, draft.now)
            outlook = Outlook(tuple(prospects), reasons, deep.name if deep and draft.is_traced else "")
        forecasts.append(_forecast(draft, outlook, deep))
    keep(forecasts)


def _draft(standing: ForecastSummary, learner: Learner, log: History, last: Forecast | None) -> _Draft:
    now, history = time.time(), StudentPast(log, learner.grade)
    outcomes = outcomes_of(log.student, history, learner.release, last, now)
    assignments = [each for each in assignments_of(log.student, now) if each.course == log.course]
    is_known = (own := learner.answer_count) + learner.outside.answers >= FEWEST_ANSWERS
    ahead = coming(learner, assignments, history, now) if is_known else []
    if own < FEWEST_ANSWERS:  # no model knows them yet, so only mastery can speak
        ahead = [each for each in ahead if _known_outside(learner, each.chapters) == set(each.chapters)]
    return _Draft(standing, now, learner, history, outcomes, assignments, ahead)


def _known_outside(learner: Learner, chapters: Sequence[str]) -> set[str]:
    """Those that rest on answers in other tools, which the models do not see."""
    assessed = learner.release.outline.pools
    return {id for id in chapters if id in assessed and learner.outside.chapters[id] >= MASTERED_QUESTIONS}


def _level(learner: Learner, chapters: Sequence[str], now: float) -> float:
    places = questions_of(learner.release.outline, chapters)
    return expected_level(learner.chances(places, now), learner.release.tracer.items.c[places])


def _in_line_with_mastery(draft: _Draft, prospect: Prospect, forecast: float) -> float:
    """A chapter's own answers outweigh a forecast, so trouble elsewhere raises no warning about what is known."""
    by_chapter = chapter_mastery(draft.learner, prospect.chapters, draft.now)
    known = list(by_chapter.values())
    if prospect.kind != "test" and known[0].questions >= MASTERED_QUESTIONS:
        return known[0].level or 0
    if outside := _known_outside(draft.learner, prospect.chapters):
        forecast = fmean((each.level or 0) if id in outside else forecast for id, each in by_chapter.items())
    return max(forecast, sum(each.level or 0 for each in known if each.is_mastered) / len(known))


def _phone_levels(drafts: list[_Draft]) -> list[float]:
    return [_level(draft.learner, each.chapters, draft.now) for draft in drafts for each in draft.ahead]


def _deep_levels(model: Predictor, drafts: list[_Draft], release: Release) -> list[float]:
    asks, histories = [], []
    for place, draft in enumerate(each for each in drafts if each.ahead):
        histories.append(answers := draft.history.answers(release.outline.bank, place, draft.learner.grade))
        pools = (questions_of(release.outline, each.chapters) for each in draft.ahead)
        asks += [LevelQuery(place, len(answers), pool, release.tracer.items.c[pool], draft.now) for pool in pools]
    return list(expected_levels(model, Answers.joined(histories), asks).tolist()) if asks else []


def _forecast(draft: _Draft, outlook: Outlook, deep: LoadedModel | None) -> Forecast:
    log, now, days = draft.history.log, draft.now, draft.learner.days.values()
    changes = [at for each in draft.assignments for at in (each.opens, each.closes) if at and at > now]
    return Forecast(
        student_id=log.student,
        course=log.course,
        basis=basis_of(draft.learner.release, draft.learner.grade),
        number=log.number,
        work=draft.standing.work,
        model=deep.digest if deep else "",
        made=now,
        good_until=min([now + DAY, *changes]),
        answers=(answers := draft.learner.answer_count + draft.learner.outside.answers),
        lowest=outlook.prospects[0].level if outlook.prospects else None,
        score=(sum(day.right for day in days) + draft.learner.outside.right) / max(answers, 1),
        outlook=to_json(outlook),
        outcomes=to_json(draft.outcomes),
    )
